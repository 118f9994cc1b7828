#include "rewrite/draft.h"

#include <utility>
#include "support/collections.h"

namespace rehome {

Plan Draft::finish(std::optional<Tidying> tidying) && {
  append(plan.edits, removals.edits());
  for (const auto& [file, rewriter] : rewriters) append(plan.edits, rewriter.edits());
  if (tidying)
    plan.tidying = removeLeftovers(changeOf(plan, evidence.sources), *tidying, evidence, includes);
  // They precede anything else that is inserted at the same place, but for a new file's opening.
  const auto added = includes.edits();
  plan.edits.insert(plan.edits.begin() + std::ssize(plan.created), added.begin(), added.end());
  return std::move(plan);
}

}  // namespace rehome
