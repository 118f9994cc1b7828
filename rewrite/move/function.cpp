#include "rewrite/move/function.h"

#include <array>
#include <deque>
#include <set>

#include "index/syntax/declaration_parts.h"
#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "rewrite/move/calls.h"
#include "rewrite/move/comments.h"
#include "rewrite/move/needs.h"
#include "static_checks/move/move_group.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/decorations.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class FunctionPrinter {
 public:
  FunctionPrinter(const Move& move, const FunctionFacts& part, const PrintRequest& request,
                  const Evidence& evidence)
      : move_(move),
        part_(part),
        request_(request),
        evidence_(evidence),
        text_(evidence.text(part.file)),
        layout_(layoutWithHeading(move, part, evidence)),
        decorations_(decorationsOf(part, evidence)),
        rewriter_(part.file, text_) {}

  Text print(Plan& plan) {
    for (const Move& other : move_.group->moves) {
      const Move& callee = *move_.moveOf(other.asked.method->id);
      const CallWriter& calls =
          calls_.emplace_back(callee, part_, request_.scopes.rest, evidence_, &move_);
      for (const CallSite& site : callee.decided.sites) {
        if (site.reference.from->symbol == move_.asked.method->id &&
            site.reference.from->file == part_.file)
          calls.rewrite(site, rewriter_, plan);
      }
    }
    rewriteDecorations();
    rewriteSpecifiers();
    rewriteNames(move_, part_, layout_, request_.scopes, evidence_, rewriter_, plan);
    plan.reshaped.push_back({part_.file, layout_.code});

    Text text = head();
    const bool dropsBody =
        (request_.printing == Printing::Declaration || isFriend()) && part_.traits.isDefinition;
    if (dropsBody) {
      text += ";";
    } else {
      const Offset end = part_.traits.isDefinition ? part_.body.end : layout_.code.end;
      text += rewriter_.render({layout_.headEnd, end});
    }
    if (request_.withComments)
      text = commentsOfDeclaration() +
             updatedComments(move_, part_.file, {layout_.commentBegin, layout_.code.begin},
                             evidence_) +
             text;
    // The comment after a body belongs to the body.
    if (!dropsBody && !isFriend())
      text += updatedComments(move_, part_.file, {layout_.code.end, layout_.commentEnd}, evidence_);
    text.reindent(text_.indentationAt(layout_.code.begin), request_.indentation);
    return request_.indentation + text;
  }

 private:
  bool isOutside() const { return request_.printing == Printing::DefinitionOutside; }
  bool isFriend() const { return request_.printing == Printing::Friend; }
  /// True for a definition that was its own declaration, and now gets a separate one.
  bool isSplit() const {
    return isFriend() || (isOutside() && !request_.isOnlyDeclaration &&
                          move_.found.declaration == move_.found.definition);
  }

  /// Those of a declaration that goes away, for the definition that takes its place.
  Text commentsOfDeclaration() const {
    const FunctionFacts& declaration = *move_.found.declaration;
    if (!request_.isOnlyDeclaration || &declaration == &part_ || move_.keepsForwarder()) return {};
    const SourceText& text = evidence_.text(declaration.file);
    const FunctionLayout old = layoutWithHeading(move_, declaration, evidence_);
    Text comments =
        updatedComments(move_, declaration.file, {old.commentBegin, old.code.begin}, evidence_);
    const std::string indentation(text.indentationAt(old.code.begin));
    for (const Token& trailing : text.commentsIn({old.code.end, old.commentEnd}))
      comments += replaceAll(trailing.text, "///<", "///") + "\n" + indentation;
    comments += ";";  // Makes the last line count as one to indent.
    comments.reindent(indentation, text_.indentationAt(layout_.code.begin));
    return comments.slice({0, comments.size() - 1});
  }

  /// With the space after them.
  void removeTokens(TokenRange range) {
    rewriter_.replace({text_[range.begin].offset, text_[range.end].offset}, Text());
  }

  /// What finds the function by its name stays with the forwarder. A macro for `inline` or for
  /// `static` gives way to what the new place needs.
  bool isLeftBehind(const Decoration& decoration) const {
    return decoration.hasAny({Trait::Annotates, Trait::EntryPoint}) ||
           allOf(decoration.traits,
                 [](Trait trait) { return trait == Trait::Inline || trait == Trait::Static; });
  }

  bool keepsMacroFor(Trait trait) const {
    return anyOf(decorations_,
                 [&](const Decoration& one) { return one.has(trait) && !isLeftBehind(one); });
  }

  void rewriteDecorations() {
    for (const Decoration& dropped : decorations_) {
      if (!isLeftBehind(dropped)) continue;
      std::string restOfList;
      for (const Decoration& one : decorations_) {
        if (one.span == dropped.span && !isLeftBehind(one)) restOfList += one.text + " ";
      }
      if (dropped.span.begin < layout_.name.begin) {
        rewriter_.replace({dropped.span.begin, text_.tokenAt(dropped.span.end).offset}, restOfList);
      } else {
        rewriter_.replace({text_.tokenBefore(dropped.span.begin).end(), dropped.span.end},
                          restOfList.empty() ? "" : " " + std::string(trim(restOfList)));
      }
    }
  }

  /// The host's macro where callers need it, or else the one that the target's public methods have.
  std::string exportMacro() const {
    const Symbol& target = *move_.asked.target;
    const auto exports = [](const Decoration& one) { return one.has(Trait::Exports); };
    // Inline code in the header may call even a private method.
    const bool isForUsers =
        move_.isToNamespace() ? !target.traits.isInternal : move_.decided.access == Access::Public;
    if (isSplit() || anyOf(decorations_, exports)) return "";
    std::string ofHost = exportMacroOf(*move_.asked.host, evidence_);
    if (move_.asked.method->traits.isTemplate || staysInline(move_)) {
      // Each library would get its own copy of a hidden static variable.
      const bool isCovered =
          move_.isToNamespace() ? target.traits.isInternal : target.traits.isExported;
      return move_.found.definition->traits.hasLocalStatic && !isCovered ? ofHost : "";
    }
    if (request_.printing != Printing::Declaration) return "";
    if (!ofHost.empty() && takesExportOfHost(move_, evidence_)) return ofHost;
    if (!isForUsers) return "";
    if (move_.isToNamespace()) return ofHost;
    std::set<std::string> macros;
    for (const SymbolId id : evidence_.facts.classFacts(target.id)->members) {
      const Symbol& member = evidence_.symbol(id);
      const FunctionFacts* definition = evidence_.facts.definitionOf(id);
      if (member.kind != SymbolKind::Method || member.access != Access::Public ||
          (definition != nullptr && definition->traits.isInClass))
        continue;
      const auto decorations = decorationsOf(id, evidence_);
      const Decoration* macro = findIf(decorations, exports);
      const bool onlyExports = macro != nullptr && macro->traits.size() == 1;
      macros.insert(onlyExports ? macro->text + " " : "");
    }
    return macros.size() == 1 ? *macros.begin() : "";
  }

  void rewriteSpecifiers() {
    const bool keepsInline = isOutside() && request_.isInHeader && request_.inlineMacro.empty();
    const TokenView tokens(text_);
    for (std::size_t i = text_.indexAt(layout_.code.begin); tokens[i].offset < layout_.qualifier;) {
      const Token& token = tokens[i];
      const bool exports = looksLikeExportMacro(token.text) && !keepsMacroFor(Trait::Inline);
      const bool declarationOnly = token == "[" || exports;
      std::size_t next = i + 1;
      if (token == "template" && hasHeaderOfClass() && token.offset == layout_.code.begin) {
        next = tokens.past(next);
        removeTokens({i, next});
      } else if (token == "template") {
        if (isSplit()) removeDefaults(tokens.inside(next));
        next = tokens.past(next);
      } else if (isOneOf(token.text, {"static", "extern", "friend"}) ||
                 (token == "inline" && !keepsInline) ||
                 (exports && (move_.isToNamespace() ? move_.asked.target->traits.isInternal
                                                    : move_.asked.target->traits.isExported)) ||
                 (declarationOnly && isSplit())) {
        next = tokens.past(i);
        removeTokens({i, next});
      }
      i = next;
    }
  }

  /// Removes `= value` from each item of a bracketed list.
  void removeDefaults(TokenRange list) {
    for (const TokenRange item : itemsIn(text_, list, ListOf::Declarations)) {
      if (const auto value = defaultValueSpanIn(TokenView(text_).in(item)))
        rewriter_.replace(*value, Text());
    }
  }

  bool hasHeaderOfClass() const {
    return move_.asked.host->traits.isTemplate && !part_.traits.isInClass;
  }

  std::string newSpecifiers() const {
    if (isFriend()) return "friend ";
    const bool isLocal = move_.isToNamespace() && move_.asked.target->traits.isInternal;
    if (isLocal && (request_.isOnlyDeclaration || !isOutside()))
      return request_.isAnonymous ? "" : "static ";
    if (!isOutside()) {
      const bool addsStatic =
          move_.decided.isStatic && !keepsMacroFor(Trait::Static) && !move_.isToNamespace();
      return exportMacro() + (addsStatic ? "static " : "");
    }
    return (request_.isOnlyDeclaration ? exportMacro() : "") + inlineSpecifier();
  }

  std::string inlineSpecifier() const {
    if (keepsMacroFor(Trait::Inline)) return "";
    if (!request_.inlineMacro.empty()) return request_.inlineMacro + " ";
    const auto head = text_.tokensIn({layout_.code.begin, layout_.qualifier});
    const bool implied = anyOf(head.subspan(hasHeaderOfClass() ? 1 : 0), [](const Token& token) {
      return isOneOf(token.text, {"inline", "constexpr", "consteval", "template"});
    });
    return request_.isInHeader && !implied ? "inline " : "";
  }

  Text parameters() {
    std::vector<Text> added;
    const NameScope& scope = request_.scopes.rest;
    if (move_.passesHost()) {
      const std::string type = (move_.decided.hostIsConst ? "const " : "") +
                               spell(*move_.asked.host, scope, evidence_.facts);
      added.emplace_back(declareReference(type, move_.decided.hostParameter,
                                          evidence_.text(move_.found.definition->file)));
    }
    for (const HiddenMember* passed : move_.passedValues()) {
      added.emplace_back(declareLike(evidence_.symbol(passed->member), passed->name, false, scope,
                                     evidence_.text(move_.found.definition->file), evidence_));
    }
    const std::vector<Span>& spans = layout_.parameters;
    for (const Span span : spans) {
      const auto value = defaultValueSpanIn(text_.tokensIn(span));
      if (value && isSplit()) rewriter_.replace({value->begin, span.end}, Text());
    }
    const Text list = rewriter_.renderList(layout_.inside, spans, move_.droppedParameter(), added,
                                           move_.decided.hostPosition);
    return rewriter_.lostComments(layout_.inside, list) + list;
  }

  /// No `using` line helps a free function's definition to find its declaration.
  std::string qualifierOfDefinition() const {
    const NameScope& scope = request_.scopes.result;
    if (!move_.isToNamespace()) return spell(*move_.asked.target, scope, evidence_.facts) + "::";
    const std::string path = qualify(move_.asked.target->scope, move_.asked.name);
    const std::size_t open =
        scope.enclosingNamespace.empty() ? 0 : scope.enclosingNamespace.size() + 2;
    return path.substr(open, path.size() - move_.asked.name.size() - open);
  }

  Text head() {
    const std::string qualifier = isOutside() ? qualifierOfDefinition() : "";
    Text text = rewriter_.render({layout_.code.begin, layout_.specifiers}) + newSpecifiers() +
                rewriter_.render({layout_.specifiers, layout_.qualifier});
    // In a class, a return type on a line of its own looks out of place.
    if (!isOutside() && !move_.isToNamespace() && !part_.traits.isInClass &&
        text.str().ends_with('\n'))
      text = text.slice({0, Offset(trim(text.str()).size())}) + " ";
    text += qualifier.substr(qualifier.starts_with("::") ? 2 : 0) +
            Text({move_.asked.name, Piece::Kind::StandsFor, {part_.file, layout_.name.begin}}) +
            rewriter_.copy({layout_.name.end, layout_.inside.begin});
    Text list = parameters();
    const std::string indentation(text_.indentationAt(layout_.code.begin));
    realign(
        list,
        lastLineWidth(text_.slice({text_.lineStart(layout_.inside.begin), layout_.inside.begin})),
        lastLineWidth(indentation + text.str()));
    text += list + ")";
    if (move_.decided.isConst) text += " const";
    if (move_.decided.route.kind == RouteKind::Parameter && move_.decided.route.tail.empty() &&
        move_.decided.route.type.holding == Holding::RvalueReference)
      text += " &&";
    const std::size_t last = lastConstOrRefQualifier(text_, text_.indexAt(layout_.inside.end));
    const Text rest = rewriter_.render({text_[last].end(), layout_.headEnd});
    const bool wouldJoin = !rest.empty() && isIdentifierCharacter(rest.str().front());
    return text + (wouldJoin ? " " : "") + rest;
  }

  const Move& move_;
  const FunctionFacts& part_;
  const PrintRequest& request_;
  const Evidence& evidence_;
  const SourceText& text_;
  FunctionLayout layout_;
  std::vector<Decoration> decorations_;
  Rewriter rewriter_;
  std::deque<CallWriter> calls_;
};

}  // namespace

Text printMoved(const Move& move, const FunctionFacts& part, const PrintRequest& request,
                const Evidence& evidence, Plan& plan) {
  return FunctionPrinter(move, part, request, evidence).print(plan);
}

std::string declareLike(const Symbol& field, const std::string& name, bool isMutable,
                        const NameScope& scope, const SourceText& style, const Evidence& evidence) {
  // libclang spells the type as it was written, so each name in it may need another qualifier here.
  const std::vector<SymbolId> named = namesInTypeOf(field, evidence.facts);
  std::string asWritten = field.type.spelling;
  // Only the field's own declaration needs the key of `struct Size {...} size_;`.
  const std::string& className = evidence.symbol(field.type.classId).name;
  const auto isKeyed = [&](const char* key) { return asWritten == key + className; };
  if (className != field.name && anyOf(std::array{"struct ", "class ", "union "}, isKeyed) &&
      evidence.symbol(field.type.classId).parent == field.parent)
    asWritten = className;
  const SourceText written(asWritten);
  Text type = asWritten;
  for (std::size_t i = written.tokens().size(); i-- > 0;) {
    const SymbolId* id =
        findIf(named, [&](SymbolId one) { return written[i] == evidence.symbol(one).name; });
    if (id == nullptr || writtenNameAt(written, i).isQualified()) continue;
    type.replace({written[i].offset, written[i].offset},
                 qualifierFor(evidence.symbol(*id), scope, evidence.facts));
  }
  std::string spelling = type.str();
  if (field.isFunction() && field.type.isReference() && !field.type.isConst)
    spelling.insert(0, "const ");
  if (field.type.isReference())
    return declareReference(std::string(trim(spelling.substr(0, spelling.rfind('&')))), name,
                            style);
  const bool bindsLeft = declareReference("", "", style).ends_with(' ');
  if (bindsLeft) spelling = replaceAll(spelling, " *", "*");
  if (isMutable || !field.type.isScalar)
    return declareReference(isMutable || field.traits.isConst ? spelling : "const " + spelling,
                            name, style);
  if (field.traits.isConst && !field.isFunction())
    spelling = field.type.holding == Holding::Pointer ? spelling.substr(0, spelling.rfind('*') + 1)
                                                      : replaceAll(spelling, "const ", "");
  return spelling + (spelling.ends_with('*') && !bindsLeft ? "" : " ") + name;
}

}  // namespace rehome
