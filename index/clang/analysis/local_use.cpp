#include "index/clang/analysis/local_use.h"

#include "index/clang/analysis/library.h"
#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome::clang {

bool decidesDeducedType(const Node& name, const SourceText& text) {
  const Node* user = name.parent;
  while (user->is(CXCursor_InitListExpr) || user->is(CXCursor_UnexposedExpr) ||
         (user->is(CXCursor_CallExpr) && user->referenced().kind == CXCursor_Constructor))
    user = user->parent;
  Span head;
  if (user->is(CXCursor_VarDecl) && user->parent != nullptr) {
    const Node& first = user->parent->is(CXCursor_DeclStmt) ? *user->parent : *user;
    head = {spanOf(first.cursor).begin, positionOf(user->cursor).offset};
  } else if (user->is(CXCursor_ReturnStmt)) {
    while (user != nullptr && !user->is(CXCursor_LambdaExpr)) user = user->parent;
    if (user != nullptr)
      head = {spanOf(user->cursor).begin, spanOf(user->children.back()->cursor).begin};
  }
  return contains(text.tokensIn(head), "decltype") && contains(text.tokensIn(head), "auto");
}

bool isAlignmentAsked(const Node& name, const SourceText& text) {
  const Node& user = *outermostOf(name).parent;
  return user.is(CXCursor_UnaryExpr) && text.tokenAt(spanOf(user.cursor).begin) != "sizeof";
}

bool mayChange(const Node& name, int depth) {
  constexpr int kLongestChain = 64;
  const Node& operand = outermostOf(name);
  const Node& user = *operand.parent;
  if (user.is(CXCursor_CXXForRangeStmt) && &operand != user.children.back()) {
    const CXType element = user.children.front()->type();
    const bool onlyReads = isReferenceType(element)
                               ? clang_isConstQualifiedType(clang_getPointeeType(element)) != 0
                               : isScalar(element);
    if (onlyReads && (isLibraryValue(name.type()) || isArrayType(name.type()))) return false;
  }
  // A parameter that is declared as an array is a pointer.
  if (user.is(CXCursor_ArraySubscriptExpr) && isArrayType(name.type()) &&
      name.referenced().kind == CXCursor_ParmDecl &&
      !isReferenceType(canonicalTypeOf(name.referenced())))
    return false;
  const Node& call = user.is(CXCursor_MemberRefExpr) ? *user.parent : user;
  if (depth < kLongestChain && call.is(CXCursor_CallExpr) && &operand == user.children.front() &&
      isLibraryValue(name.type()) &&
      isStandardElementAccess(nameOf(clang_getTypeDeclaration(name.type())), nameOf(call.cursor)))
    return mayChange(call, depth + 1);
  if (user.is(CXCursor_InitListExpr) && isScalar(name.type()) && copiesItsInitialisers(user.type()))
    return false;
  const bool isNumberOrString =
      isScalar(name.type()) ||
      nameOf(clang_getTypeDeclaration(clang_getCanonicalType(name.type()))) == "basic_string";
  if (user.is(CXCursor_CallExpr) && isNumberOrString && onlyFormats(user.referenced()))
    return false;
  // A template's operators have no conversions yet.
  const bool isRightSide = &operand != user.children.front();
  if (isScalar(name.type()) && isDependentType(user.type())) {
    if (user.is(CXCursor_ArraySubscriptExpr) || assigns(user)) return !isRightSide;
    if (user.is(CXCursor_BinaryOperator))
      return clang_getCursorBinaryOperatorKind(user.cursor) == CXBinaryOperator_Shr;
  }
  return !user.is(CXCursor_LambdaExpr) && mayMutate(name);
}

}  // namespace rehome::clang
