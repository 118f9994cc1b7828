#include "index/clang/analysis/pointer_flow.h"

#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

using Goes = Destination::Kind;

/// The local variable that `x`, `x.a` or `x[i]` is part of.
Destination variableAround(const Node* place) {
  while (place != nullptr) {
    const Node& essence = essenceOf(*place);
    if (essence.is(CXCursor_DeclRefExpr)) {
      const CXCursor variable = essence.referenced();
      const bool isOwn = isLocal(variable) && !isReferenceType(canonicalTypeOf(variable)) &&
                         clang_Cursor_hasVarDeclGlobalStorage(variable) != 1;
      return {isOwn ? Goes::Variable : Goes::Anywhere, variable};
    }
    if (!isKind(essence.cursor, {CXCursor_MemberRefExpr, CXCursor_ArraySubscriptExpr})) break;
    place = essence.operand();
    if (place != nullptr && essenceOf(*place).type().kind == CXType_Pointer) break;
  }
  return {Goes::Anywhere};
}

/// The position among the callee's parameters; negative for the receiver or the callee itself.
int parameterIndexOf(const Node& call, const Node& operand) {
  const CXCursor callee = call.referenced();
  const bool countsReceiver = callee.kind == CXCursor_CXXMethod && !call.children.empty() &&
                              !withoutImplicit(*call.children[0]).is(CXCursor_MemberRefExpr) &&
                              clang_CXXMethod_isStatic(callee) == 0;
  const bool isOperator = countsReceiver || (callee.kind == CXCursor_CXXMethod &&
                                             clang_Cursor_getNumArguments(call.cursor) >
                                                 clang_Cursor_getNumArguments(callee) &&
                                             nameOf(callee).starts_with("operator"));
  for (int i = 0; i < clang_Cursor_getNumArguments(call.cursor); ++i) {
    if (clang_Cursor_getArgument(call.cursor, i).data[1] == operand.cursor.data[1])
      return isOperator ? i - 1 : i;
  }
  return -1;
}

bool libraryKeepsArgument(const std::string& function) {
  return isOneOf(function, {"pthread_create", "pthread_setspecific", "strtok", "setbuf", "setvbuf",
                            "putenv", "on_exit", "async", "swap", "exchange", "fill", "fill_n"});
}

bool changesItsClass(CXCursor method) {
  return method.kind == CXCursor_CXXMethod && clang_CXXMethod_isConst(method) == 0 &&
         clang_CXXMethod_isStatic(method) == 0;
}

const Node* receiverOf(const Node& call) {
  const Node* first = call.operand();
  if (first == nullptr) return nullptr;
  const bool isNamed = first->is(CXCursor_MemberRefExpr) && isFunction(first->referenced());
  const Node* receiver = isNamed ? first->operand() : first;
  return receiver != nullptr && receiver->type().kind != CXType_Pointer ? receiver : nullptr;
}

}  // namespace

Destination PointerFlow::follow(const Node& start, Carrier carrier) {
  for (const Node* node = &start; node->parent != nullptr; node = node->parent) {
    const Node& user = *node->parent;
    const CXType type = user.type();
    const bool isObject = carrier == Carrier::Object;
    switch (user.cursor.kind) {
      case CXCursor_ParenExpr: break;
      case CXCursor_ConditionalOperator:
        if (node == user.children.front()) return {};
        break;
      case CXCursor_UnaryOperator:
        if (user.isUnary(CXUnaryOperator_LNot)) return {};
        if (user.isUnary(CXUnaryOperator_AddrOf)) carrier = Carrier::Pointer;
        if (user.isUnary(CXUnaryOperator_Deref)) carrier = Carrier::Object;
        break;
      case CXCursor_ArraySubscriptExpr:
        if (node != user.children.front()) return {};
        carrier = Carrier::Object;
        break;
      case CXCursor_MemberRefExpr:
        if (node->type().kind == CXType_Pointer) carrier = Carrier::Object;
        break;
      case CXCursor_CallExpr: return intoCall(user, *node, carrier);
      case CXCursor_BinaryOperator:
      case CXCursor_CompoundAssignOperator:
        if (assigns(user) && node != user.children.front())
          return isObject || !canHoldPointer(type) ? Destination() : variableAround(user.operand());
        if (type.kind != CXType_Pointer || isObject) return {};
        break;
      case CXCursor_InitListExpr:
        if (isObject && isScalar(node->type()) && copiesItsInitialisers(type)) return {};
        if (!canHoldPointer(type) && type.kind != CXType_Void) return {};
        carrier = Carrier::Pointer;
        break;
      case CXCursor_CXXForRangeStmt: {
        const Node& variable = *user.children.front();
        if (!canHoldPointer(variable.type())) return {};
        return {Goes::Variable, variable.cursor};
      }
      case CXCursor_ReturnStmt: return {Goes::Caller};
      case CXCursor_CXXNewExpr:
      case CXCursor_CXXThrowExpr: return {isObject ? Goes::Nowhere : Goes::Anywhere};
      case CXCursor_GCCAsmStmt:
      case CXCursor_Constructor: return {Goes::Anywhere};  // It initialises a field.
      case CXCursor_UnaryExpr:
      case CXCursor_CXXDeleteExpr:
      case CXCursor_LambdaExpr: return {};
      default:
        if (clang_isDeclaration(user.cursor.kind) != 0)
          return canHoldPointer(type) ? Destination{Goes::Variable, user.cursor} : Destination();
        if (!user.isExpression()) return {};
        // A conversion. Only one that takes a scalar's value drops const.
        if (isObject && isArrayType(node->type()) && type.kind == CXType_Pointer) {
          carrier = Carrier::Pointer;
        } else if (isObject && isScalar(type) && user.is(CXCursor_UnexposedExpr) &&
                   clang_isConstQualifiedType(type) == 0) {
          return {};
        } else if (!isObject && isScalar(type) && type.kind != CXType_Pointer) {
          const bool isDropped = type.kind == CXType_Bool || type.kind == CXType_Void;
          return {isDropped || node->type().kind != CXType_Pointer ? Goes::Nowhere
                                                                   : Goes::Anywhere};
        }
    }
  }
  return {};
}

Destination PointerFlow::intoCall(const Node& call, const Node& operand, Carrier carrier) {
  const CXCursor callee = call.referenced();
  const bool constructs = callee.kind == CXCursor_Constructor;
  const bool isArgument = parameterIndexOf(call, operand) >= 0;
  const bool copies = clang_CXXConstructor_isCopyConstructor(callee) != 0 ||
                      clang_CXXConstructor_isMoveConstructor(callee) != 0 ||
                      (isArgument && call.calls("operator=") &&
                       clang_equalTypes(bareTypeOf(operand.type()), bareTypeOf(call.type())) != 0);
  const Node* object = operand.is(CXCursor_MemberRefExpr) && isFunction(operand.referenced())
                           ? operand.operand()
                           : &operand;
  // What an iterator or a view leads to is no part of it.
  const bool looksThrough = object != nullptr && isLibraryHandle(object->type()) &&
                            isInSystemHeader(callee) &&
                            (callee.kind != CXCursor_FunctionDecl ||
                             !isOneOf(nameOf(callee), {"ref", "cref", "tie", "addressof"}));
  if ((copies || looksThrough) && carrier == Carrier::Object) return {};
  if (!isArgument && keepsThis(callee)) return {Goes::Anywhere};
  if (isArgument && !(constructs && canHoldPointer(call.type())) &&
      mayKeep(call, operand, carrier)) {
    const bool intoReceiver = changesItsClass(callee) && isInSystemHeader(callee);
    return intoReceiver ? variableAround(receiverOf(call)) : Destination{Goes::Anywhere};
  }
  if (isFunction(callee) && !constructs &&
      isReferenceType(clang_getCanonicalType(clang_getCursorResultType(callee)))) {
    // A method of the library hands out its own object or a part of it, never its argument.
    const bool isMethod =
        callee.kind == CXCursor_CXXMethod || nameOf(callee).starts_with("operator");
    if (isMethod && isInSystemHeader(callee) && &operand != call.operand()) return {};
    const Destination place = follow(call, Carrier::Object);
    if (place.kind != Goes::Nowhere || carrier == Carrier::Object) return place;
  }
  if (!canHoldPointer(call.type())) return {};
  if (isFunction(callee) || constructs) return follow(call, Carrier::Pointer);
  // In a template: only these are known to lead back to an object that is not given by address.
  const bool lends = carrier == Carrier::Pointer || operand.is(CXCursor_MemberRefExpr);
  return lends ? follow(call, Carrier::Pointer) : Destination();
}

bool PointerFlow::mayKeep(const Node& call, const Node& argument, Carrier carrier) {
  const CXCursor callee = call.referenced();
  if (!isFunction(callee)) return carrier == Carrier::Pointer;
  if (isInSystemHeader(callee) || positionOf(callee).file == nullptr) {
    if (carrier == Carrier::Object) return false;
    const Node* receiver = changesItsClass(callee) ? receiverOf(call) : nullptr;
    const bool isStream = nameOf(callee) == "operator<<" || nameOf(callee) == "write";
    if (changesItsClass(callee))
      return !isStream && (receiver == nullptr || canHoldPointer(receiver->type()));
    return libraryKeepsArgument(nameOf(callee));
  }
  const int index = parameterIndexOf(call, argument);
  const CXCursor definition = clang_getCursorDefinition(callee);
  if (index >= clang_Cursor_getNumArguments(callee)) return false;  // Only printed, as by printf.
  if (!isNull(definition) && clang_CXXMethod_isVirtual(callee) == 0)
    return keepsParameter(clang_Cursor_getArgument(definition, index), definition, carrier);
  const CXType declared = canonicalTypeOf(clang_Cursor_getArgument(callee, index));
  const bool isConstReference =
      isReferenceType(declared) && clang_isConstQualifiedType(clang_getPointeeType(declared)) != 0;
  return carrier == Carrier::Pointer || (isReferenceType(declared) && !isConstReference);
}

bool PointerFlow::keepsThis(CXCursor method) {
  if (!isFunction(method) || isInSystemHeader(method)) return false;
  const CXCursor definition = clang_getCursorDefinition(method);
  if (isNull(definition)) return false;
  if (const bool* keeps = lookUp(keepsPointer_, definition)) return *keeps;
  keepsPointer_[definition] = false;
  const Tree tree(definition);
  return keepsPointer_[definition] = anyOf(tree.nodes(), [&](const Node& node) {
           const bool isWhole = node.is(CXCursor_CXXThisExpr) &&
                                !outermostOf(node).parent->is(CXCursor_MemberRefExpr);
           return isWhole && ofValue(node).kind == Goes::Anywhere;
         });
}

bool PointerFlow::keepsParameter(CXCursor parameter, CXCursor definition, Carrier carrier) {
  constexpr int kDeepestCall = 6;
  auto& known = carrier == Carrier::Object ? keepsObject_ : keepsPointer_;
  if (const bool* keeps = lookUp(known, parameter)) return *keeps;
  if (depth_ > kDeepestCall) return true;
  known[parameter] = false;  // What a recursive call counts as.
  ++depth_;
  const Tree tree(definition);
  std::vector aliases{parameter};
  bool keeps = false;
  for (std::size_t i = 0; i < aliases.size() && !keeps; ++i) {
    const CXCursor alias = aliases[i];
    const bool isObject =
        i == 0 ? carrier == Carrier::Object : isReferenceType(canonicalTypeOf(alias));
    for (const Node& node : tree.nodes()) {
      if (!isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_VariableRef}) ||
          !CursorEqual()(node.referenced(), alias))
        continue;
      const Destination next = follow(node, isObject ? Carrier::Object : Carrier::Pointer);
      keeps |= next.kind == Goes::Anywhere;
      for (const Node* outer = &node; outer != nullptr; outer = outer->parent)
        keeps |= outer->is(CXCursor_LambdaExpr) &&
                 follow(*outer, Carrier::Pointer).kind != Goes::Nowhere;
      const auto isNext = [&](CXCursor one) { return CursorEqual()(one, next.variable); };
      if (next.kind == Goes::Variable && !anyOf(aliases, isNext)) aliases.push_back(next.variable);
    }
  }
  --depth_;
  return known[parameter] = keeps;
}

}  // namespace rehome::clang
