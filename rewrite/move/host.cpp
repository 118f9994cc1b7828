#include "rewrite/move/host.h"

#include <fmt/core.h>

#include <cstdint>
#include <set>
#include "index/syntax/declaration_parts.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/move/calls.h"
#include "rewrite/move/function.h"
#include "rewrite/move/needs.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Gives a name to each parameter that lacks one.
std::vector<std::string> nameParameters(const FunctionFacts& definition,
                                        const FunctionLayout& layout, const SourceText& text,
                                        Plan& plan) {
  std::vector<std::string> names;
  for (const Parameter& parameter : definition.parameters) {
    const Span span = layout.parameters[names.size()];
    names.push_back(parameter.name.empty() ? fmt::format("argument{}", names.size() + 1)
                                           : parameter.name);
    if (!parameter.name.empty()) continue;
    const auto comments = text.commentsIn({span.begin, text.tokenAt(span.end).offset});
    const std::string_view commented =
        comments.size() == 1 ? trim(comments[0].text.substr(2, comments[0].text.size() - 4)) : "";
    if (isIdentifier(commented) && comments[0].text.starts_with("/*")) {
      names.back() = commented;
      plan.edits.push_back({definition.file, comments[0].span(), names.back()});
      continue;
    }
    const auto value = defaultValueSpanIn(text.tokensIn(span));
    const Offset end = value ? value->begin : span.end;
    plan.edits.push_back({definition.file, {end, end}, " " + names.back()});
  }
  return names;
}

std::string passOn(const Parameter& parameter, const std::string& name, bool isTemplate,
                   const FactBase& facts) {
  const TypeFacts& type = parameter.type;
  const bool isPack = type.spelling.ends_with("...");
  if (isTemplate && (type.spelling.ends_with("&&") || type.spelling.ends_with("&&..."))) {
    return fmt::format("std::forward<decltype({0})>({0}){1}", name, isPack ? "..." : "");
  }
  const bool owns = (type.holding == Holding::Value || type.holding == Holding::SmartPointer) &&
                    !type.isScalar && !type.spelling.starts_with("const ") &&
                    !facts.symbol(type.classId).traits.isPlainData;
  const std::string value =
      owns || type.holding == Holding::RvalueReference ? fmt::format("std::move({})", name) : name;
  return isPack ? value + "..." : value;
}

/// `<A, B>` if some template parameter cannot be deduced from the arguments; else nothing.
std::string templateArguments(const FunctionFacts& definition, const FunctionLayout& layout,
                              const SourceText& text) {
  const std::size_t first = text.indexAt(layout.code.begin);
  if (text[first] != "template") return "";
  std::vector<std::string> names;
  bool deducible = true;
  for (const TemplateParameterName& one : templateParameterNamesAt(text, first)) {
    if (!contains(definition.locals, one.name)) continue;
    names.push_back(fmt::format("{}{}", one.name, one.isPack ? "..." : ""));
    deducible &= contains(text.tokensIn(layout.inside), one.name);
  }
  return deducible ? "" : fmt::format("<{}>", join(names, ", "));
}

/// An array, or a pointer to a function.
bool isHardToSpell(const Symbol& field) {
  return hasSubstring(field.type.spelling, "[") || hasSubstring(field.type.spelling, "(");
}

enum class Gives : std::uint8_t { Reading, Writing };

std::string accessorFor(const Symbol& field, const std::string& name, Gives gives,
                        const Evidence& evidence) {
  if (field.traits.promotesDifferently)
    return fmt::format("int {}() const {{ return {}; }}", name, field.name);
  const SourceText& style = evidence.text(field.file);
  const bool writes = gives == Gives::Writing;
  // Before C++14 no result is deduced.
  const std::string type =
      evidence.units.standardOf(field.file) >= 14 ? "auto" : "decltype(" + field.name + ")";
  const std::string head =
      isHardToSpell(field)
          ? declareReference(writes ? type : "const " + type, name, style)
          : declareLike(field, name, writes,
                        scopeAt(field.file, field.offset, field.parent, evidence), style, evidence);
  // Only a mutable field can be changed through a const host.
  return fmt::format("{}(){} {{ return {}; }}", head,
                     !writes || isMutable(field, evidence) ? " const" : "", field.name);
}

std::vector<std::string> accessorsFor(const HiddenMember& hidden, const Evidence& evidence) {
  const Symbol& field = evidence.symbol(hidden.member);
  if (!hidden.isMutated || field.type.isReference() || field.traits.promotesDifferently)
    return {accessorFor(field, hidden.name, Gives::Reading, evidence)};
  std::vector accessors{accessorFor(field, hidden.name, Gives::Writing, evidence)};
  if (hidden.mayBeOnConstObject && !isMutable(field, evidence))
    accessors.push_back(accessorFor(field, hidden.name, Gives::Reading, evidence));
  return accessors;
}

}  // namespace

Plan planForwarder(const Move& move, const Evidence& evidence, Includes& includes) {
  const FunctionFacts& definition = *move.found.definition;
  const SourceText& text = evidence.text(definition.file);
  const FunctionLayout layout = layoutOf(definition, evidence);
  Plan plan;
  const auto names = nameParameters(definition, layout, text, plan);

  FunctionFacts forwarder{.owner = definition.owner, .parameters = definition.parameters};
  if (spellsOutThis(definition)) forwarder.uses = definition.uses;
  const CallWriter calls(
      move, forwarder, scopeAt(definition.file, definition.nameOffset, definition.owner, evidence),
      evidence);
  std::vector<Text> arguments = calls.addedArguments(thisExpression(), move.decided.forwarderSite);
  Expression target;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Parameter& parameter = definition.parameters[i];
    const std::string passed =
        passOn(parameter, names[i], move.asked.method->traits.isTemplate, evidence.facts);
    if (move.decided.route.kind == RouteKind::Parameter && i == move.decided.route.parameter) {
      target = {parameter.type.holding == Holding::RvalueReference ? passed : names[i],
                Form::Postfix, true, parameter.type.isPointerLike()};
    }
    if (i != move.droppedParameter()) arguments.emplace_back(passed);
  }
  Text call = calls.prefix(thisExpression(), target, move.decided.forwarderSite) +
              Text({move.asked.name,
                    Piece::Kind::Names,
                    {move.found.declaration->file, move.found.declaration->nameOffset}}) +
              templateArguments(definition, layout, text) + "(";
  const std::string padding =
      !arguments.empty() && text.slice(layout.inside).starts_with(' ') ? " " : "";
  call += padding;
  for (const Text& argument : arguments)
    call += (&argument == arguments.data() ? "" : ", ") + argument;
  call = (move.asked.method->type.spelling == "void" ? "" : "return ") + call + padding + ");";
  if (hasSubstring(call.str(), "std::")) includes.needStandardHeader(definition.file, "utility");
  provideForCall(move, definition.file, evidence, includes);

  const std::string indentation(text.indentationAt(layout.code.begin));
  const bool oneLine = text.lineOf(definition.body.begin) == text.lineOf(definition.body.end - 1);
  const Token& firstStatement = text.tokenAt(definition.body.begin + 1);
  const std::string inner = text.startsLine(firstStatement.offset) && !firstStatement.inDirective
                                ? std::string(text.indentationAt(firstStatement.offset))
                                : indentation + indentStepOf(text);
  plan.edits.push_back(
      {definition.file, definition.body,
       oneLine ? "{ " + call + " }" : "{\n" + inner + call + "\n" + indentation + "}"});
  return plan;
}

namespace {

Edit befriendTarget(const Symbol& grantor, const Move& move, const Evidence& evidence,
                    Includes& includes) {
  const Symbol& target = *move.asked.target;
  std::string name =
      spell(target, scopeAt(grantor.file, grantor.offset, grantor.id, evidence), evidence.facts);
  // Unqualified, a friend declaration declares the class in the grantor's own namespace.
  const bool declaresIt =
      target.parent == 0 && target.scope == namespaceOf(grantor, evidence.facts);
  if (!declaresIt && target.parent == 0 && name == target.name)
    name = "::" + target.qualifiedName();
  if (!declaresIt) includes.needDeclaration(grantor, target, move.found.definition->file);
  const ClassBody body(grantor, evidence);
  return body.insert(fmt::format("{}friend {} {};", body.indentation(),
                                 target.traits.isStruct ? "struct" : "class", name),
                     Access::Private);
}

}  // namespace

Plan planWidening(const Move& move, const Evidence& evidence, Includes& includes) {
  if (allOf(move.decided.hiddenMembers,
            [](const HiddenMember& one) { return one.way < HiddenMember::Way::NewAccessor; }))
    return {};
  const Symbol& host = *move.asked.host;
  const ClassBody body(host, evidence);
  Plan plan;
  std::vector<const Symbol*> opened;
  std::vector<std::string> accessors;
  Offset typesDeclared = 0;
  for (const HiddenMember& hidden : move.decided.hiddenMembers) {
    const Symbol& member = evidence.symbol(hidden.member);
    if (hidden.way == HiddenMember::Way::MadePublic) opened.push_back(&member);
    if (hidden.way != HiddenMember::Way::NewAccessor) continue;
    append(accessors, accessorsFor(hidden, evidence));
    // The field's declaration may define its type too.
    if (hasSubstring(accessors.back(), "decltype(") ||
        evidence.symbol(member.type.classId).parent == host.id)
      typesDeclared = std::max(typesDeclared, member.offset);
    for (const Use& use : evidence.facts.declarationsOf(member.id).front()->uses) {
      if (evidence.symbol(use.symbol).parent == host.id)
        typesDeclared = std::max(typesDeclared, evidence.symbol(use.symbol).offset);
    }
  }
  plan.edits = body.makePublic(opened);
  if (!accessors.empty()) {
    plan.edits.push_back(
        body.insert(body.indentation() + join(accessors, "\n" + body.indentation()), Access::Public,
                    typesDeclared));
  }
  std::set<SymbolId> grantors;
  for (const HiddenMember& hidden : move.decided.hiddenMembers) {
    if (hidden.way == HiddenMember::Way::Friendship && !move.isToNamespace())
      grantors.insert(host.id);
    if (hidden.way == HiddenMember::Way::FriendOfOwner)
      grantors.insert(evidence.symbol(hidden.member).parent);
  }
  for (const SymbolId id : grantors)
    plan.edits.push_back(befriendTarget(evidence.symbol(id), move, evidence, includes));
  return plan;
}

}  // namespace rehome
