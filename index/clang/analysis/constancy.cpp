#include "index/clang/analysis/constancy.h"

#include <vector>

#include "index/clang/analysis/type_nature.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

CXEvalResultKind kindOfValue(CXCursor variable) {
  const std::unique_ptr<void, decltype(&clang_EvalResult_dispose)> value(
      clang_Cursor_Evaluate(variable), clang_EvalResult_dispose);
  return value ? clang_EvalResult_getKind(value.get()) : CXEval_UnExposed;
}

bool namesFixedValue(CXCursor named) {
  if (isKind(named, {CXCursor_EnumConstantDecl, CXCursor_NonTypeTemplateParameter})) return true;
  if (named.kind != CXCursor_VarDecl || clang_isConstQualifiedType(canonicalTypeOf(named)) == 0)
    return false;
  const CXEvalResultKind kind = kindOfValue(named);
  return kind == CXEval_Int || (kind == CXEval_Float && !isLocal(named));
}

enum class Leeway : std::uint8_t { None, ReadsLocals, BuildsValues };

bool isQuietWith(const Node& node, Effects& effects, Leeway leeway);

/// It only stores its arguments and constants, in numbers, pointers and library values.
bool isPlainConstructor(CXCursor constructor, Effects& effects) {
  const auto isQuietPart = [&](CXCursor part) {
    const Tree tree(part);
    return allOf(tree.root().children, [&](const Node* child) {
      if (child->is(CXCursor_CompoundStmt)) return child->children.empty();
      const Node& value = essenceOf(*child);
      return (value.is(CXCursor_DeclRefExpr) && value.referenced().kind == CXCursor_ParmDecl &&
              isScalar(canonicalTypeOf(value.referenced()))) ||
             isQuietWith(*child, effects, Leeway::None);
    });
  };
  const auto isPlainMember = [&](CXCursor member) {
    const CXType type = canonicalTypeOf(member);
    if (member.kind == CXCursor_FieldDecl)
      return (clang_isPODType(type) != 0 || isLibraryValue(type)) && isQuietPart(member);
    return member.kind != CXCursor_CXXBaseSpecifier;
  };
  const CXCursor definition = clang_getCursorDefinition(constructor);
  const auto members = childrenOf(clang_getCursorSemanticParent(constructor));
  return !members.empty() && allOf(members, isPlainMember) &&
         (clang_CXXMethod_isDefaulted(constructor) != 0 ||
          (!isNull(definition) && isQuietPart(definition)));
}

/// Judges the node without its operands.
bool isQuietNode(const Node& node, Effects& effects, Leeway leeway) {
  const bool readsLocals = leeway == Leeway::ReadsLocals;
  const CXCursor named = node.referenced();
  // Before C++17, a copy that may be elided names no constructor.
  const bool isElided = isNull(named) && node.children.size() == 1 && isLibraryValue(node.type());
  const bool buildsValue = leeway == Leeway::BuildsValues && named.kind == CXCursor_Constructor &&
                           node.is(CXCursor_CallExpr) && !isInSystemHeader(named) &&
                           endsQuietly(node.type(), effects) && isPlainConstructor(named, effects);
  if (node.is(CXCursor_CallExpr) && !isElided && !buildsValue) {
    const bool isHarmless = named.kind == CXCursor_Constructor &&
                            (isLibraryValue(node.type()) || isLibraryHandle(node.type()) ||
                             clang_CXXMethod_isDefaulted(named) != 0);
    if (!isHarmless || !endsQuietly(node.type(), effects) ||
        (!isInSystemHeader(named) && clang_isPODType(node.type()) == 0))
      return false;
  }
  if (isKind(node.cursor, {CXCursor_MemberRefExpr, CXCursor_CXXNewExpr, CXCursor_CXXThisExpr,
                           CXCursor_LambdaExpr}))
    return false;
  if (readsLocals && (assigns(node) || node.isUnary(CXUnaryOperator_Deref) ||
                      node.is(CXCursor_ArraySubscriptExpr) ||
                      clang_getCursorBinaryOperatorKind(node.cursor) == CXBinaryOperator_Div ||
                      clang_getCursorBinaryOperatorKind(node.cursor) == CXBinaryOperator_Rem))
    return false;
  if (node.is(CXCursor_DeclRefExpr)) {
    if (readsLocals && isLocal(named) && isScalar(canonicalTypeOf(named))) return true;
    if (!namesFixedValue(named)) return false;
  }
  return true;
}

bool isQuietWith(const Node& node, Effects& effects, Leeway leeway) {
  for (std::vector pending{&node}; !pending.empty();) {
    const Node& next = *pending.back();
    pending.pop_back();
    if (!isQuietNode(next, effects, leeway)) return false;
    append(pending, next.children);
  }
  return true;
}

bool isLibraryObserver(CXCursor method) {
  return isLibraryValue(canonicalTypeOf(clang_getCursorSemanticParent(method))) &&
         isOneOf(nameOf(method), {"size", "length", "empty", "has_value", "operator bool", "get"});
}

/// Judges the node without its operands, and a call without the function that it names.
bool cannotFail(const Node& node) {
  if (!node.isExpression() && clang_isStatement(node.cursor.kind) == 0) return true;
  if (clang_isVolatileQualifiedType(node.type()) != 0) return false;
  switch (node.cursor.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_ReturnStmt:
    case CXCursor_IfStmt:
    case CXCursor_ParenExpr:
    case CXCursor_UnexposedExpr:
    case CXCursor_ConditionalOperator:
    case CXCursor_CXXThisExpr:
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr: return true;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXStaticCastExpr: return isScalar(node.type());
    case CXCursor_CallExpr:
      return node.referenced().kind != CXCursor_Constructor && isFunction(node.referenced());
    case CXCursor_DeclRefExpr: return namesFixedValue(node.referenced());
    case CXCursor_MemberRefExpr:
      return !isReferenceType(canonicalTypeOf(node.referenced())) &&
             (isOnThis(node) || node.operand()->type().kind != CXType_Pointer);
    case CXCursor_UnaryOperator: return !node.isUnary(CXUnaryOperator_Deref) && !assigns(node);
    case CXCursor_BinaryOperator: {
      const auto kind = clang_getCursorBinaryOperatorKind(node.cursor);
      const bool divides = kind == CXBinaryOperator_Div || kind == CXBinaryOperator_Rem;
      return !assigns(node) &&
             (!divides || essenceOf(*node.children.back()).is(CXCursor_IntegerLiteral) ||
              node.type().kind == CXType_Float || node.type().kind == CXType_Double);
    }
    default: return false;
  }
}

bool alwaysReturnsWithin(CXCursor method, int calls) {
  if (isInSystemHeader(method)) return isLibraryObserver(method);
  const CXCursor definition = clang_getCursorDefinition(method);
  if (calls == 0 || isNull(definition) || clang_CXXMethod_isVirtual(method) != 0) return false;
  const Tree tree(definition);
  return allOf(tree.nodes(), [&](const Node& node) {
    return cannotFail(node) &&
           (!node.is(CXCursor_CallExpr) || alwaysReturnsWithin(node.referenced(), calls - 1));
  });
}

}  // namespace

bool hasKnownInteger(CXCursor variable) { return kindOfValue(variable) == CXEval_Int; }

bool isQuiet(const Node& node, Effects& effects) {
  return isQuietWith(node, effects, Leeway::None);
}

bool isQuietButForValues(const Node& node, Effects& effects) {
  return isQuietWith(node, effects, Leeway::BuildsValues);
}

bool isQuietButForLocals(const Node& node, Effects& effects) {
  return isQuietWith(node, effects, Leeway::ReadsLocals);
}

bool alwaysReturns(CXCursor method) {
  constexpr int kDeepestCall = 3;
  return alwaysReturnsWithin(method, kDeepestCall);
}

bool needsConstant(const Node& expression, const SourceText& text) {
  const Offset offset = positionOf(expression.cursor).offset;
  for (const Node* inner = &expression; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    if (isKind(outer.cursor, {CXCursor_DeclRefExpr, CXCursor_StaticAssert})) return true;
    if (outer.is(CXCursor_CaseStmt)) return inner != outer.children.back();
    if (outer.is(CXCursor_IfStmt) && inner == outer.children.front())
      return isIfConstexprAt(text, text.indexAt(spanOf(outer.cursor).begin));
    if (clang_isStatement(outer.cursor.kind) != 0) return false;
    if (outer.isExpression()) continue;
    const CXCursor value = initialValueOf(outer.cursor);
    const Node& whole = outer.parent != nullptr ? *outer.parent : outer;
    const Span head{spanOf((whole.is(CXCursor_DeclStmt) ? whole : outer).cursor).begin,
                    positionOf(outer.cursor).offset};
    return isNull(value) || !spanOf(value).contains(offset) ||
           contains(text.tokensIn(head), "constexpr");
  }
  return false;
}

}  // namespace rehome::clang
