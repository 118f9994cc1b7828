#include "static_checks/surroundings/header_contents.h"
#include <algorithm>
#include <cstdint>
#include "index/syntax/directives.h"
#include "index/syntax/heads.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// What a declaration puts into each unit that sees it, in rising order.
enum class Emission : std::uint8_t { Nothing, Repeatable, OncePerProgram };

bool mayBeRepeated(TokenView tokens, TokenRange head) {
  return anyOf(tokens.in(head),
               [](const Token& token) {
                 return isOneOf(token.text, {"static", "constexpr", "consteval"}) ||
                        hasSubstring(toLower(token.text), "inline");
               }) ||
         (tokens[head.begin] == "template" && tokens[head.begin + 2] != ">");
}

/// The head ends before a brace or a semicolon.
Emission emissionOf(TokenView tokens, TokenRange head) {
  const bool hasBraces = tokens[head.end] == "{";
  const auto equals = findInHead(tokens, head, {"="});
  const TokenRange declarator{head.begin, equals.value_or(head.end)};
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return findInHead(tokens, declarator, words).has_value();
  };
  if (head.size() < 2 || readClassHead(tokens, head) ||
      says({"using", "typedef", "namespace", "enum", "static_assert", "constexpr", "concept"}))
    return Emission::Nothing;
  const bool isRepeatable = mayBeRepeated(tokens, declarator);
  if (const auto name = functionNameInHead(tokens, head)) {
    const bool isDefined = hasBraces && !looksLikeMacro(tokens[*name].text);
    return isDefined && !isRepeatable ? Emission::OncePerProgram : Emission::Nothing;
  }
  if (says({"extern"}) && !equals && !hasBraces) return Emission::Nothing;
  if (!says({"const"})) return isRepeatable ? Emission::Repeatable : Emission::OncePerProgram;
  if (says({"extern"})) return Emission::OncePerProgram;
  return equals && !findInHead(tokens, {*equals, head.end}, {"(", "new"}) ? Emission::Nothing
                                                                          : Emission::Repeatable;
}

/// True for a class with a member such as `static inline Registrar registrar;`.
bool hasInlineVariable(TokenView tokens, TokenRange body) {
  for (std::size_t i = body.begin; i < body.end; i = tokens.past(i)) {
    if (tokens[i] != "inline") continue;
    const auto end = findInHead(tokens, {i, body.end}, {"(", "operator", "constexpr", "=", ";"});
    if (end && isOneOf(tokens[*end].text, {"=", ";"})) return true;
  }
  return false;
}

Emission emissionIn(TokenView tokens, TokenRange scope) {
  Emission most = Emission::Nothing;
  for (std::size_t begin = scope.begin; begin < scope.end;) {
    const auto end = findInHead(tokens, {begin, scope.end}, {";", "{"});
    if (!end) break;
    const TokenRange head{begin, *end};
    const bool opens = tokens[*end] == "{";
    if (opens && readNamespaceHead(tokens, head)) {
      const Emission inner = emissionIn(tokens, tokens.inside(*end));
      const bool isUnnamed = tokens[*end - 1] == "namespace";
      most = std::max(most, isUnnamed ? std::min(inner, Emission::Repeatable) : inner);
    } else if (opens && readClassHead(tokens, head) &&
               hasInlineVariable(tokens, tokens.inside(*end))) {
      most = std::max(most, Emission::Repeatable);
    } else {
      most = std::max(most, emissionOf(tokens, head));
    }
    begin = tokens.past(*end);
  }
  return most;
}

Emission emissionOfHeader(const std::string& header, const Evidence& evidence) {
  if (evidence.catalogue.file(header) == nullptr) return Emission::Nothing;
  const SourceText& text = evidence.text(header);
  const std::vector<Token> code = balancedCode(text, directivesOf(text));
  return emissionIn(code, TokenView(code).all());
}

}  // namespace

bool mayEmitDefinitions(const std::string& header, const Evidence& evidence) {
  return emissionOfHeader(header, evidence) != Emission::Nothing;
}

bool servesOneSourceOnly(const std::string& header, const Evidence& evidence) {
  const CatalogueFile* file = evidence.catalogue.file(header);
  if (file == nullptr) return false;
  // After `#define LIB_IMPLEMENTATION`, it defines what it does not for other includers.
  const auto isConfigured = [](const IncludeGraph::Edge& edge) {
    return edge.include->followsDefine && isCppSource(edge.from->path);
  };
  const std::vector<const Unit*> units = evidence.units.including(header);
  const auto sharesProgram = [&](const Unit* one) {
    return anyOf(units, [&](const Unit* other) {
      return other->file != one->file && other->products == one->products;
    });
  };
  return !anyOf(evidence.graph.includersOf(*file), isConfigured) && !anyOf(units, sharesProgram) &&
         emissionOfHeader(header, evidence) == Emission::OncePerProgram;
}

}  // namespace rehome
