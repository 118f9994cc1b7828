#include "index/clang/type_speller.h"

#include <cctype>
#include <cstring>

#include "index/clang/analysis/contents.h"
#include "index/clang/analysis/type_nature.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

std::string spellingOfType(CXType type) { return take(clang_getTypeSpelling(type)); }

/// `__normal_iterator`, `_Rb_tree_iterator` and their like belong to one library.
bool isReservedWord(std::string_view word) {
  return word.starts_with("__") ||
         (word.size() > 1 && word[0] == '_' && std::isupper(word[1]) != 0);
}

bool isDeduced(CXType type) {
  while (type.kind == CXType_Pointer || isReferenceType(type)) type = clang_getPointeeType(type);
  if (type.kind == CXType_Elaborated) type = clang_Type_getNamedType(type);
  return type.kind == CXType_Auto;
}

std::string withUsualAliases(std::string text) {
  for (const char* name : {"string", "string_view", "ostream", "istream", "ostringstream",
                           "istringstream", "stringstream", "ofstream", "ifstream", "fstream"}) {
    text =
        replaceAll(text, "std::basic_" + std::string(name) + "<char>", "std::" + std::string(name));
  }
  text = replaceAll(text, "struct _IO_FILE", "FILE");
  text = replaceAll(text, "_IO_FILE", "FILE");
  return replaceAll(replaceAll(text, "(anonymous namespace)::", ""), " >", ">");
}

bool declaresMoveConstructor(CXType type) {
  return anyOf(childrenOf(patternOf(clang_getTypeDeclaration(type))), [](CXCursor member) {
    return clang_CXXConstructor_isMoveConstructor(member) != 0 &&
           clang_CXXMethod_isDeleted(member) == 0;
  });
}

/// All that does not depend on how the type is written.
SpelledType natureOf(CXType bare, Effects& effects) {
  const bool scalar = isScalar(bare);
  return {
      .isScalar = scalar,
      .isCheap = scalar || isLibraryHandle(bare),
      .isArray = isArrayType(bare),
      .isVariableLength = bare.kind == CXType_VariableArray,
      .isDependent = isDependentType(bare),
      .isPlainData = scalar || isLibraryHandle(bare) || clang_isPODType(bare) != 0 ||
                     (bare.kind == CXType_Record && isPlainData(clang_getTypeDeclaration(bare))),
      .isLibraryValue = isLibraryValue(bare),
      .isMovable = declaresMoveConstructor(bare),
      .endsQuietly = endsQuietly(bare, effects),
      .ownsMemory = ownsMemory(bare),
      .isAssignable = scalar || (!isArrayType(bare) && canBeAssignedLater(bare)),
      .mayKeepItsAddress = mayKeepItsAddress(bare),
      .showsMoves = showsMoves(bare),
      .hasMutablePart = hasMutablePart(bare)};
}

}  // namespace

TypeSpeller::TypeSpeller(const Tree& function, SymbolTable& symbols) : symbols_(symbols) {
  for (const Node& node : function.nodes()) {
    hasUsingDirective_ |= node.is(CXCursor_UsingDirective);
    const bool isOfLambda = node.parent != nullptr && node.parent->is(CXCursor_LambdaExpr);
    if ((isClass(node.cursor) || (isOfLambda && node.is(CXCursor_TemplateTypeParameter)) ||
         isKind(node.cursor, {CXCursor_TypedefDecl, CXCursor_TypeAliasDecl, CXCursor_EnumDecl,
                              CXCursor_UsingDeclaration, CXCursor_NamespaceAlias})) ||
        (node.is(CXCursor_VarDecl) && clang_isConstQualifiedType(node.type()) != 0 &&
         isScalar(node.type()))) {
      localNames_.insert(nameOf(node.cursor));
    }
  }
}

SpelledType TypeSpeller::describe(CXType type, CXCursor declaration) {
  if (type.kind == CXType_Invalid) return {};
  const CXType object = clang_getNonReferenceType(clang_getCanonicalType(type));
  const CXType bare = bareTypeOf(type);
  const bool decays =
      declaration.kind == CXCursor_ParmDecl &&
      (isArrayType(clang_getCanonicalType(type)) || bare.kind == CXType_FunctionProto) &&
      !isReferenceType(clang_getCanonicalType(type));
  Spelling spelling = spell(type, declaration, 0).value_or(Spelling());
  if (const std::size_t bracket = spelling.text.find('['); decays && bracket != std::string::npos) {
    const std::string rest = spelling.text.substr(spelling.text.find(']') + 1);
    spelling.text = spelling.text.substr(0, bracket) + (rest.empty() ? " *" : " (*)" + rest);
  }
  const auto [nature, isNew] = symbols_.natures().try_emplace(bare.data[0]);
  if (isNew) nature->second = natureOf(bare, symbols_.effects());
  SpelledType described = nature->second;
  described.text = std::move(spelling.text);
  described.named = std::move(spelling.named);
  described.isAsWritten = spelling.isAsWritten;
  described.isConst = !decays && clang_isConstQualifiedType(object) != 0;
  described.isVolatile = clang_isVolatileQualifiedType(object) != 0;
  if (!decays) return described;
  described.isScalar = described.isCheap = described.isPlainData = described.isAssignable = true;
  described.isArray = described.isVariableLength = false;
  return described;
}

std::optional<TypeSpeller::Spelling> TypeSpeller::spell(CXType type, CXCursor declaration,
                                                        int depth) {
  constexpr int kLongestChain = 6;
  if (auto written = asWritten(type, declaration)) return written;
  const CXType object = clang_getNonReferenceType(clang_getCanonicalType(type));
  auto borrowed = depth < kLongestChain ? fromInitialiser(bareTypeOf(type), declaration, depth + 1)
                                        : std::nullopt;
  if (!borrowed || isArrayType(object) || object.kind == CXType_Pointer) {
    if (auto plain = canonically(object); plain || object.kind == CXType_Pointer) return plain;
  }
  if (borrowed && borrowed->text.starts_with("const ")) borrowed->text.erase(0, 6);
  if (borrowed && clang_isConstQualifiedType(object) != 0) borrowed->text.insert(0, "const ");
  if (borrowed) borrowed->isAsWritten = false;
  return borrowed;
}

std::optional<TypeSpeller::Spelling> TypeSpeller::asWritten(CXType type, CXCursor declaration) {
  const bool hidesReference =
      isReferenceType(clang_getCanonicalType(type)) && !isReferenceType(type);
  if (isDeduced(type) || hidesReference || clang_isDeclaration(declaration.kind) == 0 ||
      declaration.kind == CXCursor_UnexposedDecl || (hasUsingDirective_ && !isDependentType(type)))
    return std::nullopt;
  Spelling spelling{
      spellingOfType(isReferenceType(type) ? clang_getPointeeType(type) : type), {}, true};
  for (const char* pack : {" &&...", " &...", "..."}) {
    if (spelling.text.ends_with(pack))
      spelling.text.resize(spelling.text.size() - std::strlen(pack));
  }
  // The arguments of a class template may have been deduced.
  if (type.kind == CXType_Elaborated && clang_Type_getNamedType(type).kind == CXType_Unexposed &&
      isClass(clang_getTypeDeclaration(type)) && !hasSubstring(spelling.text, "<") &&
      clang_Type_getNumTemplateArguments(clang_getCanonicalType(type)) > 0 &&
      !isDependentType(type))
    return std::nullopt;
  if (!isUsable(spelling.text)) return std::nullopt;
  for (const CXCursor child : childrenOf(declaration)) {
    if (!isKind(child, {CXCursor_TypeRef, CXCursor_TemplateRef})) continue;
    const CXCursor named = clang_getCursorReferenced(child);
    const SymbolId id = symbols_.idOf(named);
    if (id != 0 && contains(lex(spelling.text), nameOf(named))) spelling.named.push_back(id);
  }
  return spelling;
}

/// Borrows the name from a part of the initialiser that has the same type.
std::optional<TypeSpeller::Spelling> TypeSpeller::fromInitialiser(CXType type, CXCursor declaration,
                                                                  int depth) {
  if (isFunction(declaration) || isDependentType(type)) return std::nullopt;
  const Tree tree(declaration);
  for (const Node& node : tree.nodes()) {
    if (node.is(CXCursor_LambdaExpr)) break;
    if (!node.isExpression() || clang_equalTypes(bareTypeOf(node.type()), type) == 0) continue;
    const CXCursor named = node.referenced();
    std::optional<Spelling> spelling;
    if (node.is(CXCursor_CallExpr)) {
      spelling = asResultOf(node, depth);
    } else if (isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr}) &&
               isKind(named, {CXCursor_VarDecl, CXCursor_ParmDecl, CXCursor_FieldDecl}) &&
               !isInSystemHeader(named) &&
               isNull(clang_getSpecializedCursorTemplate(clang_getCursorSemanticParent(named)))) {
      spelling = spell(clang_getCursorType(named), named, depth);
    }
    if (spelling) return spelling;
  }
  return std::nullopt;
}

std::optional<TypeSpeller::Spelling> TypeSpeller::asResultOf(const Node& call, int depth) {
  const CXCursor callee = call.referenced();
  const CXCursor alias = clang_getTypeDeclaration(clang_getCursorResultType(callee));
  if (!isFunction(callee) || !isKind(alias, {CXCursor_TypedefDecl, CXCursor_TypeAliasDecl}))
    return std::nullopt;
  const std::string name = nameOf(alias);
  if (isInSystemHeader(alias) && isOneOf(name, {"size_type", "size_t"}))
    return Spelling{"std::size_t"};
  if (isInSystemHeader(alias) && name == "difference_type") return Spelling{"std::ptrdiff_t"};
  if (isReservedWord(name)) return std::nullopt;
  const CXCursor scope = clang_getCursorSemanticParent(alias);
  if (isNull(clang_getSpecializedCursorTemplate(scope)) && !isLocal(alias))
    return Spelling{qualify(scopeName(scope), name), {symbols_.idOf(alias)}};
  const Node* member = call.operand();
  const Node* object = member != nullptr ? member->operand() : nullptr;
  if (!name.ends_with("iterator") || object == nullptr) return std::nullopt;
  const Node& container = essenceOf(*object);
  const CXCursor variable = container.referenced();
  const bool isNamed =
      isKind(variable, {CXCursor_VarDecl, CXCursor_ParmDecl, CXCursor_FieldDecl}) &&
      container.type().kind != CXType_Pointer;
  auto spelling = isNamed ? spell(clang_getCursorType(variable), variable, depth)
                          : canonically(canonicalTypeOf(clang_getCursorSemanticParent(callee)));
  if (!spelling) return std::nullopt;
  if (spelling->text.starts_with("const ")) spelling->text.erase(0, 6);
  spelling->text += "::" + name;
  return spelling;
}

std::optional<TypeSpeller::Spelling> TypeSpeller::canonically(CXType type) {
  Spelling spelling{withUsualAliases(spellingOfType(type))};
  const bool isNameable =
      !isDependentType(type) && collectNames(type, spelling.named) && isUsable(spelling.text) &&
      !anyOf(lex(spelling.text), [](const Token& token) { return isReservedWord(token.text); });
  return isNameable ? std::optional(spelling) : std::nullopt;
}

/// False if a part of the type is local.
bool TypeSpeller::collectNames(CXType type, std::vector<SymbolId>& named) {
  for (std::vector pending{type}; !pending.empty();) {
    const CXType next = innermostTypeOf(pending.back());
    pending.pop_back();
    if (next.kind != CXType_Record && next.kind != CXType_Enum) continue;
    named.push_back(symbols_.idOf(clang_getTypeDeclaration(next)));
    if (named.back() == 0) return false;
    for (int i = clang_Type_getNumTemplateArguments(next); i > 0; --i)
      pending.push_back(clang_Type_getTemplateArgumentAsType(next, i - 1));
  }
  return true;
}

/// True if the text would mean the same outside the function.
bool TypeSpeller::isUsable(const std::string& text) const {
  if (hasSubstring(text, "(lambda") || hasSubstring(text, "(unnamed") ||
      hasSubstring(text, "(anonymous") || hasSubstring(text, "type-parameter") ||
      hasSubstring(text, "<dependent"))
    return false;
  const std::vector<Token> tokens = lex(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (isOneOf(tokens[i].text, {"auto", "decltype", "typeof"})) return false;
    if (localNames_.contains(tokens[i].text) && !writtenNameAt(tokens, i).isQualified())
      return false;
  }
  return true;
}

}  // namespace rehome::clang
