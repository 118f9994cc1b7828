#include "index/clang/analysis/pointer_flow.h"

#include <algorithm>

#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

using Goes = Destination::Kind;

constexpr int kReceiver = -1;

/// One destination that covers both.
Destination either(const Destination& a, const Destination& b) {
  if (a.kind == Goes::Nowhere) return b;
  return b.kind == Goes::Nowhere ? a : Destination{Goes::Anywhere};
}

Carrier addressOf(Carrier object) {
  return {.holdsAddress = true, .isIndirect = object.holdsAddress};
}

Carrier pointeeOf(Carrier pointer) {
  return {pointer.holdsAddress, pointer.holdsAddress && pointer.isIndirect, pointer.isIndirect};
}

/// For the initialiser of a variable.
Destination intoVariable(CXCursor variable, Carrier carrier) {
  const CXType type = canonicalTypeOf(variable);
  if (isDependentType(type) && !isReferenceType(type) && !isScalar(type))
    carrier = addressOf(carrier);  // It may become a view of its initialiser.
  if (!isReferenceType(type) && (!carrier.holdsAddress || !canHoldPointer(type))) return {};
  if (hasGlobalStorage(variable) || !isLocal(variable)) return {Goes::Anywhere};
  carrier.isObject &= isReferenceType(type);
  return {Goes::Variable, variable, carrier};
}

/// For an assignment to `x`, `x.a` or `x[i]`.
Destination intoPlace(const Node* place, Carrier carrier) {
  while (place != nullptr && place->type().kind != CXType_Invalid) {
    const Node& essence = essenceOf(*place);
    const CXCursor named = essence.referenced();
    const CXType declared = canonicalTypeOf(named);
    const bool isPointerParameter = named.kind == CXCursor_ParmDecl && isArrayType(declared);
    if (isReferenceType(declared) || isPointerParameter) break;
    if (essence.is(CXCursor_DeclRefExpr) && isKind(named, {CXCursor_VarDecl, CXCursor_ParmDecl}))
      return intoVariable(named, {.holdsAddress = true, .isIndirect = carrier.isIndirect});
    if (!essence.is(CXCursor_ArraySubscriptExpr) && named.kind != CXCursor_FieldDecl) break;
    place = essence.operand();
    if (place != nullptr && essenceOf(*place).type().kind == CXType_Pointer) break;
  }
  return {Goes::Anywhere};
}

/// True for the `object.method` of a call.
bool namesMethod(const Node& node) {
  return node.is(CXCursor_MemberRefExpr) && isFunction(node.referenced());
}

/// The position among the callee's parameters, or kReceiver.
int parameterIndexOf(const Node& call, const Node& operand) {
  const bool countsReceiver = call.referenced().kind == CXCursor_CXXMethod &&
                              nameOf(call.referenced()).starts_with("operator") &&
                              !namesMethod(withoutImplicit(*call.children.front()));
  for (int i = 0; i < clang_Cursor_getNumArguments(call.cursor); ++i) {
    if (clang_Cursor_getArgument(call.cursor, i).data[1] == operand.cursor.data[1])
      return countsReceiver ? i - 1 : i;
  }
  return kReceiver;
}

/// Null if the method is called through a pointer.
const Node* receiverOf(const Node& call) {
  const Node* first = call.operand();
  const Node* receiver = first != nullptr && namesMethod(*first) ? first->operand() : first;
  return receiver != nullptr && receiver->type().kind != CXType_Pointer ? receiver : nullptr;
}

bool returnsReference(CXCursor function) {
  return isReferenceType(clang_getCanonicalType(clang_getCursorResultType(function)));
}

/// True if the implicit node takes the value of a scalar. libclang does not name conversions, but
/// this is the one that leaves no qualifier, unless a reference is bound to the result.
bool readsScalar(const Node& conversion) {
  const CXType type = conversion.type();
  if (!conversion.is(CXCursor_UnexposedExpr) || conversion.children.size() != 1 ||
      !isScalar(type) || clang_isConstQualifiedType(type) != 0 ||
      clang_isVolatileQualifiedType(type) != 0 || conversion.parent == nullptr)
    return false;
  const Node* user = conversion.parent;
  if (!user->is(CXCursor_ReturnStmt))
    return clang_isDeclaration(user->cursor.kind) == 0 || !isReferenceType(user->type());
  while (user->parent != nullptr && !user->is(CXCursor_LambdaExpr)) user = user->parent;
  return !returnsReference(user->cursor);
}

/// What `user` is, if its operand is `carrier`. Not for calls and assignments.
Carrier throughOperator(const Node& user, const Node& operand, Carrier carrier) {
  const bool isFirst = &operand == user.children.front();
  const Carrier value{false, carrier.holdsAddress, carrier.isIndirect};
  const bool isArray = isArrayType(operand.type());
  switch (user.cursor.kind) {
    case CXCursor_ConditionalOperator: return isFirst ? Carrier() : carrier;
    case CXCursor_UnaryOperator:
      if (user.isUnary(CXUnaryOperator_AddrOf)) return addressOf(carrier);
      if (user.isUnary(CXUnaryOperator_Deref)) return isArray ? carrier : pointeeOf(carrier);
      return assigns(user) || user.isUnary(CXUnaryOperator_Extension) ? carrier : value;
    case CXCursor_ArraySubscriptExpr:
      if (operand.type().kind == CXType_Pointer) return pointeeOf(carrier);
      // In a template, and for a parameter that is declared as an array.
      return isFirst ? Carrier{true, carrier.holdsAddress, carrier.isIndirect} : Carrier();
    case CXCursor_MemberRefExpr:
      return operand.type().kind == CXType_Pointer ? pointeeOf(carrier) : carrier;
    case CXCursor_BinaryOperator:
      switch (clang_getCursorBinaryOperatorKind(user.cursor)) {
        case CXBinaryOperator_Comma: return isFirst ? Carrier() : carrier;
        case CXBinaryOperator_PtrMemI: return pointeeOf(carrier);
        case CXBinaryOperator_PtrMemD:
        case CXBinaryOperator_Assign: return carrier;
        default: return value;
      }
    case CXCursor_InitListExpr:
      // The tree shows a list without its conversions, so a name may be bound to a reference.
      if (!carrier.isObject || (isScalar(operand.type()) && copiesItsInitialisers(user.type())))
        return value;
      return addressOf(carrier);
    case CXCursor_UnaryExpr:
    case CXCursor_CXXTypeidExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_LambdaExpr: return {};
    default:
      if (isArray && user.type().kind == CXType_Pointer) return addressOf(carrier);
      return readsScalar(user) ? value : carrier;
  }
}

/// True for a cast such as `uintptr_t(p)`, after which the address cannot be followed.
bool hidesAddress(const Node& user, const Node& operand) {
  const CXType type = user.type();
  return isKind(user.cursor, {CXCursor_CStyleCastExpr, CXCursor_CXXReinterpretCastExpr,
                              CXCursor_CXXFunctionalCastExpr}) &&
         operand.type().kind == CXType_Pointer && isScalar(type) && type.kind != CXType_Pointer &&
         type.kind != CXType_Bool && type.kind != CXType_Void;
}

/// Where an expression ends up whose parent is not an expression.
Destination intoStatement(const Node& user, const Node& operand, Carrier carrier) {
  switch (user.cursor.kind) {
    case CXCursor_ReturnStmt:
    case CXCursor_Constructor: return {Goes::Caller};  // The second initialises a field.
    case CXCursor_CXXForRangeStmt: {
      if (&operand == user.children.back()) return {};
      const bool isView = !isArrayType(operand.type()) && !isLibraryValue(operand.type());
      carrier.isObject |= isView;
      return intoVariable(user.children.front()->cursor, carrier);
    }
    case CXCursor_CompoundStmt:
      return {user.parent != nullptr && user.parent->is(CXCursor_StmtExpr) ? Goes::Anywhere
                                                                           : Goes::Nowhere};
    case CXCursor_GCCAsmStmt: return {Goes::Anywhere};
    default:
      return clang_isDeclaration(user.cursor.kind) != 0 ? intoVariable(user.cursor, carrier)
                                                        : Destination();
  }
}

/// A copy or a move that runs none of the project's code.
bool isPlainCopy(const Node& call) {
  const CXCursor callee = call.referenced();
  const bool copies = clang_CXXConstructor_isCopyConstructor(callee) != 0 ||
                      clang_CXXConstructor_isMoveConstructor(callee) != 0 ||
                      clang_CXXMethod_isCopyAssignmentOperator(callee) != 0 ||
                      clang_CXXMethod_isMoveAssignmentOperator(callee) != 0;
  return isElidedCopy(call) ||
         (copies && (isInSystemHeader(callee) || clang_CXXMethod_isDefaulted(callee) != 0));
}

/// True for a member that is named without `this->`.
bool isOnImplicitThis(const Node& node) {
  return node.is(CXCursor_MemberRefExpr) && node.operand() == nullptr;
}

}  // namespace

Destination PointerFlow::follow(const Node& start, Carrier carrier) {
  Destination found;
  for (const Node* node = &start; node->parent != nullptr; node = node->parent) {
    const CXType type = node->type();
    // A nested list has no type in the tree, and neither has the name of a method.
    const bool isUntyped = node->is(CXCursor_InitListExpr) && type.kind == CXType_Void;
    carrier.holdsAddress &= isUntyped || namesMethod(*node) || mayHoldPointer(type);
    carrier.isIndirect &= carrier.holdsAddress;
    if ((!carrier.isObject && !carrier.holdsAddress) || found.kind == Goes::Anywhere) break;

    const Node& user = *node->parent;
    if (!user.isExpression()) return either(found, intoStatement(user, *node, carrier));
    if (isKind(user.cursor, {CXCursor_CXXNewExpr, CXCursor_CXXThrowExpr}) ||
        hidesAddress(user, *node))
      return carrier.holdsAddress ? Destination{Goes::Anywhere} : found;
    if (user.is(CXCursor_CallExpr)) {
      const Outcome outcome = ofCall(user, *node, carrier);
      found = either(found, outcome.stored);
      if (!outcome.isInResult) break;
      const Node* object = namesMethod(*node) ? node->operand() : node;
      // What an iterator or a view leads to is no part of it.
      const bool isView = object != nullptr && isLibraryHandle(object->type()) &&
                          user.referenced().kind != CXCursor_FunctionDecl &&
                          isInSystemHeader(user.referenced()) &&
                          !(isLibraryHandle(user.type()) && returnsReference(user.referenced()));
      if (isPlainCopy(user) || isView) carrier.isObject = false;
      if (!carrier.isObject && !carrier.holdsAddress) break;
      if (returnsReference(user.referenced())) {
        // A reference from the library is to an element, which points where its container does.
        carrier = {true, carrier.holdsAddress || !isInSystemHeader(user.referenced()),
                   carrier.isIndirect};
      } else {
        carrier = {false, true, carrier.isIndirect || (carrier.isObject && carrier.holdsAddress)};
      }
    } else if (assigns(user) && node != user.children.front()) {
      if (!carrier.holdsAddress) break;
      found = either(found, intoPlace(user.operand(), carrier));
      carrier.isObject = false;
    } else {
      carrier = throughOperator(user, *node, carrier);
    }
  }
  return found;
}

PointerFlow::Outcome PointerFlow::ofCall(const Node& call, const Node& operand, Carrier carrier) {
  const CXCursor callee = call.referenced();
  const int index = parameterIndexOf(call, operand);
  if (isPlainCopy(call)) {
    if (callee.kind != CXCursor_CXXMethod || index == kReceiver) return {.isInResult = true};
    return {carrier.holdsAddress ? intoPlace(receiverOf(call), carrier) : Destination()};
  }
  if (!isFunction(callee)) {
    // A call through a pointer, or in a template. There a container's methods are still its own.
    const Node* object = operand.is(CXCursor_MemberRefExpr) ? operand.operand() : nullptr;
    const bool isOwnMethod =
        index == kReceiver &&
        (object == nullptr ? !carrier.holdsAddress : isLibraryValue(object->type()));
    return {{isOwnMethod ? Goes::Nowhere : Goes::Anywhere}, true};
  }
  if (const LibraryCall kind = libraryCallOf(callee); kind != LibraryCall::Unknown)
    return ofLibraryCall(call, operand, carrier, kind);
  const CXCursor definition = clang_getCursorDefinition(callee);
  if (index >= clang_Cursor_getNumArguments(callee) || clang_CXXMethod_isVirtual(callee) != 0)
    return {{Goes::Anywhere}};
  const CXCursor parameter =
      index == kReceiver ? definition : clang_Cursor_getArgument(definition, index);
  const Goes fate = fateOf({definition, parameter, carrier});
  const bool leavesWithObject =
      fate == Goes::Caller && callee.kind == CXCursor_Constructor && escapesWhenMade(call.type());
  if (fate == Goes::Anywhere || leavesWithObject) return {{Goes::Anywhere}};
  return {.isInResult = fate == Goes::Caller};
}

PointerFlow::Outcome PointerFlow::ofLibraryCall(const Node& call, const Node& operand,
                                                Carrier carrier, LibraryCall kind) {
  const CXCursor callee = call.referenced();
  const bool isMethod = callee.kind == CXCursor_CXXMethod;
  const CXType owner =
      isMethod ? canonicalTypeOf(clang_getCursorSemanticParent(callee)) : call.type();
  const auto anyOther = [&](auto predicate) {
    return anyOf(call.children, [&](const Node* other) {
      return other != &operand && other->isExpression() && predicate(essenceOf(*other));
    });
  };
  const auto mayKeep = [&](const Node& other) {
    const bool isCallee = CursorEqual()(other.referenced(), callee);
    return !isCallee && mayKeepItsArguments(other, carrier);
  };
  if (parameterIndexOf(call, operand) == kReceiver) {
    // `a.swap(b)` and `a.splice(i, b)` also give the pointers in `a` to `b`.
    const bool gives = carrier.holdsAddress && transfersOwnership(callee);
    return {{gives ? Goes::Anywhere : Goes::Nowhere}, true};
  }
  // An algorithm shows its elements to a callback, and a std::function its arguments.
  const bool callsBack = isMethod ? call.calls("operator()") : kind != LibraryCall::Constructs;
  if (callsBack && anyOther(mayKeep)) return {{Goes::Anywhere}};
  if (kind == LibraryCall::Constructs && takesAddressWhenMade(owner)) return {{Goes::Anywhere}};
  if (kind == LibraryCall::Copies && carrier.holdsAddress &&
      anyOther([](const Node& other) { return leadsToPointer(other.type()); }))
    return {{Goes::Anywhere}};

  // `push_back(x)` copies x. A template, such as an optional's `=`, may make a view of it.
  const bool converts = isMethod && patternOf(callee).kind == CXCursor_FunctionTemplate;
  const bool lends = carrier.holdsAddress || kind == LibraryCall::Constructs || converts;
  const bool stores = kind == LibraryCall::Stores || (kind == LibraryCall::Constructs && isMethod);
  if (stores && lends && (!isMethod || mayHoldPointer(owner)))
    return {isMethod ? intoPlace(receiverOf(call), carrier) : Destination{Goes::Anywhere}};
  // A method or an operator hands out its own object or a part of it, never its argument.
  const bool isOperator = nameOf(callee).starts_with("operator");
  const bool handsOutOther = (isMethod || isOperator) && &operand != call.operand() &&
                             (returnsReference(callee) || isLibraryValue(owner));
  return {.isInResult = !handsOutOther || (lends && !returnsReference(callee) && !isMethod) ||
                        call.calls("value_or")};
}

/// False for what cannot be called, and for a lambda or a function that visibly keeps nothing.
bool PointerFlow::mayKeepItsArguments(const Node& callable, Carrier range) {
  const CXCursor function = callable.is(CXCursor_LambdaExpr)
                                ? callable.cursor
                                : clang_getCursorDefinition(callable.referenced());
  const bool isVisible = callable.is(CXCursor_LambdaExpr) ||
                         (callable.is(CXCursor_DeclRefExpr) && isFunction(function));
  if (!isVisible) return isCallable(callable.type());
  return anyOf(childrenOf(function), [&](CXCursor child) {
    const Carrier element{isReferenceType(canonicalTypeOf(child)), range.isIndirect,
                          range.isIndirect};
    return child.kind == CXCursor_ParmDecl && fateOf({function, child, element}) != Goes::Nowhere;
  });
}

bool PointerFlow::mayHoldPointer(CXType type) {
  const auto [entry, isNew] = holdsPointer_.try_emplace(type.data[0]);
  if (isNew) entry->second = canHoldPointer(type);
  return entry->second;
}

bool PointerFlow::escapesWhenMade(CXType type) {
  return anyMemberOfParts(type, [&](CXCursor member) {
    if (member.kind == CXCursor_FieldDecl)
      return fateOf({member, member, {.isObject = true}}) != Goes::Nowhere;
    if (kindOf(member) != CXCursor_Constructor || clang_CXXMethod_isDefaulted(member) != 0 ||
        clang_CXXMethod_isDeleted(member) != 0)
      return false;
    const CXCursor definition = clang_getCursorDefinition(member);
    // A private constructor without a body is the old way to delete one.
    if (isNull(definition) && clang_getCXXAccessSpecifier(member) == CX_CXXPrivate &&
        clang_CXXConstructor_isCopyConstructor(member) != 0)
      return false;
    return fateOf({definition, definition, {.isObject = true}}) != Goes::Nowhere;
  });
}

Goes PointerFlow::fateOf(const Input& input) {
  constexpr std::size_t kDeepestCall = 8;
  if (isNull(input.function) || isNull(input.parameter) || isInSystemHeader(input.function))
    return Goes::Anywhere;
  if (const Goes* known = lookUp(fates_[input.parameter], input.carrier)) return *known;
  const auto isSame = [&](const Input& other) {
    return CursorEqual()(other.parameter, input.parameter) && other.carrier == input.carrier;
  };
  // A function that calls itself does nothing new there. A longer cycle is not followed.
  if (!tracing_.empty() && isSame(tracing_.back())) return Goes::Caller;
  if (tracing_.size() > kDeepestCall || anyOf(tracing_, isSame)) return Goes::Anywhere;
  tracing_.push_back(input);
  const Goes fate = trace(input);
  tracing_.pop_back();
  return fates_[input.parameter][input.carrier] = fate;
}

/// Follows every use of the input, and of each local variable that comes to refer to it.
Goes PointerFlow::trace(const Input& input) {
  const Tree tree(input.function);
  if (isFunction(input.function) && tree.body() == nullptr) return Goes::Anywhere;
  Goes fate = Goes::Nowhere;
  std::vector<Destination> aliases;
  const auto note = [&](const Destination& next) {
    const auto isNext = [&](const Destination& one) {
      return CursorEqual()(one.variable, next.variable) && one.carrier == next.carrier;
    };
    if (next.kind != Goes::Variable) {
      fate = std::max(fate, next.kind);
    } else if (!anyOf(aliases, isNext)) {
      aliases.push_back(next);
    }
  };
  const bool isThis = CursorEqual()(input.parameter, input.function);
  if (!isThis) note({Goes::Variable, input.parameter, input.carrier});
  for (const Node& node : tree.nodes()) {
    // libclang hides some captures, so any lambda may hold the input.
    if (node.is(CXCursor_LambdaExpr)) note(ofValue(node));
    if (isThis && node.is(CXCursor_CXXThisExpr)) note(follow(node, addressOf(input.carrier)));
    if (isThis && isOnImplicitThis(node)) note(follow(node, input.carrier));
  }
  for (std::size_t i = 0; i < aliases.size() && fate != Goes::Anywhere; ++i) {
    const Destination alias = aliases[i];
    if (alias.variable.kind == CXCursor_UnexposedDecl) {  // A structured binding.
      for (const CXCursor name : childrenOf(alias.variable))
        note({name.kind == CXCursor_UnexposedDecl ? Goes::Variable : Goes::Nowhere, name,
              alias.carrier});
    }
    for (const Node& node : tree.nodes()) {
      if (node.is(CXCursor_DeclRefExpr) && CursorEqual()(node.referenced(), alias.variable))
        note(follow(node, alias.carrier));
    }
  }
  return fate;
}

}  // namespace rehome::clang
