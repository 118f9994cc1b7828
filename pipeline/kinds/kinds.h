// The kinds of suggestion. A new one takes a detector, a planner, and a line in kinds.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/edits/edit.h"
#include "pipeline/kinds/move/pull.h"
#include "pipeline/search.h"
#include "pipeline/selector.h"
#include "pipeline/suggestion_id.h"
#include "static_checks/move/move_options.h"

namespace rehome {

struct KindResult {
  std::vector<Suggestion> suggestions;
  std::size_t classes = 0;  ///< How much code was looked at.
  std::size_t functions = 0;
  std::vector<ClassPull> pulls;
};

struct IdSearch {
  const SoughtId& id;
  SearchScope scope;
  std::string method;  ///< The qualified name of the suggestion's function, if that is known.
};

struct SuggestionKind {
  std::string_view name;
  // For the tools that list a checker's rules.
  std::string_view summary;
  std::string_view description;
  std::string_view help;

  bool readsStatements = false;  ///< It needs more of a function than the names that it uses.
  /// Finds candidates, and gives those that the selector chooses.
  std::function<KindResult(const Search&, Selector&, Session&)> find;
  /// Those that have the id, however weak they are. It asks no model.
  std::function<std::vector<Suggestion>(const IdSearch&, Session&)> findById;
  /// For a suggestion of the code as it is now.
  std::function<ProposedEdit(const Suggestion&, const MoveOptions&, Session&)> plan;
};

std::span<const SuggestionKind> suggestionKinds();
/// Throws Error.
const SuggestionKind& kindNamed(std::string_view name);
/// The names in a list such as "extract-method,move-method" or "all". Throws Error.
std::vector<std::string> kindsIn(std::string_view list);

/// Call it before the first `find`, so that no unit needs two parses.
void prepareFor(const std::vector<std::string>& kinds, Session& session);

/// Checks and plans a suggestion of any kind.
ProposedEdit planSuggestion(const Suggestion& suggestion, const MoveOptions& options,
                            Session& session);

}  // namespace rehome
