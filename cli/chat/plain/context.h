// What the words of a line may refer to.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/chat/plain/cues.h"
#include "cli/chat/request.h"

namespace rehome::plain {

struct CodeName {
  Cue kind = Cue::Unknown;  ///< Function, Class, Namespace or Path, if the project has it.
  std::string spelling;     ///< As a command takes it.
  std::string file;         ///< Where a function is defined.
};

struct ListedItem {
  std::string method;
  Words places;  ///< Its file, its class and its target.
  bool isAutomatic = true;
  bool isSettled = false;  ///< It was applied or dismissed.
  Words obstacles;         ///< Their codes, such as may-be-null.
  double confidence = 0;
  std::string target;
};

struct Context {
  std::function<CodeName(const std::string& word)> lookUp;
  std::vector<ListedItem> list;
  Words shown;   ///< The numbers of the part of it that was listed last; empty for the whole.
  Words ranked;  ///< The rows of a table of metrics, if that is newer than the list.

  // What was last spoken of.
  Words subjects;
  std::size_t number = 0;
  std::string className;
  bool isAboutClass = false;  ///< And not about one of its methods.
  std::string file;
  std::optional<ChatRequest> previous;  ///< What the last step did.
};

}  // namespace rehome::plain
