// Pairs the functions that a commit removes with those that it adds, by their text alone.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluation/mining/revisions.h"

namespace rehome {

/// A function definition in one version of a file.
struct WrittenFunction {
  std::string path;
  const FunctionOutline* outline = nullptr;
  std::span<const Token> parameters;
  std::span<const Token> body;
};

struct MatchedBodies {
  WrittenFunction before;
  WrittenFunction after;
};

/// The functions that leave one scope and arrive in another with much the same body.
std::vector<MatchedBodies> matchBodies(const std::vector<FileChange>& changes,
                                       Revisions& revisions);

}  // namespace rehome
