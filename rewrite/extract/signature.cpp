// The head of an extracted function.
#include <cctype>

#include "rewrite/extract/extracted_text.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

Text ExtractedText::name(LocalId id, Piece::Kind kind) const {
  return Text({body_.local(id).name, kind, {body_.function.file, body_.local(id).offset}});
}

Text ExtractedText::name(const LiteralParameter& literal, Piece::Kind kind) const {
  return Text({literal.name, kind, {body_.function.file, literal.spans.front().begin}});
}

/// The file's own way to write size_t, if it has one.
std::string ExtractedText::typeOf(const LiteralParameter& literal) const {
  const Token* size =
      findIf(body_.text.tokens(), [](const Token& token) { return token == "size_t"; });
  const bool isBare = size != nullptr && body_.text.tokenBefore(size->offset) != "::";
  return literal.type == "std::size_t" && isBare ? "size_t" : literal.type;
}

/// A piece must point to a place in the old text. The new function has none, so it borrows the
/// opening brace of the function that it is extracted from.
Text ExtractedText::newName(Piece::Kind kind) const {
  return Text({extraction_.options.name,
               kind,
               {model_.body().function.file, model_.fragment.frame().body.begin}});
}

std::vector<const SpelledType*> ExtractedText::types() const {
  std::vector<const SpelledType*> types;
  for (const ExtractedParameter& parameter : extraction_.parameters) {
    if (!parameter.isDeduced) types.push_back(&body_.local(parameter.local).type);
  }
  for (const LocalId id : extraction_.results) types.push_back(&body_.local(id).type);
  if (extraction_.updated != kNoLocal) types.push_back(&body_.local(extraction_.updated).type);
  if (extraction_.exit == Exit::Tail || extraction_.exit >= Exit::Optional)
    types.push_back(&extraction_.fragment.frame().result);
  return types;
}

std::vector<std::string> ExtractedText::standardHeaders() const {
  std::vector<std::string> headers;
  if (extraction_.exit == Exit::Optional) headers.emplace_back("optional");
  if (extraction_.results.size() > 2) headers.emplace_back("tuple");
  if (extraction_.results.size() == 2 || !extraction_.movingReturns.empty())
    headers.emplace_back("utility");
  if (anyOf(extraction_.literals, [&](const auto& one) { return typeOf(one) == "std::size_t"; }))
    headers.emplace_back("cstddef");
  return headers;
}

bool ExtractedText::deducesResult() const {
  if (extraction_.exit == Exit::Tail) return extraction_.fragment.frame().result.text.empty();
  return extraction_.results.size() == 1 && body_.local(extraction_.results[0]).type.text.empty();
}

bool ExtractedText::isTemplate() const {
  return !extraction_.templateParameters.empty() ||
         anyOf(extraction_.parameters, [](const ExtractedParameter& one) { return one.isDeduced; });
}

std::string ExtractedText::spelled(const SpelledType& type, const Setting& setting,
                                   const NameScope& scope) const {
  const bool leavesClass =
      scope.enclosingClass != body_.function.owner &&
      anyOf(type.named, [&](SymbolId id) { return evidence_.symbol(id).parent != 0; });
  const bool meansTheSame = type.isAsWritten && setting.file == body_.function.file &&
                            !leavesClass && !leavesScope_ && setting.isDefinition &&
                            &type != &extraction_.fragment.frame().result;
  return meansTheSame ? type.text : respell(type, scope, evidence_.facts);
}

std::string ExtractedText::inPlace(const SpelledType& type) const {
  const FunctionFacts& function = body_.function;
  const NameScope scope = scopeAt(function.file, function.nameOffset, function.owner, evidence_);
  return withoutConst(spelled(type, {function.file}, scope));
}

/// `Compare` for `compare`.
std::string ExtractedText::deducedName(const ExtractedParameter& parameter) const {
  std::string word = body_.local(parameter.local).name;
  word[0] = char(std::toupper(word[0]));
  while (contains(body_.text.tokens(), word)) word += "Type";
  return word;
}

Text ExtractedText::templateHeader(const Setting& setting) const {
  Text header;
  const auto add = [&](const Text& parameter) {
    header += (header.empty() ? "template <" : ", ") + parameter;
  };
  for (const LocalId id : extraction_.templateParameters) {
    const Local& local = body_.local(id);
    add(std::string(body_.text.slice({local.declaration.begin, local.offset})) +
        name(id, Piece::Kind::Declares));
  }
  for (const ExtractedParameter& one : extraction_.parameters) {
    if (one.isDeduced)
      add((body_.local(one.local).traits.isPack ? "typename... " : "typename ") + deducedName(one));
  }
  return header.empty() ? header : header + ">\n" + setting.indentation;
}

Text ExtractedText::parameter(const ExtractedParameter& parameter, const Setting& setting) const {
  const Local& local = body_.local(parameter.local);
  std::string type =
      parameter.isDeduced ? deducedName(parameter) : spelled(local.type, setting, setting.scope);
  const bool isConst =
      parameter.passing == Passing::ConstValue || parameter.passing == Passing::ConstReference;
  type = isConst ? withConst(type) : withoutConst(type);
  const bool isMarked =
      parameter.mayBeUnused && setting.isDefinition && extraction_.options.standard >= 17;
  return (isMarked ? "[[maybe_unused]] " : "") +
         style_.declare(
             type, parameter.passing >= Passing::ConstReference ? "&" : "",
             (local.traits.isPack ? "... " : "") + name(parameter.local, Piece::Kind::Declares));
}

Text ExtractedText::head(const Setting& setting) const {
  const Frame& frame = extraction_.fragment.frame();
  const auto valueOf = [&](const SpelledType& type) {
    return withoutConst(spelled(type, setting, setting.resultScope));
  };
  const auto bare = [&](const SpelledType& type) {
    return style_.declare(valueOf(type), "", {}).str();
  };
  std::string type = "void";
  std::string_view reference;
  const auto giveValue = [&](const SpelledType& result) {
    type = result.text.empty() ? "auto" : valueOf(result);
  };
  const auto giveReference = [&](const SpelledType& result) {
    type = result.text.empty() ? "auto" : spelled(result, setting, setting.resultScope);
    reference = "&";
  };
  if (extraction_.exit == Exit::Tail) {
    frame.returnsReference ? giveReference(frame.result) : giveValue(frame.result);
    if (frame.returnsRvalueReference) reference = "&&";
    if (deducesResult() &&
        contains(body_.text.tokensIn({body_.function.extent.begin, frame.body.begin}), "decltype"))
      type = "decltype(auto)";
  } else if (extraction_.exit == Exit::Flag || extraction_.exit == Exit::ResultParameter) {
    type = "bool";
  } else if (extraction_.exit == Exit::Pointer) {
    type = spelled(frame.result, setting, setting.resultScope) + " *";
  } else if (extraction_.exit == Exit::Optional) {
    type = "std::optional<" + bare(frame.result) + ">";
  } else if (extraction_.updated != kNoLocal) {
    giveValue(body_.local(extraction_.updated).type);
  } else if (extraction_.results.size() == 1) {
    const Local& result = body_.local(extraction_.results[0]);
    result.traits.isReference ? giveReference(result.type) : giveValue(result.type);
  } else if (!extraction_.results.empty()) {
    std::vector<std::string> parts;
    parts.reserve(extraction_.results.size());
    for (const LocalId id : extraction_.results) parts.push_back(bare(body_.local(id).type));
    type = (parts.size() == 2 ? "std::pair<" : "std::tuple<") + join(parts, ", ") + ">";
  } else if (extraction_.exit == Exit::None && !extraction_.fragment.fallsThrough() &&
             !setting.qualifier.ends_with(':')) {
    return "[[noreturn]] " + setting.specifiers + "void " + newName(Piece::Kind::Declares);
  }
  return setting.specifiers +
         style_.declare(type, reference, setting.qualifier + newName(Piece::Kind::Declares));
}

Text ExtractedText::signature(const Setting& setting, const std::string& end) const {
  std::vector<Text> parameters;
  parameters.reserve(extraction_.parameters.size());
  for (const ExtractedParameter& one : extraction_.parameters)
    parameters.push_back(parameter(one, setting));
  for (const LiteralParameter& one : extraction_.literals)
    parameters.push_back(style_.declare(typeOf(one), "", name(one, Piece::Kind::Declares)));
  if (extraction_.exit == Exit::ResultParameter) {
    parameters.push_back(style_.declare(
        withoutConst(spelled(extraction_.fragment.frame().result, setting, setting.scope)), "&",
        resultName_));
  }
  // A function that returns a pointer to a function or an array has part of that type at its end.
  const Text whole = head(setting);
  const auto nameEnd =
      Offset(whole.str().rfind(extraction_.options.name) + extraction_.options.name.size());
  return templateHeader(setting) + style_.list(whole.slice({0, nameEnd}), parameters,
                                               (extraction_.isConst ? " const" : "") +
                                                   whole.slice({nameEnd, whole.size()}) + end,
                                               setting.indentation);
}

}  // namespace rehome
