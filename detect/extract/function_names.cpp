#include "detect/extract/function_names.h"

#include <cctype>
#include <map>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Phrase = std::vector<std::string>;

/// "Compute the total weight of the parcel." gives compute, total, weight.
Phrase phraseFromComment(const Fragment& fragment) {
  constexpr std::size_t kMostWords = 4;
  const auto comments =
      fragment.body->text.commentsIn({fragment.text.begin, fragment.span().begin});
  if (comments.empty()) return {};
  std::string_view sentence = comments.front().text;
  sentence = sentence.substr(0, sentence.find_first_of(".,:;(\n"));
  Phrase phrase;
  for (const std::string& word : wordsOf(sentence)) {
    const bool opensClause = isOneOf(
        word, {"of",    "to",  "for",  "in",     "on",     "from",  "with",  "by",      "if",
               "so",    "and", "or",   "as",     "at",     "that",  "which", "when",    "into",
               "using", "is",  "are",  "we",     "it",     "until", "while", "sure",    "whether",
               "over",  "be",  "now",  "after",  "before", "but",   "via",   "because", "since",
               "there", "can", "will", "should", "must",   "has",   "have"});
    if (phrase.empty() && isOneOf(word, {"now", "first", "then", "next", "finally", "also"}))
      continue;
    if (opensClause || phrase.size() == kMostWords) break;
    if (!isOneOf(word,
                 {"the", "a", "an", "any", "all", "our", "this", "these", "its", "each", "some"}))
      phrase.push_back(word);
  }
  if (phrase.empty() || isVerb(phrase.front())) return phrase.size() > 1 ? phrase : Phrase();
  // A heading, such as "Static bodies".
  if (wordsOf(comments.front().text) != phrase || phrase.size() == kMostWords ||
      comments.size() > 1)
    return {};
  phrase.insert(phrase.begin(), "handle");
  return phrase;
}

Phrase nounOf(std::string_view identifier) {
  Phrase words = wordsOf(identifier);
  // Marks of members and pointers, and a lone letter, say nothing.
  std::erase_if(words, [](const std::string& word) { return word.size() == 1 || word == "ptr"; });
  if (words.size() > 3) words.erase(words.begin(), words.end() - 3);
  // Alone, these would give names such as destroyNext and loadErr.
  const auto isVague = [](const std::string& word) {
    return word.size() <= 2 ||
           isOneOf(word, {"next", "prev", "cur", "new", "old", "err", "tmp", "temp", "buf", "len",
                          "str", "vec", "int", "val", "inv", "def", "peek", "this"});
  };
  return allOf(words, isVague) ? Phrase() : words;
}

Phrase nounOf(const Local& local, const Evidence& evidence) {
  const bool isVague = local.name.size() <= 2 ||
                       isOneOf(local.name, {"result", "res", "ret", "tmp", "temp", "out", "iter"});
  if (!isVague) return nounOf(local.name);
  if (local.type.named.empty() || evidence.symbol(local.type.named.back()).traits.isSystem)
    return {};
  return nounOf(evidence.symbol(local.type.named.back()).name);
}

/// What a function works on: "GetLinearVelocity" gives linear, velocity.
Phrase objectOf(const Symbol& function) {
  Phrase words = nounOf(function.name);
  if (!words.empty() && (isVerb(words.front()) || isOneOf(words.front(), {"is", "has", "to"})))
    words.erase(words.begin());
  return nounOf(join(words, "_"));
}

Phrase phraseOf(std::string verb, const Phrase& noun) {
  if (noun.empty() || noun == Phrase{verb}) return {};
  Phrase phrase{std::move(verb)};
  append(phrase,
         std::span(noun).subspan(
             noun.size() > 1 && isVerb(noun.front()) && noun.front() == phrase.front() ? 1 : 0));
  return phrase;
}

template <class Key>
std::vector<Key> commonestFirst(const std::map<Key, double>& weights) {
  std::vector<Key> keys;
  keys.reserve(weights.size());
  for (const auto& [key, weight] : weights) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(), [&](const Key& key) { return weights.at(key); });
  return keys;
}

/// What the statements call most, and which variables they work on most.
struct Topics {
  std::string verb;
  std::vector<Phrase> nouns;
};

Topics topicsOf(const Extraction& extraction, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const Span span = extraction.fragment.span();
  std::map<std::string, double> verbs;
  std::map<Phrase, double> nouns;
  for (const LocalUse& use : body.usesIn(span)) {
    const Local& local = body.local(use.local);
    if (body.isAsserted(use.offset)) continue;
    const double asInput = use.mutates ? 2 : 1;
    nouns[nounOf(local, evidence)] += span.contains(local.offset) ? 0.4 : asInput;
  }
  for (const Use* name : body.namesIn(span)) {
    const Use& use = *name;
    const Symbol& symbol = evidence.symbol(use.symbol);
    if (body.isAsserted(use.name.begin)) continue;
    if (symbol.kind == SymbolKind::Field && !symbol.traits.isSystem)
      nouns[nounOf(symbol.name)] += use.traits.mutates ? 2 : 1;
    const Phrase words = symbol.isFunction() ? wordsOf(symbol.name) : Phrase();
    if (words.empty()) continue;
    if (!symbol.traits.isSystem && !symbol.isOperator()) nouns[objectOf(symbol)] += 0.5;
    if (hasSubstring(symbol.name, "printf") || symbol.name == "puts") verbs["print"] += 1;
    if (symbol.name == "operator<<") verbs["write"] += 0.5;
    if (isOneOf(symbol.name, {"push_back", "emplace_back"})) verbs["collect"] += 0.8;
    if (isVerb(words.front()) && words.front() != "get")
      verbs[words.front()] += symbol.traits.isSystem ? 0.5 : 1;
  }
  nouns.erase(Phrase());
  return {verbs.empty() ? "update" : commonestFirst(verbs).front(), commonestFirst(nouns)};
}

/// True if the name says all that the comment does, and the comment covers all the statements.
bool restatesComment(const Phrase& phrase, const Fragment& fragment) {
  const auto comments = fragment.body->text.commentsIn({fragment.text.begin, fragment.span().end});
  const auto above = fragment.body->text.commentsIn({fragment.text.begin, fragment.span().begin});
  if (phrase.empty() || above.size() != 1 ||
      (comments.size() > 1 && fragment.statements().size() > 1))
    return false;
  const Phrase words = wordsOf(above.front().text);
  // A heading has no verb of its own, and may be no name at all: "Step 2".
  if (!contains(words, phrase.front())) return false;
  const auto last = std::ranges::find(words, phrase.back());
  return words.end() - last <= 1 ||
         isOneOf(last[1], {"of", "to", "for", "in", "on", "from", "with"});
}

/// `computeTotal` for statements that leave the variable `total`.
Phrase phraseFromResult(const Local& local, const Evidence& evidence) {
  const bool isFound = local.traits.isReference || local.type.text.ends_with('*') ||
                       local.type.text.ends_with("iterator");
  const std::string verbForNew = local.type.isScalar ? "compute" : "make";
  return phraseOf(isFound ? "find" : verbForNew, nounOf(local, evidence));
}

/// True if the statements do nothing but work out one variable, whose name says what it holds.
bool isNamedByResult(const Extraction& extraction, const Evidence& evidence) {
  if (extraction.results.size() != 1 || extraction.exit != Exit::None) return false;
  const Local& local = extraction.body().local(extraction.results.front());
  const Phrase noun = nounOf(local, evidence);
  const auto isWritten = [](const ExtractedParameter& one) {
    return one.passing == Passing::Reference;
  };
  return !noun.empty() && local.type.text != "bool" &&
         (!extraction.needsClass || extraction.isConst) &&
         !anyOf(extraction.parameters, isWritten) &&
         !isOneOf(join(noun, " "), {"begin", "start", "end", "pos", "count", "size", "index",
                                    "type", "value", "data", "length", "offset", "status"});
}

/// Where the code itself says what the statements are for.
std::vector<Phrase> statedPhrasesFor(const Extraction& extraction, const Evidence& evidence) {
  std::vector<Phrase> phrases;
  if (Phrase phrase = phraseFromComment(extraction.fragment);
      restatesComment(phrase, extraction.fragment))
    phrases.push_back(std::move(phrase));
  if (isNamedByResult(extraction, evidence))
    phrases.push_back(
        phraseFromResult(extraction.body().local(extraction.results.front()), evidence));
  std::erase(phrases, Phrase());
  return phrases;
}

std::vector<Phrase> guessedPhrasesFor(const Extraction& extraction, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  Topics topics = topicsOf(extraction, evidence);
  std::vector<Phrase> phrases{phraseFromComment(extraction.fragment)};
  for (const LocalId id : extraction.results)
    phrases.push_back(phraseFromResult(body.local(id), evidence));
  if (extraction.updated != kNoLocal)
    phrases.push_back(phraseOf("update", nounOf(body.local(extraction.updated), evidence)));
  Phrase caller = wordsOf(evidence.symbol(body.function.symbol).name);
  std::erase_if(caller, [](const std::string& word) { return word.size() == 1; });
  if (topics.verb == "update" && !caller.empty() && isVerb(caller.front()) &&
      !isOneOf(caller.front(), {"get", "set"}))
    topics.verb = caller.front();
  if (topics.verb == "update" && extraction.exit == Exit::Tail) topics.verb = "compute";
  if (topics.verb == "update" && extraction.exit >= Exit::Flag) topics.verb = "check";
  for (const Phrase& noun : topics.nouns) phrases.push_back(phraseOf(topics.verb, noun));
  Phrase step = caller;
  step.emplace_back("step");
  phrases.push_back(step);
  std::erase(phrases, Phrase());
  return phrases;
}

/// How many more of some functions' names have the trait than lack it.
struct NamingVotes {
  int capitals = 0;
  int snakes = 0;

  void add(const FunctionOutline& function, int weight) {
    std::string_view name = function.name;
    if (name.empty() || name.starts_with("operator") || name == lastName(function.scope) ||
        std::isalpha(static_cast<unsigned char>(name[0])) == 0 || name == "main")
      return;
    // A library's prefix, such as b2.
    if (name.size() > 2 && isDigit(name[1])) name.remove_prefix(2);
    capitals += std::isupper(static_cast<unsigned char>(name[0])) != 0 ? weight : -weight;
    if (wordsOf(name).size() > 1) snakes += name == toLower(name) ? weight : -weight;
  }
};

/// Of the functions in its file, among which its own name counts three times.
NamingVotes votesAround(const FunctionFacts& function, const Evidence& evidence) {
  const CatalogueFile* file = evidence.catalogue.file(function.file);
  if (file == nullptr) return {};
  NamingVotes votes =
      evidence.facts.remembered<NamingVotes>(evidence.facts.file(function.file), [&] {
        NamingVotes all;
        for (const FunctionOutline& one : file->outline.functions) all.add(one, 1);
        return all;
      });
  if (const CatalogueFunction* own = evidence.catalogue.functionAt(file->path, function.nameOffset))
    votes.add(*own->outline, 2);
  return votes;
}

}  // namespace

bool isVerb(std::string_view word) {
  static const auto verbs = split(
      "add adjust advance allocate append apply assign attach build calculate call check choose "
      "clamp clean clear clip close collect combine compare compute connect consume convert copy "
      "count create decode delete destroy detect determine dispatch draw drop dump emit encode "
      "ensure escape evaluate expand extract fill filter find finish flush format free gather "
      "generate get grow handle init initialize initialise insert integrate invalidate link load "
      "log look lookup make mark match measure merge move normalize notify open parse pick place "
      "pop prepare print process push read rebuild record refresh register release remove replace "
      "report reserve reset resize resolve restore rotate run save scan search select send set "
      "setup shift show skip solve sort split start stop store swap synchronize take trim try "
      "update validate verify visit wait wake walk write",
      " ");
  return contains(verbs, word);
}

std::string inStyleOf(const Fragment& fragment, const std::vector<std::string>& words,
                      const Evidence& evidence) {
  const auto [capitals, snakes] = votesAround(fragment.body->function, evidence);
  std::string name;
  for (std::string word : words) {
    if (snakes > 0 && !name.empty()) name += '_';
    if (snakes <= 0 && (capitals > 0 || !name.empty()))
      word[0] = char(std::toupper(static_cast<unsigned char>(word[0])));
    name += word;
  }
  return name;
}

bool isFreeName(const std::string& name, const Fragment& fragment, const Evidence& evidence) {
  return isIdentifier(name) && fragment.body->text.placesOf(name).empty() &&
         !whyNameIsTaken(name, fragment, evidence);
}

ProposedName proposeName(const Extraction& extraction, const std::set<std::string>& taken,
                         const Evidence& evidence) {
  const auto isFree = [&](const std::string& name) {
    return !taken.contains(name) && isFreeName(name, extraction.fragment, evidence);
  };
  std::vector<Phrase> phrases = statedPhrasesFor(extraction, evidence);
  const std::size_t stated = phrases.size();
  append(phrases, guessedPhrasesFor(extraction, evidence));
  for (std::size_t i = 0;; ++i) {
    std::string name =
        inStyleOf(extraction.fragment, phrases[std::min(i, phrases.size() - 1)], evidence);
    if (i >= phrases.size()) name += std::to_string(i + 2 - phrases.size());
    if (isFree(name)) return {name, i >= stated};
  }
}

}  // namespace rehome
