#include "cli/chat/plain/clauses.h"

#include <span>
#include <utility>

#include "cli/chat/plain/roles.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

bool isJoint(Cue cue) { return isAmong(cue, {Pause, And, Except}); }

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

/// Settles the words whose sense depends on their place.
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
    if (term.text == "give" && terms.size() > i + 3 && terms.back().text == "5" &&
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
    if (term.text == "look at" && isSubject(after)) term.cue = Show;
    if (term.text == "called" && isAmong(after, {Pause, In})) term.cue = Callers;
    // As in "I want to see 2".
    if (term.cue == To && (isVerb(after) || after == Do || after == Improve)) term.cue = Filler;
    if (isNounForItem(terms, i)) term.cue = ItemNoun;
    asks = term.cue == Question || (asks && term.cue != Pause);
  }
}

/// Whether a joint such as "and" is followed by a verb.
bool opensClause(const Terms& terms, std::size_t i) {
  if (!isJoint(terms[i].cue)) return false;
  while (i < terms.size() && (isJoint(terms[i].cue) || isFiller(terms[i].cue) ||
                              isAmong(terms[i].cue, {Negation, Question})))
    ++i;
  return i < terms.size() && isVerb(terms[i].cue);
}

/// A reason may hold verbs too: "dismiss 2, we use it in 3 places".
bool interruptsReason(const Terms& terms, std::size_t i) {
  if (!opensClause(terms, i)) return false;
  for (; !isVerb(terms[i].cue); ++i) {
    if (terms[i].cue == And || terms[i].text == "then") return true;
  }
  return terms[i].isExact && isAmong(cueFrom(terms, i + 1), {Number, All, Rest});
}

/// Where the reason begins after a verb such as "dismiss": past its first run of referents.
std::size_t startOfReason(const Terms& terms, std::size_t verb) {
  std::size_t end = verb + 1;
  Cue sort = Unknown;
  for (std::size_t i = end; i < terms.size(); ++i) {
    const Cue cue = terms[i].cue;
    const Cue before = cueBefore(terms, i);
    const bool isListed = sort == Function
                              ? cue == Function && isJoint(before) && isJoint(cueFrom(terms, i + 1))
                              : cue == Number;
    const bool narrows = isAmong(sort, {All, Rest, Them}) && isReferent(cue) && before != Pause;
    const bool mayBeName = cue == Unknown && i == verb + 1 && i + 1 == terms.size();
    const bool isFirst = sort == Unknown && (isReferent(cue) || mayBeName) && before != Pause;
    if (isFirst || narrows || (sort != Unknown && isListed) || (cue == Option && before != Pause)) {
      if (isFirst) sort = cue;
      end = i + 1;
    } else if (!isFiller(cue) && !isJoint(cue) && !isAmong(cue, {In, FunctionNoun})) {
      break;
    }
  }
  // "The second one, please" has no reason, nor has "get rid of it by inlining it".
  if (cueFrom(terms, end) == Inline || allOf(std::span(terms).subspan(end), [](const Term& one) {
        return (isFiller(one.cue) && one.text != "no") || isAmong(one.cue, {Pause, Thanks});
      }))
    return terms.size();
  while (isAmong(terms[end].cue, {ItemNoun, FunctionNoun}) ||
         isOneOf(terms[end].text, {"one", "two", "three", "please", "too"})) {
    if (++end == terms.size()) break;
  }
  return end;
}

/// Where the reason begins in a line without a verb, such as "3 is wrong, Options is public" or
/// "no, Status must not know of it". Else the end.
std::size_t reasonAfterVerdict(const Terms& terms) {
  const auto pause = std::ranges::find(terms, Pause, &Term::cue);
  const std::span verdict(terms.begin(), pause);
  const std::span rest(pause, terms.end());
  const auto has = [](std::span<const Term> some, std::initializer_list<Cue> cues) {
    return anyOf(some, [&](const Term& one) { return isAmong(one.cue, cues); });
  };
  const bool objects = (has(verdict, {Number}) && has(verdict, {Negation, Disapproval, Problem})) ||
                       (verdict.size() == 1 && isOneOf(verdict[0].text, {"no", "nope", "nah"}));
  const bool orders = anyOf(terms, [](const Term& one) { return isVerb(one.cue) && one.isExact; });
  constexpr std::size_t kFewestTerms = 4;  // With the pause.
  const bool explains =
      rest.size() >= kFewestTerms &&
      anyOf(rest, [](const Term& one) { return one.cue == Unknown || !one.isExact; }) &&
      !has(rest, {Number}) && !has(verdict, {Question});
  return objects && !orders && explains ? verdict.size() : terms.size();
}

/// As in "nah, 1 walks the whole list".
bool startsWithNoAndNumber(const Terms& terms) {
  return terms.size() > 4 && isOneOf(terms[0].text, {"no", "nope", "nah"}) &&
         terms[1].cue == Pause && terms[2].cue == Number && terms[3].cue == Unknown &&
         !anyOf(terms, [](const Term& one) { return isVerb(one.cue) && one.isExact; });
}

class ClauseReader {
 public:
  ClauseReader(Terms terms, std::string_view line) : terms_(std::move(terms)), line_(line) {
    disambiguate(terms_);
  }

  std::vector<Clause> read() && {
    std::vector<Clause> clauses;
    if (startsWithNoAndNumber(terms_)) {
      Clause& clause = clauses.emplace_back();
      clause.terms = {{Disapproval, "no"}, terms_[2]};
      takeReason(3, clause);
      return clauses;
    }
    if (const std::size_t reason = reasonAfterVerdict(terms_); reason < terms_.size()) {
      Clause& clause = clauses.emplace_back();
      clause.terms.assign(terms_.begin(), terms_.begin() + std::ptrdiff_t(reason));
      if (reason == 1) clause.terms = {{Disapproval, "no"}, {Pronoun, "it"}};
      takeReason(reason, clause);
      return clauses;
    }
    for (std::size_t begin = 0; begin < terms_.size();) {
      Clause& clause = clauses.emplace_back();
      begin = takeTerms(begin, clause);
    }
    return clauses;
  }

 private:
  /// Gives the start of the next clause.
  std::size_t takeTerms(std::size_t begin, Clause& clause) const {
    bool hasVerb = false;
    std::size_t reason = terms_.size();
    std::size_t i = begin;
    for (; i < reason && !(hasVerb && opensClause(terms_, i)); ++i) {
      const Cue cue = terms_[i].cue;
      if (cue == Because && hasVerb) break;
      const bool isOfDismissal =
          cue == Undo && isAmong(cueFrom(terms_, i + 1), {Dismiss, Dismissed});
      if (!hasVerb && isAmong(cue, {Dismiss, Undo, Restore}) && !isOfDismissal)
        reason = startOfReason(terms_, i);
      hasVerb |= isVerb(cue);
      clause.terms.push_back(terms_[i]);
    }
    const bool isDismissal =
        anyOf(clause.terms, [](const Term& one) { return one.cue == Dismiss; });
    if (i == terms_.size() || (isDismissal ? interruptsReason : opensClause)(terms_, i)) return i;
    return takeReason(i, clause);
  }

  std::size_t takeReason(std::size_t begin, Clause& clause) const {
    std::size_t end = begin + 1;
    while (end < terms_.size() && !(terms_[end].text == "then" && opensClause(terms_, end))) ++end;
    const Terms words(terms_.begin() + std::ptrdiff_t(begin), terms_.begin() + std::ptrdiff_t(end));
    // "Dismiss the second half" and "undo nothing" give no reason, but say what is meant.
    const bool isSetOff = isAmong(words.front().cue, {Pause, Because, Named, Pronoun, Them}) ||
                          words.front().text.starts_with('(');
    const Term& last = clause.terms.back();
    const bool followsExactSubject =
        last.cue == Function || (last.cue == Number && !numbersIn(last.text).empty());
    const auto* first = findIf(words, [](const Term& one) {
      return !isAmong(one.cue, {Pause, Because, Named}) && one.text != "reason";
    });
    if (first == nullptr) return end;
    const bool takesItBack =
        isAmong(first->cue, {Hedge, Question, Except}) ||
        isOneOf(first->text, {"was", "is", "looks", "no", "was a mistake"}) ||
        isAmong(words.back().cue, {Number, Negation}) || words.back().text == "no" ||
        anyOf(words, [](const Term& one) {
          return isOneOf(one.text, {"if", "unless", "wait", "yet", "later", "never mind", "now"});
        });
    // In "dismiss 3, 2 callers need it", the reason may have begun a number earlier.
    const bool followsOnlyNumber = std::ranges::count(clause.terms, Number, &Term::cue) <= 1;
    clause.isCertain = (isSetOff || (followsExactSubject && followsOnlyNumber)) && !takesItBack;
    const std::size_t stop = end < terms_.size() ? terms_[end].offset : line_.size();
    std::string_view reason = trim(line_.substr(first->offset, stop - first->offset));
    if (reason.starts_with('(') && reason.ends_with(')'))
      reason = reason.substr(1, reason.size() - 2);
    clause.reason = reason;
    return end;
  }

  Terms terms_;
  std::string_view line_;
};

}  // namespace

Words Clause::valuesOf(Cue cue) const {
  Words values;
  for (const Term& term : terms) {
    if (term.cue == cue) append(values, term.values);
  }
  std::erase(values, "");
  return values;
}

std::vector<Clause> clausesOf(const Terms& terms, std::string_view line) {
  std::vector<Clause> clauses = ClauseReader(terms, line).read();
  for (Clause& clause : clauses) assignRoles(clause);
  return clauses;
}

}  // namespace rehome::plain
