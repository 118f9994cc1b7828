#include "static_checks/questions.h"

#include <functional>

#include <set>
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "static_checks/new_files.h"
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
  for (const Symbol* known : facts.symbolsNamed(name)) {
    if (facts.isSameOrDerived(owner, known->parent) && !contains(members, &facts.symbol(known->id)))
      members.push_back(&facts.symbol(known->id));
  }
  const auto isOwn = [&](const Symbol* member) { return member->parent == owner; };
  if (anyOf(members, isOwn)) std::erase_if(members, std::not_fn(isOwn));
  return members;
}

namespace {

/// The names of the classes and functions whose code may name the member. Nested classes may too.
std::set<std::string_view> namesWithAccess(const Symbol& member, const Evidence& evidence) {
  std::set<std::string_view> names;
  const auto add = [&](SymbolId id) {
    names.insert(evidence.symbol(id).name);
    for (const SymbolId granted : evidence.facts.classFacts(id)->friends)
      names.insert(evidence.symbol(granted).name);
  };
  add(member.parent);
  for (const ClassFacts* known : evidence.facts.classes()) {
    if (member.access == Access::Protected && contains(known->ancestors, member.parent))
      add(known->symbol);
  }
  return names;
}

/// True if the class, or a base that the catalogue cannot follow, may be or derive from one of
/// them.
bool mayDeriveFrom(const CatalogueClass& known, const std::set<std::string_view>& names) {
  auto line = known.ancestors();
  line.push_back(&known);
  return anyOf(line, [&](const CatalogueClass* one) {
    return names.contains(lastName(one->name)) || one->bases.size() < one->outline->bases.size();
  });
}

}  // namespace

bool hasVariableNamed(const FunctionFacts& function, std::string_view name) {
  return contains(function.locals, name) ||
         anyOf(function.parameters, [&](const Parameter& one) { return one.name == name; });
}

bool mayHaveAccess(const CatalogueFile& file, const Symbol& member, const Evidence& evidence,
                   std::optional<Offset> place) {
  if (member.access == Access::Public || evidence.facts.classFacts(member.parent) == nullptr)
    return true;
  const auto names = namesWithAccess(member, evidence);
  // The facts lack the friends of other configurations, and the names of some, such as templates.
  const ClassFacts& known = *evidence.facts.classFacts(member.parent);
  const auto written = evidence.text(evidence.symbol(member.parent).file).tokensIn(known.extent);
  if (names.contains("") ||
      std::count(written.begin(), written.end(), "friend") > std::ssize(known.friends))
    return true;
  const bool isProtected = member.access == Access::Protected;
  const auto isGranted = [&](const std::string& name, const CatalogueClass* owner) {
    return anyOf(split(name, "::"), [&](std::string_view part) { return names.contains(part); }) ||
           (isProtected && owner != nullptr && mayDeriveFrom(*owner, names));
  };
  const SourceText& text = evidence.text(file.path);
  // `TEST_F(Suite, Name)` is a method of a class whose name is made of those two.
  const auto isStrangersTest = [&](const FunctionOutline& outline) {
    const auto namesGranted = [&](const Token& argument) {
      return argument.isName() &&
             anyOf(names, [&](std::string_view name) { return hasSubstring(name, argument.text); });
    };
    return !isProtected && isOneOf(outline.name, {"TEST", "TEST_F", "TEST_P", "TEST_CASE"}) &&
           !contains(written, "FRIEND_TEST") &&
           !anyOf(text.tokensIn(argumentsAfter(text, text.tokenAt(outline.offset))), namesGranted);
  };
  const auto isGrantedFunction = [&](const FunctionOutline& outline) {
    const CatalogueFunction* function = evidence.catalogue.functionAt(file.path, outline.offset);
    const auto body = text.tokensIn(outline.body);
    // A class that is nested in a derived one, or local, may have access too.
    return function == nullptr || isGranted(function->name, function->owner) ||
           (looksLikeMacro(outline.name) && !isStrangersTest(outline)) ||
           outline.name == "operator" ||
           (isProtected &&
            (contains(body, "struct") || contains(body, "class") ||
             anyOf(evidence.catalogue.classesNamed(scopeOf(outline.scope)),
                   [&](const auto* outer) { return mayDeriveFrom(*outer, names); })));
  };
  if (place && !text.tokenAt(*place).inDirective) {
    if (const auto* around = findIf(file.outline.functions, [&](const FunctionOutline& one) {
          return one.body.contains(*place);
        }))
      return isGrantedFunction(*around);
  }
  return file.path == evidence.symbol(member.parent).file ||
         anyOf(file.outline.classes,
               [&](const ClassOutline& one) {
                 return isGranted(one.name, evidence.catalogue.classAt(file.path, one.offset));
               }) ||
         ((names.size() > 1 || isProtected) && anyOf(file.outline.functions, isGrantedFunction)) ||
         anyOf(text.tokens(), [&](const Token& token) {
           return (names.contains(token.text) && text.tokenAt(token.end()) == "::") ||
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

std::vector<SymbolId> namesInTypeOf(const Symbol& member, const FactBase& facts) {
  const Symbol& type = facts.symbol(member.type.classId);
  const auto definesType = [&](const FunctionFacts* declaration) {
    return type.id != 0 && type.file == declaration->file &&
           declaration->extent.begin <= type.offset && type.offset < declaration->nameOffset;
  };
  if (anyOf(facts.declarationsOf(member.id), definesType)) return {type.id};
  std::vector<SymbolId> names;
  for (const Use* use : usesInTypeOf(member, facts)) names.push_back(use->symbol);
  return names;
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

const Symbol* perUnitStateIn(const FunctionFacts& code, Span span, const Evidence& evidence) {
  const Use* found = findIf(code.uses, [&](const Use& use) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (!span.contains(use.name.begin) || !used.traits.isInternal || used.traits.isSystem)
      return false;
    if (used.kind == SymbolKind::Variable)
      return !used.traits.isConst || (isHeader(used.file) && mayKeepAddress(code, use, evidence));
    return !used.traits.isStateless &&
           (used.kind == SymbolKind::Function || (used.isFunction() && isHeader(used.file)));
  });
  return found != nullptr ? &evidence.symbol(found->symbol) : nullptr;
}

bool mayKeepAddress(const FunctionFacts& code, const Use& use, const Evidence& evidence) {
  const std::string& type = evidence.symbol(use.symbol).type.spelling;
  if (use.role == Role::Address) return true;
  if (!type.ends_with(']')) return false;
  const SourceText& text = evidence.text(code.file);
  const std::size_t name = text.indexAt(use.name.begin);
  const Token& before = text.tokenBefore(use.begin);
  if (text[name + 1] == "[") return before == "&";
  const bool asksSize =
      before == "sizeof" || (before == "(" && text.tokenBefore(before.offset) == "sizeof");
  const bool isLoopedOver = before == ":" && text[name + 1] == ")" && text[name + 2] != ";";
  const bool isPassed = before == "<<" || (isOneOf(before.text, {"(", ","}) &&
                                           isOneOf(text[name + 1].text, {",", ")"}));
  return !asksSize && !isLoopedOver && !(isPassed && hasSubstring(type, "char["));
}

bool canInclude(const std::string& file, const Symbol& symbol, const Evidence& evidence) {
  if (symbol.traits.isSystem || evidence.graph.reaches(file, symbol.file)) return true;
  // An `-inl.h` sees all of the header that includes it at its end.
  if (definitionsOfHeader(symbol.file, evidence.catalogue, evidence.graph) == file) return true;
  // A header that gets installed must not need one that does not.
  if (isInstalled(file) && !isInstalled(symbol.file) && !symbol.file.starts_with('/')) return false;
  return !isCppSource(symbol.file) && !evidence.graph.reaches(symbol.file, file);
}

}  // namespace rehome
