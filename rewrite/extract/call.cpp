// The statements that call an extracted function.
#include <map>
#include <string>
#include <vector>

#include "rewrite/edit/layout.h"
#include "rewrite/extract/extracted_text.h"
#include "support/collections.h"

namespace rehome {

std::vector<Text> ExtractedText::call(const std::string& indentation) const {
  std::vector<Text> lines = declarationsBeforeCall();
  const auto invoke = [&](const Text& before, const Text& after) {
    return style_.list(before + callee(), arguments(), after, indentation);
  };
  const auto addIf = [&](const Text& opening, const Text& statement) {
    lines.push_back(invoke(opening, ")") + bodyOfIf(statement, indentation));
  };
  const SpelledType& result = extraction_.fragment.frame().result;
  switch (extraction_.exit) {
    case Exit::None: lines.push_back(invoke(resultDeclaration(), ";")); break;
    case Exit::Tail: lines.push_back(invoke("return ", ";")); break;
    case Exit::Implied:
      lines.push_back(invoke("", ";"));
      if (const Text jump = jumpAfterCall(); !jump.empty()) lines.push_back(jump);
      break;
    case Exit::Flag:
      addIf(leavesWithTrue() ? "if (" : "if (!", copy(extraction_.exits.front()->span));
      break;
    case Exit::Optional:
      if (result.isPlainData) {
        addIf("if (const auto " + resultName_ + " = ", "return *" + resultName_ + ";");
      } else {
        addIf("if (auto " + resultName_ + " = ", "return std::move(*" + resultName_ + ");");
      }
      break;
    case Exit::Pointer:
      addIf("if (" + style_.declare("auto *", "", resultName_) + " = ",
            "return *" + resultName_ + ";");
      break;
    case Exit::ResultParameter:
      lines.push_back(emptyVariable(result, resultName_));
      addIf("if (", "return " + resultName_ + ";");
      break;
  }
  return lines;
}

/// The fragment's declarations that the caller keeps, in their original order.
std::vector<Text> ExtractedText::declarationsBeforeCall() const {
  std::map<Offset, Text> declarations;
  for (const Span statement : extraction_.hoisted) declarations[statement.begin] = copy(statement);
  for (const SharedDeclaration& shared : extraction_.copiedOut)
    declarations[shared.statement.begin] = copy(shared.statement);
  for (const LocalId id : extraction_.split)
    declarations[body_.local(id).offset] =
        emptyVariable(body_.local(id).type, name(id, Piece::Kind::Declares));
  std::vector<Text> lines;
  lines.reserve(declarations.size());
  for (const auto& [offset, declaration] : declarations) lines.push_back(declaration);
  return lines;
}

/// `int count{};` or `std::string text;`
Text ExtractedText::emptyVariable(const SpelledType& type, const Text& variable) const {
  return style_.declare(inPlace(type), "", variable) + (type.isLibraryValue ? ";" : "{};");
}

/// The function's name, with the template arguments that cannot be deduced.
Text ExtractedText::callee() const {
  Text text = newName(Piece::Kind::Names);
  if (!extraction_.namesTemplateArguments) return text;
  for (const LocalId id : extraction_.templateParameters)
    text += (id == extraction_.templateParameters.front() ? "<" : ", ") + argument(id);
  return text + ">";
}

Text ExtractedText::argument(LocalId id) const {
  return name(id) + (body_.local(id).traits.isPack ? "..." : "");
}

std::vector<Text> ExtractedText::arguments() const {
  std::vector<Text> all;
  all.reserve(extraction_.parameters.size());
  for (const ExtractedParameter& one : extraction_.parameters) all.push_back(argument(one.local));
  for (const LiteralParameter& one : extraction_.literals)
    all.emplace_back(std::string(body_.text.slice(one.spans.front())));
  if (extraction_.exit == Exit::ResultParameter) all.emplace_back(resultName_);
  return all;
}

/// The statement after `if (...)`, with the braces and line breaks that the first exit had.
Text ExtractedText::bodyOfIf(const Text& statement, const std::string& indentation) const {
  const Jump& exit = *extraction_.exits.front();
  const SourceText& text = body_.text;
  if (!text.startsLine(exit.span.begin)) return " " + statement;
  const Text line = "\n" + indentation + indentStepOf(text) + statement;
  const Token& before = text.tokenBefore(exit.span.begin);
  const std::string gap =
      before == "{" && text.startsLine(before.offset) ? "\n" + indentation : " ";
  return exit.isBraced ? gap + "{" + line + "\n" + indentation + "}" : line;
}

/// If the fragment always jumps, the caller must too, unless its function ends there anyway.
Text ExtractedText::jumpAfterCall() const {
  const Fragment& fragment = extraction_.fragment;
  const bool endsFunction =
      fragment.nothingFollows() && fragment.block->span == fragment.frame().body;
  if (fragment.fallsThrough() || endsFunction) return {};
  const Jump& exit = *extraction_.exits.front();
  return exit.kind == JumpKind::Return && !exit.isLiteral ? Text("return;") : copy(exit.span);
}

/// What stands before the call: `n = `, `long total = ` or `auto [low, high] = `.
Text ExtractedText::resultDeclaration() const {
  const auto& results = extraction_.results;
  if (extraction_.updated != kNoLocal) return name(extraction_.updated) + " = ";
  // In duplicate code, the function may return a result that only another copy needs.
  const auto isUnusedAfter = [&](LocalId id) {
    const SpelledType& type = body_.local(id).type;
    const bool mayTakeOver =
        type.ownsMemory && anyOf(body_.facts.transfers, [&](const Transfer& transfer) {
          return extraction_.fragment.text.contains(transfer.offset);
        });
    return type.endsQuietly && !mayTakeOver && allOf(body_.usesOf(id), [&](const LocalUse* use) {
             return use->offset < extraction_.fragment.text.end && use->addressGoesTo == kNoLocal;
           });
  };
  if (results.empty() || (extraction_.options.isShared && allOf(results, isUnusedAfter))) return {};
  const Local& first = body_.local(results[0]);
  const Text declared = name(results[0], Piece::Kind::Declares);
  if (results.size() > 1) {
    const auto isDeclaredConst = [&](LocalId id) { return body_.local(id).type.isConst; };
    const auto staysTheSame = [&](LocalId id) {
      return body_.local(id).type.isScalar && allOf(body_.usesOf(id), [&](const LocalUse* use) {
               return use->offset < extraction_.fragment.text.end ||
                      !(use->mutates || use->asksType);
             });
    };
    const bool isConst = anyOf(results, isDeclaredConst) && allOf(results, [&](LocalId id) {
                           return isDeclaredConst(id) || staysTheSame(id);
                         });
    Text text = isConst ? "const auto [" : "auto [";
    for (const LocalId id : results)
      text += name(id, Piece::Kind::Declares) + (id == results.back() ? "] = " : ", ");
    return text;
  }
  const bool isPlain =
      body_.declaredBy(first.declaration).front() == results[0] &&
      body_.text.tokenBefore(first.offset + Offset(first.name.size()) + 1) != ")" &&
      !contains(body_.text.tokensIn({first.declaration.begin, first.offset}), "(");
  if (isPlain || first.type.text.empty())
    return std::string(body_.text.slice({first.declaration.begin, first.offset})) + declared +
           " = ";
  const std::string type = inPlace(first.type);
  return style_.declare(first.type.isConst ? withConst(type) : type,
                        first.traits.isReference ? "&" : "", declared) +
         " = ";
}

}  // namespace rehome
