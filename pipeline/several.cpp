#include "pipeline/several.h"
#include <utility>
#include "pipeline/kinds/kinds.h"
#include "rewrite/sequence.h"

namespace rehome {
namespace {

/// Follows a suggestion's places through the edits that come before it.
class Follower {
 public:
  Follower(const Change& change, const Sources& before, Session& after)
      : change_(change), before_(before), after_(after) {}

  /// Nothing if the edits have removed some of its code.
  std::optional<Suggestion> follow(Suggestion suggestion) {
    for (FileLines& location : suggestion.locations) {
      const SourceText& text = before_.text(location.file);
      const auto startOf = [&](std::uint32_t line) {
        return Offset(text.line(line).data() - text.bytes().data());
      };
      const Region moved = follow(Region{
          location.file,
          {startOf(location.lines.first), text.nextLineStart(startOf(location.lines.last))}});
      const SourceText& now = after_.index().sources().text(moved.file);
      location = {moved.file, {now.lineOf(moved.span.begin), now.lineOf(moved.span.end - 1)}};
    }
    for (Region& site : suggestion.smell.sites) {
      site = follow(site);
      if (!contains(suggestion.smell.files, site.file)) suggestion.smell.files.push_back(site.file);
    }
    if (suggestion.move) followMove(suggestion);
    return isLost_ ? std::nullopt : std::optional(std::move(suggestion));
  }

 private:
  Place follow(const Place& place) {
    const auto moved = placeAfter(change_, place);
    isLost_ |= !moved;
    return moved.value_or(place);
  }

  Region follow(const Region& region) {
    const auto tokens = before_.text(region.file).tokensIn(region.span);
    if (tokens.empty()) return region;
    const Place first = follow(Place{region.file, tokens.front().offset});
    const Place last = follow(Place{region.file, tokens.back().offset});
    isLost_ |= first.file != last.file || last.offset < first.offset;
    return isLost_ ? region
                   : Region{first.file,
                            {first.offset,
                             after_.index().sources().text(last.file).tokenAt(last.offset).end()}};
  }

  /// A method's id follows from its place, so the method is looked up again.
  void followMove(Suggestion& suggestion) {
    MoveSubject& subject = *suggestion.move;
    const Place name = follow(Place{subject.method.file, subject.method.offset});
    if (subject.host) subject.host = follow(*subject.host);
    subject.target = follow(subject.target);
    if (isLost_) return;
    const FactBase facts =
        after_.index().factsOf(after_.index().homesOf({name.file, suggestion.file}));
    const auto* same = findIf(facts.functions(), [&](const FunctionFacts* one) {
      return one->file == name.file && one->nameOffset == name.offset &&
             facts.symbol(one->symbol).scope == subject.method.scope;
    });
    isLost_ = same == nullptr;
    if (same != nullptr) subject.method = facts.symbol((*same)->symbol);
  }

  const Change& change_;
  const Sources& before_;
  Session& after_;
  bool isLost_ = false;
};

bool isDoneAlready(const Suggestion& suggestion, std::span<const Suggestion> earlier) {
  return anyOf(earlier, [&](const Suggestion& one) {
    const bool takesItAlong = one.move && suggestion.move &&
                              contains(one.with, suggestion.method) &&
                              one.targets.front().name == suggestion.targets.front().name;
    return one.id == suggestion.id || takesItAlong;
  });
}

}  // namespace

ProposedEdit planSuggestions(const std::vector<Suggestion>& suggestions, const MoveOptions& options,
                             Session& session) {
  ProposedEdit edit = planSuggestion(suggestions.front(), options, session);
  std::string description = edit.description();
  for (std::size_t i = 1; i < suggestions.size(); ++i) {
    const Suggestion& suggestion = suggestions[i];
    if (isDoneAlready(suggestion, std::span(suggestions).first(i))) continue;
    edit.followWith([&](Session& after) {
      const auto followed =
          Follower(edit.change(), session.index().sources(), after).follow(suggestion);
      if (!followed) {
        edit.refuse({{RefusalCode::Superseded, suggestion.file, suggestion.line, suggestion.id}});
        return ProposedEdit("", after);
      }
      ProposedEdit next = planSuggestion(*followed, options, after);
      description += "; " + next.description();
      return next;
    });
  }
  edit.setDescription(description);
  return edit;
}

}  // namespace rehome
