// Where each place and each declaration of a changed project was before.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/clang/meanings.h"
#include "rewrite/plan.h"

namespace rehome {

/// Which side of the change a parse shows.
enum class Parsed : std::uint8_t { Before, After };

/// Those that stand in the span of the file.
std::span<const Meaning> meaningsIn(const Meanings& unit, const std::string& file, Span span);

class Provenance {
 public:
  struct Segment {
    Span span;  ///< In the changed file.
    const Piece* piece;
  };

  Provenance(const Plan& plan, const Change& change, const Sources& sources);

  /// By changed file.
  const std::map<std::string, std::vector<Segment>>& segments() const { return segments_; }
  /// Nothing for new text.
  std::optional<Place> originOf(const std::string& file, Offset offset) const;
  /// True if the edit changes nothing within this region of the new text.
  bool isOneCopy(const Region& region) const;
  /// The old declaration that one in the new text is, or takes the place of.
  std::optional<Place> originOfDeclaration(const Referent& referent, const Meanings& after) const;
  /// A key that is equal for a referent before the change and for what it has become.
  Hash keyOf(const Referent& referent, const Meanings& unit, Parsed when) const;
  /// True for the key of an entity in Plan::redeclared. Its key is its index there, and all other
  /// keys are 64-bit hashes.
  bool isKeyOfRedeclared(Hash key) const { return key < plan_.redeclared.size(); }
  /// A refusal for a place in the new text. That is in no file yet, so it points to the nearest old
  /// text.
  Refusal refusalAt(RefusalCode code, const Place& place, std::string subject) const;

 private:
  const Segment* segmentAt(const std::string& file, Offset offset) const;
  std::optional<std::size_t> redeclarationOf(const Place& place) const;

  const Plan& plan_;
  const Sources& sources_;
  std::map<Place, Place> keptPunctuation_;  ///< From each dropped copy's token to the kept one's.
  std::map<std::string, std::vector<Segment>> segments_;
};

}  // namespace rehome
