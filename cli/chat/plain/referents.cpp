#include "cli/chat/plain/referents.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/chat/plain/filters.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

Cue cueAt(const Terms& terms, std::size_t index) {
  return index < terms.size() ? terms[index].cue : Pause;
}

/// Zero unless the term is a single number.
std::size_t numberAt(const Terms& terms, std::size_t index) {
  const Cue cue = cueAt(terms, index);
  const bool isSingle =
      (cue == Number || cue == Count || cue == Ordinal) && terms[index].values.size() == 1;
  return isSingle ? wholeNumber(terms[index].value()).value_or(0) : 0;
}

/// "The second one", "the last two" and "next". Not "show the diff first" or "the best way".
void readOrdinal(Terms& terms, std::size_t i, const Context& context) {
  Term& term = terms[i];
  // "The second last" and "the second to last" count from the end.
  const std::size_t last = i + (cueAt(terms, i + 1) == To ? 2 : 1);
  if (term.cue == Ordinal && cueAt(terms, last) == Last &&
      numberAt(terms, i) <= context.list.size()) {
    term.values = {std::to_string(context.list.size() + 1 - numberAt(terms, i))};
    term.cue = Number;
    terms[i + 1].cue = terms[last].cue = Filler;
    return;
  }
  const Cue after = cueAt(terms, i + 1);
  const bool hasCount = (after == Count || after == Number) && numberAt(terms, i + 1) > 0 &&
                        (term.cue != Ordinal || term.value() == "1");
  const Cue before = i > 0 ? terms[i - 1].cue : Pause;
  const bool hasNoun = hasCount || after == Count || after == ItemNoun;
  const bool standsForNoun = before == Article || before == And ||
                             (i == 1 && isVerb(before) && after != Article) ||
                             (term.cue == Next && cueFrom(terms, i + 1) == Pause);
  const bool isPlace = hasNoun || (standsForNoun && after != Unknown);
  const std::size_t count = hasCount ? numberAt(terms, i + 1) : 1;
  const bool isOfPart = !context.shown.empty() && term.cue != Next;
  const std::size_t size = std::max(isOfPart ? context.shown.size() : context.list.size(), count);
  const std::size_t first = term.cue == Ordinal ? numberAt(terms, i)
                            : term.cue == Next  ? context.number + 1
                                                : size - count + 1;
  if (hasCount || after == Count) terms[i + 1].cue = Filler;
  const bool isOfTable = isPlace && count == 1 && term.cue == Ordinal && first > 0 &&
                         first <= context.ranked.size() && after != ItemNoun;
  term.cue = isOfTable ? context.lookUp(context.ranked[first - 1]).kind : isPlace ? Number : Filler;
  term.values =
      isOfTable ? Words{context.ranked[first - 1]} : numbersBetween(first, first + count - 1);
  if (term.values.empty()) term.cue = Filler;
  if (term.cue != Number || !isOfPart) return;
  // After "only the manual ones", the first is the first of those.
  term.isExact = false;
  for (std::string& number : term.values) {
    if (const std::size_t place = wholeNumber(number).value_or(0);
        place > 0 && place <= context.shown.size())
      number = context.shown[place - 1];
  }
}

/// Not "that one", "all three" or "into two classes".
void readCount(Terms& terms, std::size_t i) {
  const Cue before = cueBefore(terms, i);
  const bool isNumbered = i > 0 && terms[i - 1].cue == ItemNoun;
  const bool isPlace = terms[i].value() == "1" ? isNumbered || ((isVerb(before) || before == Do) &&
                                                                terms[i - 1].cue != Article)
                                               : before != All && before != Them;
  const bool countsParts = isAmong(before, {In, To}) && !isNumbered &&
                           anyOf(terms, [](const Term& one) { return one.cue == Split; });
  terms[i].cue = isPlace && !countsParts ? Number : Filler;
}

void readRange(Terms& terms, std::size_t i) {
  const Cue link = cueAt(terms, i + 1);
  const bool isDash = link == Pause && i + 2 < terms.size() && terms[i + 1].text == "-" &&
                      cueAt(terms, i + 3) == Pause;
  const bool isBetween = link == And && i > 0 && terms[i - 1].text == "between";
  if (link != To && link != Through && !isDash && !isBetween) return;
  const std::size_t first = numberAt(terms, i);
  const Words range = numbersBetween(first, numberAt(terms, i + 2));
  if (first == 0 || range.empty()) return;
  terms[i].values = range;
  terms[i + 1].cue = terms[i + 2].cue = Filler;
}

/// The file is the one that the line names, or else the one last spoken of.
void readLines(Terms& terms, std::size_t i, const Context& context) {
  const Term* path = findIf(terms, [](const Term& one) { return one.cue == Path; });
  const bool saysLines = i > 0 && terms[i - 1].cue == LineNoun;
  const bool isRangeToExtract = path != nullptr && terms[i].values.size() > 1 &&
                                cueBefore(terms, i) != Pause &&
                                anyOf(terms, [](const Term& one) { return one.cue == Extract; });
  if (!saysLines && !isRangeToExtract) return;
  std::string file = context.file;
  for (std::size_t j = 0; j < terms.size(); ++j) {
    Term& term = terms[j];
    const Cue before = cueBefore(terms, j);
    const bool isNewName = before == To || before == Named || before == FunctionNoun;
    if (term.cue != Path && (term.cue != Function || !term.isExact || isNewName)) continue;
    file = term.cue == Path ? term.value() : context.lookUp(term.value()).file;
    term.cue = Filler;
    break;
  }
  terms[i].cue = Lines;
  terms[i].values = {fmt::format("{}:{}-{}", file, terms[i].value(), terms[i].values.back())};
}

void readPronoun(Terms& terms, std::size_t i, const Context& context) {
  const Cue after = cueAt(terms, i + 1);
  const Cue before = i > 0 ? terms[i - 1].cue : Pause;
  const bool isOfFile = after == Filler && terms[i + 1].text == "file";
  // As in "methods that are too long" and "is it possible to".
  const bool isGrammar =
      (terms[i].text == "that" &&
       (before == ClassNoun || before == FunctionNoun || before == Question ||
        (isAmong(before, {Filler, Kind, All, Unknown}) && after == Auxiliary && i > 1))) ||
      (after == Filler && terms[i + 1].text == "possible");
  if (isGrammar) terms[i].cue = Filler;
  if (isGrammar || (after != ClassNoun && !isOfFile)) return;
  terms[i].values = {isOfFile ? context.file : context.className};
  terms[i].cue = terms[i].value().empty() ? Filler : isOfFile ? Path : Class;
}

/// "Extract a class" asks for a new one, and "the Address class" only for that name.
void readClassNoun(Terms& terms, std::size_t i, const Context& context) {
  // In "the table class", the folder of that name is not meant.
  if (i > 0 && terms[i - 1].isDoubtful) {
    const CodeName known = context.lookUp(inStyle(wordsOf(terms[i - 1].text), NameStyle::Pascal));
    if (known.kind == Class)
      terms[i - 1] = {Class, known.spelling, terms[i - 1].offset, {known.spelling}};
  }
  if (cueBefore(terms, i) == Extract) {
    terms.insert(terms.begin() + std::ptrdiff_t(i), {.cue = New, .offset = terms[i].offset});
  } else if (i > 0 && terms[i - 1].cue == Class) {
    terms[i].cue = Filler;
  }
}

/// "Order's total", "total in Order" and "move total and add from Order".
void qualifyMembers(Terms& terms, std::size_t i, const Context& context) {
  const Cue before = cueBefore(terms, i);
  if (before == To || before == Negation || before == Except) return;
  bool isOwner = false;
  for (Term& term : terms) {
    if (term.cue != Function || hasSubstring(term.text, "::")) continue;
    const CodeName member = context.lookUp(qualify(terms[i].value(), term.text));
    if (member.kind != Function) continue;
    term.values = {member.spelling};
    term.isDoubtful = false;
    isOwner = true;
  }
  if (isOwner) terms[i].cue = Filler;
}

}  // namespace

void joinReferents(Terms& terms, const Context& context) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Cue cue = terms[i].cue;
    if (cue == Ordinal || cue == Last || cue == Next) readOrdinal(terms, i, context);
    if (cue == Count) readCount(terms, i);
    readFilter(terms, i, context);
    if (cue == Pronoun) readPronoun(terms, i, context);
    if (terms[i].cue == Class) qualifyMembers(terms, i, context);
    if (cue == ClassNoun) readClassNoun(terms, i, context);
    if (terms[i].cue != Number) continue;
    if (i > 0 && terms[i - 1].text == "suggestions") terms[i - 1].cue = ItemNoun;
    // "Anything over 100 lines" asks for long functions.
    if (terms[i].values.size() == 1 && cueAt(terms, i + 1) == LineNoun &&
        (i == 0 || !isAmong(terms[i - 1].cue, {LineNoun, Extract}))) {
      terms[i].cue = Kind;
      terms[i].values = {"extract-method"};
      continue;
    }
    readRange(terms, i);
    readLines(terms, i, context);
  }
}

}  // namespace rehome::plain
