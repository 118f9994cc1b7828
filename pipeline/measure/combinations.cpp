#include "pipeline/measure/combinations.h"

#include <algorithm>
#include "pipeline/measure/metrics_report.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

CodeSize sizeAfter(const Change& change, CodeSize size, Session& session) {
  for (const ChangedFile& file : change) {
    if (!file.isNew() && session.catalogue().file(file.path)->role != FileRole::Own) continue;
    size += sizeOf(SourceText(file.after.str()));
    size -= sizeOf(session.index().sources().text(file.path));
  }
  return size;
}

}  // namespace

std::vector<Combination> rankCombinations(const std::vector<ProposedEdit>& edits,
                                          Session& session) {
  const CodeSize before = projectSize(session);
  std::vector<Combination> combinations;
  const auto add = [&](const std::vector<std::size_t>& parts) {
    CodeSize size = before;
    for (const std::size_t part : parts) size = sizeAfter(edits[part].change(), size, session);
    combinations.push_back({parts, size.maintainability()});
  };
  for (std::size_t first = 0; first < edits.size(); ++first) {
    for (std::size_t second = first + 1; second < edits.size(); ++second) {
      add({first, second});
      for (std::size_t third = second + 1; third < edits.size(); ++third)
        add({first, second, third});
    }
  }
  std::ranges::stable_sort(combinations, std::greater(), &Combination::maintainability);
  return combinations;
}

double maintainabilityAfter(const Change& change, Session& session) {
  return sizeAfter(change, projectSize(session), session).maintainability();
}

}  // namespace rehome
