#include "pipeline/recall.h"

#include <fmt/core.h>

#include "pipeline/kinds/kinds.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

struct ShownSuggestion {
  std::string id;
  std::string method;
  std::string name;
};

std::string shownKey(std::string_view id) { return "shown " + shortIdOf(id); }

/// Those that have the same short id.
std::vector<ShownSuggestion> shownLike(std::string_view id, Store& store) {
  const std::string bytes = store.load(Store::Table::Suggestions, shownKey(id)).value_or("");
  return decode<std::vector<ShownSuggestion>>(bytes).value_or(std::vector<ShownSuggestion>());
}

/// A short id could be anywhere, so the first kind that has it ends the search.
std::vector<Suggestion> suggestionsWith(const SoughtId& id, const std::string& method,
                                        Session& session) {
  std::vector<std::string> files;
  for (const CatalogueFile& file : session.catalogue().files()) {
    if (id.mayLieIn(file.path)) files.push_back(file.path);
  }
  const IdSearch search{
      id, scopeOfPaths(session, id.isShort() ? std::vector<std::string>{""} : files), method};
  for (const SuggestionKind& kind : suggestionKinds()) {
    if (files.empty() || !id.mayBeOfKind(kind.name)) continue;
    std::vector<Suggestion> found = kind.findById(search, session);
    if (!found.empty()) return found;
  }
  return {};
}

/// Unless another edit has taken the name since.
void restoreName(Suggestion& suggestion, const std::string& shownName, const Catalogue& catalogue) {
  if (isIdentifier(shownName) && !catalogue.file(suggestion.file)->mentions(shownName))
    suggestion.rename(shownName);
}

}  // namespace

Suggestion recall(Session& session, const SoughtId& id) {
  std::vector<ShownSuggestion> shown = shownLike(id.text(), session.index().store());
  std::erase_if(shown, [&](const ShownSuggestion& one) { return !id.matches(one.id); });

  std::vector<Suggestion> found;
  for (const ShownSuggestion& one : shown) {
    for (Suggestion& suggestion : suggestionsWith(SoughtId(one.id), one.method, session)) {
      restoreName(suggestion, one.name, session.catalogue());
      found.push_back(std::move(suggestion));
    }
  }
  // The suggestion was never shown here, or its file has been renamed since.
  if (found.empty() && (shown.empty() || id.isShort())) found = suggestionsWith(id, "", session);
  if (found.empty()) {
    throw Error(fmt::format("no suggestion has the id '{}'", id.text()),
                "The code may have changed since. Run rehome suggest for the current ids.");
  }
  if (found.size() == 1) return found.front();
  std::vector<std::string> choices;
  choices.reserve(found.size());
  for (const Suggestion& one : found)
    choices.push_back(fmt::format("{} ({}:{}, {})", one.id, one.file, one.line, one.action));
  throw Error(fmt::format("{} suggestions have the id '{}'", found.size(), id.text()),
              fmt::format("Give one of: {}.", join(choices, ", ")));
}

void remember(const std::vector<Suggestion>& shown, Session& session) {
  Store& store = session.index().store();
  const Store::Batch batch(store);
  for (const Suggestion& suggestion : shown) {
    std::vector<ShownSuggestion> alike = shownLike(suggestion.id, store);
    std::erase_if(alike, [&](const ShownSuggestion& one) { return one.id == suggestion.id; });
    alike.push_back(
        {suggestion.id, suggestion.method, suggestion.needsName ? "" : suggestion.name});
    store.save(Store::Table::Suggestions, shownKey(suggestion.id), encode(alike));
  }
}

}  // namespace rehome
