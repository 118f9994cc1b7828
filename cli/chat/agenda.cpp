#include "cli/chat/agenda.h"

#include <fmt/core.h>

#include <charconv>

#include "cli/formats/wording.h"
#include "pipeline/explain.h"
#include "pipeline/recall.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isPronoun(const std::string& what) { return isOneOf(what, {"it", "that", "this"}); }

/// An id may be all digits too, but is longer than any place in a list.
std::optional<std::size_t> numberIn(std::string_view what) {
  constexpr std::size_t kMostDigits = 5;
  if (what.starts_with('#')) what.remove_prefix(1);
  std::size_t number = 0;
  const auto parsed = std::from_chars(what.begin(), what.end(), number);
  if (parsed.ec != std::errc() || parsed.ptr != what.end() || what.size() > kMostDigits) return {};
  return number;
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
  list_ = std::move(suggestions);
  focus_.reset();
  other_.reset();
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
  if (isPronoun(what) && !focus_ && !suggestion)
    throw Error("it is not clear which method is meant", "Name one, or start with /suggest.");
  const std::string& spelling = isPronoun(what) && focus_ ? focus_->spelling : what;
  SuggestedMove move = suggestion ? moveOf(*suggestion, session.catalogue())
                                  : SuggestedMove{findMethod(session, spelling)};
  if (isPronoun(what) && focus_) return move;
  focus_ = {move.method.symbol.qualifiedName(), spellingOf(move.method, session.index().root()),
            move.target != nullptr ? move.target->name : "", signatureOf(move.method.symbol)};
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

std::vector<std::string> Agenda::lines() const {
  std::vector<std::string> text;
  for (std::size_t i = 0; list_ && i < list_->size(); ++i) {
    const Suggestion& one = (*list_)[i];
    text.push_back(fmt::format("{}. {}, with confidence {:.2f}. {} {}", i + 1, titleOf(one),
                               one.confidence, one.reason, describeLabel(one)));
  }
  return text;
}

bool mayNameCode(const std::string& word, const Catalogue& catalogue) {
  return !isIdentifier(word) || isPronoun(word) || isId(word, catalogue) || isFolder(word) ||
         catalogue.namesakes(word) > 0 || !catalogue.classesNamed(word).empty();
}

std::string spellingOf(const FoundMethod& method, const Path& root) {
  // Other files may each have their own function of this signature.
  if (method.symbol.traits.isInternal)
    return fmt::format("{}:{}", (root / method.symbol.file).string(), method.symbol.line);
  return signatureOf(method.symbol);
}

}  // namespace rehome
