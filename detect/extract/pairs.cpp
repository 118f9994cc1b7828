#include "detect/extract/pairs.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "index/syntax/declarations.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

struct PairOfVerbs {
  std::string_view opens;
  std::string_view closes;
};

constexpr auto kPairsOfVerbs = std::to_array<PairOfVerbs>({
    {"lock", "unlock"},    {"wait", "post"},       {"true", "false"},     {"acquire", "release"},
    {"retain", "release"}, {"ref", "unref"},       {"begin", "end"},      {"begin", "commit"},
    {"start", "end"},      {"start", "stop"},      {"start", "finish"},   {"enter", "leave"},
    {"enter", "exit"},     {"open", "close"},      {"fopen", "fclose"},   {"push", "pop"},
    {"save", "restore"},   {"indent", "unindent"}, {"indent", "outdent"}, {"indent", "dedent"},
    {"map", "unmap"},      {"bind", "unbind"},     {"suspend", "resume"}, {"pause", "resume"},
    {"block", "unblock"},  {"attach", "detach"},   {"freeze", "thaw"},    {"pin", "unpin"},
});

/// `items.begin()` and `items.end()` give a range, and open nothing.
bool isRangeBound(TokenView tokens, std::size_t name) {
  if (!isOneOf(tokens[name].text, {"begin", "end"})) return false;
  const std::size_t start = isMemberOrQualifiedAt(tokens, name) ? name - 2 : name;
  return tokens[tokens.past(name + 1)] != ";" ||
         !isOneOf(tokens[start - 1].text, {";", "{", "}", ")"});
}

/// Those of its name. A lone `true` or `false` counts too, as in `blockSignals(true)`, if the name
/// says that it suspends something.
std::vector<std::string> wordsOfCall(TokenView tokens, std::size_t name) {
  std::vector<std::string> words = wordsOf(tokens[name].text);
  for (std::string& word : words) {
    if (isOneOf(word, {"rdlock", "wrlock", "trylock", "relock"})) word = "lock";
  }
  const auto suspends = [](std::string_view word) {
    return isOneOf(word, {"block", "blocked", "suppress", "updates", "busy", "frozen"});
  };
  if (isOneOf(tokens[name + 2].text, {"true", "false"}) && tokens[name + 3] == ")" &&
      anyOf(words, suspends)) {
    const bool isOn = (tokens[name + 2] == "true") != contains(words, "enabled");
    words.emplace_back(isOn ? "true" : "false");
  }
  return words;
}

/// What both halves have in common: the object, and the other words of the name. `lockForRead`
/// pairs with a plain `unlock`.
std::string subjectOf(TokenView tokens, std::size_t name, std::vector<std::string> words,
                      const PairOfVerbs& pair) {
  std::erase(words, pair.opens);
  std::erase(words, pair.closes);
  const std::string object(isMemberOrQualifiedAt(tokens, name) ? tokens[name - 2].text : "");
  return isOneOf(pair.closes, {"unlock", "commit"}) ? object : object + " " + join(words, " ");
}

}  // namespace

CallPairs::CallPairs(const FunctionBody& body) {
  const TokenView tokens(body.text.tokensIn(body.function.body));
  std::map<std::pair<const PairOfVerbs*, std::string>, std::vector<Half>> found;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].isName() || !isCalledAt(tokens, i) || isRangeBound(tokens, i)) continue;
    const std::vector<std::string> words = wordsOfCall(tokens, i);
    for (const PairOfVerbs& pair : kPairsOfVerbs) {
      for (const std::string_view verb : {pair.opens, pair.closes}) {
        if (contains(words, verb))
          found[{&pair, subjectOf(tokens, i, words, pair)}].push_back(
              {tokens[i].offset, verb == pair.opens});
      }
    }
  }
  for (auto& [key, halves] : found) {
    // A guard's constructor may have taken the lock, so `unlock` counts without its other half.
    const bool isOpened = key.first->closes == "unlock" || anyOf(halves, std::mem_fn(&Half::opens));
    if (isOpened && !allOf(halves, std::mem_fn(&Half::opens))) pairs_.push_back(std::move(halves));
  }
}

/// Each early exit may close the pair once more, so the halves are not counted.
bool CallPairs::isSplitBy(Span statements) const {
  return anyOf(pairs_, [&](const std::vector<Half>& halves) {
    const auto first = std::ranges::lower_bound(halves, statements.begin, {}, &Half::offset);
    const auto next = std::ranges::lower_bound(halves, statements.end, {}, &Half::offset);
    return first != next &&
           (!first->opens || next[-1].opens || (next != halves.end() && !next->opens));
  });
}

}  // namespace rehome
