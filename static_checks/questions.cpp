#include "static_checks/questions.h"

#include <functional>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

bool canAccess(const Symbol& member, SymbolId from, SymbolId objectClass, const FactBase& facts) {
  if (member.access == Access::Public) return true;
  for (; from != 0; from = facts.symbol(from).parent) {
    const auto befriends = [&](SymbolId grantor) {
      const ClassFacts* known = facts.classFacts(grantor);
      return known != nullptr && contains(known->friends, from);
    };
    if (from == member.parent || befriends(member.parent)) return true;
    if (member.access != Access::Protected) continue;
    const bool ownObject = !member.isInstanceMember() || facts.isSameOrDerived(objectClass, from);
    if ((ownObject && facts.isSameOrDerived(from, member.parent)) || befriends(objectClass))
      return true;
  }
  return false;
}

std::vector<const Symbol*> membersNamed(SymbolId owner, std::string_view name,
                                        const FactBase& facts) {
  std::vector<const Symbol*> members;
  for (const SharedFacts& unit : facts.units()) {
    for (const Symbol& known : unit->symbols) {
      if (known.name == name && facts.isSameOrDerived(owner, known.parent) &&
          !contains(members, &facts.symbol(known.id)))
        members.push_back(&facts.symbol(known.id));
    }
  }
  const auto isOwn = [&](const Symbol* member) { return member->parent == owner; };
  if (anyOf(members, isOwn)) std::erase_if(members, std::not_fn(isOwn));
  return members;
}

bool mayHaveAccess(const CatalogueFile& file, const Symbol& member, const Evidence& evidence) {
  const ClassFacts* owner = evidence.facts.classFacts(member.parent);
  const Symbol& named = evidence.symbol(member.parent);
  if (member.access != Access::Private || owner == nullptr || !owner->friends.empty() ||
      file.path == named.file)
    return true;
  // Only the class's own code and its nested classes may name the member, or a macro that they use.
  const auto isInOwner = [&](const auto& name) { return contains(split(name, "::"), named.name); };
  const SourceText& text = evidence.text(file.path);
  return anyOf(file.outline.classes,
               [&](const ClassOutline& one) { return isInOwner(one.name); }) ||
         anyOf(text.tokens(), [&](const Token& token) {
           return (token == named.name && text.tokenAt(token.end()) == "::") ||
                  (token.inDirective && token == member.name);
         });
}

std::vector<const MacroUse*> macrosAround(const std::string& file, Offset offset,
                                          const FactBase& facts) {
  std::vector<const MacroUse*> around;
  if (const FileFacts* known = facts.file(file)) {
    for (const MacroUse& macro : known->macros) {
      if (macro.span.contains(offset)) around.push_back(&macro);
    }
  }
  return around;
}

std::vector<const Use*> usesInTypeOf(const Symbol& member, const FactBase& facts) {
  std::vector<const Use*> uses;
  for (const FunctionFacts* declaration : facts.declarationsOf(member.id)) {
    for (const Use& use : declaration->uses) {
      if (declaration->traits.isInClass && use.name.end <= declaration->nameOffset)
        uses.push_back(&use);
    }
  }
  return uses;
}

bool isMutable(const Symbol& field, const Evidence& evidence) {
  return anyOf(evidence.facts.declarationsOf(field.id), [&](const FunctionFacts* one) {
    return contains(evidence.text(one->file).tokensIn({one->extent.begin, one->nameOffset}),
                    "mutable");
  });
}

Place nameOfParameter(const FunctionFacts& code, std::size_t index, const Evidence& evidence) {
  const Parameter& parameter = code.parameters[index];
  const auto tokens = evidence.text(code.file).tokensIn(parameter.span);
  const auto name = std::find(tokens.rbegin(), tokens.rend(), parameter.name);
  return {code.file, name != tokens.rend() ? name->offset : parameter.span.begin};
}

bool isInLambda(const FunctionFacts& function, Offset offset) {
  return anyOf(function.lambdas, [&](Span lambda) { return lambda.contains(offset); });
}

bool canForwardDeclare(const Symbol& symbol, const Symbol& user) {
  const bool sharesAnonymousNamespace =
      user.traits.isInternal && user.file == symbol.file && user.scope == symbol.scope;
  return symbol.kind == SymbolKind::Class && symbol.parent == 0 && !symbol.traits.isTemplate &&
         !symbol.traits.isSystem && (!symbol.traits.isInternal || sharesAnonymousNamespace);
}

std::string namespaceOf(const Symbol& symbol, const FactBase& facts) {
  return symbol.parent != 0 ? namespaceOf(facts.symbol(symbol.parent), facts) : symbol.scope;
}

const Symbol* perUnitStateIn(const FunctionFacts& code, Span span, const FactBase& facts) {
  const Use* found = findIf(code.uses, [&](const Use& use) {
    const Symbol& used = facts.symbol(use.symbol);
    return span.contains(use.name.begin) && used.traits.isInternal && !used.traits.isStateless &&
           !used.traits.isSystem &&
           (used.kind == SymbolKind::Function ||
            (used.kind == SymbolKind::Variable && !used.traits.isConst));
  });
  return found != nullptr ? &facts.symbol(found->symbol) : nullptr;
}

bool canInclude(const std::string& file, const Symbol& symbol, const Evidence& evidence) {
  if (symbol.traits.isSystem || evidence.graph.reaches(file, symbol.file)) return true;
  // A header that gets installed must not need one that does not.
  if (isInstalled(file) && !isInstalled(symbol.file) && !symbol.file.starts_with('/')) return false;
  return !isCppSource(symbol.file) && !evidence.graph.reaches(symbol.file, file);
}

}  // namespace rehome
