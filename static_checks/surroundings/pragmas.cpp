#include "static_checks/surroundings/pragmas.h"

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string_view>

#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "index/syntax/span_index.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kDeepestPragmaMacro = 4;

std::string joined(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) text.append(text.empty() ? "" : " ").append(token.text);
  return text;
}

bool saysAny(std::string_view pragma, std::initializer_list<std::string_view> wanted) {
  return anyOf(wordsOf(pragma), [&](const std::string& word) { return isOneOf(word, wanted); });
}

bool shapesCode(std::string_view pragma) {
  return saysAny(pragma, {"target", "optimize", "options", "attribute", "fp", "stdc", "float",
                          "fenv", "section", "seg", "cuda", "pack", "struct"}) &&
         !saysAny(pragma, {"diagnostic", "warning", "message", "macro", "region", "mark"});
}

/// Those that only speak to the reader, or govern just the statement after them.
bool leavesLaterCodeAlone(std::string_view pragma) {
  return saysAny(
      pragma, {"suppress", "message", "region", "endregion", "mark", "omp", "acc", "loop", "unroll",
               "nounroll", "ivdep", "vector", "novector", "simd", "prefast"});
}

/// All that the macro can expand to, with the macros in that, as one text.
std::string expansionsOf(TokenView tokens, std::size_t name, int depth, const Evidence& evidence) {
  std::string text;
  for (const MacroVariant& one :
       variantsOfMacro(tokens[name].text, evidence.catalogue, evidence.sources)) {
    const std::vector<Token> replacement = replacementOf(one.line, tokens, name);
    text += joined(replacement) + " ";
    for (std::size_t i = 0; i < replacement.size() && depth < kDeepestPragmaMacro; ++i) {
      if (looksLikeMacro(replacement[i].text))
        text += expansionsOf(replacement, i, depth + 1, evidence);
    }
  }
  return text;
}

/// The region's pragmas by their offsets, whether a directive, `_Pragma` or a macro writes them.
std::map<Offset, std::string> pragmasIn(const Region& region,
                                        const std::function<bool(Offset)>& counts,
                                        const Evidence& evidence) {
  const SourceText& text = evidence.text(region.file);
  std::map<Offset, std::string> pragmas;
  const TokenView tokens(text);
  std::set<std::string_view> ordinaryMacros;
  for (std::size_t i = text.indexAt(region.span.begin);
       i < tokens.size() && tokens[i].offset < region.span.end; ++i) {
    const Token& word = tokens[i];
    if (word.startsDirective && tokens[i + 1] == "pragma" && counts(word.offset)) {
      for (std::size_t k = i + 2; tokens[k].inDirective && !tokens[k].startsDirective; ++k)
        pragmas[word.offset].append(tokens[k].text).append(" ");
    }
    const bool isOperator = isOneOf(word.text, {"_Pragma", "__pragma"});
    if (word.inDirective || (!isOperator && !looksLikeMacro(word.text)) ||
        (!isOperator && !text.startsLine(word.offset)) || ordinaryMacros.contains(word.text) ||
        !counts(word.offset))
      continue;
    const std::string written = isOperator ? "pragma " + joined(tokens.in(tokens.inside(i + 1)))
                                           : expansionsOf(tokens, i, 0, evidence);
    if (saysAny(written, {"pragma"})) {
      pragmas[word.offset] = written;
    } else {
      ordinaryMacros.insert(word.text);
    }
  }
  return pragmas;
}

/// To expand every macro would be slow. One such as `CHECK(x);` or `LOG(INFO) << x` is code.
std::map<Offset, std::string> pragmasAmong(const Region& statements, const Evidence& evidence) {
  const SourceText& text = evidence.text(statements.file);
  const auto mayBePragma = [&](Offset offset) {
    const Token& word = text.tokenAt(offset);
    const Span arguments = argumentsAfter(text, word);
    return !looksLikeMacro(word.text) || arguments.empty() ||
           !isOneOf(text.tokenAt(arguments.end).text, {";", "<<", ",", ")", "."});
  };
  return pragmasIn(statements, mayBePragma, evidence);
}

bool setsWarnings(std::string_view pragma) { return saysAny(pragma, {"diagnostic", "warning"}); }

/// `optimize("", on)` after `optimize("", off)` restores what the compiler's flags say.
bool turnsOptimiserBackOn(const std::string& pragma, const std::string& last) {
  return saysAny(last, {"optimize"}) && pragma != last &&
         pragma == replaceAll(last, " off ", " on ");
}

std::vector<std::string> inForceAt(const Place& place, bool (*matters)(std::string_view),
                                   const Evidence& evidence) {
  const CatalogueFile* file = evidence.catalogue.file(place.file);
  if (file == nullptr) return {};
  // One in a function's body ends with it.
  const auto read = [&] {
    const SpanIndex bodies = SpanIndex::of(file->outline.functions, &FunctionOutline::body);
    return pragmasIn(
        {place.file, {0, Offset(-1)}}, [&](Offset offset) { return !bodies.covers(offset); },
        evidence);
  };
  std::vector<std::string> inForce;
  std::vector<std::size_t> pushed;
  for (const auto& [offset, pragma] :
       evidence.facts.remembered<std::map<Offset, std::string>>(file, read)) {
    if (offset >= place.offset) break;
    if (!matters(pragma)) continue;
    if (saysAny(pragma, {"pop", "end"}) && !pushed.empty()) {
      inForce.resize(pushed.back());
      pushed.pop_back();
      continue;
    }
    if (!inForce.empty() && turnsOptimiserBackOn(pragma, inForce.back())) {
      inForce.pop_back();
      continue;
    }
    if (saysAny(pragma, {"push", "begin", "declare"})) pushed.push_back(inForce.size());
    inForce.push_back(pragma);
  }
  return inForce;
}

}  // namespace

std::vector<std::string> pragmasAt(const Place& place, const Evidence& evidence) {
  return inForceAt(place, shapesCode, evidence);
}

std::optional<std::string> plainPackingAt(const Place& place, const Evidence& evidence) {
  std::string packing;
  for (const std::string& pragma : pragmasAt(place, evidence)) {
    const SourceText words(pragma);
    const std::size_t value = words[2] == "push" ? 4 : 2;
    if (pragma == "pack ( push ) ") continue;
    if (words[0] != "pack" || (words[value].kind != TokenKind::Number && words[value] != ")"))
      return std::nullopt;
    packing = words[value] == ")" ? "" : words[value].text;
  }
  const auto isConditional = [&](const Directive& line) {
    return line.word(2) == "pack" && line.depth > 0 && line.span().begin < place.offset;
  };
  if (anyOf(directivesOf(evidence.text(place.file)), isConditional)) return std::nullopt;
  return packing;
}

bool keepsWarningsSilenced(const Place& from, const Place& to, const Evidence& evidence) {
  const auto needed = inForceAt(from, setsWarnings, evidence);
  if (needed.empty()) return true;
  const auto given = inForceAt(to, setsWarnings, evidence);
  return allOf(needed, [&](const std::string& pragma) {
    return !saysAny(pragma, {"ignored", "disable"}) || contains(given, pragma);
  });
}

std::optional<Offset> lastingPragmaIn(const Region& statements, const Evidence& evidence) {
  std::vector<Offset> pushed;
  for (const auto& [offset, pragma] : pragmasAmong(statements, evidence)) {
    if (leavesLaterCodeAlone(pragma)) continue;
    if (saysAny(pragma, {"push"})) {
      pushed.push_back(offset);
    } else if (pushed.empty()) {
      return offset;
    } else if (saysAny(pragma, {"pop"})) {
      pushed.pop_back();
    }
  }
  return pushed.empty() ? std::nullopt : std::optional(pushed.front());
}

bool hasShapingPragma(const Region& statements, const Evidence& evidence) {
  return anyOf(pragmasAmong(statements, evidence),
               [](const auto& entry) { return shapesCode(entry.second); });
}

std::optional<Offset> firstParallelDirectiveIn(const Region& body, const Evidence& evidence) {
  std::set<Offset> found;
  for (const auto& [offset, pragma] : pragmasAmong(body, evidence)) {
    if (saysAny(pragma, {"omp", "acc"})) found.insert(offset);
  }
  const SourceText& text = evidence.text(body.file);
  for (const Token& token : text.tokensIn(body.span)) {
    if (token == "omp" && isOneOf(text.tokenBefore(token.offset).text, {"[", ",", "using"}) &&
        isOneOf(text.tokenAt(token.end()).text, {"::", ":"}))
      found.insert(token.offset);
  }
  return found.empty() ? std::nullopt : std::optional(*found.begin());
}

Offset startWithOwnPragmas(const SourceText& text, Offset declaration) {
  if (!text.tokenBefore(declaration).inDirective) return declaration;
  const auto directives = directivesOf(text);
  for (auto line = directives.rbegin(); line != directives.rend(); ++line) {
    const bool isForOneFunction =
        line->name() == "pragma" &&
        saysAny(joined(line->tokens), {"simd", "variant", "routine", "nv", "hd", "vector"});
    if (isForOneFunction && line->span().end == text.tokenBefore(declaration).end())
      declaration = line->span().begin;
  }
  return declaration;
}

}  // namespace rehome
