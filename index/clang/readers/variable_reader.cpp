// How a variable outside any function begins and ends its life.
#include "index/clang/analysis/constancy.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/body_reader.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

/// These have constexpr constructors, and destructors that do nothing.
bool isLibraryPrimitive(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  return isClass(declaration) && isInSystemHeader(declaration) &&
         isOneOf(nameOf(declaration), {"mutex", "atomic", "atomic_flag", "once_flag"});
}

}  // namespace

VariableFacts readVariable(CXCursor declaration, BodyContext& context) {
  const Tree tree(declaration);
  const Position name = positionOf(declaration);
  const SourceText& text = context.unit.textOf(name.file);
  const CXType type = canonicalTypeOf(declaration);
  Effects& effects = context.symbols.effects();
  VariableFacts variable{context.symbols.idOf(declaration), context.unit.pathOf(name.file),
                         name.offset, builtInNameOf(type)};
  variable.isDefinition = clang_isCursorDefinition(declaration) != 0;
  variable.isArray = isArrayType(type);
  variable.isForOthers =
      clang_Cursor_hasAttrs(declaration) != 0 ||
      clang_getCursorSemanticParent(clang_getCanonicalCursor(declaration)).kind ==
          CXCursor_LinkageSpec;

  const auto countOf = [&](CXCursorKind kind) {
    return std::ranges::count_if(tree.nodes(), [&](const Node& node) { return node.is(kind); });
  };
  const bool isConstexpr =
      contains(text.tokensIn({spanOf(declaration).begin, name.offset}), "constexpr");
  const bool isPrimitive = isLibraryPrimitive(type) && countOf(CXCursor_DeclRefExpr) == 0 &&
                           countOf(CXCursor_CXXNewExpr) == 0;
  variable.startsQuietly = isConstexpr || isPrimitive || isQuietButForValues(tree.root(), effects);
  variable.endsQuietly = isConstexpr || isPrimitive || endsQuietly(type, effects);
  variable.runsNoCode =
      isConstexpr || isPrimitive ||
      (isQuiet(tree.root(), effects) && (clang_isPODType(type) != 0 || isLibraryHandle(type)));

  variable.outlivesAll = variable.runsNoCode || (type.kind == CXType_Record &&
                                                 isPlainData(clang_getTypeDeclaration(type)));

  const CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
  const Token* literal =
      isNull(value) ? nullptr : loneLiteralIn(text, rangeOf(spanOf(value), text));
  if (literal != nullptr && !variable.type.empty() && clang_isConstQualifiedType(type) != 0 &&
      clang_isVolatileQualifiedType(type) == 0)
    variable.literal = literal->span();
  return variable;
}

}  // namespace rehome::clang
