// Finds where memory changes its owner. After `batch.swap(queue)`, pointers into the queue's
// elements depend on the life of `batch`.
#pragma once

#include "index/body_facts.h"
#include "index/clang/cursor_tree.h"

namespace rehome::clang {

class Ownership {
 public:
  /// Whether this call or cast hands existing memory to another object. Its operands are not asked.
  Likelihood ofTransferAt(const Node& node);

 private:
  Likelihood ofTransferIn(CXCursor function);

  CursorMap<Likelihood> known_;
  int depth_ = 0;
};

}  // namespace rehome::clang
