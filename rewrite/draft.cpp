#include "rewrite/draft.h"

#include "support/collections.h"

namespace rehome {

Plan Draft::finish() && {
  append(plan.edits, removals.edits());
  for (const auto& [file, rewriter] : rewriters) append(plan.edits, rewriter.edits());
  // They precede anything else that is inserted at the same place, but for a new file's opening.
  const auto added = includes.edits();
  plan.edits.insert(plan.edits.begin() + std::ssize(plan.created), added.begin(), added.end());
  return std::move(plan);
}

}  // namespace rehome
