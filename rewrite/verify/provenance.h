// Where each place and each declaration of a changed project was before.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/clang/meanings.h"
#include "rewrite/plan.h"

namespace rehome {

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
  /// The old declaration that one in the new text is, or takes the place of.
  std::optional<Place> originOfDeclaration(const Referent& referent, const Meanings& after) const;
  /// The same for a referent before and after the change.
  Hash keyOf(const Referent& referent, const Meanings& unit, bool isAfter) const;
  /// At the nearest old text, since the new text is in no file yet.
  Refusal refusalAt(RefusalCode code, const Place& place, std::string subject) const;

 private:
  const Segment* segmentAt(const std::string& file, Offset offset) const;
  std::optional<std::size_t> redeclarationOf(const Place& place) const;

  const Plan& plan_;
  const Sources& sources_;
  std::map<std::string, std::vector<Segment>> segments_;
};

}  // namespace rehome
