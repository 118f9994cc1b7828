#include "index/clang/analysis/shape.h"

#include "support/collections.h"

namespace rehome::clang {
namespace {

bool isLiteral(const Node& node) {
  return isKind(node.cursor,
                {CXCursor_IntegerLiteral, CXCursor_FloatingLiteral, CXCursor_StringLiteral,
                 CXCursor_CharacterLiteral, CXCursor_CXXBoolLiteralExpr,
                 CXCursor_CXXNullPtrLiteralExpr, CXCursor_GNUNullExpr});
}

/// The operand of *, &, a conversion, std::move or a smart pointer's accessor; else null.
const Node* wrappedBy(const Node& value) {
  if (value.isUnary(CXUnaryOperator_Deref) || value.isUnary(CXUnaryOperator_AddrOf) ||
      isImplicitConstruction(value) || value.calls("operator->")) {
    return value.children.front();
  }
  if (!value.is(CXCursor_CallExpr) || value.children.empty() ||
      !isInSystemHeader(value.referenced()))
    return nullptr;
  if (value.calls("move") || value.calls("forward") || value.calls("operator*"))
    return value.children.back();
  return value.calls("get") ? value.children[0]->operand() : nullptr;
}

/// Looks through all of those.
const Node& plainly(const Node& node) {
  const Node* value = &essenceOf(node);
  while (const Node* inner = wrappedBy(*value)) value = &essenceOf(*inner);
  return *value;
}

bool isOwnField(const Node& node) { return isOnThis(plainly(node)); }

bool isSimple(const Node& node) {
  const Node& value = plainly(node);
  return isLiteral(value) || isOnThis(value) || value.is(CXCursor_DeclRefExpr) ||
         value.is(CXCursor_CXXThisExpr) ||
         (value.is(CXCursor_UnexposedExpr) && value.children.empty());
}

/// A name, or a chain of fields and calls without arguments that starts at one.
bool isPath(const Node& node) {
  for (const Node* value = &plainly(node); !isSimple(*value); value = &plainly(*value->operand())) {
    const bool step = value->is(CXCursor_MemberRefExpr) ||
                      (value->is(CXCursor_CallExpr) && value->children.size() == 1);
    if (!step || value->operand() == nullptr) return false;
  }
  return true;
}

/// What is left of assert, which expands to a void conditional or, under NDEBUG, a cast to void.
bool isAssertion(const Node& statement) {
  return statement.type().kind == CXType_Void && !statement.is(CXCursor_CallExpr) &&
         positionOf(statement.cursor).inMacroBody && statement.isExpression();
}

bool returnsSelf(const Node& statement) {
  return statement.is(CXCursor_ReturnStmt) && statement.operand() != nullptr &&
         plainly(*statement.operand()).is(CXCursor_CXXThisExpr);
}

}  // namespace

Shape shapeOf(const Node& body) {
  std::vector<const Node*> statements = body.children;
  std::erase_if(statements, [](const Node* one) {
    return isAssertion(*one) || returnsSelf(*one) || one->is(CXCursor_NullStmt);
  });
  if (statements.empty()) return Shape::Empty;
  const Node* expression =
      statements[0]->is(CXCursor_ReturnStmt) ? statements[0]->operand() : statements[0];
  if (statements.size() > 1) return Shape::Ordinary;
  if (expression == nullptr || isLiteral(essenceOf(*expression))) return Shape::Empty;
  if (isSimple(*expression)) return Shape::Accessor;
  const Node& value = plainly(*expression);
  const bool assigns = value.calls("operator=") ||
                       clang_getCursorBinaryOperatorKind(value.cursor) == CXBinaryOperator_Assign;
  if (assigns && isOwnField(*value.children.front()) && isSimple(*value.children.back()))
    return Shape::Accessor;
  if (value.is(CXCursor_MemberRefExpr) && isPath(value)) return Shape::Forwarder;
  const bool forwards = value.is(CXCursor_CallExpr) && !value.children.empty() &&
                        !nameOf(value.cursor).starts_with("operator") &&
                        isPath(*value.children[0]) &&
                        allOf(std::span(value.children).subspan(1),
                              [](const Node* argument) { return isSimple(*argument); });
  return forwards ? Shape::Forwarder : Shape::Ordinary;
}

}  // namespace rehome::clang
