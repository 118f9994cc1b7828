#include "cli/chat/plain/roles.h"

#include <algorithm>
#include <span>
#include <utility>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

/// The cue that gives the term at `index` its role: "to" in "to a new class Phone".
Cue linkBefore(const Terms& terms, std::size_t index) {
  while (index-- > 0) {
    const Cue cue = terms[index].cue;
    if (!isFiller(cue) && !isAmong(cue, {ClassNoun, FunctionNoun, NamespaceNoun, New})) return cue;
  }
  return Pause;
}

/// A word that the project does not have is a name where nothing else could stand: "why totl".
bool standsWhereNameMust(const Terms& terms, std::size_t index) {
  const Cue link = linkBefore(terms, index);
  const bool isAlone =
      std::ranges::count(terms, Unknown, &Term::cue) == 1 &&
      (link == In || !anyOf(terms, [](const Term& one) { return isReferent(one.cue); }));
  const Cue after = cueFrom(terms, index + 1);
  const bool isCapitalised = index > 0 && terms[index].text != toLower(terms[index].text);
  if (!isIdentifier(terms[index].text)) return false;
  if (link == To || link == Named) return isCapitalised || isAmong(after, {Pause, NamespaceNoun});
  if (after == To) return isAmong(link, {Move, Why, Diff}) && isName(cueFrom(terms, index + 2));
  return isCapitalised || (isAlone && after == Pause && (isVerb(link) || link == In));
}

/// For a word such as "value", which the project has as a name.
bool isEnglishHere(const Terms& terms, std::size_t index) {
  if (index > 0 && isOneOf(terms[index - 1].text, {"a", "an", "any", "some"})) return true;
  const Cue link = linkBefore(terms, index);
  const Cue after = cueFrom(terms, index + 1);
  const bool isInSlot = isVerb(link) ? !isReferent(after)
                                     : isAmong(link, {To, In, And, Named, Pause, Negation}) ||
                                           isAmong(after, {Belong, Move, To, And});
  return !isInSlot && anyOf(terms, [](const Term& one) {
    return isReferent(one.cue) && !one.isDoubtful && !isAmong(one.cue, {Pronoun, Filter});
  });
}

/// For a name. The clause's referents are those before it.
bool isTargetAt(const Clause& clause, std::size_t index) {
  const Terms& terms = clause.terms;
  const Term& name = terms[index];
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return anyOf(terms, [&](const Term& one) { return isOneOf(one.text, words); });
  };
  const Cue link = linkBefore(terms, index);
  if (link == To) return true;
  if (!name.isExact && index > 0 && terms[index - 1].cue == ClassNoun)
    return std::ranges::count(terms, New, &Term::cue) > 0;
  const bool isAboutMove = !anyOf(terms, [](const Term& one) {
    return (isVerb(one.cue) && !isAmong(one.cue, {Move, Why, Diff})) ||
           isAmong(one.cue, {Kind, Measure, Problem, Callers});
  });
  if (!isAboutMove || name.cue == Function || says({"misplaced"})) return false;
  const auto before = std::span(terms).first(index).last(std::min<std::size_t>(index, 2));
  if (anyOf(before, [](const Term& one) { return isOneOf(one.text, {"from", "out of"}); }))
    return false;
  // "It belongs in Address", "mv total Address" and "try Address".
  if (anyOf(clause.referents, [](const Term& one) { return isSubject(one.cue); }))
    return link == In || (link == Function && name.cue == Class && terms.front().cue == Move);
  return name.cue == Class && says({"instead", "try"});
}

void placeReferents(Clause& clause) {
  Terms& terms = clause.terms;
  const auto hasTerm = [&](Cue cue) { return std::ranges::count(terms, cue, &Term::cue) > 0; };

  bool isExcluding = false;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Term& term = terms[i];
    const Cue link = linkBefore(terms, i);

    if (term.cue == Unknown && standsWhereNameMust(terms, i)) {
      term.cue = Function;
      term.isExact = false;
    }
    if (term.isDoubtful && isEnglishHere(terms, i)) term.cue = Unknown;
    if (term.cue == Negation && !clause.referents.empty() && isReferent(cueFrom(terms, i + 1)))
      term.cue = Except;
    isExcluding = term.cue == Except ? isReferent(cueFrom(terms, i + 1))
                                     : isExcluding && !isVerb(term.cue) && term.cue != To;
    if (!isReferent(term.cue)) continue;

    if (isExcluding) {
      append(clause.excluded, term.values);
    } else if (isName(term.cue) && (link == Named || (link == To && hasTerm(Lines)))) {
      clause.name = term.text;
      term.isExact = true;
    } else if (isName(term.cue) && isTargetAt(clause, i)) {
      // A new class keeps the name that was typed.
      clause.target = hasTerm(New) && term.cue != Path ? term.text : term.value();
      const bool splitsOff = (hasTerm(Extract) || hasTerm(Split)) && !hasTerm(Number) &&
                             !hasTerm(Pronoun) && !hasTerm(FunctionNoun);
      if (!term.isExact && term.cue != Path && (hasTerm(ClassNoun) || splitsOff))
        clause.cues.insert({New, ClassNoun});
    } else {
      if (link == In) clause.cues.insert(Scope);
      clause.referents.push_back(term);
    }
  }
}

/// In "1 is good, dismiss 2", and in "2 is wrong, dismiss it", the verb is about 2 alone.
void keepReferentsOfVerb(Clause& clause) {
  Terms& referents = clause.referents;
  const auto isPronoun = [](const Term& one) { return one.cue == Pronoun; };
  if (!allOf(referents, isPronoun)) std::erase_if(referents, isPronoun);
  if (anyOf(referents, [](const Term& one) { return isAmong(one.cue, {Number, Function}); })) {
    std::erase_if(referents, [](const Term& one) { return isAmong(one.cue, {Them, All}); });
  }
  // In "why 3, it only reads size_", the name is part of a remark.
  if (!referents.empty() && referents.front().cue == Number) {
    std::erase_if(referents, [&](const Term& one) {
      const auto index = std::size_t(std::ranges::find(clause.terms, one.offset, &Term::offset) -
                                     clause.terms.begin());
      return one.cue == Function &&
             !isAmong(cueBefore(clause.terms, index), {And, Pause, Number, Function});
    });
  }
  const Term* verb = findIf(clause.terms, [](const Term& one) { return isVerb(one.cue); });
  if (verb == nullptr || referents.empty()) return;
  if (referents.back().offset < verb->offset) {
    clause.isCertain &= referents.size() == 1 || verb->cue == Rate;
    return;
  }
  for (const Term& earlier : referents) {
    if (earlier.offset < verb->offset && referents.back().cue == Rest)
      append(clause.excluded, earlier.values);
  }
  std::erase_if(referents, [&](const Term& one) { return one.offset < verb->offset; });
}

void gatherCues(Clause& clause) {
  bool negates = false;
  for (const Term& term : clause.terms) {
    if (!isReferent(term.cue)) clause.cues.insert(term.cue);
    if (term.cue == List && term.value() == "again") clause.cues.insert(Again);
    if (isAmong(term.cue, {ClassNoun, FunctionNoun}) && term.text.ends_with('s') &&
        term.text != "class")
      clause.cues.insert(Plural);
    negates = term.cue == Negation || (negates && term.cue != Pause);
    clause.isNegated |= negates && (isVerb(term.cue) || term.cue == Belong);
    clause.isCertain &= (term.isExact || isName(term.cue)) && !isAmong(term.cue, {Unknown, Hedge});
  }
  for (const Term& referent : clause.referents) {
    clause.cues.insert(referent.cue);
    if (isSubject(referent.cue)) clause.cues.insert(Subject);
    if (referent.cue == Filter) clause.cues.insert(Number);
  }
  // "A new class called Phone" and "a namespace named util".
  const bool namesPlace =
      clause.has(NamespaceNoun) || (clause.has(ClassNoun) && !clause.has(Number));
  if (clause.target.empty() && !clause.name.empty() && namesPlace && !clause.has(Lines)) {
    clause.target = std::exchange(clause.name, "");
    if (clause.has(ClassNoun)) clause.cues.insert(New);
  }
  if (clause.has(Global)) clause.target = "::";
  if (!clause.target.empty()) clause.cues.insert(Target);
  if (!clause.name.empty()) clause.cues.insert(Name);
}

}  // namespace

void assignRoles(Clause& clause) {
  placeReferents(clause);
  keepReferentsOfVerb(clause);
  gatherCues(clause);
}

}  // namespace rehome::plain
