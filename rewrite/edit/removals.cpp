#include "rewrite/edit/removals.h"

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/qualifier.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

/// The span, or the namespace blocks that hold nothing else.
Span Removals::withEmptiedNamespaces(const std::string& file, Span span) const {
  const SourceText& text = evidence_.text(file);
  const auto blocks = blocksAround(file, span.begin, evidence_.facts);
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    const Offset close = block->extent.end - 1;
    const Offset open = text[text.partner(text.indexAt(close))].end();
    const bool receives = anyOf(
        kept_, [&](const Place& place) { return Region{file, block->extent}.contains(place); });
    if (receives || !trim(text.slice({std::min(open, span.begin), span.begin})).empty() ||
        !trim(text.slice({span.end, std::max(span.end, close)})).empty()) {
      break;
    }
    // Of `namespace a::b {`, only the outer block starts at the keyword.
    if (text.tokenAt(block->extent.begin) != "namespace") continue;
    const auto comments = text.commentsIn({close, text.nextLineStart(close)});
    span = {block->extent.begin, comments.empty() ? block->extent.end : comments.back().end()};
  }
  return span;
}

std::vector<Edit> Removals::edits() const {
  std::vector<Edit> edits;
  for (auto [where, spans] : spans_) {
    const auto& [file, owner] = where;
    const SourceText& text = evidence_.text(file);
    const auto joinNeighbours = [&text](std::vector<Span> separate) {
      sortUnique(separate);
      std::vector<Span> runs;
      for (const Span span : separate) {
        if (runs.empty() ||
            !trim(text.slice({std::min(runs.back().end, span.begin), span.begin})).empty())
          runs.push_back(span);
        runs.back().end = std::max(runs.back().end, span.end);
      }
      return runs;
    };
    spans = joinNeighbours(spans);
    if (owner != 0) {
      const ClassBody body(evidence_.symbol(owner), evidence_);
      for (const Span run : spans) edits.push_back(body.remove(run, valueAt(growing_, owner)));
      continue;
    }
    for (Span& run : spans) run = withEmptiedNamespaces(file, run);
    for (const Span run : joinNeighbours(spans))
      edits.push_back({file, removalOf(withEmptiedNamespaces(file, run), text)});
  }
  return edits;
}

}  // namespace rehome
