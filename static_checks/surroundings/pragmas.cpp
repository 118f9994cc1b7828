#include "static_checks/surroundings/pragmas.h"

#include <map>
#include <set>
#include <span>
#include <string_view>

#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"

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
                          "fenv", "section", "seg", "cuda"}) &&
         !saysAny(pragma, {"diagnostic", "warning", "message", "macro", "region", "mark"});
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

/// The pragmas before the place, by their offsets. One in a function's body ends with it.
std::map<Offset, std::string> pragmasBefore(const Place& place, const Evidence& evidence) {
  const SourceText& text = evidence.text(place.file);
  const CatalogueFile* file = evidence.catalogue.file(place.file);
  const auto counts = [&](Offset offset) {
    return offset < place.offset && (file == nullptr || !anyOf(
                                                            file->outline.functions,
                                                            [&](const FunctionOutline& one) {
                                                              return one.body.contains(offset);
                                                            }));
  };
  std::map<Offset, std::string> pragmas;
  for (const Directive& line : directivesOf(text)) {
    if (line.name() == "pragma" && counts(line.span().begin))
      pragmas[line.span().begin] = joined(line.tokens.subspan(2));
  }
  const TokenView tokens(text);
  std::set<std::string_view> ordinaryMacros;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& word = tokens[i];
    const bool isOperator = isOneOf(word.text, {"_Pragma", "__pragma"});
    if (word.inDirective || (!isOperator && !looksLikeMacro(word.text)) ||
        !text.startsLine(word.offset) || ordinaryMacros.contains(word.text) || !counts(word.offset))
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

}  // namespace

std::vector<std::string> pragmasAt(const Place& place, const Evidence& evidence) {
  if (evidence.catalogue.file(place.file) == nullptr) return {};
  std::vector<std::string> inForce;
  std::vector<std::size_t> pushed;
  for (const auto& [offset, pragma] : pragmasBefore(place, evidence)) {
    if (!shapesCode(pragma)) continue;
    if (saysAny(pragma, {"pop", "end"}) && !pushed.empty()) {
      inForce.resize(pushed.back());
      pushed.pop_back();
      continue;
    }
    if (saysAny(pragma, {"push", "begin", "declare"})) pushed.push_back(inForce.size());
    inForce.push_back(pragma);
  }
  return inForce;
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
