#include "index/clang/analysis/ownership.h"

#include <algorithm>

#include "index/clang/analysis/library.h"
#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

/// The types of the objects that a call makes or may change.
std::vector<CXType> typesFilledBy(const Node& call) {
  const CXCursor callee = call.referenced();
  std::vector<CXType> types;
  if (!isReferenceType(clang_getCanonicalType(clang_getCursorResultType(callee))))
    types.push_back(call.type());
  if (callee.kind == CXCursor_CXXMethod && clang_CXXMethod_isConst(callee) == 0)
    types.push_back(canonicalTypeOf(clang_getCursorSemanticParent(callee)));
  for (const Node* operand : call.children) {
    const CXType type = operand->type();
    const CXType object = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    if (operand->isExpression() && clang_isConstQualifiedType(object) == 0) types.push_back(object);
  }
  return types;
}

/// True for `p` and false for `new T`.
bool isExistingPointer(const Node* operand) {
  const Node& value = essenceOf(*operand);
  return value.type().kind == CXType_Pointer && !value.is(CXCursor_CXXNewExpr) &&
         clang_getPointeeType(value.type()).kind != CXType_FunctionProto;
}

}  // namespace

Likelihood Ownership::ofTransferAt(const Node& node) {
  if (isKind(node.cursor, {CXCursor_CXXStaticCastExpr, CXCursor_CStyleCastExpr}))
    return ownsMemory(node.type()) ? Likelihood::Certain : Likelihood::None;
  if (!node.is(CXCursor_CallExpr)) return Likelihood::None;
  const CXCursor callee = node.referenced();
  const std::vector<CXType> filled = typesFilledBy(node);
  if (!anyOf(filled, ownsMemory)) return Likelihood::None;
  if (transfersOwnership(callee)) return Likelihood::Certain;
  // An object behind a unique_ptr is there so that others can point to it.
  const bool isPointedTo = anyOf(filled, holdsUniquePointer);
  if (libraryCallOf(callee) != LibraryCall::Unknown) {
    const bool adopts =
        isPointedTo && !node.calls("make_unique") && anyOf(node.children, isExistingPointer);
    return adopts ? Likelihood::Certain : Likelihood::None;
  }
  if (isElidedCopy(node) || clang_CXXMethod_isDefaulted(callee) != 0) return Likelihood::None;
  return isPointedTo ? Likelihood::Certain : ofTransferIn(callee);
}

Likelihood Ownership::ofTransferIn(CXCursor function) {
  constexpr int kDeepestCall = 6;
  const CXCursor definition = clang_getCursorDefinition(function);
  if (!isFunction(definition) || isInSystemHeader(definition) ||
      clang_CXXMethod_isVirtual(function) != 0 || depth_ > kDeepestCall)
    return Likelihood::Possible;
  if (const Likelihood* known = lookUp(known_, definition)) return *known;
  known_[definition] = Likelihood::Possible;  // What a recursive call counts as.
  ++depth_;
  Likelihood most = Likelihood::None;
  const Tree tree(definition);
  for (const Node& node : tree.nodes()) most = std::max(most, ofTransferAt(node));
  --depth_;
  return known_[definition] = most;
}

}  // namespace rehome::clang
