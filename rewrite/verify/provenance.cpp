#include "rewrite/verify/provenance.h"

#include <tuple>
#include "support/collections.h"

namespace rehome {

std::span<const Meaning> meaningsIn(const Meanings& unit, const std::string& file, Span span) {
  const auto index =
      std::uint32_t(std::find(unit.files.begin(), unit.files.end(), file) - unit.files.begin());
  const auto from = [&](Offset offset) {
    return std::partition_point(unit.meanings.begin(), unit.meanings.end(),
                                [&](const Meaning& one) {
                                  return std::tie(one.file, one.offset) < std::tie(index, offset);
                                });
  };
  return {from(span.begin), from(span.end)};
}

Provenance::Provenance(const Plan& plan, const Change& change, const Sources& sources)
    : plan_(plan), sources_(sources) {
  for (const auto& [kept, dropped] : plan.merged) {
    if (!sources.text(dropped.file).tokenAt(dropped.offset).isName())
      keptPunctuation_.emplace(dropped, kept);
  }
  for (const ChangedFile& file : change) {
    Offset start = 0;
    for (const Piece& piece : file.after.pieces()) {
      segments_[file.path].push_back({{start, start + Offset(piece.text.size())}, &piece});
      start += Offset(piece.text.size());
    }
  }
}

const Provenance::Segment* Provenance::segmentAt(const std::string& file, Offset offset) const {
  const auto* segments = lookUp(segments_, file);
  if (segments == nullptr) return nullptr;
  const auto segment =
      std::partition_point(segments->begin(), segments->end(),
                           [&](const Segment& one) { return one.span.end <= offset; });
  return segment != segments->end() ? &*segment : nullptr;
}

std::optional<Place> Provenance::originOfDeclaration(const Referent& referent,
                                                     const Meanings& after) const {
  const Segment* segment = segmentAt(after.files[referent.file], referent.offset);
  if (segment != nullptr && segment->piece->kind == Piece::Kind::Declares)
    return segment->piece->place;
  return originOf(after.files[referent.file], referent.offset);
}

std::optional<Place> Provenance::originOf(const std::string& file, Offset offset) const {
  if (!segments_.contains(file)) return Place{file, offset};
  const Segment* segment = segmentAt(file, offset);
  if (segment == nullptr) return std::nullopt;
  const Piece& piece = *segment->piece;
  if (piece.kind == Piece::Kind::Copy)
    return Place{piece.place.file, piece.place.offset + offset - segment->span.begin};
  return piece.kind == Piece::Kind::StandsFor && offset == segment->span.begin
             ? std::optional(piece.place)
             : std::nullopt;
}

bool Provenance::isOneCopy(const Region& region) const {
  if (!segments_.contains(region.file)) return true;
  const Segment* segment = segmentAt(region.file, region.span.begin);
  return segment != nullptr && segment->piece->kind == Piece::Kind::Copy &&
         segment->span.contains(region.span);
}

Refusal Provenance::refusalAt(RefusalCode code, const Place& place, std::string subject) const {
  for (Offset offset = place.offset + 1; offset-- > 0;) {
    if (const auto origin = originOf(place.file, offset)) {
      return {code, origin->file,
              origin->file.empty() ? 0 : sources_.text(origin->file).lineOf(origin->offset),
              std::move(subject)};
    }
  }
  return {code, place.file, 1, std::move(subject)};
}

std::optional<std::size_t> Provenance::redeclarationOf(const Place& place) const {
  const auto* found = findIf(
      plan_.redeclared, [&](const std::vector<Place>& places) { return contains(places, place); });
  return found != nullptr ? std::optional<std::size_t>(found - plan_.redeclared.data())
                          : std::nullopt;
}

Hash Provenance::keyOf(const Referent& referent, const Meanings& unit, Parsed when) const {
  if (referent.sort == Referent::Sort::Override) {
    const Referent overridden{
        .identity = referent.identity, .file = referent.file, .offset = referent.offset};
    return hashOf("override", keyOf(overridden, unit, when));
  }
  if (referent.sort != Referent::Sort::Declaration && referent.sort != Referent::Sort::ImplicitCall)
    return referent.identity + Hash(referent.sort);
  const std::string& file = unit.files[referent.file];
  const auto origin =
      when == Parsed::After ? originOfDeclaration(referent, unit) : Place{file, referent.offset};
  if (const auto redeclaration = origin ? redeclarationOf(*origin) : std::nullopt)
    return *redeclaration;
  const bool isRenamed = (plan_.rehomesTypes && referent.isInstantiated) ||
                         (origin && anyHolds(plan_.rehomed, *origin));
  if (referent.identity != 0 && !isRenamed) return referent.identity;
  if (!origin) return hashOf("new");
  // A lambda of a dropped copy lives on as that of the copy that is kept.
  const Place* kept = lookUp(keptPunctuation_, *origin);
  return kept != nullptr ? hashOf(kept->file, kept->offset) : hashOf(origin->file, origin->offset);
}

}  // namespace rehome
