// The statements of an extracted function.
#include <cctype>
#include <map>

#include "rewrite/edit/layout.h"
#include "rewrite/extract/extracted_text.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

/// True if the function reports an exit by returning true. It does if the exit was `return true;`
/// or fills a result parameter. Any other exit becomes `return false;`.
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
      const bool isBraced = body_.text.tokenAt(jump.value.begin) == "{";
      if (result.isScalar && value.str() == "{}") {
        value = type.ends_with('*') ? "nullptr" : "static_cast<" + type + ">(0)";
      } else if (isBraced) {
        value = type + value;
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

Text ExtractedText::declarationOf(LocalId id) const {
  return style_.declare(inPlace(body_.local(id).type), "", name(id, Piece::Kind::Declares));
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
  for (const RedeclaredLocal& own : extraction_.redeclared) {
    if (own.assignment.empty()) continue;
    const Offset nameEnd = source.tokenAt(own.assignment.begin).end();
    changes[{own.assignment.begin, nameEnd}] = declarationOf(own.local);
  }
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
  for (const RedeclaredLocal& own : extraction_.redeclared) {
    if (own.assignment.empty()) copies += "\n" + indentation + declarationOf(own.local) + ";";
  }
  for (const ExtractedParameter& one : extraction_.parameters) {
    if (one.mayBeUnused && extraction_.options.standard < 17)
      copies += "\n" + indentation + "(void)" + name(one.local) + ";";
  }
  const Text last = lastStatement();
  return copies + text + (last.empty() ? last : "\n" + indentation + last);
}

}  // namespace rehome
