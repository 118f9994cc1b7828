// The operation `review`: what a model would be asked, without asking one.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pipeline/suggest.h"

namespace rehome {

/// One prompt. A large host has several.
struct ReviewPage {
  std::string kind;
  std::string host;  ///< A class, a function or a file.
  std::string text;
  std::vector<std::string> candidates;  ///< As the text names them.
  std::vector<std::string> classes;
};

struct Review {
  std::string instructions;       ///< They hold for every page.
  std::vector<ReviewPage> pages;  ///< The most promising first.
  std::size_t tokens = 0;         ///< An estimate, for these pages.
  std::size_t omitted = 0;        ///< Pages beyond the token budget.
};

/// Throws Error.
Review review(Session& session, const SuggestRequest& request);

}  // namespace rehome
