// The statements of an extracted function, and those that call it.
#include <cctype>
#include <map>

#include "rewrite/edit/layout.h"
#include "rewrite/extract/extracted_text.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

/// `return true;` stays as it is, and any other exit becomes `return false;`.
bool ExtractedText::leavesWithTrue() const {
  return extraction_.exit == Exit::ResultParameter ||
         model_.body().text.slice(model_.exits.front()->value) == "true";
}

Text ExtractedText::rewrittenExit(const Jump& jump) const {
  Text value = moved_.render(jump.value);
  if (contains(extraction_.movingReturns, &jump)) value = "std::move(" + value + ")";
  const SpelledType& result = extraction_.fragment.frame().result;
  switch (extraction_.exit) {
    case Exit::Implied:
      if (jump.kind != JumpKind::Return || jump.isLiteral) return "return;";
      break;
    case Exit::Flag: return leavesWithTrue() ? "return true;" : "return false;";
    case Exit::ResultParameter: {
      const std::string gap = jump.isBraced && body_.text.startsLine(jump.span.begin)
                                  ? "\n" + std::string(body_.text.indentationAt(jump.span.begin))
                                  : " ";
      const Text both = resultName_ + " = " + value + ";" + gap + "return true;";
      return jump.isBraced ? both : "{ " + both + " }";
    }
    case Exit::Pointer: {
      const bool isLoose = anyOf(body_.text.tokensIn(jump.value), [](const Token& token) {
        return isOneOf(token.text, {"?", "=", "<", "+=", ","});
      });
      value = isLoose ? "&(" + value + ")" : "&" + value;
      break;
    }
    case Exit::Optional: {
      // `return {};` and `return 0;` would mean something else to an optional.
      const std::string type = style_.declare(inPlace(result), "", {}).str();
      if (!jump.isConverted) break;
      if (body_.text.tokenAt(jump.value.begin) == "{") {
        value = result.isScalar && value.size() == 2
                    ? Text(type.ends_with('*') ? "nullptr" : "static_cast<" + type + ">(0)")
                    : type + value;
      } else {
        value =
            result.isScalar ? "static_cast<" + type + ">(" + value + ")" : type + "(" + value + ")";
      }
      break;
    }
    default: break;
  }
  if (jump.value.empty() || jump.isFromMacro) return moved_.render(jump.span);
  return moved_.render({jump.span.begin, jump.value.begin}) + value +
         moved_.render({jump.value.end, jump.span.end});
}

Text ExtractedText::assignments(Span statement) const {
  Text text;
  for (const LocalId id : body_.declaredBy(statement)) {
    const Local& local = body_.local(id);
    if (local.initialiser == Initialiser::None) continue;
    if (!text.empty()) text += "\n" + std::string(body_.text.indentationAt(statement.begin));
    const bool namesType = local.initialiser != Initialiser::Equals && !local.type.isScalar;
    text += name(id) + " = " + (namesType ? inPlace(local.type) : "") + moved_.render(local.value) +
            ";";
  }
  return text;
}

Text ExtractedText::lastStatement() const {
  const auto& results = extraction_.results;
  if (!extraction_.fragment.fallsThrough()) return {};
  if (extraction_.exit == Exit::Optional) return "return std::nullopt;";
  if (extraction_.exit == Exit::Pointer) return "return nullptr;";
  if (extraction_.exit == Exit::Flag || extraction_.exit == Exit::ResultParameter)
    return leavesWithTrue() ? "return false;" : "return true;";
  if (extraction_.updated != kNoLocal) return "return " + name(extraction_.updated) + ";";
  if (results.size() <= 1) return results.empty() ? Text() : "return " + name(results[0]) + ";";
  Text text = "return {";
  for (const LocalId id : results) {
    const SpelledType& type = body_.local(id).type;
    text += (type.isPlainData || type.isConst ? name(id) : "std::move(" + name(id) + ")") +
            (id == results.back() ? "};" : ", ");
  }
  return text;
}

Text ExtractedText::statements(const std::string& indentation, Plan& plan) const {
  const Span whole = extraction_.fragment.text;
  const SourceText& source = body_.text;
  std::map<Span, Text> changes;
  const auto reshape = [&](Span span, const Text& text) {
    if (text.str() == source.slice(span)) return;
    changes[span] = text;
    plan.reshaped.push_back({body_.function.file, span});
  };
  for (const Jump* jump : extraction_.exits) {
    reshape(jump->span, rewrittenExit(*jump));
    if (extraction_.exit == Exit::Optional)
      plan.reshaped.push_back({body_.function.file, jump->span});
  }
  for (const LocalId id : extraction_.split)
    reshape(body_.local(id).declaration, assignments(body_.local(id).declaration));
  for (const Span statement : extraction_.hoisted) changes[statement] = {};
  for (const SharedDeclaration& shared : extraction_.copiedOut) {
    if (!shared.isStillNeeded) changes[shared.statement] = {};
  }
  // From the start of the line, so that the first statement is indented like the others.
  const std::string old(source.indentationAt(extraction_.fragment.span().begin));
  Text text = "\n" + (source.tokenAt(whole.begin).inDirective &&
                              source.tokenAt(whole.begin).offset == whole.begin
                          ? ""
                          : old);
  Offset done = whole.begin;
  for (const auto& [span, replacement] : changes) {
    text += moved_.render({done, span.begin}) + replacement;
    done = span.end;
    if (!replacement.empty()) continue;
    while (done < whole.end && std::isspace(source.bytes()[done]) != 0) ++done;
  }
  text += moved_.render({done, whole.end});
  text = text.slice({0, Offset(text.str().find_last_not_of(" \t\r\n") + 1)});
  text.reindent(old, indentation);

  Text copies;
  for (const SharedDeclaration& shared : extraction_.copiedIn) {
    Text declaration = moved_.render(
        shared.isStillNeeded ? shared.statement : layoutOf(shared.statement, source).whole());
    declaration.reindent(source.indentationAt(shared.statement.begin), indentation);
    copies += "\n" + indentation + declaration;
  }
  for (const ExtractedParameter& one : extraction_.parameters) {
    if (one.mayBeUnused && extraction_.options.standard < 17)
      copies += "\n" + indentation + "(void)" + name(one.local) + ";";
  }
  const Text last = lastStatement();
  return copies + text + (last.empty() ? last : "\n" + indentation + last);
}

Text ExtractedText::resultDeclaration() const {
  const auto& results = extraction_.results;
  if (extraction_.updated != kNoLocal) return name(extraction_.updated) + " = ";
  // Another copy may be the only one that needs them.
  const auto isSpent = [&](LocalId id) {
    return body_.local(id).type.endsQuietly && allOf(body_.usesOf(id), [&](const LocalUse* use) {
             return use->offset < extraction_.fragment.text.end && use->addressGoesTo == kNoLocal;
           });
  };
  if (results.empty() || (extraction_.options.isShared && allOf(results, isSpent))) return {};
  const Local& first = body_.local(results[0]);
  const Text declared = name(results[0], Piece::Kind::Declares);
  if (results.size() > 1) {
    const bool isConst = allOf(results, [&](LocalId id) { return body_.local(id).type.isConst; });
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

std::vector<Text> ExtractedText::call(const std::string& indentation) const {
  std::map<Offset, Text> declarations;
  for (const Span statement : extraction_.hoisted) declarations[statement.begin] = copy(statement);
  for (const SharedDeclaration& shared : extraction_.copiedOut)
    declarations[shared.statement.begin] = copy(shared.statement);
  const auto startEmpty = [&](const SpelledType& type, const Text& variable) {
    return style_.declare(inPlace(type), "", variable) + (type.isLibraryValue ? ";" : "{};");
  };
  for (const LocalId id : extraction_.split)
    declarations[body_.local(id).offset] =
        startEmpty(body_.local(id).type, name(id, Piece::Kind::Declares));
  std::vector<Text> lines;
  lines.reserve(declarations.size());
  for (const auto& [offset, declaration] : declarations) lines.push_back(declaration);

  Text callee = newName(Piece::Kind::Names);
  for (const LocalId id : extraction_.namesTemplateArguments ? extraction_.templateParameters
                                                             : std::vector<LocalId>()) {
    callee += (id == extraction_.templateParameters.front() ? "<" : ", ") + name(id) +
              (body_.local(id).traits.isPack ? "..." : "") +
              (id == extraction_.templateParameters.back() ? ">" : "");
  }
  std::vector<Text> arguments;
  arguments.reserve(extraction_.parameters.size());
  for (const ExtractedParameter& one : extraction_.parameters)
    arguments.push_back(name(one.local) + (body_.local(one.local).traits.isPack ? "..." : ""));
  for (const LiteralParameter& one : extraction_.literals)
    arguments.emplace_back(std::string(body_.text.slice(one.spans.front())));

  const auto add = [&](const Text& before, const Text& after) {
    lines.push_back(style_.list(before + callee, arguments, after, indentation));
  };
  const Fragment& fragment = extraction_.fragment;
  const Jump* exit = extraction_.exits.empty() ? nullptr : extraction_.exits.front();
  // The body of an `if` goes where the author put that of the first exit.
  const auto guarded = [&](const Text& statement) {
    const std::string next = "\n" + indentation + indentStepOf(body_.text);
    const Offset brace = body_.text.tokenBefore(exit->span.begin).offset;
    const bool breaksBefore =
        body_.text.tokenBefore(exit->span.begin) == "{" && body_.text.startsLine(brace);
    if (!body_.text.startsLine(exit->span.begin)) return lines.back() += " " + statement;
    return lines.back() += exit->isBraced ? (breaksBefore ? "\n" + indentation : " ") + "{" + next +
                                                statement + "\n" + indentation + "}"
                                          : next + statement;
  };
  const SpelledType& result = fragment.frame().result;
  switch (extraction_.exit) {
    case Exit::None: add(resultDeclaration(), ";"); break;
    case Exit::Tail: add("return ", ";"); break;
    case Exit::Implied:
      add("", ";");
      if (!fragment.fallsThrough() &&
          !(fragment.endsBlock() && fragment.block->span == fragment.frame().body))
        lines.push_back(exit->kind == JumpKind::Return && !exit->isLiteral ? Text("return;")
                                                                           : copy(exit->span));
      break;
    case Exit::Flag:
      add(leavesWithTrue() ? "if (" : "if (!", ")");
      guarded(copy(exit->span));
      break;
    case Exit::Optional:
      add((result.isPlainData ? "if (const auto " : "if (auto ") + resultName_ + " = ", ")");
      guarded(result.isPlainData ? "return *" + resultName_ + ";"
                                 : "return std::move(*" + resultName_ + ");");
      break;
    case Exit::Pointer:
      add("if (" + style_.declare("auto *", "", resultName_) + " = ", ")");
      guarded("return *" + resultName_ + ";");
      break;
    case Exit::ResultParameter:
      lines.push_back(startEmpty(result, resultName_));
      arguments.emplace_back(resultName_);
      add("if (", ")");
      guarded("return " + resultName_ + ";");
      break;
  }
  return lines;
}

}  // namespace rehome
