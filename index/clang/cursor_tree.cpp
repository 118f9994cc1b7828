#include "index/clang/cursor_tree.h"

#include "support/collections.h"

namespace rehome::clang {
namespace {

bool isImplicit(const Node& node) {
  return node.is(CXCursor_UnexposedExpr) && node.children.size() == 1 &&
         node.children[0]->isExpression();
}

bool isWrapper(const Node* node) {
  return node != nullptr && (isImplicit(*node) || node->is(CXCursor_ParenExpr));
}

bool isConst(CXType type) { return clang_isConstQualifiedType(type) != 0; }

bool isArray(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool letsMutate(const Node& pointer) {
  const CXType type = outermostOf(pointer).type();
  return type.kind == CXType_Pointer ? !isConst(clang_getPointeeType(type))
                                     : type.kind != CXType_Bool;
}

bool mayMutateAt(const Node& object, int depth);

bool memberMutates(const Node* access, int depth = 0) {
  if (access == nullptr || !access->is(CXCursor_MemberRefExpr)) return true;
  const CXCursor member = access->referenced();
  if (isNull(member)) return true;
  if (isFunction(member)) {
    return clang_CXXMethod_isConst(member) == 0 && clang_CXXMethod_isStatic(member) == 0;
  }
  const bool partOfObject = member.kind == CXCursor_FieldDecl &&
                            clang_CXXField_isMutable(member) == 0 &&
                            canonicalTypeOf(member).kind != CXType_LValueReference;
  return partOfObject && mayMutateAt(*access, depth);
}

bool mayMutateAt(const Node& object, int depth) {
  constexpr int kLongestPath = 64;  // As in `a.b[0].c`.
  if (isConst(object.type())) return false;
  if (depth > kLongestPath) return true;
  const Node* outer = &object;
  for (; isWrapper(outer->parent); outer = outer->parent) {
    if (!isImplicit(*outer->parent)) continue;
    const CXType converted = outer->parent->type();
    if (isArray(outer->type()) && converted.kind == CXType_Pointer) {
      const Node* user = outermostOf(*outer).parent;
      return user->is(CXCursor_ArraySubscriptExpr) ? mayMutateAt(*user, depth + 1)
                                                   : letsMutate(*outer);
    }
    if (isConst(converted) || isScalar(converted)) return false;
  }
  const Node* user = outer->parent;
  if (user == nullptr || user->is(CXCursor_UnaryExpr)) return false;
  if (user->is(CXCursor_MemberRefExpr)) return memberMutates(user, depth + 1);
  if (user->is(CXCursor_ConditionalOperator)) return mayMutateAt(*user, depth + 1);
  return !user->isUnary(CXUnaryOperator_AddrOf) || letsMutate(*user);
}

bool isNullLiteral(const Node& node) {
  return isKind(essenceOf(node).cursor,
                {CXCursor_CXXNullPtrLiteralExpr, CXCursor_GNUNullExpr, CXCursor_IntegerLiteral});
}

bool testsForNull(const Node& outermost) {
  if (outermost.type().kind == CXType_Bool) return true;
  const Node& user = *outermost.parent;
  if (user.is(CXCursor_MemberRefExpr)) return nameOf(user.cursor) == "operator bool";
  const auto kind = clang_getCursorBinaryOperatorKind(user.cursor);
  const bool compares = kind == CXBinaryOperator_EQ || kind == CXBinaryOperator_NE ||
                        user.calls("operator==") || user.calls("operator!=");
  return compares && anyOf(user.children, [](const Node* side) { return isNullLiteral(*side); });
}

Consumption consumptionOfObject(const Node& object, Role whole) {
  const Node& outermost = outermostOf(object);
  const Node& user = *outermost.parent;
  // An implicit conversion is a member access too, but one that has no text.
  if (user.is(CXCursor_MemberRefExpr) && spanOf(user.cursor).end > spanOf(outermost.cursor).end) {
    return {Role::MemberAccess, &outermost, mayMutate(object)};
  }
  if (whole == Role::Other && user.isUnary(CXUnaryOperator_AddrOf)) return {Role::Address, &user};
  return {whole, &object, mayMutate(object)};
}

Consumption consumptionOfPointer(const Node& name) {
  const Node& outermost = outermostOf(name);
  const Node& user = *outermost.parent;
  const bool smart = name.type().kind != CXType_Pointer;
  if (testsForNull(outermost)) return {Role::NullTest, &user};
  if (user.isUnary(CXUnaryOperator_AddrOf)) return {Role::Address, &user, true};
  if (user.isUnary(CXUnaryOperator_Deref) || (smart && user.calls("operator*"))) {
    return consumptionOfObject(user, Role::Dereference);
  }
  if (!smart && user.is(CXCursor_MemberRefExpr))
    return {Role::MemberAccess, &outermost, memberMutates(&user)};
  if (smart && user.calls("operator->")) {
    return {Role::MemberAccess, &outermost, memberMutates(outermostOf(user).parent)};
  }
  if (smart && user.is(CXCursor_MemberRefExpr) && user.parent->calls("get")) {
    const Consumption raw = consumptionOfPointer(*user.parent);
    return {raw.role == Role::NullTest ? raw.role : Role::RawPointer, user.parent,
            raw.mutatesPointee};
  }
  return {Role::Other, &name, smart || letsMutate(name)};
}

}  // namespace

bool Node::isUnary(CXUnaryOperatorKind kind) const {
  return is(CXCursor_UnaryOperator) && clang_getCursorUnaryOperatorKind(cursor) == kind;
}

bool Node::calls(std::string_view name) const {
  return is(CXCursor_CallExpr) && nameOf(cursor) == name;
}

const Node* Node::operand() const {
  const auto* found = findIf(children, [](const Node* child) { return child->isExpression(); });
  return found != nullptr ? *found : nullptr;
}

Tree::Tree(CXCursor root) {
  // No recursion: a long chain of operators nests thousands deep.
  std::vector<std::pair<CXCursor, Node*>> pending{{root, nullptr}};
  while (!pending.empty()) {
    const auto [cursor, parent] = pending.back();
    pending.pop_back();
    Node& node = nodes_.emplace_back(Node{cursor, parent});
    if (parent != nullptr) parent->children.push_back(&node);
    const auto children = childrenOf(cursor);
    for (auto child = children.rbegin(); child != children.rend(); ++child)
      pending.emplace_back(*child, &node);
  }
}

const Node* Tree::body() const {
  const auto* found = findIf(root().children, [](const Node* child) {
    return clang_isStatement(child->cursor.kind) != 0;
  });
  return found != nullptr ? *found : nullptr;
}

const Node& withoutImplicit(const Node& node) {
  const Node* inner = &node;
  while (isImplicit(*inner)) inner = inner->children[0];
  return *inner;
}

bool isImplicitConstruction(const Node& node) {
  return node.is(CXCursor_CallExpr) && node.children.size() == 1 &&
         node.referenced().kind == CXCursor_Constructor &&
         spanOf(node.cursor) == spanOf(node.children[0]->cursor);
}

const Node& essenceOf(const Node& node) {
  for (const Node* inner = &withoutImplicit(node);; inner = &withoutImplicit(*inner->operand())) {
    const bool copies = isImplicitConstruction(*inner) &&
                        (clang_CXXConstructor_isCopyConstructor(inner->referenced()) != 0 ||
                         clang_CXXConstructor_isMoveConstructor(inner->referenced()) != 0);
    const bool transparent = copies || inner->is(CXCursor_ParenExpr);
    if (!transparent || inner->operand() == nullptr) return *inner;
  }
}

const Node& outermostOf(const Node& node) {
  const Node* outer = &node;
  while (isWrapper(outer->parent)) outer = outer->parent;
  return *outer;
}

bool assigns(const Node& node) {
  const auto unary = clang_getCursorUnaryOperatorKind(node.cursor);
  return node.is(CXCursor_CompoundAssignOperator) ||
         (node.is(CXCursor_BinaryOperator) &&
          clang_getCursorBinaryOperatorKind(node.cursor) == CXBinaryOperator_Assign) ||
         (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

CXCursor classOfObject(CXType type) {
  type = clang_getCanonicalType(type);
  while (isArray(type)) type = clang_getArrayElementType(type);
  return type.kind == CXType_Record ? clang_getTypeDeclaration(type) : clang_getNullCursor();
}

bool isScalar(CXType type) {
  return (type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin &&
          type.kind != CXType_Dependent) ||
         type.kind == CXType_Pointer || type.kind == CXType_Enum ||
         type.kind == CXType_MemberPointer;
}

bool isArrayType(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

bool isSmartPointer(CXType type) {
  if (type.kind != CXType_Record) return false;
  const CXCursor declaration = clang_getTypeDeclaration(type);
  return isOneOf(nameOf(declaration), {"unique_ptr", "shared_ptr"}) &&
         isInSystemHeader(declaration);
}

bool isOnThis(const Node& member) {
  if (!member.is(CXCursor_MemberRefExpr)) return false;
  if (member.operand() == nullptr) return true;
  const Node* object = &essenceOf(*member.operand());
  if (object->isUnary(CXUnaryOperator_Deref)) object = &essenceOf(*object->operand());
  return object->is(CXCursor_CXXThisExpr);
}

bool mayMutate(const Node& object) { return mayMutateAt(object, 0); }

Consumption consumptionOf(const Node& name) {
  const CXType type = name.type();
  Consumption consumption = type.kind == CXType_Pointer || isSmartPointer(type)
                                ? consumptionOfPointer(name)
                                : consumptionOfObject(name, Role::Other);
  for (const Node* outer = name.parent; isScalar(type) && isWrapper(outer); outer = outer->parent) {
    if (!isImplicit(*outer)) continue;
    consumption.isValueRead = !isConst(outer->type());
    break;
  }
  return consumption;
}

bool isConditional(const Node& node) {
  for (const Node* inner = &node; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    const bool first = inner == outer.children.front();
    const bool last = inner == outer.children.back();
    switch (outer.cursor.kind) {
      case CXCursor_LambdaExpr:
      case CXCursor_UnaryExpr:
      case CXCursor_CXXCatchStmt: return true;
      case CXCursor_IfStmt:
      case CXCursor_WhileStmt:
      case CXCursor_SwitchStmt:
      case CXCursor_ConditionalOperator:
        if (!first) return true;
        break;
      case CXCursor_ForStmt:  // Of four parts the third is the step; of fewer, any but the first
                              // may be.
        if (!first && (outer.children.size() < 4 || inner != outer.children[1])) return true;
        break;
      case CXCursor_CXXForRangeStmt:
        if (last) return true;
        break;
      case CXCursor_BinaryOperator: {
        const auto kind = clang_getCursorBinaryOperatorKind(outer.cursor);
        if (last && (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)) return true;
        break;
      }
      default: break;
    }
  }
  return false;
}

}  // namespace rehome::clang
