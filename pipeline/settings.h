#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "detect/extract/extract.h"
#include "detect/move/model.h"
#include "index/index.h"
#include "prompts/advisor.h"
#include "retrieval/embedders/embedders.h"
#include "rewrite/verify/shortcuts.h"

namespace rehome {

struct Settings {
  IndexOptions index;
  LlmSettings llm;
  EmbedderSettings embedder;
  std::vector<std::string> ignored;        ///< Glob patterns of qualified names.
  std::vector<std::string> publicHeaders;  ///< Glob patterns of paths.
  std::size_t top = 3;  ///< Suggestions for one class; of extractions, for one function.
  double threshold = 0.6;
  FragmentLimits fragments;
  Shortcuts shortcuts = Shortcuts::On;
  Model model = Model::builtin();
};

}  // namespace rehome
