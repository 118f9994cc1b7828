#include "static_checks/duplicate_code/code_shape.h"

#include <map>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A hash of the type without its top-level const.
Hash shapeOfType(const SpelledType& type) {
  std::string_view text = type.text;
  constexpr std::string_view kConst = "const";
  if (type.isConst && text.starts_with("const ") && !hasSubstring(text, "*")) {
    text.remove_prefix(kConst.size() + 1);
  } else if (type.isConst && text.ends_with(kConst)) {
    text.remove_suffix(kConst.size());
  }
  Hash hash = hashOf(text);
  for (const Hash named : type.named) hash += named;
  return hash;
}

/// The variables that are declared or used at each offset of the span.
std::map<Offset, std::vector<LocalId>> variablesIn(Span span, const FunctionBody& body) {
  std::map<Offset, std::vector<LocalId>> places;
  for (const LocalId id : body.localsIn(span)) {
    const Local& local = body.local(id);
    if (local.kind == LocalKind::Variable) places[local.offset].push_back(id);
  }
  for (const LocalUse& use : body.usesIn(span)) {
    const Local& local = body.local(use.local);
    if (local.kind != LocalKind::Variable || use.offset == local.offset) continue;
    // A macro's other definitions repeat the uses of its arguments, and stored ids count them once.
    std::vector<LocalId>& here = places[use.offset];
    if (!use.isUnseen || !contains(here, use.local)) here.push_back(use.local);
  }
  return places;
}

}  // namespace

bool mayVary(const Literal& literal, const FunctionBody& body) {
  if (literal.isFormat || literal.mustStay || literal.needsConstant ||
      (literal.isString() && literal.isBound))
    return false;
  for (const LocalId id : body.localsInitialisedIn(literal.span)) {
    const Local& local = body.local(id);
    if (!local.value.contains(literal.span)) continue;
    const auto needsItFixed = [&](const LocalUse* use) {
      return use->needsConstant || anyOf(body.function.lambdas,
                                         [&](Span lambda) { return lambda.contains(use->offset); });
    };
    if (local.traits.isStatic || (local.traits.isConstant && anyOf(body.usesOf(id), needsItFixed)))
      return false;
  }
  return true;
}

CodeShape::CodeShape(const FunctionBody& body, const Evidence& evidence)
    : text_(body.text), firstToken_(text_.indexAt(body.function.extent.begin)) {
  const Span extent = body.function.extent;
  std::vector<Hash> tokens;
  tokens.reserve(text_.tokensIn(extent).size());
  for (const Token& token : text_.tokensIn(extent)) tokens.push_back(hashOf(token.text));
  Hash outside = 0;
  const auto at = [&](Offset offset) -> Hash& {
    const std::size_t index = text_.indexAt(offset) - firstToken_;
    return index < tokens.size() ? tokens[index] : outside;
  };
  const auto isQuoted = [&](Offset offset) {
    return anyOf(body.macrosAt({offset, offset + 1}), [&](const MacroUse* macro) {
      return macro->stringifies && !body.isAsserted(offset);
    });
  };
  for (const auto& [offset, ids] : variablesIn(extent, body)) {
    // A macro's body that names a variable needs it under that very name.
    if (text_.tokenAt(offset) == body.local(ids.front()).name && !isQuoted(offset)) at(offset) = 1;
    for (const LocalId id : ids) at(offset) += shapeOfType(body.local(id).type);
  }
  for (const Literal& literal : body.facts.literals) {
    if (mayVary(literal, body))
      at(literal.span.begin) = hashOf(literal.type, hashOf(literal.converted));
  }
  for (const Use& use : body.function.uses) {
    if (use.subject == Subject::Symbol && (!use.traits.isImplicit || use.traits.inMacroBody) &&
        evidence.symbol(use.symbol).kind != SymbolKind::Namespace)
      at(use.name.begin) += use.symbol;
  }
  for (const MacroUse* macro : body.macros()) at(macro->span.begin) += macro->symbol;

  constexpr Hash kBase = 0x9E3779B97F4A7C15;
  prefixes_.resize(tokens.size() + 1, 0);
  powers_.resize(tokens.size() + 1, 1);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    prefixes_[i + 1] = (prefixes_[i] * kBase) + tokens[i];
    powers_[i + 1] = powers_[i] * kBase;
  }
}

Hash CodeShape::of(Span span) const {
  const std::size_t last = std::min(text_.indexAt(span.end) - firstToken_, prefixes_.size() - 1);
  const std::size_t first = std::min(text_.indexAt(span.begin) - firstToken_, last);
  return prefixes_[last] - (prefixes_[first] * powers_[last - first]);
}

Hash shapeOf(Span span, const FunctionBody& body, const Evidence& evidence) {
  return evidence.facts
      .remembered<CodeShape>(&body.facts, [&] { return CodeShape(body, evidence); })
      .of(span);
}

Naming namingOf(const Fragment& fragment) {
  Naming naming;
  std::map<LocalId, std::size_t> numbers;
  std::string pattern;
  for (const auto& [offset, ids] : variablesIn(fragment.span(), *fragment.body)) {
    for (const LocalId id : ids) {
      const auto [entry, isNew] = numbers.try_emplace(id, numbers.size());
      if (isNew) naming.variables.push_back(id);
      pattern.append(std::to_string(entry->second))
          .append(fragment.span().contains(fragment.body->local(id).offset) ? "+" : "-");
    }
  }
  naming.pattern = hashOf(pattern);
  return naming;
}

}  // namespace rehome
