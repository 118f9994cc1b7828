#include "static_checks/timing.h"
#include "index/syntax/lists.h"
#include "static_checks/effects.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {

StatementTiming::StatementTiming(const FunctionBody& body, std::span<const Statement> statements,
                                 const Evidence& evidence)
    : body_(body), statements_(statements), evidence_(evidence) {
  if (statements.empty()) return;
  const FunctionFacts& code = body_.function;
  const Span whole{statements.front().span.begin, statements.back().span.end};
  for (const Token& token : body_.text.tokensIn(whole)) {
    const auto isImpureCall = [&](const Use& use) {
      const Symbol& used = evidence.symbol(use.symbol);
      return use.name.begin == token.offset &&
             (used.isFunction() || used.kind == SymbolKind::Constructor) && !isPure(used, evidence);
    };
    // `Guard();` names no function, but runs two.
    const auto makesObject = [&](const Use& use) {
      const Symbol& used = evidence.symbol(use.symbol);
      return use.name.begin == token.offset && code.traits.runsUnnamedCode &&
             (used.kind == SymbolKind::Class || used.kind == SymbolKind::Alias) &&
             isOneOf(body_.text.tokenAt(token.end()).text, {"(", "{"});
    };
    const auto initialises = [&](const Local& local) {
      return body_.text.tokenBefore(token.offset).offset == local.offset;
    };
    if ((isWritingOperator(token) && !anyOf(body_.facts.locals, initialises) &&
         !changesPrivateNumber(token)) ||
        anyOf(code.uses, isImpureCall) || anyOf(code.uses, makesObject))
      add(token);
  }
  // What writes without a name of its own may do so at any time.
  if (code.traits.hasIndirectCall) writes_.push_back({whole.begin - 1});
  for (const MacroUse* macro : body_.macros()) {
    if (whole.contains(macro->span) && !evidence.symbol(macro->symbol).traits.isSystem &&
        code.traits.writesMemory)
      writes_.push_back({macro->span.begin});
  }
}

const Statement* StatementTiming::statementAt(Offset offset) const {
  return findIf(statements_, [&](const Statement& one) { return one.span.contains(offset); });
}

/// True for the sign in `sum += x`, `i++` and `++i`.
bool StatementTiming::changesPrivateNumber(const Token& sign) const {
  const SourceText& text = body_.text;
  const std::size_t at = text.indexAt(sign.offset);
  const bool isStep = isOneOf(sign.text, {"++", "--"});
  const bool isPrefix = isStep && text[at + 1].isName();
  const auto uses = body_.usesIn(text[isPrefix ? at + 1 : at - 1].span());
  const bool isWholeOperand =
      isPrefix ? !isOneOf(text[at + 2].text, {".", "->", "[", "("})
               : isStep || (sign.text.ends_with('=') &&
                            isOneOf(text[at - 2].text, {";", "{", "}", "(", "else"}));
  if (uses.empty() || !isWholeOperand) return false;
  const Local& local = body_.local(uses.front().local);
  return local.type.isScalar && !local.type.isVolatile && !local.traits.isReference &&
         !local.traits.isStatic && !local.traits.isBinding &&
         allOf(body_.usesOf(uses.front().local),
               [](const LocalUse* use) { return use->addressGoesTo == kNoLocal; });
}

void StatementTiming::add(const Token& token) {
  const SourceText& text = body_.text;
  const Statement* statement = statementAt(token.offset);
  Write write{token.offset};
  if (statement != nullptr && statement->kind != StatementKind::Compound) {
    const std::size_t index = text.indexAt(token.offset);
    std::size_t at = text.indexAt(statement->span.begin);
    at += std::size_t(text[at] == "return");
    // Only a chain such as `a.b().c` may stand before it.
    while (
        at < index &&
        (text[at].kind == TokenKind::Word ||
         isOneOf(text[at].text, {".", "->", "::", "(", "[", "*"})) &&
        (text[at] != "*" || (isWritingOperator(token) && text[at].offset == statement->span.begin)))
      at = TokenView(text).past(at);
    const bool isAssignment =
        token.text.ends_with('=') &&
        separatorsIn(text, rangeOf(statement->span, text), ListOf::Expressions).empty();
    const std::size_t after = text[index + 1] == "(" ? TokenView(text).past(index + 1) : index + 1;
    write.endsStatement = at == index && (isAssignment || text[after].end() == statement->span.end);
  }
  writes_.push_back(write);
}

bool StatementTiming::isBeforeAllWrites(Offset offset) const {
  const Statement* own = statementAt(offset);
  return own != nullptr && allOf(writes_, [&](const Write& write) {
           return write.offset >= own->span.end ||
                  (own->span.contains(write.offset) && write.endsStatement);
         });
}

bool StatementTiming::isFirstThingDone(const Use& use) const {
  const Statement* own = statementAt(use.name.begin);
  if (own == nullptr || own != &statements_.front() || own->kind == StatementKind::Compound ||
      use.traits.isConditional || !isBeforeAllWrites(use.name.begin) ||
      !macrosAround(body_.function.file, use.name.begin, evidence_.facts).empty())
    return false;
  const auto readsMemory = [&](const Use& other) {
    const Symbol& used = evidence_.symbol(other.symbol);
    const bool isLastCall =
        other.traits.isCalled &&
        body_.text[body_.text.partner(body_.text.indexAt(other.name.end)) + 1].end() ==
            own->span.end &&
        (use.name.begin > other.name.begin || use.isOnThis() || use.role == Role::MemberAccess);
    const bool isData = used.kind == SymbolKind::Field || used.kind == SymbolKind::Variable;
    const bool followsParameter =
        other.subject == Subject::Parameter &&
        (other.role == Role::Dereference || body_.text.tokenAt(other.name.end) == "[" ||
         (other.traits.isValueRead &&
          body_.function.parameters[other.parameter].type.isReference()));
    const bool dependsOnIt =
        other.receiver == Receiver::Object &&
        body_.text.tokenBefore(body_.text.tokenBefore(other.name.begin).offset).offset ==
            use.name.begin;
    return &other != &use && own->span.contains(other.name.begin) && !dependsOnIt &&
           (followsParameter ||
            (isData && (other.traits.isValueRead || used.type.isPointerLike()) &&
             !used.traits.isConst) ||
            (used.isFunction() && !isLastCall));
  };
  return !anyOf(body_.function.uses, readsMemory);
}

}  // namespace rehome
