// Where a new declaration goes at namespace scope, in an old file or in a new header.
#pragma once

#include <string>
#include <vector>

#include <cstdint>
#include <optional>
#include "rewrite/draft.h"
#include "rewrite/edit/qualifier.h"

namespace rehome {

class Placement {
 public:
  /// What the declaration asks of its place.
  struct Wish {
    std::string scope;         ///< Only this namespace, or ones that enclose it, may be around it.
    bool needsScope = false;   ///< It must be in that very namespace, which is then opened for it.
    bool isExternal = false;   ///< No anonymous namespace may be around it.
    Offset lastUse = kBeyond;  ///< It must not be in an #if branch that ends before this offset.
  };
  static constexpr Offset kBeyond = Offset(-1);

  /// Above the outermost declaration that holds the place. These three throw CannotEdit.
  static Placement above(const Place& place, const Wish& wish, const Evidence& evidence);
  static Placement below(const Place& place, const Wish& wish, const Evidence& evidence);
  /// In a header that is named after the declaration, and looks like the sibling's own. The
  /// `users` include it.
  static Placement inNewHeader(const std::string& name, const std::string& sibling,
                               const std::string& scope, const std::vector<std::string>& users,
                               Draft& draft);

  /// In a new file, within the named namespaces around `model`. A source begins with the `prelude`.
  static Placement inNewFile(const NewFile& file, const std::optional<Place>& model,
                             const std::string& prelude, Draft& draft);
  /// After the last declaration of the file that stands in the namespace, or in one around it.
  static Placement atEnd(const std::string& file, const Wish& wish, const Evidence& evidence);

  /// Opens the namespaces from the present one to `scope`, as the model file spells them.
  void open(const std::string& scope, const std::string& model, const Evidence& evidence);
  /// Repeats in a source those `using` lines at file scope on which the code relies. An old source
  /// gets only those of aliases, since other names are better qualified.
  void copyUsingsFor(const std::vector<const FunctionFacts*>& code, const Evidence& evidence);

  const std::string& file() const { return place_.file; }
  const Place& place() const { return place_; }
  const NameScope& scope() const { return scope_; }
  const std::string& indentation() const { return indentation_; }
  bool isAnonymous() const { return isAnonymous_; }

  /// The lines are indented already, and lack their last line end.
  void insert(const Text& lines, Draft& draft) const;

 private:
  enum class Side : std::uint8_t { Above, Below, NewFile };

  Placement() = default;
  Placement(const Place& place, Side side, const Wish& wish, const Evidence& evidence);

  Place place_;
  Side side_ = Side::NewFile;
  NameScope scope_;
  std::string indentation_;
  bool isAnonymous_ = false;
  std::string opening_;
  std::string closing_;
};

}  // namespace rehome
