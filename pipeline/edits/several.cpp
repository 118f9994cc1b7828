#include "pipeline/edits/several.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "detect/duplicate_code/duplicate_code.h"
#include "detect/duplicate_constant/duplicate_constant.h"
#include "pipeline/edits/drafts.h"
#include "pipeline/kinds/extract/suggestions.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/suggestions.h"
#include "rewrite/independence.h"
#include "rewrite/sequence.h"
#include "support/text.h"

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
      const auto startOf = [&](std::uint32_t line) { return text.spanOfLine(line).begin; };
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

/// An edit that moves state may change what another relies on, though their texts lie far apart.
bool movesOnlyFunctions(const Suggestion& suggestion, const MoveOptions& options) {
  return !options.withFields &&
         isOneOf(suggestion.kind,
                 {kMoveMethod, kExtractMethod, kDuplicateCode.name, kDuplicateConstant.name});
}

/// Plans a list of suggestions in steps. A step is one suggestion, or several that are independent.
class StepPlanner {
 public:
  /// Gives a suggestion as it stands in the code of the step; nothing if its code is gone.
  using Follow = std::function<std::optional<Suggestion>(const Suggestion&)>;

  StepPlanner(const std::vector<Suggestion>& suggestions, const MoveOptions& options)
      : options_(options) {
    for (std::size_t i = 0; i < suggestions.size(); ++i) {
      if (!isDoneAlready(suggestions[i], std::span(suggestions).first(i)))
        suggestions_.push_back(&suggestions[i]);
    }
  }

  bool isDone() const { return next_ == suggestions_.size(); }
  const Suggestion& next() const { return *suggestions_[next_]; }

  /// Nothing if the steps before it have removed the code of the next suggestion.
  std::optional<ProposedEdit> planStep(const Follow& follow, Session& session) {
    if (session.settings().shortcuts == Shortcuts::On && next_ >= singlyUntil_ &&
        next_ + 1 < suggestions_.size()) {
      if (auto several = planTogether(follow, session)) return several;
    }
    const auto suggestion = follow(next());
    if (!suggestion) return std::nullopt;
    ++next_;
    return planSuggestion(*suggestion, options_, session);
  }

 private:
  std::optional<ProposedEdit> planTogether(const Follow& follow, Session& session) {
    IndependentPlans plans(session.catalogue(), session.index().sources());
    std::vector<std::string> descriptions;
    for (const Suggestion* asked : std::span(suggestions_).subspan(next_)) {
      const auto suggestion = follow(*asked);
      if (!suggestion || !movesOnlyFunctions(*suggestion, options_)) break;
      const ProposedEdit draft = draftSuggestion(*suggestion, options_, session);
      if (draft.isRefused() || !plans.tryToAdd(draft.plan())) break;
      descriptions.push_back(draft.description());
    }
    if (descriptions.size() < 2) return std::nullopt;
    PlanAttempt::Draft together{.plan = plans.together(), .needsAllUnits = true};
    for (const Edit& edit : together.plan.edits)
      together.decisive.push_back({edit.file, edit.span.begin});
    ProposedEdit edit(join(descriptions, "; "), session);
    edit.choosePlan({{[&] { return together; }}});
    if (edit.isRefused()) {
      // One of them needs a more cautious plan, or is to be refused with its own reasons.
      singlyUntil_ = next_ + descriptions.size();
      return std::nullopt;
    }
    session.reporter().detail("planned " + counted(descriptions.size(), "edit") + " together");
    next_ += descriptions.size();
    return edit;
  }

  const MoveOptions& options_;
  std::vector<const Suggestion*> suggestions_;
  std::size_t next_ = 0;
  std::size_t singlyUntil_ = 0;
};

/// Two suggestions may have the same stand-in for a name, and --name cannot serve several.
std::vector<Suggestion> withDistinctStandIns(std::vector<Suggestion> suggestions) {
  std::map<std::string, int> uses;
  for (Suggestion& suggestion : suggestions) {
    if (suggestion.needsName && ++uses[suggestion.name] > 1)
      suggestion.name += std::to_string(uses[suggestion.name]);
  }
  return suggestions;
}

}  // namespace

ProposedEdit planSuggestions(const std::vector<Suggestion>& given, const MoveOptions& options,
                             Session& session) {
  const std::vector<Suggestion> suggestions = withDistinctStandIns(given);
  StepPlanner planner(suggestions, options);
  ProposedEdit edit = *planner.planStep([](const Suggestion& one) { return one; }, session);
  std::string description = edit.description();
  while (!planner.isDone() && !edit.isRefused()) {
    edit.followWith([&](Session& after) {
      const auto follow = [&](const Suggestion& one) {
        return Follower(edit.change(), session.index().sources(), after).follow(one);
      };
      std::optional<ProposedEdit> step = planner.planStep(follow, after);
      if (!step) {
        const Suggestion& lost = planner.next();
        edit.refuse({{RefusalCode::Superseded, lost.file, lost.line, lost.id}});
        return ProposedEdit("", after);
      }
      description += "; " + step->description();
      return std::move(*step);
    });
  }
  edit.setDescription(description);
  return edit;
}

}  // namespace rehome
