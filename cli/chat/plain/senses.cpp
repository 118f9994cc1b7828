#include "cli/chat/plain/senses.h"

#include <algorithm>
#include <span>

#include "support/collections.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

/// As in "is 2 a good idea", "explain that move" and "undo the last change".
bool isNounForItem(const Terms& terms, std::size_t i) {
  const std::string& word = terms[i].text;
  if (i == 0 || isReferent(terms[i].cue)) return false;
  const Term& previous = terms[i - 1];
  if (word == "idea") return isAmong(previous.cue, {Approval, Disapproval, Number, Pronoun});
  const bool isDetermined =
      isOneOf(previous.text, {"the", "this", "that", "my", "previous", "latest"}) ||
      (previous.cue == Number && numbersIn(previous.text).empty());
  bool followsAct = false;
  for (const Term& one : std::span(terms).first(i)) {
    // "Hide the diff" dismisses nothing.
    if (isVerb(one.cue))
      followsAct =
          isAmong(one.cue, {Apply, Undo, Restore}) || (one.cue == Dismiss && word != "diff");
  }
  if (word == "move") return isDetermined && cueFrom(terms, i + 1) != To;
  return followsAct &&
         isOneOf(word, {"change", "changes", "edit", "moves", "patch", "diff", "refactoring",
                        "extraction"}) &&
         (isDetermined || isVerb(previous.cue) || isAmong(previous.cue, {All, Them}));
}

/// The two words of "bring the dismissed ones back" and "put things back" are one verb.
void joinWithBack(Terms& terms, std::size_t i) {
  if (!isOneOf(terms[i].text, {"bring", "put", "change"}) || terms[i].cue == ItemNoun) return;
  const auto rest = std::span(terms).subspan(i + 1);
  const auto back = std::ranges::find_if(rest, [](const Term& one) {
    return isAmong(one.cue, {Back, Pause, And, To}) || isVerb(one.cue);
  });
  if (back == rest.end() || back->cue != Back ||
      cueFrom(terms, i + 2 + std::size_t(back - rest.begin())) == To)
    return;
  const bool isOfList =
      terms[i].text == "bring" || anyOf(rest, [](const Term& one) {
        return isAmong(one.cue, {Dismissed, List}) || !numbersIn(one.text).empty();
      });
  terms[i].cue = isOfList ? Restore : Undo;
  terms[i].isExact = false;
  back->cue = Filler;
}

/// "Not good" and "3 no" are objections.
void readObjection(Terms& terms, std::size_t i) {
  const bool endsLine = terms.size() == 2 && i == 1 && terms[0].cue == Number;
  if (endsLine && isOneOf(terms[i].text, {"no", "nope", "nah"})) terms[i].cue = Disapproval;
  if (terms[i].cue == Negation && i + 1 < terms.size() && terms[i + 1].cue == Approval) {
    terms[i].cue = Filler;
    terms[i + 1].cue = Disapproval;
  }
}

}  // namespace

void disambiguate(Terms& terms) {
  bool asks = false;
  bool applies = false;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Term& term = terms[i];
    const Cue before = cueBefore(terms, i);
    const Cue after = cueFrom(terms, i + 1);
    if (term.cue == Auxiliary) {
      const bool opens =
          before == Pause && (i == 0 || !isOneOf(terms[i - 1].text, {"i", "we", "you"}));
      const bool hedges = isOneOf(term.text, {"should", "could", "would", "did"});
      term.cue = opens ? Question : hedges && !asks ? Hedge : Filler;
    }
    if (term.cue == Do) {
      const bool takesOut = anyOf(terms, [](const Term& one) { return one.text == "out of"; });
      const bool isAble = i + 1 < terms.size() && terms[i + 1].text == "automatically";
      const bool hasObject = !asks && !takesOut && !isAble && (isSubject(after) || after == Move);
      term.cue = hasObject ? Apply : term.text == "fix" ? Improve : Filler;
    }
    // "Apply all, but skip 3" dismisses nothing.
    if (term.text == "skip" && applies) term.cue = Except;
    applies |= term.cue == Apply;
    // Nor does "the longest methods, ignore tests".
    if (term.cue == Dismiss && after == Test && i + 1 < terms.size())
      term.cue = terms[i + 1].cue = Filler;
    // "Give it 3 out of 5".
    if (term.text == "give" && terms.size() > i + 3 && isOneOf(terms.back().text, {"5", "five"}) &&
        terms[terms.size() - 2].text == "out of")
      term.cue = Rate;
    // "Not interested in 2 or 3" is about both.
    if (term.text == "or" && before == Number && after == Number &&
        anyOf(terms, [](const Term& one) { return one.text.starts_with("not "); }))
      term.cue = And;
    // In "apply 3, owner_ is never null", the name is part of the assertion.
    if (term.cue == Function && before == Pause && i + 2 < terms.size() &&
        contains(terms[i + 2].values, "--assume-nonnull"))
      term.cue = terms[i + 1].cue = Filler;
    if (term.text == "go" && before == Pause && after == Pause) term.cue = GoAhead;
    if (term.text == "on" && after == Class) term.cue = In;
    if (term.text == "look at" && (isSubject(after) || after == Show)) term.cue = Show;
    // "What does Address look like?", but not "what would it look like?".
    if (term.text == "look like" && isAmong(before, {Class, Function}) &&
        anyOf(terms, [](const Term& one) { return one.text == "does"; }))
      term.cue = Show;
    const bool isPassive = before == Show || (asks && before == Function && !isName(after));
    if (term.text == "called" && (isAmong(after, {Pause, In}) || isPassive)) term.cue = Callers;
    // As in "I want to see 2".
    if (term.cue == To && (isVerb(after) || after == Do || after == Improve)) term.cue = Filler;
    if (isNounForItem(terms, i)) term.cue = ItemNoun;
    joinWithBack(terms, i);
    readObjection(terms, i);
    asks = term.cue == Question || (asks && term.cue != Pause);
  }
}

}  // namespace rehome::plain
