#include "rewrite/verify/dialects.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "index/syntax/span_index.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"

namespace rehome {
namespace {

using Dialect = std::vector<std::string>;

/// The text that the file's functions take from each other file.
std::map<std::string, std::vector<Span>> statementsTakenBy(const ChangedFile& file) {
  const SpanIndex bodies =
      SpanIndex::of(outlineOf(SourceText(file.after.str())).functions, &FunctionOutline::body);
  std::map<std::string, std::vector<Span>> taken;
  Offset end = 0;
  for (const Piece& piece : file.after.pieces()) {
    const auto size = Offset(piece.text.size());
    end += size;
    if (piece.kind == Piece::Kind::Copy && piece.place.file != file.path &&
        !bodies.overlapping({end - size, end}).empty())
      taken[piece.place.file].push_back({piece.place.offset, piece.place.offset + size});
  }
  return taken;
}

std::set<Dialect> dialectsOf(const std::string& file, bool countsOpenMp, const Units& units) {
  std::set<Dialect> dialects;
  for (const Unit* unit : units.including(file)) {
    Dialect dialect = unit->flags.dialect;
    if (!countsOpenMp)
      std::erase_if(dialect, [](const std::string& flag) { return flag.starts_with("-fopen"); });
    dialects.insert(std::move(dialect));
  }
  return dialects;
}

/// A flag that sets one of the new dialects apart from the old ones. Empty if there is none.
std::string flagBetween(const std::set<Dialect>& old, const std::set<Dialect>& now) {
  for (const Dialect& dialect : now) {
    if (old.empty() || old.contains(dialect)) continue;
    Dialect differing;
    std::ranges::set_symmetric_difference(dialect, *old.begin(), std::back_inserter(differing));
    return differing.front();
  }
  return "";
}

}  // namespace

Refusals changesOfDialect(const Change& change, const Index& index) {
  const Units& units = index.units();
  if (allOf(units.all(), [&](const Unit& one) {
        return one.flags.dialect == units.all().front().flags.dialect;
      }))
    return {};
  const FactBase noFacts(std::vector<SharedFacts>{});
  const Evidence evidence{noFacts, index.catalogue(), index.graph(), index.sources(), units};
  Refusals refusals;
  for (const ChangedFile& file : change) {
    for (const auto& [origin, spans] : statementsTakenBy(file)) {
      const bool isParallel = anyOf(spans, [&, &from = origin](Span span) {
        return firstParallelDirectiveIn({from, span}, evidence).has_value();
      });
      const std::string flag =
          flagBetween(dialectsOf(origin, isParallel, units),
                      dialectsOf(file.isNew() ? file.sibling : file.path, isParallel, units));
      if (flag.empty()) continue;
      refusals.push_back(
          refusalAt(RefusalCode::Destination, {origin, spans.front().begin}, index.sources(),
                    fmt::format("{}, because that and {} are not compiled alike: one has {}",
                                file.path, origin, flag)));
    }
  }
  return refusals;
}

}  // namespace rehome
