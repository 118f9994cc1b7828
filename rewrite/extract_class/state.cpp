#include "rewrite/extract_class/state.h"
#include <fmt/core.h>
#include <cstdint>
#include "index/syntax/declaration_parts.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/move/fields.h"
#include "rewrite/move/function.h"

namespace rehome {

StateWriter::StateWriter(const ExtractedClass& extracted, std::string indentation, Draft& draft)
    : extracted_(extracted),
      first_(extracted.group.moves.front()),
      indentation_(std::move(indentation)),
      draft_(draft),
      evidence_(draft.evidence),
      scope_(scopeAt(extracted.symbol->file, extracted.symbol->offset, extracted.symbol->id,
                     draft.evidence)) {}

Text StateWriter::respelled(const FunctionFacts& code, Span span, const NameScope& scope) const {
  Rewriter rewriter(code.file, evidence_.text(code.file));
  for (const Use& use : code.uses) {
    const Symbol& used = evidence_.symbol(use.symbol);
    if (!span.contains(use.name)) continue;
    draft_.plan.rebound.push_back({code.file, use.name.begin});
    if (use.symbol != 0 && use.receiver == Receiver::None && !use.traits.isImplicit &&
        !use.traits.inMacroBody && !use.traits.foundByArguments && !first_.carries(used) &&
        isLookedUp(use, rewriter.source(), evidence_.facts))
      rewriter.replace(use.name,
                       qualifierFor(used, scope, evidence_.facts) + rewriter.copy(use.name));
  }
  draft_.plan.reshaped.push_back({code.file, span});
  return rewriter.render(span);
}

void StateWriter::provideInClass(const FunctionFacts& code, Span span) {
  const SourceText& text = evidence_.text(code.file);
  const Symbol& user = *extracted_.symbol;
  for (const Use& use : code.uses) {
    const Symbol& used = evidence_.symbol(use.symbol);
    if (!span.contains(use.name.begin) || first_.carries(used) ||
        (use.traits.isImplicit && used.traits.isSystem))
      continue;
    // What the host's header only declares, the new one need not define.
    const bool isOnlyNamed = used.kind == SymbolKind::Class &&
                             (isOneOf(text.tokenAt(use.name.end).text, {"*", "&"}) ||
                              !draft_.includes.closureOf(code.file).contains(used.file));
    isOnlyNamed ? draft_.includes.needDeclaration(user, used, code.file)
                : draft_.includes.need(user.file, used, code.file);
  }
  for (const MacroUse& macro : evidence_.facts.file(code.file)->macros) {
    if (span.contains(macro.span))
      draft_.includes.need(user.file, evidence_.symbol(macro.symbol), code.file);
  }
}

DeclarationLayout StateWriter::layoutOfField(const MovedField& field) const {
  const std::string& file = field.declaration->file;
  DeclarationLayout layout = layoutOf({file, field.declaration->extent}, evidence_);
  // The heading of the first field is that of the host's new member.
  if (&field != extracted_.fields.front().field)
    layout.commentBegin = startWithHeading(
        layout, file, [&](SymbolId id) { return first_.carries(evidence_.symbol(id)); }, evidence_);
  return layout;
}

std::vector<std::pair<Access, Text>> StateWriter::cutFields() {
  std::vector<std::pair<Access, Text>> fields;
  const auto& all = extracted_.fields;
  std::uint32_t lastLine = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const DeclarationLayout layout = layoutOfField(*all[i].field);
    bool isPublic = all[i].isPublic();
    const bool isFirst = i == 0;
    // Of `int width, height;`, the last declarator stands for all.
    while (i + 1 < all.size() && layout.code.contains(all[i + 1].field->symbol->offset))
      isPublic |= all[++i].isPublic();
    const FunctionFacts& declaration = *all[i].field->declaration;
    if (!isFirst) draft_.removals.add(declaration.file, layout.whole(), extracted_.host().id);
    draft_.plan.rehomed.push_back({declaration.file, layout.code});
    provideInClass(declaration, layout.code);
    Text lines = respelled(declaration, layout.whole(), scope_);
    lines.reindent(evidence_.text(declaration.file).indentationAt(layout.code.begin), indentation_);
    const Access access = isPublic ? Access::Public : Access::Private;
    const SourceText& text = evidence_.text(declaration.file);
    if (!isFirst && fields.back().first == access &&
        text.lineOf(layout.commentBegin) == lastLine + 1) {
      fields.back().second += "\n" + indentation_ + lines;
    } else {
      fields.emplace_back(access, indentation_ + lines);
    }
    lastLine = text.lineOf(layout.commentEnd);
  }
  return fields;
}

std::vector<Text> StateWriter::accessors() const {
  const SourceText& style = evidence_.text(extracted_.host().file);
  std::vector<Text> accessors;
  for (const FieldAccess& access : extracted_.fields) {
    const Symbol& field = *access.field->symbol;
    const auto declare = [&](const std::string& name) {
      return declareLike(field, name, false, scope_, style, evidence_);
    };
    const std::string value = field.name == "value" ? "newValue" : "value";
    if (access.addsGetter)
      accessors.emplace_back(fmt::format("{}{}() const {{ return {}; }}", indentation_,
                                         declare(access.getter), field.name));
    if (access.addsSetter)
      accessors.emplace_back(fmt::format("{}void {}({}) {{ {} = {}; }}", indentation_,
                                         access.setter, declare(value), field.name, value));
  }
  return accessors;
}

std::vector<const Construction*> StateWriter::constructors() const {
  std::vector<const Construction*> needed;
  for (const Construction& one : extracted_.constructions) {
    if (!one.isRepeat && !one.copiesWhole && !one.movesWhole) needed.push_back(&one);
  }
  if (allOf(needed, [](const Construction* one) { return one->initialisers.empty(); }))
    needed.clear();
  return needed;
}

Text StateWriter::parametersOf(const Construction& construction, const NameScope& scope) const {
  const FunctionFacts& code = *construction.constructor;
  const SourceText& text = evidence_.text(code.file);
  Text list;
  for (const auto& [index, passing] : construction.arguments) {
    const Parameter& parameter = code.parameters[index];
    Span span = parameter.span;
    if (const auto value = defaultValueSpanIn(text.tokensIn(span))) span.end = value->begin;
    if (!list.empty()) list += ", ";
    if (passing != Construction::Passing::ConstReference) {
      list += respelled(code, span, scope);
      continue;
    }
    const Place name = nameOfParameter(code, index, evidence_);
    const Span type{span.begin, text.tokenBefore(name.offset).end()};
    list += (contains(text.tokensIn(type), "const") ? "" : "const ") +
            respelled(code, type, scope) + declareReference("", "", text) +
            Text({parameter.name, Piece::Kind::Declares, name});
  }
  return "(" + list + ")";
}

/// On one line if that is short, else with each initialiser on its own.
Text StateWriter::initialisersAndBody(const Construction& construction, const Text& head,
                                      const NameScope& scope,
                                      const std::string& indentation) const {
  constexpr std::size_t kShortLine = 80;
  const FunctionFacts& code = *construction.constructor;
  const SourceText& text = evidence_.text(code.file);
  const auto joined = [&](const std::string& lead, const std::string& gap) {
    Text list;
    for (const FieldInitialiser& one : construction.initialisers)
      list += (list.empty() ? lead : gap) + respelled(code, one.whole, scope);
    return indentation + head + list;
  };
  const std::string hanging = "\n" + indentation + indentStepOf(text);
  Text lines = joined(" : ", ", ");
  if (lines.size() + 3 > kShortLine) lines = joined(hanging + ": ", "," + hanging + "  ");
  const bool bracesStandAlone = !code.traits.isInClass && text.startsLine(code.body.begin);
  return lines + (bracesStandAlone ? fmt::format("\n{0}{{\n{0}}}", indentation) : " {}");
}

Text StateWriter::constructorInClass(const Construction& construction) {
  const FunctionFacts& code = *construction.constructor;
  const std::string& name = extracted_.symbol->name;
  const bool isModern = evidence_.units.standardOf(extracted_.host().file) >= 11;
  if (construction.initialisers.empty())
    return indentation_ + name + (isModern ? "() = default;" : "() {}");
  for (const Construction::Argument& argument : construction.arguments)
    provideInClass(code, code.parameters[argument.parameter].span);
  const bool isConstexpr = contains(
      evidence_.text(code.file).tokensIn({code.extent.begin, code.nameOffset}), "constexpr");
  const Text head = std::string(isConstexpr ? "constexpr " : "") +
                    (construction.arguments.size() == 1 ? "explicit " : "") + name +
                    parametersOf(construction, scope_);
  if (!code.traits.isInClass && isCppSource(code.file)) return indentation_ + head + ";";
  for (const FieldInitialiser& one : construction.initialisers) provideInClass(code, one.whole);
  return initialisersAndBody(construction, head, scope_, indentation_);
}

Text StateWriter::constructorOutside(const Construction& construction, const Placement& placement) {
  const FunctionFacts& code = *construction.constructor;
  const Symbol& symbol = *extracted_.symbol;
  NameScope inside = scope_;
  inside.usings = placement.scope().usings;
  for (const Use& use : code.uses) {
    const auto holdsIt = [&](const FieldInitialiser& one) {
      return one.whole.contains(use.name.begin);
    };
    const Symbol& used = evidence_.symbol(use.symbol);
    if (anyOf(construction.initialisers, holdsIt) && !first_.carries(used) &&
        !(use.traits.isImplicit && used.traits.isSystem))
      draft_.includes.need(placement.file(), used, code.file);
  }
  for (const MacroUse& macro : evidence_.facts.file(code.file)->macros) {
    if (Span{code.nameOffset, code.body.begin}.contains(macro.span))
      draft_.includes.need(placement.file(), evidence_.symbol(macro.symbol), code.file);
  }
  const Text head = spell(symbol, placement.scope(), evidence_.facts) + "::" + symbol.name +
                    parametersOf(construction, inside);
  return initialisersAndBody(construction, head, inside, placement.indentation());
}

Text StateWriter::memberName() const {
  const Symbol& member = *extracted_.member;
  return Text({member.name, Piece::Kind::Names, {member.file, member.offset}});
}

void StateWriter::changeHost(const Text& above) {
  const Symbol& host = extracted_.host();
  const Symbol& member = *extracted_.member;
  const DeclarationLayout first = layoutOfField(*extracted_.fields.front().field);
  const std::string type = spell(
      *extracted_.symbol, scopeAt(host.file, host.offset, host.id, evidence_), evidence_.facts);
  draft_.plan.edits.push_back(
      {host.file, first.whole(),
       above + type + " " +
           Text({member.name, Piece::Kind::Declares, {member.file, member.offset}}) + ";"});
  for (const FieldAccess& access : extracted_.fields) rewriteUses(access);
  for (const Construction& construction : extracted_.constructions) {
    if (!construction.initialisers.empty()) rewriteInitialisers(construction);
  }
}

void StateWriter::rewriteUses(const FieldAccess& access) {
  const Symbol& field = *access.field->symbol;
  const auto rewriteRead = [&](const Place& place) {
    Rewriter& rewriter = draft_.rewriterOf(place.file);
    const Span name = rewriter.source().tokenAt(place.offset).span();
    rewriter.replace(
        name,
        memberName() + "." + (access.isDirect ? rewriter.copy(name) : Text(access.getter + "()")));
    draft_.plan.rebound.push_back(place);
    draft_.plan.reshaped.push_back({place.file, name});
  };
  for (const Reference& reference : access.uses) {
    const Span name = reference.use->name;
    const auto value = access.setter.empty() ? std::nullopt : assignedValueAt(reference, evidence_);
    Rewriter& rewriter = draft_.rewriterOf(reference.from->file);
    draft_.includes.need(reference.from->file, field, reference.from->file);
    if (!value) {
      rewriteRead({reference.from->file, name.begin});
      continue;
    }
    const Span whole{name.begin, value->end};
    rewriter.replace(
        whole, std::function([&rewriter, whole, value, call = memberName() + "." + access.setter] {
          const Text argument = rewriter.render(*value);
          return call + "(" + rewriter.lostComments(whole, argument) + argument + ")";
        }));
  }
  for (const Place& place : access.assertions) rewriteRead(place);
}

/// The member's initialiser takes the place of the first that goes, so the list stays in order.
void StateWriter::rewriteInitialisers(const Construction& construction) {
  const FunctionFacts& code = *construction.constructor;
  const SourceText& text = evidence_.text(code.file);
  Rewriter& rewriter = draft_.rewriterOf(code.file);
  const auto moved = [&](const Text& value) {
    draft_.includes.needStandardHeader(code.file, "utility");
    return "std::move(" + value + ")";
  };
  Text arguments;
  for (const auto& [index, passing] : construction.arguments) {
    const Text name(
        {code.parameters[index].name, Piece::Kind::Names, nameOfParameter(code, index, evidence_)});
    arguments += (arguments.empty() ? "" : ", ") +
                 (passing == Construction::Passing::Moved ? moved(name) : name);
  }
  if (construction.copiesWhole || construction.movesWhole) {
    arguments = code.parameters[0].name + "." + extracted_.member->name;
    if (construction.movesWhole) arguments = moved(arguments);
  }
  std::vector<Span> runs;
  runs.reserve(construction.initialisers.size());
  for (const FieldInitialiser& one : construction.initialisers) runs.push_back(one.whole);
  const Offset firstField = extracted_.fields.front().field->symbol->offset;
  const Use* later = findIf(code.uses, [&](const Use& use) {
    const Symbol& used = evidence_.symbol(use.symbol);
    return use.name.begin < runs.front().begin && use.receiver == Receiver::None &&
           used.kind == SymbolKind::Field && used.offset > firstField;
  });
  const Text initialiser = extracted_.member->name + "(" + arguments + ")";
  if (!arguments.empty() && later != nullptr) {
    const bool hasOwnLine = text.startsLine(later->name.begin);
    rewriter.replace(
        {later->name.begin, later->name.begin},
        initialiser +
            (hasOwnLine ? ",\n" + std::string(text.indentationAt(later->name.begin)) : ", "));
  } else if (!arguments.empty()) {
    rewriter.replace(runs.front(), initialiser);
    runs.erase(runs.begin());
  }
  removeInitialisers(runs, rewriter);
}

}  // namespace rehome
