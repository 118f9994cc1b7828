#include "cli/chat/plain/plain_order.h"

#include <algorithm>
#include <span>

#include "index/syntax/lexer.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

bool isCourtesy(const Term& filler) {
  // A filler that meant something else has become part of a referent, as in "the first two".
  return meaningOf(filler.text).cue != Filler || isOneOf(filler.text, {"please",
                                                                       "pls",
                                                                       "plz",
                                                                       "now",
                                                                       "too",
                                                                       "also",
                                                                       "a",
                                                                       "of",
                                                                       "for",
                                                                       "on",
                                                                       "with",
                                                                       "whole",
                                                                       "entire",
                                                                       "ones",
                                                                       "for good",
                                                                       "permanently",
                                                                       "forever",
                                                                       "what you just did",
                                                                       "what i just did",
                                                                       "what you did"});
}

bool belongsToOrder(const Term& term, const Intent& intent, ChatVerb verb) {
  if (term.cue == Filler) return isCourtesy(term);
  if (term.cue == Article) return term.text != "my" || verb == ChatVerb::Undo;
  if (isReferent(term.cue) || contains(intent.cues, term.cue) ||
      isAmong(term.cue, {ItemNoun, FunctionNoun, And, Pause, Except, Thanks, Option}))
    return true;
  if (verb == ChatVerb::Rate) return isAmong(term.cue, {In, To, Named, Approval, Disapproval});
  const bool isFeedback =
      verb == ChatVerb::Dismiss || verb == ChatVerb::Restore || verb == ChatVerb::Undo;
  return !isFeedback && isAmong(term.cue, {To, In, Named, New, ClassNoun, NamespaceNoun, Global});
}

/// "Oh, could you just" may open an order. In "help undo" and "I need no undo", the verb is none.
bool onlyLeadsUpToVerb(std::span<const Term> before) {
  for (auto term = before.rbegin(); term != before.rend(); ++term) {
    if (isAmong(term->cue, {Pause, And, Except})) break;
    if (!isAmong(term->cue, {Filler, Thanks}) || term->text == "no") return false;
  }
  return true;
}

/// As in "dismiss all (except 2)".
bool reasonSinglesOneOut(const ChatRequest& request) {
  return request.verb == ChatVerb::Dismiss && request.subjects.size() > 1 &&
         anyOf(lex(request.text),
               [&](const Token& word) { return contains(request.subjects, word.text); });
}

bool isPlainRating(const Clause& clause, const Intent& intent) {
  const bool isOutOfFive = clause.has(Scope);
  return std::ranges::count(clause.terms, Number, &Term::cue) <= (isOutOfFive ? 3 : 2) &&
         allOf(clause.terms, [&](const Term& term) {
           const bool isWording = term.cue == Filler && term.text != "no";
           return term.isExact && (isWording || belongsToOrder(term, intent, ChatVerb::Rate));
         });
}

}  // namespace

bool isPlainOrder(const Clause& clause, const Intent& intent, const ChatRequest& request) {
  if (request.verb == ChatVerb::Quit) return true;
  if (request.verb == ChatVerb::Rate) return isPlainRating(clause, intent);
  const auto verb = std::ranges::find_if(clause.terms, [&](const Term& one) {
    return isVerb(one.cue) && contains(intent.cues, one.cue);
  });
  return verb != clause.terms.end() && onlyLeadsUpToVerb({clause.terms.begin(), verb}) &&
         std::all_of(
             verb, clause.terms.end(),
             [&](const Term& term) { return belongsToOrder(term, intent, request.verb); }) &&
         !reasonSinglesOneOut(request);
}

}  // namespace rehome::plain
