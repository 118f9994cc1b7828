#include "cli/chat/plain/clauses.h"

#include <span>
#include <utility>

#include "cli/chat/plain/roles.h"
#include "cli/chat/plain/senses.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

bool isJoint(Cue cue) { return isAmong(cue, {Pause, And, Except}); }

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
    const bool narrows =
        isAmong(sort, {All, Rest, Them, Filter}) && isReferent(cue) && before != Pause;
    const bool mayBeName = cue == Unknown && i == verb + 1 && i + 1 == terms.size();
    const bool isFirst = sort == Unknown && (isReferent(cue) || mayBeName) && before != Pause;
    if (isFirst || narrows || cue == Filter || (sort != Unknown && isListed) ||
        (isAmong(cue, {Option, Dismissed}) && before != Pause)) {
      if (isFirst) sort = cue;
      end = i + 1;
    } else if (!isFiller(cue) && !isJoint(cue) && !isAmong(cue, {In, FunctionNoun})) {
      break;
    }
  }
  // "The second one, please" has no reason, nor has "get rid of it by inlining it".
  if (cueFrom(terms, end) == Inline || allOf(std::span(terms).subspan(end), [](const Term& one) {
        return (isFiller(one.cue) && one.text != "no") || isAmong(one.cue, {Pause, Thanks, Again});
      }))
    return terms.size();
  while (isAmong(terms[end].cue, {ItemNoun, FunctionNoun}) ||
         isOneOf(terms[end].text, {"one", "two", "three", "please"}) ||
         (terms[end].text == "too" && end + 1 < terms.size() && terms[end + 1].cue == Pause)) {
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
  const bool keeps = has(verdict, {Number, Function}) && !has(verdict, {Negation, Question}) &&
                     anyOf(verdict, [](const Term& one) { return one.text == "where it is"; });
  if (keeps && !orders && rest.size() > 2) return verdict.size();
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

bool hasAny(const Terms& terms, std::initializer_list<Cue> cues) {
  return anyOf(terms, [&](const Term& one) { return isAmong(one.cue, cues); });
}

/// False if the words after an order may change it, as in "dismiss the second half" and "dismiss
/// 1-4 that are weak". `first` is the first of them that is no link.
bool isPlainReason(const Terms& words, const Term& first, const Terms& order) {
  std::size_t numbers = 0;
  for (const Term& term : order) numbers += term.cue == Number ? term.values.size() : 0;
  const bool isOfOne = numbers <= 1 && !hasAny(order, {All, Them, Rest, Filter});
  const bool namesItExactly = order.back().cue == Function ||
                              (order.back().cue == Number && !numbersIn(order.back().text).empty());
  const bool isSetOff =
      isAmong(words.front().cue, {Pause, Because, Named}) || words.front().text.starts_with('(') ||
      words.front().text == "they" ||
      (isOfOne && (namesItExactly || isAmong(words.front().cue, {Pronoun, Them})));
  const bool picksSome = isOneOf(first.text, {"only", "just", "keep", "(except"}) ||
                         first.cue == Negation || anyOf(words, [](const Term& one) {
                           return one.text.starts_with("ones") || hasSubstring(one.text, "0.");
                         });
  const bool takesItBack =
      isAmong(first.cue, {Hedge, Question, Except, And, Through}) ||
      isOneOf(first.text, {"was", "is", "looks", "no", "was a mistake", "onwards", "to"}) ||
      (first.cue == Negation && (hasAny(order, {Undo, Restore}) || words.back().cue == Filler)) ||
      isAmong(words.back().cue, {Number, Negation}) || words.back().text == "no" ||
      anyOf(words, [](const Term& one) {
        return isOneOf(one.text, {"if", "unless", "wait", "yet", "later", "never mind", "now"});
      });
  const bool onlyNamesPlace = first.cue == In && isAmong(words.back().cue, {Class, Path});
  return isSetOff && !takesItBack && !onlyNamesPlace && (isOfOne || !picksSome);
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
    const auto* first = findIf(words, [](const Term& one) {
      return !isAmong(one.cue, {Pause, Because, Named}) && one.text != "reason";
    });
    if (first == nullptr) return end;
    clause.isCertain = isPlainReason(words, *first, clause.terms);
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
