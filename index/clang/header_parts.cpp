#include "index/clang/header_parts.h"

#include "support/collections.h"
#include "support/names.h"

namespace rehome::clang {
namespace {

bool isOutsideTemplates(CXCursor declaration) {
  for (CXCursor scope = declaration; clang_isDeclaration(scope.kind) != 0;
       scope = clang_getCursorSemanticParent(scope)) {
    if (!isKind(scope, {CXCursor_FunctionDecl, CXCursor_CXXMethod, CXCursor_ClassDecl,
                        CXCursor_StructDecl, CXCursor_Namespace, CXCursor_LinkageSpec}) ||
        !isNull(clang_getSpecializedCursorTemplate(scope)))
      return false;
  }
  return true;
}

}  // namespace

std::optional<HeaderPart> headerPartAt(const Node& node) {
  const CXCursor cursor = node.cursor;
  const bool isForward = isKind(cursor, {CXCursor_ClassDecl, CXCursor_StructDecl}) &&
                         clang_isCursorDefinition(cursor) == 0 &&
                         !isClass(clang_getCursorSemanticParent(cursor));
  if (!isForward && !isKind(cursor, {CXCursor_FunctionDecl, CXCursor_CXXMethod}))
    return std::nullopt;
  if (!isIdentifier(nameOf(cursor)) || clang_CXXMethod_isVirtual(cursor) != 0 ||
      positionOf(cursor).inMacroBody || isLocal(cursor) ||
      clang_getCursorLinkage(cursor) != CXLinkage_External || !isOutsideTemplates(cursor) ||
      (node.parent != nullptr && node.parent->is(CXCursor_FriendDecl)))
    return std::nullopt;
  HeaderPart part{.span = spanOf(cursor),
                  .name = positionOf(cursor).offset,
                  .access = std::uint8_t(clang_getCXXAccessSpecifier(cursor)),
                  .isFunction = !isForward};
  const auto* body =
      findIf(node.children, [](const Node* child) { return child->is(CXCursor_CompoundStmt); });
  part.body = body != nullptr ? spanOf((*body)->cursor).begin : part.span.end;
  return part;
}

}  // namespace rehome::clang
