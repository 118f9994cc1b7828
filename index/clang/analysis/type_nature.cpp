#include "index/clang/analysis/type_nature.h"

#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

constexpr int kDeepestPart = 8;

std::string libraryNameOf(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  return isClass(declaration) && isInSystemHeader(declaration) ? nameOf(declaration) : "";
}

/// Its bases and fields; for a standard value, its elements.
std::vector<CXType> partsOf(CXType type) {
  std::vector<CXType> parts;
  if (isLibraryValue(type)) {
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); ++i) {
      const CXType argument = clang_Type_getTemplateArgumentAsType(type, i);
      const bool isPolicy = isOneOf(
          libraryNameOf(argument),
          {"allocator", "char_traits", "less", "greater", "hash", "equal_to", "default_delete"});
      if (argument.kind != CXType_Invalid && !isPolicy) parts.push_back(argument);
    }
    return parts;
  }
  const auto collect = [](CXCursor field, CXClientData found) {
    static_cast<std::vector<CXType>*>(found)->push_back(clang_getCursorType(field));
    return CXVisit_Continue;
  };
  clang_Type_visitFields(type, collect, &parts);
  for (const CXCursor child : childrenOf(patternOf(clang_getTypeDeclaration(type)))) {
    if (child.kind == CXCursor_CXXBaseSpecifier) parts.push_back(clang_getCursorType(child));
  }
  return parts;
}

CXType elementTypeOf(CXType type) {
  type = clang_getCanonicalType(type);
  while (isArrayType(type)) type = clang_getCanonicalType(clang_getArrayElementType(type));
  return type;
}

bool holdsPointerAt(CXType type, int depth) {
  type = elementTypeOf(type);
  if (type.kind != CXType_Record)
    return type.kind == CXType_Pointer || isReferenceType(type) || isDependentType(type);
  if (depth > kDeepestPart || (!libraryNameOf(type).empty() && !isLibraryValue(type)))
    return !isOneOf(libraryNameOf(type), {"duration", "time_point"});
  return anyOf(partsOf(type), [&](CXType part) { return holdsPointerAt(part, depth + 1); });
}

bool endsQuietlyAt(CXType type, Effects& effects, int depth) {
  type = elementTypeOf(type);
  const std::string library = libraryNameOf(type);
  if (!library.empty() && !isLibraryValue(type))
    return isLibraryHandle(type) || clang_isPODType(type) != 0;
  // Only a type that holds itself goes this deep, and its other parts have been seen.
  if ((type.kind != CXType_Record && library.empty()) || depth > kDeepestPart) return true;
  const CXCursor owner = clang_getTypeDeclaration(type);
  const auto isNoisy = [&](CXCursor member) {
    return member.kind == CXCursor_Destructor &&
           (effects.ofFunction(member) == Effect::Writes ||
            (depth > 0 && clang_CXXMethod_isVirtual(member) != 0));
  };
  if (library.empty() && anyOf(childrenOf(patternOf(owner)), isNoisy)) return false;
  // A deleter that is a pointer to a function can do anything.
  if (library == "unique_ptr" && partsOf(type).size() > 1) return false;
  return allOf(partsOf(type), [&](CXType part) { return endsQuietlyAt(part, effects, depth + 1); });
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

bool mayKeepItsAddressAt(CXType type, int depth) {
  type = elementTypeOf(type);
  if (type.kind != CXType_Record || !libraryNameOf(type).empty() || depth > kDeepestPart)
    return false;
  const bool holdsPointer = holdsPointerAt(type, 0);
  const auto keeps = [&](CXCursor member) {
    if (member.kind == CXCursor_FieldDecl) return handsOutItsAddress(member, holdsPointer);
    if (kindOf(member) != CXCursor_Constructor || clang_CXXMethod_isDefaulted(member) != 0 ||
        clang_CXXMethod_isDeleted(member) != 0)
      return false;
    const CXCursor definition = clang_getCursorDefinition(member);
    return isNull(definition) ? holdsPointer : handsOutItsAddress(definition, holdsPointer);
  };
  return anyOf(childrenOf(patternOf(clang_getTypeDeclaration(type))), keeps) ||
         anyOf(partsOf(type), [&](CXType part) { return mayKeepItsAddressAt(part, depth + 1); });
}

}  // namespace

bool isReferenceType(CXType type) {
  return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool isArrayType(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

bool isDependentType(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Pointer || isReferenceType(type))
    return isDependentType(clang_getPointeeType(type));
  if (isArrayType(type))
    return type.kind == CXType_DependentSizedArray || isDependentType(elementTypeOf(type));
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

bool canHoldPointer(CXType type) { return holdsPointerAt(type, 0); }

bool mayKeepItsAddress(CXType type) { return mayKeepItsAddressAt(type, 0); }

bool copiesItsInitialisers(CXType type) {
  type = elementTypeOf(type);
  return isScalar(type) ? type.kind != CXType_Void
                        : type.kind == CXType_Record && allOf(partsOf(type), [](CXType part) {
                            return isScalar(elementTypeOf(part)) || !canHoldPointer(part);
                          });
}

bool endsQuietly(CXType type, Effects& effects) { return endsQuietlyAt(type, effects, 0); }

}  // namespace rehome::clang
