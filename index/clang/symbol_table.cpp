#include "index/clang/symbol_table.h"

#include "index/clang/analysis/constancy.h"
#include "index/clang/analysis/contents.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

SymbolKind symbolKindOf(CXCursor declaration) {
  if (isClass(declaration)) return SymbolKind::Class;
  switch (kindOf(declaration)) {
    case CXCursor_Namespace:
    case CXCursor_NamespaceAlias: return SymbolKind::Namespace;
    case CXCursor_EnumDecl: return SymbolKind::Enum;
    case CXCursor_EnumConstantDecl: return SymbolKind::Enumerator;
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TypeAliasTemplateDecl: return SymbolKind::Alias;
    case CXCursor_FieldDecl: return SymbolKind::Field;
    case CXCursor_VarDecl: return SymbolKind::Variable;
    case CXCursor_FunctionDecl: return SymbolKind::Function;
    case CXCursor_CXXMethod:
    case CXCursor_ConversionFunction: return SymbolKind::Method;
    case CXCursor_Constructor: return SymbolKind::Constructor;
    case CXCursor_Destructor: return SymbolKind::Destructor;
    case CXCursor_MacroDefinition: return SymbolKind::Macro;
    default: return SymbolKind::Other;
  }
}

/// A scope whose members are found in the one around it.
bool isTransparent(CXCursor scope) {
  if (scope.kind == CXCursor_EnumDecl) return clang_EnumDecl_isScoped(scope) == 0;
  if (scope.kind == CXCursor_Namespace)
    return nameOf(scope).empty() || clang_Cursor_isInlineNamespace(scope) != 0;
  return clang_Cursor_isAnonymousRecordDecl(scope) != 0 ||
         isKind(scope, {CXCursor_LinkageSpec, CXCursor_UnexposedDecl});
}

/// The declaration, or the unscoped enum or unnamed union through which it is a member.
CXCursor asMember(CXCursor declaration) {
  for (CXCursor scope = clang_getCursorSemanticParent(declaration);
       scope.kind != CXCursor_Namespace && isTransparent(scope);
       scope = clang_getCursorSemanticParent(scope)) {
    declaration = scope;
  }
  return declaration;
}

bool isInAnonymousNamespace(CXCursor declaration) {
  for (CXCursor scope = declaration; clang_isDeclaration(scope.kind) != 0;
       scope = clang_getCursorSemanticParent(scope)) {
    if (scope.kind == CXCursor_Namespace && nameOf(scope).empty()) return true;
  }
  return false;
}

bool isInternal(CXCursor declaration) {
  return clang_getCursorLinkage(declaration) == CXLinkage_Internal ||
         isInAnonymousNamespace(declaration);
}

bool touchesNoState(CXCursor function) {
  const CXCursor definition = clang_getCursorDefinition(function);
  return !isNull(definition) && !anyOf(Tree(definition).nodes(), [](const Node& node) {
    if (!node.is(CXCursor_DeclRefExpr)) return false;
    const CXCursor used = node.referenced();
    return isFunction(used) ? isInternal(used) && !isInSystemHeader(used) : hasGlobalStorage(used);
  });
}

bool isConstant(CXCursor variable) {
  const CXCursor definition = clang_getCursorDefinition(variable);
  const Tree tree(isNull(definition) ? variable : definition);
  return tree.root().operand() != nullptr && !anyOf(tree.nodes(), [](const Node& node) {
           return node.is(CXCursor_CallExpr) || node.is(CXCursor_CXXNewExpr) ||
                  (node.is(CXCursor_DeclRefExpr) && node.referenced().kind == CXCursor_VarDecl &&
                   clang_isConstQualifiedType(node.type()) == 0);
         });
}

bool rulesOutPlainData(CXCursor member) {
  const bool special = member.kind == CXCursor_Destructor ||
                       clang_CXXConstructor_isCopyConstructor(member) != 0 ||
                       clang_CXXConstructor_isMoveConstructor(member) != 0;
  return clang_CXXMethod_isVirtual(member) != 0 ||
         (special && clang_CXXMethod_isDefaulted(member) == 0);
}

bool promotesDifferently(CXCursor field) {
  const CXType type = canonicalTypeOf(field);
  return clang_Cursor_isBitField(field) != 0 &&
         !contains(std::initializer_list<CXTypeKind>{CXType_Bool, CXType_Char_S, CXType_Char_U,
                                                     CXType_SChar, CXType_UChar, CXType_Short,
                                                     CXType_UShort, CXType_Int},
                   type.kind);
}

bool isInUnion(CXCursor field) {
  for (CXCursor scope = clang_getCursorSemanticParent(field); isClass(scope);
       scope = clang_getCursorSemanticParent(scope)) {
    if (kindOf(scope) == CXCursor_UnionDecl) return true;
    if (clang_Cursor_isAnonymousRecordDecl(scope) == 0) break;
  }
  return false;
}

CXType heldType(CXType type, Holding& holding) {
  type = clang_getCanonicalType(type);
  switch (type.kind) {
    case CXType_LValueReference: holding = Holding::Reference; break;
    case CXType_RValueReference: holding = Holding::RvalueReference; break;
    case CXType_Pointer: holding = Holding::Pointer; break;
    default:
      holding = isSmartPointer(type) ? Holding::SmartPointer : Holding::Value;
      return holding == Holding::Value
                 ? type
                 : clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
  }
  return clang_getPointeeType(type);
}

}  // namespace

bool isPlainData(CXCursor owner) {
  // In code with errors, a class may contain itself.
  CursorMap<bool> seen;
  for (std::vector pending{owner}; !pending.empty();) {
    const CXCursor next = pending.back();
    pending.pop_back();
    if (clang_isInvalidDeclaration(next) != 0) return false;
    if (!seen.try_emplace(next).second || clang_isPODType(canonicalTypeOf(next)) != 0) continue;
    if (isInSystemHeader(next)) return false;
    for (const CXCursor member : childrenOf(patternOf(next))) {
      if (rulesOutPlainData(member)) return false;
      if (!isKind(member, {CXCursor_FieldDecl, CXCursor_CXXBaseSpecifier})) continue;
      if (canonicalTypeOf(member).kind == CXType_Unexposed) return false;
      if (const CXCursor part = classOfObject(clang_getCursorType(member)); !isNull(part))
        pending.push_back(part);
    }
  }
  return true;
}

std::string scopeName(CXCursor scope) {
  std::string name;
  for (; clang_isDeclaration(scope.kind) != 0; scope = clang_getCursorSemanticParent(scope)) {
    if (!isTransparent(scope)) name = name.empty() ? nameOf(scope) : qualify(nameOf(scope), name);
  }
  return name;
}

bool isOfStandardLibrary(CXCursor declaration) {
  if (!isInSystemHeader(declaration)) return false;
  const std::string scope = scopeName(clang_getCursorSemanticParent(declaration)) + "::";
  return scope.starts_with("std::") || scope.starts_with("__");
}

std::vector<std::string> parameterTypesOf(CXCursor function) {
  const CXType type = canonicalTypeOf(function);
  std::vector<std::string> types(std::max(0, clang_getNumArgTypes(type)));
  for (unsigned i = 0; i < types.size(); ++i)
    types[i] = take(clang_getTypeSpelling(clang_getArgType(type, i)));
  return types;
}

SymbolId SymbolTable::idOf(CXCursor declaration) {
  const bool isMacro = declaration.kind == CXCursor_MacroDefinition;
  if (!isMacro && clang_isDeclaration(declaration.kind) == 0) return 0;
  if (const SymbolId* known = lookUp(ids_, declaration)) return *known;
  if (!isMacro && isLocal(declaration)) return ids_[declaration] = 0;

  CXCursor first = isMacro ? declaration : clang_getCanonicalCursor(patternOf(declaration));
  if (const CXCursor definition = clang_getCursorDefinition(first);
      (isClass(first) || first.kind == CXCursor_EnumDecl) && !isNull(definition)) {
    first = definition;
  }
  const Position where = positionOf(first);
  Symbol symbol{.kind = symbolKindOf(first),
                .name = nameOf(first),
                .file = unit_.pathOf(where.file),
                .offset = where.offset,
                .line = where.line};
  // USRs collide between overloads and between programs, so a member goes by its one declaration.
  const bool byPlace =
      isMacro || (!isClass(first) && isClass(clang_getCursorSemanticParent(first)));
  symbol.id = byPlace ? hashOf(symbol.name, hashOf(symbol.file, where.offset))
                      : hashOf(usrOf(first), isInternal(first) ? hashOf(symbol.file) : 0);
  ids_[declaration] = symbol.id;
  const auto [entry, isNew] = symbols_.try_emplace(symbol.id, std::move(symbol));
  if (isNew) fill(entry->second, first);
  return entry->first;
}

void SymbolTable::fill(Symbol& symbol, CXCursor declaration) {
  if (symbol.kind == SymbolKind::Macro) {
    symbol.traits.isSystem = isInSystemHeader(declaration);
    return;
  }
  const CXCursor member = asMember(declaration);
  const CXCursor parent = clang_getCursorSemanticParent(member);
  symbol.scope = scopeName(clang_getCursorSemanticParent(declaration));
  if (isClass(parent)) {
    symbol.parent = idOf(parent);
    const CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(member);
    if (access == CX_CXXPrivate) symbol.access = Access::Private;
    if (access == CX_CXXProtected) symbol.access = Access::Protected;
  }
  symbol.traits = traitsOf(declaration, symbol);
  if (isFunction(declaration)) symbol.effect = effects_.ofFunction(declaration);
  if (symbol.traits.isSystem) return;
  if (isFunction(declaration)) {
    symbol.type = describe(clang_getCursorResultType(declaration));
    symbol.parameterTypes = parameterTypesOf(declaration);
    if (symbol.isInstanceMember() && symbol.parameterTypes.empty()) {
      symbol.returnsField = fieldReturnedBy(declaration);
      symbol.traits.alwaysReturns = symbol.effect != Effect::Writes && alwaysReturns(declaration);
    }
  } else if (symbol.kind == SymbolKind::Alias) {
    symbol.type = describe(clang_getTypedefDeclUnderlyingType(declaration));
  } else if (symbol.kind == SymbolKind::Field || symbol.kind == SymbolKind::Variable) {
    symbol.type = describe(clang_getCursorType(declaration));
  }
}

SymbolTraits SymbolTable::traitsOf(CXCursor declaration, const Symbol& symbol) {
  const Symbol* parent = lookUp(symbols_, symbol.parent);
  const CXType type = canonicalTypeOf(declaration);
  SymbolTraits traits{.isTemplate = kindOf(declaration) != declaration.kind ||
                                    (parent != nullptr && parent->traits.isTemplate),
                      .isInternal = isInternal(declaration),
                      .isSystem = isInSystemHeader(declaration) || symbol.file.empty()};
  if (isFunction(declaration)) {
    traits.isStatic = clang_CXXMethod_isStatic(declaration) != 0;
    traits.isConst = clang_CXXMethod_isConst(declaration) != 0;
    traits.isVirtual = clang_CXXMethod_isVirtual(declaration) != 0;
    traits.isExplicit = clang_CXXMethod_isExplicit(declaration) != 0;
    traits.hasRefQualifier = clang_Type_getCXXRefQualifier(type) != CXRefQualifier_None;
    traits.needsRvalue = clang_Type_getCXXRefQualifier(type) == CXRefQualifier_RValue;
    traits.isStateless =
        symbol.isFunction() && traits.isInternal && !traits.isSystem && touchesNoState(declaration);
    // A function with C linkage has no signature in its USR.
    traits.isExternC =
        symbol.kind == SymbolKind::Function && !hasSubstring(usrOf(declaration), "#");
  } else if (isClass(declaration)) {
    traits.isComplete = clang_isCursorDefinition(declaration) != 0;
    traits.isStruct = kindOf(declaration) == CXCursor_StructDecl;
    traits.isPlainData = traits.isComplete && isPlainData(declaration);
  } else {
    traits.isStatic = symbol.kind == SymbolKind::Variable && parent != nullptr;
    traits.isConst = clang_isConstQualifiedType(type) != 0;
    traits.isStateless = symbol.kind == SymbolKind::Variable && traits.isConst &&
                         !traits.isSystem && isConstant(declaration);
  }
  if (symbol.kind == SymbolKind::Field && !traits.isSystem) {
    traits.isVolatile = clang_isVolatileQualifiedType(clang_getNonReferenceType(type)) != 0;
    traits.isInUnion = isInUnion(declaration);
    traits.promotesDifferently = promotesDifferently(declaration);
    traits.isInert = isInert(type, effects_);
  }
  if (parent != nullptr && parent->traits.isExported && clang_Cursor_hasAttrs(declaration) != 0)
    traits.isHidden = clang_getCursorVisibility(declaration) == CXVisibility_Hidden &&
                      anyOf(childrenOf(declaration),
                            [](CXCursor child) { return child.kind == CXCursor_VisibilityAttr; });
  traits.isHidden |= parent != nullptr && parent->traits.isHidden;
  if (!traits.isSystem && symbol.access != Access::Private &&
      (isFunction(declaration) || traits.isComplete)) {
    traits.isExported = (parent != nullptr && parent->traits.isExported) || isExported(declaration);
  }
  return traits;
}

bool SymbolTable::isExported(CXCursor declaration) {
  const auto children = childrenOf(declaration);
  if (anyOf(children, [](CXCursor child) {
        return isKind(child, {CXCursor_VisibilityAttr, CXCursor_DLLExport});
      })) {
    return clang_getCursorVisibility(declaration) == CXVisibility_Default;
  }
  // A pragma, or an attribute of the namespace, shows only in the outcome.
  if (unit_.hidesByDefault() && clang_getCursorLinkage(declaration) == CXLinkage_External &&
      clang_getCursorVisibility(declaration) == CXVisibility_Default)
    return true;
  // In a static build the export macro is empty, but the API is just as public.
  const Position name = positionOf(declaration);
  const std::string_view before = unit_.bytesOf(name.file).substr(0, name.offset);
  const std::size_t head =
      std::min<std::size_t>(spanOf(declaration).begin, before.find_last_of("\r\n") + 1);
  bool hasMacro = false;
  for (const Token& token : lex(before.substr(head)))
    hasMacro =
        looksLikeExportMacro(token.text) || (hasMacro && !isOneOf(token.text, {";", "{", "}"}));
  return hasMacro;
}

SymbolId SymbolTable::fieldReturnedBy(CXCursor method) {
  constexpr Offset kLongestGetter = 400;
  const CXCursor definition = clang_getCursorDefinition(method);
  if (isNull(definition) || spanOf(definition).size() > kLongestGetter) return 0;
  const Tree tree(definition);
  const Node* body = tree.body();
  if (body == nullptr || body->children.size() != 1) return 0;
  const Node& statement = *body->children[0];
  if (!statement.is(CXCursor_ReturnStmt) || statement.operand() == nullptr) return 0;
  const Node& value = essenceOf(*statement.operand());
  return isOnThis(value) && value.referenced().kind == CXCursor_FieldDecl ? idOf(value.referenced())
                                                                          : 0;
}

SymbolId SymbolTable::classOf(CXType type) {
  Holding holding{};
  const CXCursor declaration = clang_getTypeDeclaration(heldType(type, holding));
  return isClass(declaration) ? idOf(declaration) : 0;
}

TypeFacts SymbolTable::describe(CXType type) {
  TypeFacts facts{.spelling = take(clang_getTypeSpelling(type)), .classId = classOf(type)};
  facts.isConst = clang_isConstQualifiedType(heldType(type, facts.holding)) != 0;
  facts.isScalar = isScalar(clang_getCanonicalType(type));
  return facts;
}

std::vector<Symbol> SymbolTable::sorted() && {
  std::vector<Symbol> symbols;
  symbols.reserve(symbols_.size());
  for (auto& [id, symbol] : symbols_) symbols.push_back(std::move(symbol));
  return symbols;
}

}  // namespace rehome::clang
