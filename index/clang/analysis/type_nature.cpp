#include "index/clang/analysis/type_nature.h"

#include "index/clang/analysis/type_parts.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

std::string libraryNameOf(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  return isClass(declaration) && isInSystemHeader(declaration) ? nameOf(declaration) : "";
}

/// Its bases and fields; for a standard value, its elements.
std::vector<CXType> partsOf(CXType type) {
  if (!isLibraryValue(type)) return subobjectsOf(type);
  std::vector<CXType> elements = typeArgumentsOf(type);
  std::erase_if(elements, [](CXType argument) {
    return isOneOf(libraryNameOf(argument), {"allocator", "char_traits", "less", "greater", "hash",
                                             "equal_to", "default_delete"});
  });
  return elements;
}

Found foundIf(bool condition) { return condition ? Found::Yes : Found::No; }

/// Searches a type, its bases, its fields and its elements. Every caller searches for a danger, so
/// a type that is too large to search counts as having it.
bool anyPart(CXType whole, const std::function<Found(CXType)>& judge) {
  constexpr std::size_t kMostParts = 2000;
  std::size_t count = 0;
  return searchParts(whole, partsOf,
                     [&](CXType part) { return ++count > kMostParts ? Found::Yes : judge(part); });
}

/// A standard value that holds its elements in itself.
bool isInlineWrapper(CXType type) {
  return isOneOf(libraryNameOf(type),
                 {"array", "pair", "tuple", "optional", "variant", "bitset", "complex"});
}

/// True for a container with an allocator, or a unique_ptr with a deleter, that is not the default.
bool freesInItsOwnWay(CXType type) {
  const std::string name = libraryNameOf(type);
  const int count = clang_Type_getNumTemplateArguments(type);
  if (count <= 0 || isInlineWrapper(type) ||
      isOneOf(name, {"queue", "stack", "priority_queue", "shared_ptr", "weak_ptr"}))
    return false;
  return !isOneOf(libraryNameOf(clang_Type_getTemplateArgumentAsType(type, count - 1)),
                  {"allocator", "default_delete"});
}

/// True if `delete` on the type may run a derived class's destructor, or the class's own operator.
bool isDeletedInItsOwnWay(CXType type) {
  return anyMemberOfParts(type, [](CXCursor member) {
    return nameOf(member).starts_with("operator delete") ||
           (member.kind == CXCursor_Destructor && clang_CXXMethod_isVirtual(member) != 0);
  });
}

/// True for a constructor, or a field's initialiser, that runs code of the project.
bool runsCodeAtBirth(CXCursor member) {
  if (member.kind != CXCursor_FieldDecl)
    return kindOf(member) == CXCursor_Constructor && clang_CXXMethod_isDefaulted(member) == 0;
  return anyOf(Tree(member).nodes(), [](const Node& node) {
    return assigns(node) || node.is(CXCursor_CXXNewExpr) ||
           (node.is(CXCursor_CallExpr) && !isInSystemHeader(node.referenced()));
  });
}

bool changesMakingOrAssigning(CXCursor member) {
  return runsCodeAtBirth(member) || isKind(member, {CXCursor_Constructor, CXCursor_Destructor}) ||
         nameOf(member) == "operator=" ||
         (member.kind == CXCursor_FieldDecl &&
          clang_isConstQualifiedType(canonicalTypeOf(member)) != 0);
}

Found findNoisyEnd(CXType type, Effects& effects) {
  const std::string library = libraryNameOf(type);
  if (isScalar(type) || isReferenceType(type) || isLibraryHandle(type) || library == "weak_ptr")
    return Found::No;
  if (isLibraryValue(type)) {
    const bool isNoisy = library == "shared_ptr" || freesInItsOwnWay(type) ||
                         (library == "unique_ptr" && anyOf(partsOf(type), isDeletedInItsOwnWay));
    return isNoisy ? Found::Yes : Found::Inside;
  }
  if (type.kind != CXType_Record) return foundIf(isDependentType(type));
  if (clang_isPODType(type) != 0) return Found::No;
  const CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(type));
  const auto isNoisy = [&](CXCursor member) {
    return member.kind == CXCursor_Destructor && clang_CXXMethod_isDefaulted(member) == 0 &&
           effects.ofFunction(member) == Effect::Writes;
  };
  const bool isUnknown = isNull(definition) || clang_isInvalidDeclaration(definition) != 0 ||
                         (!library.empty() && declarationsIn(type).empty());
  return isUnknown || anyOf(declarationsIn(type), isNoisy) ? Found::Yes : Found::Inside;
}

/// Of a constructor or a field's initialiser.
bool handsOutItsAddress(CXCursor code, bool holdsPointer) {
  return anyOf(Tree(code).nodes(), [&](const Node& node) {
    if (node.is(CXCursor_CXXThisExpr)) return consumptionOf(node).role != Role::MemberAccess;
    if (!isOnThis(node)) return false;
    const Consumption use = consumptionOf(node);
    return use.role == Role::Address ||
           (holdsPointer && !use.isValueRead && !assigns(*outermostOf(node).parent));
  });
}

bool onlyHandsOver(CXCursor definition, bool isMovedFrom, int depth);

/// Of a node without its operands. Allowed are assignments and tests of the objects' own fields,
/// C++ library calls, `memcpy` and `free`, and calls of functions that do no more.
bool isPartOfHandover(const Node& node, bool isMovedFrom, int depth) {
  const CXCursor named = node.referenced();
  const Node* operand = node.operand();
  const bool followsPointer = operand != nullptr && operand->type().kind == CXType_Pointer &&
                              !essenceOf(*operand).is(CXCursor_CXXThisExpr);
  const CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(node.cursor);
  switch (node.cursor.kind) {
    case CXCursor_DeclRefExpr:
      return !hasGlobalStorage(named) || clang_isConstQualifiedType(canonicalTypeOf(named)) != 0;
    case CXCursor_MemberRefExpr: return !followsPointer && !isReferenceType(canonicalTypeOf(named));
    case CXCursor_UnaryOperator:
      return !assigns(node) && !(followsPointer && node.isUnary(CXUnaryOperator_Deref));
    case CXCursor_BinaryOperator:
      return binary != CXBinaryOperator_Add && binary != CXBinaryOperator_Sub;
    case CXCursor_CompoundAssignOperator: return false;
    case CXCursor_CallExpr: break;
    default: return true;
  }
  if (!isFunction(named)) return isElidedCopy(node) || isDependentType(node.type());
  const std::string name = nameOf(named);
  if (isInSystemHeader(named))
    return usrOf(named) != "c:@F@" + name || name.starts_with("mem") || name == "free";
  // The constructor of a base or a field is judged with its own class.
  return named.kind == CXCursor_Constructor ||
         onlyHandsOver(clang_getCursorDefinition(named), isMovedFrom, depth + 1);
}

/// On an object that was moved from, the code is taken to do nothing from its first `if` on.
bool onlyHandsOver(CXCursor definition, bool isMovedFrom, int depth) {
  constexpr int kDeepestCall = 3;
  if (isNull(definition) || depth > kDeepestCall) return false;
  const Tree tree(definition);
  for (const Node& node : tree.nodes()) {
    if (isMovedFrom && node.is(CXCursor_IfStmt)) break;
    if (!isPartOfHandover(node, isMovedFrom, depth)) return false;
  }
  return true;
}

/// Of a class itself, without its parts. A class that cannot be moved is copied.
bool declaresVisibleMove(CXType type) {
  const std::vector<CXCursor> members = declarationsIn(type);
  const bool moves = anyOf(members, clang_CXXConstructor_isMoveConstructor);
  return anyOf(members, [&](CXCursor member) {
    const bool isDestructor = member.kind == CXCursor_Destructor;
    const bool takesPart =
        isDestructor || (moves ? clang_CXXConstructor_isMoveConstructor(member)
                               : clang_CXXConstructor_isCopyConstructor(member)) != 0;
    const CXCursor definition = clang_getCursorDefinition(member);
    return takesPart && !isNull(definition) && !onlyHandsOver(definition, isDestructor && moves, 0);
  });
}

}  // namespace

bool showsMoves(CXType type) {
  return anyPart(type, [](CXType part) {
    if (isInlineWrapper(part)) return Found::Inside;
    if (part.kind != CXType_Record || !libraryNameOf(part).empty()) return Found::No;
    return declaresVisibleMove(part) ? Found::Yes : Found::Inside;
  });
}

bool hasMutablePart(CXType type) { return anyMemberOfParts(type, clang_CXXField_isMutable); }

bool isReferenceType(CXType type) {
  return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool isDependentType(CXType type) {
  type = clang_getCanonicalType(type);
  while (type.kind == CXType_Pointer || isReferenceType(type) || isArrayType(type)) {
    if (type.kind == CXType_DependentSizedArray) return true;
    type = clang_getCanonicalType(isArrayType(type) ? clang_getArrayElementType(type)
                                                    : clang_getPointeeType(type));
  }
  return type.kind == CXType_Unexposed || type.kind == CXType_Dependent || type.kind == CXType_Auto;
}

CXType bareTypeOf(CXType type) {
  if (type.kind == CXType_Invalid) return type;
  return clang_getUnqualifiedType(clang_getNonReferenceType(clang_getCanonicalType(type)));
}

bool isLibraryValue(CXType type) {
  static const auto names = split(
      "basic_string vector array deque list forward_list map multimap set multiset unordered_map "
      "unordered_multimap unordered_set unordered_multiset queue stack priority_queue pair tuple "
      "optional variant bitset complex unique_ptr shared_ptr weak_ptr basic_stringstream "
      "basic_ostringstream basic_istringstream path",
      " ");
  return contains(names, libraryNameOf(type));
}

bool isLibraryHandle(CXType type) {
  const std::string name = libraryNameOf(type);
  return isOneOf(name, {"basic_string_view", "span", "initializer_list", "duration", "time_point",
                        "reference_wrapper"}) ||
         name.ends_with("iterator");
}

bool anyMemberOfParts(CXType type, const std::function<bool(CXCursor)>& predicate) {
  return anyPart(type, [&](CXType part) {
    if (isLibraryValue(part)) return Found::Inside;
    if (part.kind != CXType_Record || !libraryNameOf(part).empty()) return Found::No;
    return anyOf(declarationsIn(part), predicate) ? Found::Yes : Found::Inside;
  });
}

bool canHoldPointer(CXType type) {
  return anyPart(type, [](CXType part) {
    if (part.kind != CXType_Record)
      return foundIf(part.kind == CXType_Pointer || isReferenceType(part) || isDependentType(part));
    const std::string library = libraryNameOf(part);
    if (library.empty()) return Found::Inside;
    if (!isLibraryValue(part)) return foundIf(!isOneOf(library, {"duration", "time_point"}));
    const bool borrows = isOneOf(library, {"shared_ptr", "weak_ptr"}) || freesInItsOwnWay(part);
    return borrows ? Found::Yes : Found::Inside;
  });
}

bool leadsToPointer(CXType type) {
  type = clang_getCanonicalType(type);
  if (isLibraryHandle(type)) {
    const bool wrapsPointer = isOneOf(libraryNameOf(type), {"__normal_iterator", "__wrap_iter"});
    type = clang_Type_getTemplateArgumentAsType(type, 0);
    if (!wrapsPointer) return canHoldPointer(type);
  }
  if (type.kind != CXType_Pointer) return canHoldPointer(type);
  const CXType pointee = clang_getPointeeType(type);
  return pointee.kind == CXType_Void || canHoldPointer(pointee);
}

bool isCallable(CXType type) {
  type = bareTypeOf(type);
  if (type.kind == CXType_Pointer) type = clang_getPointeeType(type);
  if (type.kind != CXType_Record) return type.kind == CXType_FunctionProto;
  const std::string library = libraryNameOf(type);
  if (!library.empty()) return isOneOf(library, {"function", "reference_wrapper", "_Bind"});
  // The class of a lambda shows no members.
  const auto members = declarationsIn(type);
  return members.empty() ||
         anyOf(members, [](CXCursor member) { return nameOf(member) == "operator()"; });
}

bool ownsMemory(CXType type) {
  return anyPart(type, [](CXType part) {
    if (isLibraryValue(part) && !isInlineWrapper(part)) return Found::Yes;
    if (part.kind != CXType_Record) return foundIf(part.kind == CXType_Dependent);
    return isLibraryHandle(part) ? Found::No : Found::Inside;
  });
}

bool holdsUniquePointer(CXType type) {
  return anyPart(type, [](CXType part) {
    if (libraryNameOf(part) == "unique_ptr") return Found::Yes;
    return part.kind == CXType_Record && !isLibraryHandle(part) ? Found::Inside : Found::No;
  });
}

bool canExtendTemporary(CXType type) {
  return anyPart(type, [](CXType part) {
    const std::string library = libraryNameOf(part);
    if (isReferenceType(part) || library == "initializer_list") return Found::Yes;
    return part.kind == CXType_Record && (library.empty() || library == "array") ? Found::Inside
                                                                                 : Found::No;
  });
}

bool runsProjectCodeWhenMade(CXType type) { return anyMemberOfParts(type, runsCodeAtBirth); }

bool takesAddressWhenMade(CXType type) {
  return anyMemberOfParts(type, [](CXCursor member) {
    return kindOf(member) == CXCursor_Constructor &&
           clang_CXXConstructor_isCopyConstructor(member) == 0 &&
           clang_CXXConstructor_isMoveConstructor(member) == 0 &&
           anyOf(childrenOf(member), [](CXCursor child) {
             return child.kind == CXCursor_ParmDecl && canHoldPointer(canonicalTypeOf(child));
           });
  });
}

bool canBeAssignedLater(CXType type) {
  return !anyPart(type, [](CXType part) {
    if (isInlineWrapper(part)) return Found::Inside;
    if (libraryNameOf(part) == "unique_ptr") {
      const CXType deleter = clang_Type_getTemplateArgumentAsType(part, 1);
      return foundIf(freesInItsOwnWay(part) &&
                     (deleter.kind != CXType_Record || clang_isPODType(deleter) == 0));
    }
    if (isLibraryValue(part)) return foundIf(freesInItsOwnWay(part));
    if (isScalar(part) || isLibraryHandle(part)) return Found::No;
    if (clang_isPODType(part) != 0) return Found::No;
    const bool isAggregate = part.kind == CXType_Record && libraryNameOf(part).empty() &&
                             !anyOf(declarationsIn(part), changesMakingOrAssigning);
    return isAggregate ? Found::Inside : Found::Yes;
  });
}

bool mayKeepItsAddress(CXType type) {
  const bool holdsPointer = canHoldPointer(type);
  return !isLibraryValue(type) && anyMemberOfParts(type, [&](CXCursor member) {
    if (member.kind == CXCursor_FieldDecl) return handsOutItsAddress(member, holdsPointer);
    if (kindOf(member) != CXCursor_Constructor || clang_CXXMethod_isDefaulted(member) != 0 ||
        clang_CXXMethod_isDeleted(member) != 0)
      return false;
    const CXCursor definition = clang_getCursorDefinition(member);
    return isNull(definition) ? holdsPointer : handsOutItsAddress(definition, holdsPointer);
  });
}

bool isElidedCopy(const Node& call) {
  return call.is(CXCursor_CallExpr) && isNull(call.referenced()) && call.children.size() == 1 &&
         call.type().kind == CXType_Record &&
         clang_equalTypes(bareTypeOf(call.type()), bareTypeOf(call.children.front()->type())) != 0;
}

bool copiesItsInitialisers(CXType type) {
  type = elementTypeOf(type);
  return isScalar(type) ? type.kind != CXType_Void
                        : type.kind == CXType_Record && allOf(partsOf(type), [](CXType part) {
                            return isScalar(elementTypeOf(part)) || !canHoldPointer(part);
                          });
}

bool endsQuietly(CXType type, Effects& effects) {
  return !anyPart(type, [&](CXType part) { return findNoisyEnd(part, effects); });
}

}  // namespace rehome::clang
