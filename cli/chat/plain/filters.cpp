#include "cli/chat/plain/filters.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

template <class Test>
Words placesOf(const Context& context, Test passes) {
  Words numbers;
  for (std::size_t place = 0; place < context.list.size(); ++place) {
    if (passes(context.list[place])) numbers.push_back(std::to_string(place + 1));
  }
  return numbers;
}

/// The confidence that "0.1", ".1" or "10%" stands for.
std::optional<double> confidenceIn(const std::string& text) {
  double value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  if (end == text.data()) return std::nullopt;
  if (text.ends_with('%')) return value / 100;
  return hasSubstring(text, ".") ? std::optional(value) : std::nullopt;
}

/// "Under 0.1" and "the automatic ones".
void readConfidenceOrLabel(Terms& terms, std::size_t i, const Context& context) {
  const bool compares = terms[i].text == "than" && i > 0;
  const std::string word = terms[compares ? i - 1 : i].text;
  const auto bound = i + 1 < terms.size() ? confidenceIn(terms[i + 1].text) : std::nullopt;
  const bool isBelow = bound && isOneOf(word, {"under", "below", "<", "less", "lower", "weaker"});
  const bool isAbove = bound && isOneOf(word, {"over", "above", ">", "more", "higher", "better"});
  const bool labelsSeveral =
      (i + 1 < terms.size() && terms[i + 1].text == "ones") ||
      (anyOf(terms,
             [](const Term& one) {
               return isOneOf(one.text, {"ones", "which", "suggestions", "only", "just"}) ||
                      one.cue == All;
             }) &&
       !anyOf(terms, [](const Term& one) {
         return !one.isDoubtful && isAmong(one.cue, {Number, Function, Pronoun, Negation});
       }));
  const bool isAutomatic = labelsSeveral && isOneOf(word, {"automatic", "automatically", "auto",
                                                           "safe", "easy", "on your own"});
  const bool isManual = labelsSeveral && isOneOf(word, {"manual", "manually", "by hand"});
  if (!isBelow && !isAbove && !isAutomatic && !isManual) return;
  const Words numbers = placesOf(context, [&](const ListedItem& item) {
    return isBelow   ? item.confidence < *bound
           : isAbove ? item.confidence > *bound
                     : item.isAutomatic == isAutomatic;
  });
  if (isBelow || isAbove) terms[i + 1].cue = Filler;
  // As in "those with a score of less than 0.1" and "anything below 0.1".
  for (std::size_t j = i; j-- > 0;) {
    const bool belongsToIt = terms[j].cue == Them || (compares && j + 1 == i) ||
                             isOneOf(terms[j].text, {"score", "confidence", "anything"});
    // "But only those" makes no exception.
    if (terms[j].text == "but" && terms[j + 1].text == "only") terms[j].cue = Filler;
    if (terms[j].cue == Negation && j + 1 == i) terms[j].cue = Except;
    if (!belongsToIt && !isFiller(terms[j].cue)) break;
    if (belongsToIt) terms[j].cue = Filler;
  }
  terms[i].cue = Filter;
  terms[i].values = numbers;
  terms[i].isExact = false;
}

/// "The moves to Address" and "everything that targets Address".
void readTarget(Terms& terms, std::size_t i, const Context& context) {
  if (i == 0 || i + 1 >= terms.size() || terms[i + 1].cue != Class) return;
  const bool picks = terms[i].cue == To
                         ? i > 1 && isOneOf(terms[i - 1].text, {"moves", "suggestions"})
                         : isOneOf(terms[i].text, {"targets", "targeting"});
  if (!picks) return;
  const Words numbers = placesOf(context, [&](const ListedItem& item) {
    return endsWithName(item.target, terms[i + 1].value());
  });
  if (terms[i].cue == To || terms[i - 1].text == "that") terms[i - 1].cue = Filler;
  terms[i + 1].cue = Filler;
  terms[i] = {Filter, terms[i].text, terms[i].offset, numbers, false};
}

/// In "where does that 0.26 come from", the score stands for the suggestions that show it.
void readScore(Term& term, const Context& context) {
  const Words numbers = placesOf(context, [&](const ListedItem& item) {
    return fmt::format("{:.2f}", item.confidence) == term.text;
  });
  if (!numbers.empty()) term = {Number, term.text, term.offset, numbers, false};
}

}  // namespace

void readFilter(Terms& terms, std::size_t i, const Context& context) {
  readConfidenceOrLabel(terms, i, context);
  readTarget(terms, i, context);
  if (!isFiller(terms[i].cue)) readScore(terms[i], context);
}

}  // namespace rehome::plain
