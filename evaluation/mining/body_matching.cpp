#include "evaluation/mining/body_matching.h"

#include <map>
#include <set>

#include "support/collections.h"
#include "support/diff.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr double kSameName = 0.5;
constexpr double kRenamed = 0.75;
constexpr std::size_t kFewestWordsToRename = 10;
// A forwarder is at most this long, and a third of the body that it replaces.
constexpr std::size_t kLongestForwarder = 30;

using Key = std::pair<std::string_view, std::string_view>;
using Functions = std::multimap<Key, WrittenFunction>;

Key keyOf(const WrittenFunction& function) {
  return {lastName(function.outline->scope), function.outline->name};
}

/// A quick test that saves lexing most commits. It may say true wrongly, but never false.
bool mayOpenFunction(std::string_view line) {
  line = trim(line);
  if (line.starts_with("class ") || line.starts_with("struct ")) return true;
  const std::string_view head = line.substr(0, line.find('('));
  if (head.size() == line.size() || line.starts_with('*') ||
      head.find_first_of("=.\"/#!|-") != std::string_view::npos) {
    return false;
  }
  const bool isStatement = line.ends_with(';') && !hasSubstring(line, "{");
  return !isStatement && !head.starts_with("return") &&
         !isOneOf(trim(head),
                  {"", "if", "for", "while", "switch", "else if", "} else if", "catch"});
}

bool removesAndAddsFunctions(const std::vector<FileChange>& changes, Revisions& revisions) {
  bool removes = false;
  bool adds = false;
  for (const FileChange& change : changes) {
    const std::string diff = unifiedDiff("", revisions.version(change.before).bytes(),
                                         revisions.version(change.after).bytes());
    for (const std::string_view line : split(diff, "\n")) {
      removes = removes || (line.starts_with('-') && mayOpenFunction(line.substr(1)));
      adds = adds || (line.starts_with('+') && mayOpenFunction(line.substr(1)));
    }
    if (removes && adds) return true;
  }
  return false;
}

void addFunctions(const std::string& path, FileVersion& version, Functions& functions) {
  const SourceText& text = version.text();
  for (const FunctionOutline& outline : version.outline().functions) {
    const std::size_t open = text.indexAt(outline.offset) + 1;
    if (text[open] != "(") continue;
    const WrittenFunction function{
        path, &outline,
        text.tokensIn(
            {text[open].end(), std::max(text[open].end(), text[text.partner(open)].offset)}),
        text.tokensIn(outline.body)};
    functions.emplace(keyOf(function), function);
  }
}

bool areSame(std::span<const Token> a, std::span<const Token> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Token& x, const Token& y) { return x.text == y.text; });
}

/// A body's words and literals, sorted. A move changes punctuation and prefixes, as from
/// `p->size()` to `m_size`, so those do not count.
std::vector<std::string> wordsIn(std::span<const Token> body) {
  std::vector<std::string> words;
  for (const Token& token : body) {
    if (token.kind == TokenKind::Punctuation || token == "this") continue;
    std::string_view word = token.text;
    if (word.starts_with("m_")) word.remove_prefix(2);
    words.push_back(toLower(replaceAll(word, "_", "")));
  }
  std::sort(words.begin(), words.end());
  return words;
}

/// Dice's coefficient.
double likenessOfBodies(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  std::vector<std::string_view> shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  return shared.empty() ? 0 : 2 * double(shared.size()) / double(a.size() + b.size());
}

struct Leftover {
  const WrittenFunction* function;
  std::vector<std::string> words;
  const WrittenFunction* forwarder = nullptr;  ///< What stands in its place now.
};

/// The functions of `ours` that `theirs` lacks, or has only as a forwarder.
std::vector<Leftover> leftoversOf(const Functions& ours, const Functions& theirs) {
  std::vector<Leftover> leftovers;
  for (const auto& [key, function] : ours) {
    std::vector<const WrittenFunction*> namesakes;
    for (auto [one, end] = theirs.equal_range(key); one != end; ++one)
      namesakes.push_back(&one->second);
    const std::span<const Token> body = function.body;
    if (anyOf(namesakes, [&](const auto* one) { return areSame(one->body, body); })) continue;
    Leftover leftover{&function, wordsIn(body)};
    const bool hasPlace = namesakes.size() >= ours.count(key);
    bool stays = false;
    for (const WrittenFunction* one : namesakes) {
      if (one->body.size() <= std::min(kLongestForwarder, body.size() / 3)) {
        if (hasPlace) leftover.forwarder = one;
      } else {
        stays |= hasPlace || areSame(one->parameters, function.parameters);
      }
    }
    if (!stays) leftovers.push_back(std::move(leftover));
  }
  return leftovers;
}

}  // namespace

std::vector<MatchedBodies> matchBodies(const std::vector<FileChange>& changes,
                                       Revisions& revisions) {
  if (!removesAndAddsFunctions(changes, revisions)) return {};
  Functions before;
  Functions after;
  for (const FileChange& change : changes) {
    addFunctions(change.path, revisions.version(change.before), before);
    addFunctions(change.path, revisions.version(change.after), after);
  }
  const std::vector<Leftover> added = leftoversOf(after, before);
  std::multimap<double, std::pair<const WrittenFunction*, const WrittenFunction*>, std::greater<>>
      pairs;
  for (const Leftover& removed : leftoversOf(before, after)) {
    for (const Leftover& arrived : added) {
      const std::string& name = arrived.function->outline->name;
      if (removed.forwarder != nullptr && !contains(removed.forwarder->body, name)) continue;
      const bool sameName = wordsOf(removed.function->outline->name) == wordsOf(name);
      const auto [fewer, more] = std::minmax({removed.words.size(), arrived.words.size()});
      // Under another name, a short body that grew took the other in: that is Inline Function.
      if (!sameName && arrived.forwarder != nullptr) continue;
      if (!sameName && (fewer < kFewestWordsToRename || fewer * 2 < more)) continue;
      const double likeness = likenessOfBodies(removed.words, arrived.words);
      if (likeness >= (sameName ? kSameName : kRenamed))
        pairs.emplace(likeness + double(sameName), std::pair(removed.function, arrived.function));
    }
  }
  // Pairs within one scope take part, so that a renaming is not mistaken for a move elsewhere.
  std::vector<MatchedBodies> matches;
  std::set<const WrittenFunction*> taken;
  for (const auto& [likeness, pair] : pairs) {
    if (taken.contains(pair.first) || taken.contains(pair.second)) continue;
    taken.insert({pair.first, pair.second});
    if (keyOf(*pair.first).first != keyOf(*pair.second).first)
      matches.push_back({*pair.first, *pair.second});
  }
  return matches;
}

}  // namespace rehome
