// The kinds of suggestion. A new one takes a detector, a planner, and a line in kinds.cpp.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/edit.h"
#include "pipeline/suggest.h"
#include "static_checks/move/move.h"

namespace rehome {

struct Search {
  Selection scope;
  bool all = false;  ///< No confidence threshold.
  /// If set, only this suggestion is wanted, whatever the limits and without a model's opinion.
  std::string id;
  std::string method;  ///< With an id: the qualified name of its function, if that is known.
  /// If set, only these functions are looked at.
  std::function<bool(const FunctionFacts&)> wants;
};

struct SuggestionKind {
  std::string_view name;
  // For the tools that list a checker's rules.
  std::string_view summary;
  std::string_view description;
  std::string_view help;

  std::function<SuggestResult(const Search&, Session&)> find;
  /// For a suggestion that `find` has just given, or the move that has the id.
  std::function<ProposedEdit(const Suggestion&, const MoveOptions&, Session&)> propose;
  bool spansFunctions = false;  ///< Then `find` takes no `wants`.
};

std::span<const SuggestionKind> suggestionKinds();
const SuggestionKind& kindNamed(std::string_view name);

/// The names in a list such as "extract-method,move-method" or "all". Throws Error.
std::vector<std::string> kindsIn(std::string_view list);

/// Its suggestions but for the dismissed ones, remembered for `currentSuggestion`.
SuggestResult findKind(const std::string& name, const Search& search, Session& session);

/// Adds one kind's findings to the others', best first.
void merge(SuggestResult& all, const SuggestResult& more);

/// The suggestion with that id, as the code is now. Of a move it gives only the kind and the id.
/// Throws Error if there is none any more.
Suggestion currentSuggestion(Session& session, const std::string& id);

/// Checks and plans a suggestion of any kind.
ProposedEdit proposeSuggestion(Session& session, const std::string& id, const MoveOptions& options);

}  // namespace rehome
