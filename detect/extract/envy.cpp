#include "detect/extract/envy.h"

#include <algorithm>
#include <map>
#include <set>

#include "static_checks/filter.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// True if the statements reach through the pointer before they can take a branch or fail.
bool followsPointerAtOnce(const Fragment& fragment, const std::string& pointer) {
  const auto tokens = fragment.body->text.tokensIn(fragment.span());
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == pointer) return tokens[i + 1] == "->";
    if (isOneOf(tokens[i].text, {"&&", "||", "?", "{", "return", "throw", "sizeof"}) ||
        (tokens[i] == ")" && tokens[i + 1] != ";") || (tokens[i].isName() && tokens[i + 1] == "("))
      return false;
  }
  return false;
}

/// True if the object's variable or field could be replaced by `this` throughout.
bool canBecomeThis(const Extraction& extraction, const Envy& envy, const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const Fragment& fragment = extraction.fragment;
  bool isPointer = false;
  for (const Token& token : body.text.tokensIn(fragment.span())) {
    if (token != envy.via) continue;
    const Token& next = body.text.tokenAt(token.end());
    if (!isOneOf(next.text, {".", "->"}) || isInLambda(body.function, token.offset)) return false;
    isPointer |= next == "->";
  }
  if (isPointer && !followsPointerAtOnce(fragment, envy.via)) return false;
  if (envy.isField) {
    return !isPointer || !anyOf(membersNamed(body.function.owner, envy.via, evidence.facts),
                                [&](const Symbol* field) {
                                  return !field->traits.isConst &&
                                         mayChangeDuring(*field, body.function, evidence);
                                });
  }
  const auto* parameter = findIf(extraction.parameters, [&](const ExtractedParameter& one) {
    return body.local(one.local).name == envy.via;
  });
  return isPointer ? hasSubstring(body.local(parameter->local).type.text, "*")
                   : parameter->passing >= Passing::ConstReference;
}

}  // namespace

std::optional<Envy> envyOf(const Extraction& extraction, const Evidence& evidence) {
  constexpr std::size_t kFewestMembers = 3;
  const FunctionBody& body = extraction.body();
  std::map<SymbolId, std::set<SymbolId>> members;
  std::set<SymbolId> hostMembers;
  for (const Use* name : body.namesIn(extraction.fragment.text)) {
    const Use& use = *name;
    const Symbol& symbol = evidence.symbol(use.symbol);
    if (use.subject == Subject::This || use.isOnThis()) hostMembers.insert(use.symbol);
    if (use.receiver == Receiver::Object && !symbol.traits.isSystem && !use.traits.isImplicit)
      members[use.objectClass].insert(use.symbol);
  }
  const auto most =
      std::ranges::max_element(members, {}, [](const auto& entry) { return entry.second.size(); });
  if (most == members.end() || most->second.size() < kFewestMembers ||
      most->first == body.function.owner)
    return std::nullopt;
  std::size_t others = 0;
  for (const auto& [owner, used] : members) others += owner != most->first ? used.size() : 0;
  const CatalogueClass* target = evidence.catalogued(evidence.symbol(most->first));
  // A bare struct is meant to be filled in and read by others.
  if (target == nullptr || target->functions.empty() || target->outline->isTemplate ||
      whyNoTarget(*target, evidence.graph) || 2 * others >= most->second.size() ||
      hostMembers.size() > 1)
    return std::nullopt;
  if (!hostMembers.empty()) {
    const Symbol& field = evidence.symbol(*hostMembers.begin());
    if (field.kind != SymbolKind::Field || field.type.classId != most->first) return std::nullopt;
    return Envy{
        .target = target, .via = field.name, .members = most->second.size(), .isField = true};
  }
  std::vector<std::string> objects;
  for (const ExtractedParameter& parameter : extraction.parameters) {
    const Local& local = body.local(parameter.local);
    if (local.type.named == std::vector{most->first}) objects.push_back(local.name);
  }
  return objects.size() == 1 ? std::optional(Envy{target, objects.front(), most->second.size()})
                             : std::nullopt;
}

bool looksMovable(const Extraction& extraction, const Envy& envy, const std::string& name,
                  const Evidence& evidence) {
  const FunctionBody& body = extraction.body();
  const CatalogueClass& target = *envy.target;
  const SymbolId targetId = evidence.facts.classAt(target.file->path, target.outline->offset);
  const auto hasName = [&](const CatalogueClass* one) { return one->member(name) != nullptr; };
  // A few lines of one caller are no reason to widen a library's interface.
  if (isInstalled(target.file->path) && !isInstalled(body.function.file)) return false;
  if (!extraction.templateParameters.empty() ||
      evidence.symbol(body.function.symbol).traits.isTemplate ||
      evidence.facts.isSameOrDerived(body.function.owner, targetId) ||
      evidence.facts.isSameOrDerived(targetId, body.function.owner) || hasName(&target) ||
      anyOf(target.ancestors(), hasName) || !canBecomeThis(extraction, envy, evidence))
    return false;
  const auto fitsDeclaration = [&](SymbolId id) {
    const Symbol& type = evidence.symbol(id);
    return canAccess(type, targetId, 0, evidence.facts) &&
           (type.file == target.file->path || canInclude(target.file->path, type, evidence));
  };
  std::vector<LocalId> inSignature = extraction.results;
  for (const ExtractedParameter& one : extraction.parameters) inSignature.push_back(one.local);
  // The definition may stay in its file, so only the access to what it uses can change.
  const auto staysInReach = [&](const Use* use) {
    return use->isOnThis() ||
           canAccess(evidence.symbol(use->symbol), targetId, use->objectClass, evidence.facts);
  };
  return allOf(inSignature,
               [&](LocalId id) { return allOf(body.local(id).type.named, fitsDeclaration); }) &&
         allOf(body.namesIn(extraction.fragment.text), staysInReach) &&
         !anyOf(body.macrosAt(extraction.fragment.text), [&](const MacroUse* macro) {
           return (macro->describesPlace || macro->stringifies) &&
                  !body.isAsserted(macro->span.begin);
         });
}

}  // namespace rehome
