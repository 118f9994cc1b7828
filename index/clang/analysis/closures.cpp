#include "index/clang/analysis/closures.h"

#include <span>
#include <string>

#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

bool mentionsClosure(CXType type) {
  return hasSubstring(take(clang_getTypeSpelling(type)), "(lambda at ");
}

/// In a template, a variable that holds a lambda has no type yet.
bool isClosure(const Node& expression) {
  const Node& value = essenceOf(expression);
  if (value.is(CXCursor_LambdaExpr) || mentionsClosure(value.type())) return true;
  return value.is(CXCursor_DeclRefExpr) && value.referenced().kind == CXCursor_VarDecl &&
         initialValueOf(value.referenced()).kind == CXCursor_LambdaExpr;
}

/// For a call in a template, which only an instantiation resolves.
bool mayGiveClosureToProject(const Node& call) {
  if (call.children.empty() ||
      !anyOf(std::span(call.children).subspan(1), [](const Node* one) { return isClosure(*one); }))
    return false;
  const Node& callee = withoutImplicit(*call.children.front());
  if (callee.is(CXCursor_MemberRefExpr))
    return callee.operand() == nullptr || !isLibraryValue(callee.operand()->type());
  const Node* const* overloads =
      findIf(callee.children, [](const Node* one) { return one->is(CXCursor_OverloadedDeclRef); });
  const unsigned count =
      overloads != nullptr ? clang_getNumOverloadedDecls((*overloads)->cursor) : 0;
  for (unsigned i = 0; i < count; ++i) {
    if (!isInSystemHeader(clang_getOverloadedDecl((*overloads)->cursor, i))) return true;
  }
  return count == 0;
}

/// True if the value goes straight to a library's function, as a comparator does to `qsort`.
bool goesToLibrary(const Node& value) {
  const Node* user = outermostOf(value).parent;
  return user != nullptr && user->is(CXCursor_CallExpr) && isFunction(user->referenced()) &&
         user->referenced().kind == CXCursor_FunctionDecl && isInSystemHeader(user->referenced());
}

bool isInLambdaExpression(const Node& node) {
  const Node* outer = node.parent;
  while (outer != nullptr && !outer->is(CXCursor_LambdaExpr)) outer = outer->parent;
  return outer != nullptr;
}

}  // namespace

bool isMadeForClosure(CXCursor declaration) {
  // A USR writes a class without a name as `@Sa`. In `@S@Sample`, a name goes on after that.
  const std::string usr = usrOf(declaration);
  for (auto at = usr.find("@Sa"); at != std::string::npos; at = usr.find("@Sa", at + 1)) {
    if (!isIdentifierCharacter(usr[at + 3])) return true;
  }
  return false;
}

bool ClosureTests::isAt(const Node& node) {
  const CXCursor named = node.referenced();
  switch (node.cursor.kind) {
    case CXCursor_CallExpr:
      if (!isFunction(named)) return isDependentType(node.type()) && mayGiveClosureToProject(node);
      if (isInSystemHeader(named) || !isMadeForClosure(named)) return false;
      // As a pointer to a function, a lambda has an address.
      if (named.kind == CXCursor_ConversionFunction) return !goesToLibrary(node);
      return isInCallee(named);
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
      if (isNull(named) || isInSystemHeader(named)) return false;
      if (isFunction(named))
        return node.is(CXCursor_DeclRefExpr) && isMadeForClosure(named) &&
               !outermostOf(node).parent->is(CXCursor_CallExpr);
      return hasGlobalStorage(named) && isMadeForClosure(named);
    case CXCursor_CXXTypeidExpr:
      return depth_ > 0 || anyOf(node.children, [](const Node* one) { return isClosure(*one); });
    case CXCursor_ReturnStmt:
      return depth_ == 0 && node.operand() != nullptr && mentionsClosure(node.operand()->type()) &&
             !isInLambdaExpression(node);
    default: return false;
  }
}

bool ClosureTests::isInCallee(CXCursor function) {
  constexpr int kDeepestCall = 16;
  if (clang_CXXMethod_isDefaulted(function) != 0) return false;
  const CXCursor definition = clang_getCursorDefinition(function);
  if (isNull(definition) || depth_ > kDeepestCall) return true;
  if (const auto [entry, isNew] = known_.try_emplace(definition, false); !isNew)
    return entry->second;
  ++depth_;
  const bool tests = anyOf(Tree(definition).nodes(),
                           [&](const Node& node) { return node.parent != nullptr && isAt(node); });
  --depth_;
  return known_[definition] = tests;
}

}  // namespace rehome::clang
