#include "pipeline/kinds/kinds.h"

#include <fmt/core.h>

#include <array>

#include "detect/broad_variable/broad_variable.h"
#include "detect/duplicate_class/duplicate_class.h"
#include "detect/duplicate_code/duplicate_code.h"
#include "detect/duplicate_constant/duplicate_constant.h"
#include "pipeline/kinds/extract/extract.h"
#include "pipeline/kinds/extract_class/extract_class.h"
#include "pipeline/kinds/free_function.h"
#include "pipeline/kinds/hints.h"
#include "pipeline/kinds/move/move.h"
#include "rewrite/broad_variable/broad_variable.h"
#include "rewrite/duplicate_class/duplicate_class.h"
#include "rewrite/duplicate_code/duplicate_code.h"
#include "rewrite/duplicate_constant/duplicate_constant.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {

std::span<const SuggestionKind> suggestionKinds() {
  static const std::array kinds{
      moveKind(),
      extractKind(),
      hintKind(kDuplicateCode, planDuplicateCode),
      hintKind(kDuplicateConstant, planDuplicateConstant),
      hintKind(kBroadVariable, planBroadVariable),
      hintKind(kDuplicateClass, planDuplicateClass),
      extractClassKind(),
      freeFunctionKind(),
  };
  return kinds;
}

const SuggestionKind& kindNamed(std::string_view name) {
  const auto kinds = suggestionKinds();
  if (const auto* kind = findIf(kinds, [&](const SuggestionKind& one) { return one.name == name; }))
    return *kind;
  throw Error(fmt::format("this version finds no '{}'", name),
              fmt::format("Give {} or all.", join(kindsIn("all"), ", ")));
}

std::vector<std::string> kindsIn(std::string_view list) {
  const auto typed = split(list, ",");
  for (const std::string_view name : typed) {
    if (name != "all") kindNamed(name);
  }
  std::vector<std::string> names;
  for (const SuggestionKind& kind : suggestionKinds()) {
    if (contains(typed, kind.name) || contains(typed, "all")) names.emplace_back(kind.name);
  }
  return names;
}

ProposedEdit planSuggestion(const Suggestion& suggestion, const MoveOptions& options,
                            Session& session) {
  if (suggestion.needsName && options.name == kAskedName)
    throw Error("NAME only marks the place for a name", "Give --name a name of your own.");
  if (suggestion.needsName && options.name.empty()) {
    session.reporter().warn(
        fmt::format("no good name can be derived, so {} stands in. Give a better one with --name.",
                    suggestion.name));
  }
  return kindNamed(suggestion.kind).plan(suggestion, options, session);
}

void prepareFor(const std::vector<std::string>& kinds, Session& session) {
  if (anyOf(kinds, [](const std::string& kind) { return kindNamed(kind).readsStatements; }))
    session.index().readBodies();
}

}  // namespace rehome
