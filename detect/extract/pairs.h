// Calls that come in pairs, such as lock and unlock. A function that holds only one half leaves its
// caller to remember the other.
#pragma once

#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

/// The pairs of one function, known by the names that it calls.
class CallPairs {
 public:
  explicit CallPairs(const FunctionBody& body);

  /// True if these statements open something that others close, or close what others opened.
  bool isSplitBy(Span statements) const;

 private:
  struct Half {
    Offset offset = 0;
    bool opens = false;
  };

  std::vector<std::vector<Half>> pairs_;  ///< The calls of each, in the order of the text.
};

}  // namespace rehome
