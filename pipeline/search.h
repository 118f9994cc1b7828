#pragma once

#include <functional>
#include <vector>

#include "pipeline/lookup/hosts.h"

namespace rehome {

class EarlierVersion;

/// What a kind of suggestion is asked to look at.
struct Search {
  SearchScope scope;
  bool all = false;  ///< No confidence threshold.

  // `check` narrows the scope to what a change edits, and compares with the code before it.
  std::function<bool(const FunctionFacts&)> wantsFunction = [](const FunctionFacts&) {
    return true;
  };
  std::function<bool(const Region&)> wantsSite = [](const Region&) { return true; };
  std::vector<EarlierVersion*> earlier;  ///< A merge has several.

  bool isCheck() const { return !earlier.empty(); }
};

}  // namespace rehome
