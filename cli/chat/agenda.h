// What a chat is about: the numbered list, and what "it" means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/kinds/move/suggestions.h"

namespace rehome {

/// It holds only names, which outlive edits and sessions. A number keeps its meaning until the next
/// list.
class Agenda {
 public:
  void setList(std::vector<Suggestion> suggestions);

  /// For a number, an id, "it" or a method. Without a `target`, it is the one that was last spoken
  /// of, or else the best. Throws Error.
  SuggestedMove resolve(const std::string& what, const std::string& target, Session& session);
  /// The same for a method alone, which may have no target.
  FoundMethod resolveMethod(const std::string& what, Session& session);
  /// The class that goes with the method that was last resolved; empty if there is none.
  std::string target() const { return focus_ ? focus_->target : ""; }

  /// The listed suggestion that a number or "it" stands for, if any. Throws Error for a wrong
  /// number.
  const Suggestion* listed(const std::string& what) const;

  /// The suggestion that `what` stands for, which becomes "it". Nothing for a move, because the
  /// chat speaks of a move as a method, whose target the user may change.
  std::optional<Suggestion> otherThanMove(const std::string& what, Session& session);

  /// For a language model.
  std::vector<std::string> lines() const;
  std::string focusWords() const { return focus_ ? focus_->name + " " + focus_->target : ""; }

 private:
  struct Focus {
    std::string name;
    std::string spelling;  ///< As findMethod takes it.
    std::string target;
    std::string signature;
  };

  /// The suggestion that a number, an id or "it" stands for, as the code is now.
  std::optional<Suggestion> current(const std::string& what, Session& session) const;
  /// It has a target only if `what` stands for a suggestion.
  SuggestedMove focusOn(const std::string& what, Session& session);

  std::optional<std::vector<Suggestion>> list_;
  std::optional<Focus> focus_;
  std::optional<Suggestion> other_;  ///< While it is set, it has the focus.
};

/// False for a plain word that is no pronoun, and names nothing in the project.
bool mayNameCode(const std::string& word, const Catalogue& catalogue);

/// What findMethod takes for this very method.
std::string spellingOf(const FoundMethod& method, const Path& root);

}  // namespace rehome
