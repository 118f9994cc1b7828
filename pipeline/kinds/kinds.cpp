#include "pipeline/kinds/kinds.h"

#include <fmt/core.h>

#include <array>

#include "detect/broad_variable/broad_variable.h"
#include "detect/duplicate_class/duplicate_class.h"
#include "detect/duplicate_code/duplicate_code.h"
#include "detect/duplicate_constant/duplicate_constant.h"
#include "pipeline/feedback.h"
#include "pipeline/kinds/extract/extract.h"
#include "pipeline/kinds/hints.h"
#include "pipeline/kinds/move/edit.h"
#include "rewrite/broad_variable/broad_variable.h"
#include "rewrite/duplicate_class/duplicate_class.h"
#include "rewrite/duplicate_code/duplicate_code.h"
#include "rewrite/duplicate_constant/duplicate_constant.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

const SuggestionKind kMoveMethodKind{
    kMoveMethod,
    "A method belongs in another class",
    "The method fits another class better than its own, by the members that it uses, its callers "
    "and its words.",
    "rehome explain shows the evidence, and rehome apply moves the method after checking the edit "
    "with the compiler. To keep it where it is, write // NOLINT(rehome) on its signature.",
    [](const Search& search, Session& session) {
      return suggestAmong(search.scope.hosts, session, search.all,
                          [](const Candidate&) { return true; });
    },
    [](const Suggestion& suggestion, const MoveOptions& options, Session& session) {
      const SuggestedMove move = findSuggestion(session, suggestion.id);
      return proposeMove(requestSuggested(move.method, *move.target, options, session), session);
    }};

/// Where to look first for an id, and the name that it was shown with, which may be a model's.
struct ShownSuggestion {
  std::string kind;
  std::string file;
  std::string method;
  std::string name;
};

std::string shownKey(const std::string& id) { return "shown " + id; }

std::optional<Suggestion> findAgain(const SuggestionKind& kind,
                                    const std::vector<std::string>& scope, const std::string& id,
                                    const std::string& method, Session& session) {
  const SuggestResult found = kind.find({selectScope(session, scope), true, id, method}, session);
  const Suggestion* same =
      findIf(found.suggestions, [&](const Suggestion& one) { return one.id == id; });
  return same != nullptr ? std::optional(*same) : std::nullopt;
}

}  // namespace

std::span<const SuggestionKind> suggestionKinds() {
  static const std::array kinds{
      kMoveMethodKind,
      kExtractMethodKind,
      hintKind(kDuplicateCode, planDuplicateCode),
      hintKind(kDuplicateConstant, planDuplicateConstant),
      hintKind(kBroadVariable, planBroadVariable),
      hintKind(kDuplicateClass, planDuplicateClass),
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

void merge(SuggestResult& all, const SuggestResult& more) {
  append(all.suggestions, more.suggestions);
  append(all.pulls, more.pulls);
  append(all.kinds, more.kinds);
  std::ranges::stable_sort(all.suggestions, std::greater(), &Suggestion::confidence);
  all.classes = std::max(all.classes, more.classes);
  all.functions = std::max(all.functions, more.functions);
  all.dismissed += more.dismissed;
  if (more.llm) all.llm = more.llm;
}

SuggestResult findKind(const std::string& name, const Search& search, Session& session) {
  SuggestResult result = kindNamed(name).find(search, session);
  result.kinds = {name};
  if (name == kMoveMethod) return result;
  const Feedback feedback(session.index().root());
  const auto dismissals = feedback.dismissals();
  result.dismissed = std::erase_if(result.suggestions, [&](const Suggestion& suggestion) {
    return anyOf(dismissals,
                 [&](const Dismissal& one) { return one.covers(suggestion.dismissalKey()); });
  });
  const Store::Batch batch(session.index().store());
  for (Suggestion& suggestion : result.suggestions) {
    suggestion.rating = feedback.ratingOf(suggestion);
    session.index().store().save(
        Store::Table::Suggestions, shownKey(suggestion.id),
        encode(ShownSuggestion{name, suggestion.file, suggestion.method, suggestion.name}));
  }
  if (session.advisor() != nullptr) result.llm = session.advisor()->usage();
  return result;
}

SuggestResult suggest(Session& session, const SuggestRequest& request) {
  const Search search{selectScope(session, request.scope), request.all};
  // Statements come with all other facts, so no unit needs two parses.
  if (request.kinds != SuggestRequest().kinds) session.index().readBodies();
  SuggestResult result;
  for (const std::string& kind : request.kinds) merge(result, findKind(kind, search, session));
  return result;
}

Suggestion currentSuggestion(Session& session, const std::string& typed) {
  const std::string id = toLower(typed);
  Store& store = session.index().store();
  const auto shown =
      decode<ShownSuggestion>(store.load(Store::Table::Suggestions, shownKey(id)).value_or(""));
  if (shown && session.catalogue().file(shown->file) != nullptr &&
      contains(kindsIn("all"), shown->kind)) {
    auto suggestion = findAgain(kindNamed(shown->kind), {session.index().root() / shown->file}, id,
                                shown->method, session);
    if (!suggestion) throw noSuchSuggestion(id);
    // Another edit may have taken the name since.
    if (isIdentifier(shown->name) && !session.catalogue().file(shown->file)->mentions(shown->name))
      suggestion->rename(shown->name);
    return *suggestion;
  }
  if (store.load(Store::Table::Suggestions, id)) return {.id = id};
  // An id follows from the code, and outlives the cache.
  for (const SuggestionKind& kind : suggestionKinds().subspan(1)) {
    if (auto suggestion = findAgain(kind, {}, id, "", session)) return *suggestion;
  }
  return {.id = id};
}

ProposedEdit proposeSuggestion(Session& session, const std::string& id,
                               const MoveOptions& options) {
  const Suggestion suggestion = currentSuggestion(session, id);
  return kindNamed(suggestion.kind).propose(suggestion, options, session);
}

}  // namespace rehome
