// A plan is a plain value: edits to files, and what they intend to change. It knows no refactoring.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "index/sources.h"
#include "rewrite/text.h"
#include "static_checks/refusal.h"

namespace rehome {

struct Edit {
  std::string file;
  Span span;
  Text text;
};

struct NewFile {
  std::string path;
  std::string sibling;  ///< In the same folder. It lends its line ends and its flags.
};

/// Two tokens, of which only the first is left to serve for both.
struct Twins {
  Place kept;
  Place dropped;
};

struct Plan {
  /// Insertions at one place keep their order. Line ends are made to match each file's.
  std::vector<Edit> edits;
  /// For each entity that is declared anew, the places of its name in its old declarations.
  std::vector<std::vector<Place>> redeclared;
  /// Member names that gain or lose an implicit `this` on purpose.
  std::vector<Place> rebound;
  /// Expressions that are rearranged, so that their implicit conversions sit elsewhere.
  std::vector<Region> reshaped;
  /// Text that goes to another function, whose instantiations have other names.
  std::vector<Region> relocated;
  /// Class templates, such as `optional`, that reshaped text may newly convert to.
  std::vector<std::string> wrappers;
  /// Declarations that are copied to another scope or file, with all that is declared in them.
  std::vector<Region> rehomed;
  /// Text that goes to a base class, which is then the class of its `this`.
  std::vector<Region> inherited;
  std::vector<Twins> merged;             ///< They must have meant the same.
  std::vector<NewFile> created;          ///< The edits find them empty.
  bool rehomesTypes = false;             ///< Then the instantiations for them have other names too.
  std::vector<std::string> notes;        ///< For the preview.
  std::vector<std::string> assumptions;  ///< What rests on the user's word, and nothing checked.

  Plan& operator+=(const Plan& other);
};

/// Thrown where the text does not allow an edit that the facts did.
class CannotEdit : public std::runtime_error {
 public:
  CannotEdit(const std::string& file, std::uint32_t line, const std::string& cause)
      : CannotEdit(Refusal{RefusalCode::Layout, file, line, cause}) {}
  explicit CannotEdit(const Refusal& reason) : CannotEdit(Refusals{reason}) {}
  explicit CannotEdit(Refusals reasons)
      : std::runtime_error(reasons.front().cause()), refusals(std::move(reasons)) {}

  Refusals refusals;
};

/// Throws CannotEdit if there are any.
inline void throwIfAny(const Refusals& refusals) {
  if (!refusals.empty()) throw CannotEdit(refusals);
}

/// Pairs the tokens of two spans that say the same.
void mergeTokens(const Region& kept, const Region& dropped, const Sources& sources, Plan& plan);

/// One file as a plan leaves it.
struct ChangedFile {
  std::string path;
  std::string before;
  Text after;
  std::vector<Span> edited;  ///< In `after`.
  std::string sibling;       ///< Only of a new file.

  bool isNew() const { return !sibling.empty(); }
};

using Change = std::vector<ChangedFile>;

/// Carries out the edits in memory. Throws CannotEdit if two of them overlap.
Change changeOf(const Plan& plan, const Sources& sources);

std::string diffOf(const Change& change);

}  // namespace rehome
