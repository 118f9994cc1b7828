// What a chat is about: the numbered list, and what "it" means.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/chat/plain/context.h"
#include "pipeline/kinds/move/suggestions.h"

namespace rehome {

/// It holds only names, which outlive edits and sessions. A number keeps its meaning until the next
/// list.
class Agenda {
 public:
  void setList(std::vector<Suggestion> suggestions);
  /// Notes that a suggestion was applied or dismissed, or no longer is, for "all" and "the rest".
  void setSettled(const std::string& what, bool isSettled);
  /// The class or path that "it" means in "split it", until a method is spoken of.
  void setTopic(std::string topic) { topic_ = std::move(topic); }
  /// The rows of a table of metrics. The first becomes the topic.
  void setRanking(Words names);
  /// The numbers of the part of the list that was shown last, which "all" and "the first" mean.
  void setShown(Words numbers) { shown_ = std::move(numbers); }
  /// What "them" means.
  void setSubjects(Words subjects) { subjects_ = std::move(subjects); }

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

  /// The suggestion of any kind for a number, an id or a listed method. Throws Error.
  Suggestion suggestionFor(const std::string& what, Session& session);
  /// The name of the function or class that `what` stands for; a name or a path stands for itself.
  std::string codeFor(const std::string& what, Session& session);

  /// For reading a plain line. It borrows the catalogue.
  plain::Context context(const Catalogue& catalogue) const;
  /// For a language model.
  std::vector<std::string> lines() const;
  std::string focusWords() const {
    return focus_ ? focus_->name + " " + focus_->target + " " + topic_ : topic_;
  }

 private:
  struct Focus {
    std::string name;
    std::string spelling;  ///< As findMethod takes it.
    std::string target;
    std::string signature;
    std::string file;
  };

  /// The suggestion that a number, an id or "it" stands for, as the code is now.
  std::optional<Suggestion> current(const std::string& what, Session& session) const;
  /// It has a target only if `what` stands for a suggestion.
  SuggestedMove focusOn(const std::string& what, Session& session);

  std::optional<std::vector<Suggestion>> list_;
  std::optional<Focus> focus_;
  std::optional<Suggestion> other_;  ///< While it is set, it has the focus.
  std::set<std::string> settled_;    ///< Ids.
  std::string topic_;
  Words shown_;
  Words ranking_;
  Words subjects_;
};

/// What findMethod takes for this very method.
std::string spellingOf(const FoundMethod& method, const Path& root);

}  // namespace rehome
