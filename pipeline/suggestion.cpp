#include "pipeline/suggestion.h"

#include <fmt/core.h>

#include "support/text.h"

namespace rehome {
namespace {

void replaceName(std::string_view from, std::string_view to, Suggestion& suggestion) {
  const std::string quoted = fmt::format("`{}`", from);
  // Only the first: the function that it comes from may have the same name.
  if (const std::size_t at = suggestion.action.find(quoted); at != std::string::npos)
    suggestion.action.replace(at + 1, from.size(), to);
  suggestion.outcome =
      replaceAll(suggestion.outcome, fmt::format("{}(", from), fmt::format("{}(", to));
}

}  // namespace

void Suggestion::rename(const std::string& newName) {
  replaceName(needsName ? kAskedName : name, newName, *this);
  name = newName;
  needsName = false;
}

void Suggestion::askForName() {
  replaceName(name, kAskedName, *this);
  needsName = true;
}

}  // namespace rehome
