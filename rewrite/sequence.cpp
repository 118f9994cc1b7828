#include "rewrite/sequence.h"
#include <algorithm>
#include <utility>

namespace rehome {
namespace {

const ChangedFile* changedFile(const Change& change, const std::string& path) {
  return findIf(change, [&](const ChangedFile& file) { return file.path == path; });
}

/// Reads places and text of a change's result in terms of the text before it.
class Lookback {
 public:
  explicit Lookback(const Change& change) : change_(change) {}

  std::optional<Place> placeOf(const Place& place) const {
    const Piece piece = pieceAt(place);
    return piece.kind != Piece::Kind::Fresh ? std::optional(piece.place) : std::nullopt;
  }

  std::vector<Place> placesOf(const std::vector<Place>& places) const {
    std::vector<Place> old;
    for (const Place& place : places) {
      if (const auto origin = placeOf(place)) old.push_back(*origin);
    }
    return old;
  }

  /// A region falls apart where the change has put text from elsewhere into it.
  std::vector<Region> regionsOf(const std::vector<Region>& regions) const {
    std::vector<Region> old;
    for (const Region& region : regions) {
      const ChangedFile* file = changedFile(change_, region.file);
      if (file == nullptr) old.push_back(region);
      const Text inside = file != nullptr ? file->after.slice(region.span) : Text();
      for (const Piece& piece : inside.pieces()) {
        if (piece.kind != Piece::Kind::Copy && piece.kind != Piece::Kind::StandsFor) continue;
        const auto size = Offset(piece.kind == Piece::Kind::Copy ? piece.text.size() : 1);
        old.push_back({piece.place.file, {piece.place.offset, piece.place.offset + size}});
      }
    }
    return old;
  }

  Text textOf(const Text& text) const {
    Text old;
    for (const Piece& piece : text.pieces()) {
      const ChangedFile* file = changedFile(change_, piece.place.file);
      if (piece.kind == Piece::Kind::Fresh || file == nullptr) {
        old += Text(piece);
      } else if (piece.kind == Piece::Kind::Copy) {
        old +=
            file->after.slice({piece.place.offset, piece.place.offset + Offset(piece.text.size())});
      } else {
        // A new spelling of a new name is a new name still.
        const Piece model = pieceAt(piece.place);
        const bool keepsKind =
            model.kind == Piece::Kind::Copy ||
            (model.kind != Piece::Kind::Fresh && piece.kind != Piece::Kind::StandsFor);
        old += Text({piece.text, keepsKind ? piece.kind : model.kind, model.place});
      }
    }
    return old;
  }

 private:
  Piece pieceAt(const Place& place) const {
    const ChangedFile* file = changedFile(change_, place.file);
    if (file == nullptr) return {"", Piece::Kind::Copy, place};
    const Text byte = file->after.slice({place.offset, place.offset + 1});
    return byte.empty() ? Piece() : byte.pieces().front();
  }

  const Change& change_;
};

/// The spans that the first change edited, where they stand after the second.
std::vector<Span> editedStill(const ChangedFile& first, const ChangedFile& second) {
  std::vector<Span> spans;
  Offset start = 0;
  for (const Piece& piece : second.after.pieces()) {
    const Offset from = piece.place.offset;
    for (const Span span : first.edited) {
      const Span shared{std::max(span.begin, from),
                        std::min(span.end, from + Offset(piece.text.size()))};
      if (piece.kind == Piece::Kind::Copy && piece.place.file == first.path && !shared.empty())
        spans.push_back({start + shared.begin - from, start + shared.end - from});
    }
    start += Offset(piece.text.size());
  }
  return spans;
}

Plan instructionsBefore(const Plan& plan, const Lookback& lookback) {
  Plan old{.rebound = lookback.placesOf(plan.rebound),
           .reshaped = lookback.regionsOf(plan.reshaped),
           .inlined = lookback.regionsOf(plan.inlined),
           .relocated = lookback.regionsOf(plan.relocated),
           .wrappers = plan.wrappers,
           .rehomed = lookback.regionsOf(plan.rehomed),
           .rehomesTypes = plan.rehomesTypes,
           .keepsSizes = plan.keepsSizes,
           .inherited = lookback.regionsOf(plan.inherited),
           .created = plan.created,
           .notes = plan.notes,
           .assumptions = plan.assumptions};
  // Plan::merged is left out, as it speaks only of the text before that step, which checked it.
  for (const std::vector<Place>& names : plan.redeclared)
    old.redeclared.push_back(lookback.placesOf(names));
  return old;
}

}  // namespace

PlannedChange followedBy(const PlannedChange& first, const PlannedChange& second) {
  const Lookback lookback(first.change);
  PlannedChange both = first;
  both.plan += instructionsBefore(second.plan, lookback);
  both.plan.edits.clear();
  const auto oldSibling = [&](const std::string& sibling) {
    const ChangedFile* file = changedFile(first.change, sibling);
    return file != nullptr && file->isNew() ? file->sibling : sibling;
  };
  for (NewFile& file : both.plan.created) file.sibling = oldSibling(file.sibling);
  for (ChangedFile later : second.change) {
    if (const ChangedFile* earlier = changedFile(first.change, later.path)) {
      append(later.edited, editedStill(*earlier, later));
      later.before = earlier->before;
      later.sibling = earlier->sibling;
    }
    later.sibling = oldSibling(later.sibling);
    later.after = lookback.textOf(later.after);
    std::erase_if(both.change, [&](const ChangedFile& file) { return file.path == later.path; });
    if (later.before != later.after.str()) both.change.push_back(std::move(later));
  }
  std::ranges::sort(both.change, {}, &ChangedFile::path);
  return both;
}

std::optional<Place> placeAfter(const Change& change, const Place& place) {
  if (changedFile(change, place.file) == nullptr) return place;
  std::optional<Place> last;
  for (const ChangedFile& file : change) {
    Offset start = 0;
    for (const Piece& piece : file.after.pieces()) {
      const Offset inside = place.offset - piece.place.offset;
      const bool holdsIt = piece.kind == Piece::Kind::Copy
                               ? inside < piece.text.size()
                               : piece.kind == Piece::Kind::StandsFor && inside == 0;
      if (holdsIt && piece.place.file == place.file) last = {file.path, start + inside};
      start += Offset(piece.text.size());
    }
    if (last && file.path == place.file) break;
  }
  return last;
}

Refusal refusalBefore(const Change& change, Refusal refusal, const Sources& sources) {
  const ChangedFile* file = changedFile(change, refusal.file);
  if (file == nullptr || refusal.line == 0) return refusal;
  const SourceText text(file->after.str());
  const std::string_view line = text.line(std::min(refusal.line, text.lineCount()));
  const Text above =
      file->after.slice({0, Offset(line.data() + line.size() - text.bytes().data())});
  Place nearest{file->isNew() ? file->sibling : file->path, 0};
  for (const Piece& piece : above.pieces()) {
    if (piece.kind == Piece::Kind::Copy)
      nearest = {piece.place.file, piece.place.offset + Offset(piece.text.size()) - 1};
  }
  refusal.file = nearest.file;
  refusal.line = sources.text(nearest.file).lineOf(nearest.offset);
  return refusal;
}

}  // namespace rehome
