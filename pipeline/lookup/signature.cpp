#include "pipeline/lookup/signature.h"

#include <functional>

#include "index/syntax/lists.h"
#include "index/syntax/source_text.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A form in which two spellings of a type can be compared: `const shop::Order& order` gives
/// "Order & ", and with `withConst` a mark for each const as well.
std::string essenceOf(std::string_view type, std::string_view parameterName, bool withConst) {
  const std::vector<Token> tokens = lex(type);
  std::string essence;
  std::string consts;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool isItsName = i > 0 && i + 1 == tokens.size() && tokens[i] == parameterName;
    if (tokens[i] == "const") {
      consts += '!';
    } else if (!isOneOf(tokens[i].text, {"::", "struct", "class"}) && !isItsName &&
               !isScopeAt(tokens, i)) {
      essence.append(tokens[i].text).append(" ");
    }
  }
  return withConst ? essence + consts : essence;
}

bool matches(const std::vector<std::string>& written, const FunctionFacts& function,
             const Symbol& symbol, bool withConst) {
  if (written.size() != function.parameters.size()) return false;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const std::string type = essenceOf(written[i], parameter.name, withConst);
    const bool canonical = i < symbol.parameterTypes.size() &&
                           type == essenceOf(symbol.parameterTypes[i], "", withConst);
    if (!canonical && type != essenceOf(parameter.type.spelling, "", withConst)) return false;
  }
  return true;
}

}  // namespace

WrittenSignature readSignature(const std::string& written) {
  const SourceText text(written);
  std::size_t close = text.tokens().size() - 1;
  const bool isConst = text[close] == "const";
  if (isConst) --close;
  const std::size_t open = text[close] == ")" ? text.partner(close) : SourceText::kNone;
  if (open == SourceText::kNone || text[open - 1] == "operator")
    return {std::string(trim(written))};
  std::vector<std::string> parameters;
  const TokenView tokens(text);
  for (const TokenRange item : itemsIn(tokens, tokens.inside(open), ListOf::Declarations)) {
    if (!item.empty()) parameters.emplace_back(text.slice(tokens.spanOf(item)));
  }
  if (parameters == std::vector<std::string>{"void"}) parameters.clear();
  return {std::string(trim(written.substr(0, text[open].offset))), parameters, isConst};
}

std::vector<const FunctionFacts*> bestMatches(const WrittenSignature& signature,
                                              const std::vector<const FunctionFacts*>& functions,
                                              const FactBase& facts) {
  if (!signature.parameters) return functions;
  std::vector<const FunctionFacts*> found;
  for (const bool withConst : {true, false}) {
    if (!found.empty()) break;
    for (const FunctionFacts* function : functions) {
      if (matches(*signature.parameters, *function, facts.symbol(function->symbol), withConst))
        found.push_back(function);
    }
  }
  const auto agrees = [&](const FunctionFacts* one) {
    return facts.symbol(one->symbol).traits.isConst == signature.isConst;
  };
  if (anyOf(found, agrees)) std::erase_if(found, std::not_fn(agrees));
  return found;
}

}  // namespace rehome
