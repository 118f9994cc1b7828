#include "cli/chat/agenda.h"

#include <fmt/core.h>

#include "cli/chat/plain/code_names.h"
#include "cli/formats/wording.h"
#include "pipeline/explain.h"
#include "pipeline/recall.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isPronoun(const std::string& what) { return isOneOf(what, {"it", "that", "this"}); }

std::optional<std::size_t> numberIn(std::string_view what) {
  const Words numbers = numbersIn(what);
  return numbers.size() == 1 ? wholeNumber<std::size_t>(numbers.front()) : std::nullopt;
}

bool isId(const std::string& what, const Catalogue& catalogue) {
  return looksLikeId(what) && catalogue.namesakes(what) == 0;
}

/// As the code is now, but with the scores of the list.
Suggestion stillValid(const Suggestion& listed, Session& session) {
  try {
    Suggestion current = recall(session, SoughtId(listed.id));
    current.confidence = listed.confidence;
    current.modelReason = listed.modelReason;
    return current;
  } catch (const Error&) {
    throw Error(fmt::format("{} has moved or changed since that list", listed.method),
                "/suggest makes a new one.");
  }
}

}  // namespace

void Agenda::setList(std::vector<Suggestion> suggestions) {
  shown_.clear();
  list_ = std::move(suggestions);
  focus_.reset();
  other_.reset();
  settled_.clear();
  topic_.clear();
  ranking_.clear();
  subjects_.clear();
}

void Agenda::setSettled(const std::string& what, bool isSettled) {
  const Suggestion* suggestion = listed(what);
  if (suggestion == nullptr) return;
  if (isSettled) {
    settled_.insert(suggestion->id);
  } else {
    settled_.erase(suggestion->id);
  }
}

void Agenda::setRanking(Words names) {
  ranking_ = std::move(names);
  if (!ranking_.empty()) topic_ = ranking_.front();
}

std::optional<Suggestion> Agenda::current(const std::string& what, Session& session) const {
  if (const Suggestion* known = listed(what)) return stillValid(*known, session);
  if (isId(what, session.catalogue())) return recall(session, SoughtId(what));
  return std::nullopt;
}

std::optional<Suggestion> Agenda::otherThanMove(const std::string& what, Session& session) {
  const Suggestion* known = listed(what);
  other_ = known != nullptr && known->move ? std::nullopt : current(what, session);
  if (other_ && other_->move) other_.reset();
  if (other_) topic_.clear();
  return other_;
}

const Suggestion* Agenda::listed(const std::string& what) const {
  const auto number = numberIn(what);
  if (number && !list_) throw Error("there is no list yet", "/suggest makes one.");
  if (number && (*number == 0 || *number > list_->size())) {
    throw Error(fmt::format("there is no suggestion {}", *number),
                fmt::format("The list has {}.", counted(list_->size(), "suggestion")));
  }
  if (number) return &(*list_)[*number - 1];
  if (isPronoun(what) && other_) return &*other_;
  if (!list_ || list_->empty()) return nullptr;
  if (isPronoun(what) && !focus_) return &list_->front();
  return findIf(*list_, [&](const Suggestion& one) {
    return isPronoun(what) ? one.move && one.signature == focus_->signature
                           : looksLikeId(what) && one.id.starts_with(toLower(what));
  });
}

SuggestedMove Agenda::focusOn(const std::string& what, Session& session) {
  const auto suggestion = current(what, session);
  if (suggestion && !suggestion->move)
    throw Error(fmt::format("'{}' is no move", titleOf(*suggestion)),
                "Name a method, or type /apply.");
  other_.reset();
  topic_.clear();
  if (isPronoun(what) && !focus_ && !suggestion)
    throw Error("it is not clear which method is meant", "Name one, or start with /suggest.");
  const std::string& spelling = isPronoun(what) && focus_ ? focus_->spelling : what;
  SuggestedMove move = suggestion ? moveOf(*suggestion, session.catalogue())
                                  : SuggestedMove{findMethod(session, spelling)};
  if (isPronoun(what) && focus_) return move;
  focus_ = {move.method.symbol.qualifiedName(), spellingOf(move.method, session.index().root()),
            move.target != nullptr ? move.target->name : "", signatureOf(move.method.symbol),
            move.method.definitionFile};
  if (const Suggestion* same = listed("it"); same != nullptr && move.target == nullptr)
    focus_->target = same->targets.front().name;
  return move;
}

FoundMethod Agenda::resolveMethod(const std::string& what, Session& session) {
  return focusOn(what, session).method;
}

SuggestedMove Agenda::resolve(const std::string& what, const std::string& target,
                              Session& session) {
  SuggestedMove move = focusOn(what, session);
  std::string wanted = target.empty() ? focus_->target : target;
  if (move.target != nullptr && move.target->name == wanted) {
    focus_->target = wanted;
    return move;
  }
  if (wanted.empty()) {
    const Explanation best = explain(session, focus_->spelling, "");
    if (best.suggestion.targets.empty()) {
      throw Error(fmt::format("no class is suggested for {}: {}", focus_->name,
                              best.whyNotSuggested.value_or("")),
                  "Name one, as in: move it to CLASS");
    }
    wanted = best.suggestion.targets.front().name;
  }
  move.target = &findTarget(session, wanted, move.method);
  focus_->target = move.target->name;
  return move;
}

Suggestion Agenda::suggestionFor(const std::string& what, Session& session) {
  if (auto suggestion = current(what, session)) return std::move(*suggestion);
  const std::string name = resolveMethod(what, session).symbol.qualifiedName();
  if (auto suggestion = current("it", session)) return std::move(*suggestion);
  throw Error(name + " is not in the list",
              "Apply it alone, or say where they go, as in: move A and B to CLASS");
}

std::string Agenda::codeFor(const std::string& what, Session& session) {
  if (isPronoun(what) && !topic_.empty()) return topic_;
  if (!isPronoun(what) && !numberIn(what) && !isId(what, session.catalogue())) return what;
  const auto other = otherThanMove(what, session);
  if (!other) return spellingOf(resolveMethod(what, session), session.index().root());
  // A hint may concern a class or a variable, and no function.
  const bool isInFunction = other->kind != "extract-class" &&
                            anyOf(session.catalogue().functions(), [&](const auto& function) {
                              return function.name == other->method;
                            });
  if (isInFunction)
    return fmt::format("{}:{}", (session.index().root() / other->file).string(), other->line);
  return session.catalogue().classesNamed(other->host).empty() ? other->file : other->host;
}

plain::Context Agenda::context(const Catalogue& catalogue) const {
  plain::Context context{
      .lookUp = [&catalogue](const std::string& word) { return plain::codeNamed(word, catalogue); },
      .shown = shown_,
      .ranked = ranking_,
      .subjects = subjects_};
  const Suggestion* it = listed("it");
  for (std::size_t i = 0; list_ && i < list_->size(); ++i) {
    const Suggestion& one = (*list_)[i];
    context.list.push_back({one.method,
                            {one.file, one.host},
                            one.apply == Applicability::Automatic,
                            settled_.contains(one.id)});
    context.list.back().confidence = one.confidence;
    if (!one.targets.empty()) {
      context.list.back().target = one.targets.front().name;
      context.list.back().places.push_back(one.targets.front().name);
    }
    for (const Refusal& obstacle : one.obstacles)
      context.list.back().obstacles.emplace_back(obstacle.name());
    if (it != nullptr && it->id == one.id && (focus_ || other_)) context.number = i + 1;
  }
  if (it != nullptr) {
    context.className = it->host;
    context.file = it->file;
  } else if (focus_) {
    context.className = scopeOf(focus_->name);
    context.file = focus_->file;
  }
  if (catalogue.file(topic_) != nullptr) context.file = topic_;
  context.isAboutClass = !catalogue.classesNamed(topic_).empty();
  if (context.isAboutClass) context.className = topic_;
  if (catalogue.classesNamed(context.className).empty()) context.className.clear();
  return context;
}

std::vector<std::string> Agenda::lines() const {
  std::vector<std::string> text;
  for (std::size_t i = 0; list_ && i < list_->size(); ++i) {
    const Suggestion& one = (*list_)[i];
    text.push_back(fmt::format("{}. {}, with id {} and confidence {:.2f}. {} {}", i + 1,
                               titleOf(one), one.id, one.confidence, one.reason,
                               describeLabel(one)));
  }
  return text;
}

std::string spellingOf(const FoundMethod& method, const Path& root) {
  // Other files may each have their own function of this signature.
  if (method.symbol.traits.isInternal)
    return fmt::format("{}:{}", (root / method.symbol.file).string(), method.symbol.line);
  return signatureOf(method.symbol);
}

}  // namespace rehome
