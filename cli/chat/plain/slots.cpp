#include "cli/chat/plain/slots.h"

#include <algorithm>

#include "support/collections.h"
#include "support/names.h"
#include "support/os/files.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

Words referentsOf(const Clause& clause, std::initializer_list<Cue> sorts) {
  Words values;
  for (const Term& term : clause.referents) {
    if (!isAmong(term.cue, sorts)) continue;
    for (const std::string& value : term.cue == Pronoun ? Words{"it"} : term.values) {
      if (!contains(values, value) && !contains(clause.excluded, value)) values.push_back(value);
    }
  }
  return values;
}

/// A filter only ever narrows what the rest of the clause names.
bool passesFilters(const std::string& subject, const Clause& clause, const Context& context) {
  const auto isSubject = [&](const std::string& number) {
    return number == subject ||
           endsWithName(context.list[wholeNumber(number).value_or(1) - 1].method, subject);
  };
  return allOf(clause.referents,
               [&](const Term& one) { return one.cue != Filter || anyOf(one.values, isSubject); });
}

/// For "all", "the rest" and "those in Order".
Words listedFor(ChatVerb verb, const Clause& clause, const Context& context) {
  const Words places = referentsOf(clause, {Class, Path});
  const auto concerns = [](const ListedItem& item, const Words& names) {
    return anyOf(names, [&](const std::string& name) {
      return endsWithName(item.method, name) || anyOf(item.places, [&](const std::string& place) {
               return endsWithName(place, name) || liesUnder(place, name);
             });
    });
  };
  const bool isOfOthers = clause.has(Rest) && clause.excluded.empty();
  Words all;
  Words automatic;
  for (std::size_t i = 0; i < context.list.size(); ++i) {
    const ListedItem& item = context.list[i];
    const std::string number = std::to_string(i + 1);
    const bool isInView = context.shown.empty() || clause.has(Filter) ||
                          contains(context.shown, number) != isOfOthers;
    if (!isInView || item.isSettled != (verb == ChatVerb::Restore) ||
        contains(clause.excluded, number) || !passesFilters(number, clause, context) ||
        concerns(item, clause.excluded) || (!places.empty() && !concerns(item, places)))
      continue;
    all.push_back(number);
    if (item.isAutomatic) automatic.push_back(number);
  }
  // One that needs a decision would have the others refused with it.
  const bool isEdit = verb == ChatVerb::Apply || verb == ChatVerb::Diff;
  return isEdit && !automatic.empty() ? automatic : all;
}

Words subjectsFor(ChatVerb verb, const Clause& clause, const Context& context) {
  const bool takesClass = verb == ChatVerb::Show || verb == ChatVerb::Callers ||
                          verb == ChatVerb::Why || verb == ChatVerb::Move;
  Words subjects = referentsOf(clause, {Number, Function, Lines});
  if (!subjects.empty()) return subjects;
  if (clause.has(Them) && context.subjects.size() > 1) {
    subjects = context.subjects;
    std::erase_if(subjects, [&](const std::string& one) { return contains(clause.excluded, one); });
    return subjects;
  }
  const Words places = referentsOf(clause, {Class, Path, Namespace});
  const bool isOfSeveral = clause.has(All) || clause.has(Them) || clause.has(Rest) ||
                           clause.has(Filter) ||
                           (verb == ChatVerb::Restore && clause.has(Dismissed));
  if (isOfSeveral || (!places.empty() && !takesClass)) subjects = listedFor(verb, clause, context);
  if (subjects.empty() && !clause.has(Filter)) subjects = places;
  return subjects.empty() && !isOfSeveral ? Words{"it"} : subjects;
}

std::string kindsFor(const Clause& clause, const Context& context) {
  Words kinds = clause.valuesOf(Kind);
  if (kinds.size() > 1) std::erase(kinds, "all");
  if (clause.has(FreeFunction)) return "free-function";
  if (contains(kinds, "duplicate-constant")) return "duplicate-constant";
  if (kinds.empty() && (clause.has(Extract) || clause.has(Split))) kinds = {"extract-method"};
  const bool asksForAny =
      clause.has(Improve) || clause.has(All) || (clause.has(Problem) && clause.has(Measure));
  if (kinds.empty()) return asksForAny ? "all" : "";
  if (kinds.front().starts_with("duplicate") && clause.has(ClassNoun) && clause.has(Plural))
    return "duplicate-class";
  const bool isOfFunctions =
      clause.has(Function) || clause.has(FunctionNoun) || anyOf(clause.terms, [](const Term& one) {
        return one.cue == Kind && one.text.starts_with("long ");
      });
  if (kinds.front() != "extract-method" || isOfFunctions) return kinds.front();
  // "Split Order" is about the class, and "what can I split in Order" about its methods.
  const bool isOfClass = clause.has(Class) || (clause.has(Pronoun) && context.isAboutClass);
  const bool namesClass = isOfClass && !clause.has(Scope);
  const bool asksForClass = clause.has(ClassNoun) && !(clause.has(Class) && clause.has(Scope));
  return namesClass || asksForClass || clause.has(New) ? "extract-class" : "extract-method";
}

void fillSearch(ChatRequest& request, const Clause& clause, const Context& context) {
  request.subjects = referentsOf(clause, {Class, Path, Function, Pronoun});
  if (request.subjects.empty() && (clause.has(Scope) || clause.has(Split)) && !clause.has(To))
    request.subjects = referentsOf(clause, {Number});
  // "Is there code similar to total?"
  if (request.subjects.empty() && clause.has(Kind) && clause.has(Target) && !clause.has(New))
    request.subjects = {clause.target};
  const std::string kinds = kindsFor(clause, context);
  if (!kinds.empty()) request.options = {"--kind", kinds};
  // Whoever asks how to split a class wants the best way, however weak that is.
  if (clause.has(More) || (kinds == "extract-class" && !request.subjects.empty()))
    request.options.emplace_back("--all");
}

void fillMetrics(ChatRequest& request, const Clause& clause) {
  request.subjects = referentsOf(clause, {Class, Path, Function, Pronoun});
  // The last is the most exact, as in "the biggest by complexity".
  if (const Words columns = clause.valuesOf(Measure); !columns.empty())
    request.options = {"--sort", columns.back()};
  // "How many methods has Order?" is about the class.
  const bool countsThem = clause.has(Class) && request.options.empty();
  if (clause.has(FunctionNoun) && !clause.has(ClassNoun) && !countsThem)
    request.options.emplace_back("--functions");
  if (const Words numbers = referentsOf(clause, {Number});
      !numbers.empty() && numbers.back() != "1")
    append(request.options, Words{"--limit", numbers.back()});
}

void fillEdit(ChatRequest& request, const Clause& clause) {
  request.target = clause.target;
  const bool leavesClass = clause.has(FreeFunction) || clause.has(NamespaceNoun);
  if (request.target.empty() && leavesClass) request.target = kOwnNamespace;
  std::string name = clause.name;
  // "Extract 2 into addTax".
  if (clause.has(Extract) && !clause.has(Function) && name.empty() && !clause.has(ClassNoun))
    name = std::exchange(request.target, "");
  if (clause.has(New) && clause.has(ClassNoun)) request.options.emplace_back("--create");
  if (clause.has(New) && clause.has(Move) && !clause.has(ClassNoun) && request.target.empty())
    request.options.emplace_back("--to-file");
  if (!name.empty()) append(request.options, Words{"--name", name});
  for (const std::string& option : clause.valuesOf(Option)) {
    if (option != "--share" && !clause.has(Negation)) request.options.push_back(option);
  }
}

void fillDismissal(ChatRequest& request, const Clause& clause, const Context& context) {
  const auto placeOf = [&](Cue cue) { return std::ranges::find(clause.terms, cue, &Term::cue); };
  const bool praisesSome = clause.has(Approval) && !clause.has(Dismiss);
  Clause objection = clause;
  if (praisesSome && clause.has(Rest) && placeOf(Approval) < placeOf(Rest)) {
    // "1 is good, and the rest are bad".
    objection.excluded = referentsOf(clause, {Number});
    objection.referents.clear();
  } else if (anyOf(clause.referents,
                   [](const Term& one) { return one.cue == Function && one.isExact; })) {
    // "Open is public API" names no function API.
    std::erase_if(objection.referents, [&](const Term& one) {
      return one.cue == Function && !one.isExact && !clause.has(Dismiss);
    });
  }
  request.subjects = subjectsFor(request.verb, objection, context);
  // "2 is good, but 1 is nonsense".
  if (praisesSome && !clause.excluded.empty() && placeOf(Except) < placeOf(Disapproval))
    request.subjects = clause.excluded;
  request.text = clause.reason;
  if (contains(clause.valuesOf(Option), "--share")) request.options = {"--share"};
}

/// Empty if the clause has none. `numbers` loses the one that it is.
std::string takeGrade(Terms& numbers, const Clause& clause) {
  const auto take = [&](Terms::iterator grade) {
    std::string value = grade->value();
    numbers.erase(grade);
    return value;
  };
  if (const Words said = clause.valuesOf(Rate); !said.empty()) return said.back();
  if (numbers.empty()) return "";
  const bool isOutOfFive = clause.has(Scope) && numbers.size() > 1 && numbers.back().value() == "5";
  if (isOutOfFive) numbers.pop_back();
  // "Give 3 stars to 2".
  const auto stars = std::ranges::find_if(
      clause.terms, [](const Term& one) { return one.text.starts_with("star"); });
  if (!isOutOfFive && stars != clause.terms.begin() && stars != clause.terms.end() &&
      stars[-1].cue == Number)
    return take(std::ranges::find(numbers, stars[-1].offset, &Term::offset));
  // "Rate 5 bad".
  if (numbers.size() == 1 && !clause.has(Pronoun) &&
      (clause.has(Disapproval) || clause.has(Approval)))
    return clause.has(Disapproval) || clause.has(Negation) ? "1" : "5";
  const bool isOneNumber = numbers.back().values.size() == 1 &&
                           !isAmong(meaningOf(numbers.back().text).cue, {Ordinal, Last, Next});
  const auto last = std::ranges::find(clause.terms, numbers.back().offset, &Term::offset);
  const bool endsList =
      last != clause.terms.begin() && last != clause.terms.end() && last[-1].cue == And;
  return isOneNumber && !endsList ? take(numbers.end() - 1) : "";
}

void fillRating(ChatRequest& request, const Clause& clause, const Context& context) {
  Terms numbers = clause.terms;
  std::erase_if(numbers, [](const Term& one) { return one.cue != Number; });
  if (numbers.empty()) numbers = clause.referents;
  std::erase_if(numbers, [](const Term& one) { return one.cue != Number; });
  request.text = takeGrade(numbers, clause);  // If it is missing, the step will say so.
  for (const Term& number : numbers) append(request.subjects, number.values);
  std::erase_if(request.subjects,
                [&](const std::string& one) { return contains(clause.excluded, one); });
  for (const std::string& name : referentsOf(clause, {Function})) {
    const auto item = std::ranges::find_if(
        context.list, [&](const ListedItem& one) { return endsWithName(one.method, name); });
    if (item != context.list.end() && numbers.empty())
      request.subjects.push_back(std::to_string(item - context.list.begin() + 1));
  }
  if (request.subjects.empty() && anyOf(clause.terms, [](const Term& one) {
        return isAmong(one.cue, {Filter, All, Them, Rest});
      })) {
    Clause withoutGrade = clause;
    std::erase_if(withoutGrade.referents, [](const Term& one) { return one.cue == Number; });
    for (const Term& term : clause.terms) withoutGrade.cues.insert(term.cue);
    request.subjects = subjectsFor(request.verb, withoutGrade, context);
  } else if (request.subjects.empty() && numbers.empty() && !clause.has(Function))
    request.subjects = {"it"};
}

}  // namespace

ChatRequest requestFor(ChatVerb verb, const Clause& clause, const Context& context) {
  ChatRequest request{verb};
  switch (verb) {
    case ChatVerb::Suggest: fillSearch(request, clause, context); break;
    case ChatVerb::Metrics: fillMetrics(request, clause); break;
    case ChatVerb::List:
      request.subjects = clause.has(Filter) ? subjectsFor(verb, clause, context)
                                            : referentsOf(clause, {Class, Path});
      if (clause.has(More)) request.options = {"--all"};
      break;
    case ChatVerb::Why:
      request.subjects = subjectsFor(verb, clause, context);
      request.target = clause.target;
      // "Why not Address?"
      if (clause.has(Negation) && !clause.has(Subject) && clause.has(Class) && !clause.has(Target))
        request.target = std::exchange(request.subjects, {"it"}).front();
      break;
    case ChatVerb::Diff:
    case ChatVerb::Apply:
    case ChatVerb::Move:
    case ChatVerb::Extract:
    case ChatVerb::Inline: fillEdit(request, clause); [[fallthrough]];
    case ChatVerb::Show:
    case ChatVerb::Callers:
    case ChatVerb::Restore: request.subjects = subjectsFor(verb, clause, context); break;
    case ChatVerb::Dismiss: fillDismissal(request, clause, context); break;
    case ChatVerb::Rate: fillRating(request, clause, context); break;
    default: break;
  }
  std::erase_if(request.subjects,
                [&](const std::string& one) { return !passesFilters(one, clause, context); });
  return request;
}

}  // namespace rehome::plain
