#include "index/clang/analysis/hidden_writes.h"

#include "index/clang/analysis/type_nature.h"

namespace rehome::clang {

bool isOpaque(CXCursor callee) {
  return clang_isDeclaration(callee.kind) == 0 || isInSystemHeader(callee) ||
         clang_CXXMethod_isDefaulted(callee) != 0 || !CursorEqual()(patternOf(callee), callee);
}

const Node* objectExposedBy(const Node& node) {
  if (!node.isExpression() || node.children.empty() || node.type().kind != CXType_Pointer)
    return nullptr;
  const CXType bytes = clang_getPointeeType(node.type());
  const Node& operand = *node.children.back();
  const bool isCast =
      isKind(node.cursor, {CXCursor_UnexposedExpr, CXCursor_CStyleCastExpr,
                           CXCursor_CXXStaticCastExpr, CXCursor_CXXReinterpretCastExpr});
  if (!isCast || !isScalar(bytes) || clang_isConstQualifiedType(bytes) != 0) return nullptr;
  return operand.type().kind == CXType_Pointer ? &operand : nullptr;
}

CXType typeLosingConst(const Node& cast) {
  if (!isKind(cast.cursor, {CXCursor_CXXConstCastExpr, CXCursor_CStyleCastExpr,
                            CXCursor_CXXFunctionalCastExpr}) ||
      cast.children.empty() || !cast.children.back()->isExpression())
    return {};
  const auto isConst = [](CXType type) { return clang_isConstQualifiedType(type) != 0; };
  const Node& operand = *cast.children.back();
  // A cast to a value first reads its operand, which takes the const off.
  if (isConst(operand.type()) && !isConst(cast.type()) && cast.type().kind != CXType_Void)
    return operand.type();
  const CXType from = clang_getPointeeType(withoutImplicit(operand).type());
  const bool drops = cast.type().kind == CXType_Pointer && isConst(from) &&
                     !isConst(clang_getPointeeType(cast.type()));
  return drops && from.kind != CXType_Char_S && from.kind != CXType_Char_U ? from : CXType{};
}

void assumeWritten(const Node& node, Use& use) {
  if (node.referenced().kind == CXCursor_EnumConstantDecl) return;
  const CXType type = node.type();
  CXType object = type;
  if (type.kind == CXType_Pointer) object = clang_getPointeeType(type);
  if (isSmartPointer(type)) object = clang_Type_getTemplateArgumentAsType(type, 0);
  use.traits.mutatesPointee |= clang_isConstQualifiedType(object) == 0;
  const bool isOnlyFollowed = clang_equalTypes(object, type) == 0 &&
                              (use.role == Role::MemberAccess || use.role == Role::Dereference);
  if (use.subject == Subject::This || isOnlyFollowed || clang_isConstQualifiedType(type) != 0)
    return;
  use.traits.mutates = use.traits.escapes = true;
  use.traits.isValueRead = false;
}

}  // namespace rehome::clang
