#include "index/clang/analysis/contents.h"

#include <set>
#include <string>

#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

bool isInertLibraryClass(CXType type) {
  const std::string name = nameOf(clang_getTypeDeclaration(type));
  // Its type does not tell which deleter a shared pointer runs, or who else watches its count.
  if (name == "shared_ptr") return false;
  if (name == "unique_ptr") {
    const CXType deleter = clang_Type_getTemplateArgumentAsType(type, 1);
    return nameOf(clang_getTypeDeclaration(deleter)) == "default_delete";
  }
  return isLibraryValue(type) || isLibraryHandle(type) || clang_isPODType(type) != 0 ||
         isOneOf(name, {"allocator", "char_traits", "less", "greater", "hash", "equal_to", "ratio",
                        "default_delete", "atomic", "mutex", "recursive_mutex", "shared_mutex",
                        "condition_variable", "steady_clock", "system_clock"});
}

bool isInertMember(CXCursor member, Effects& effects) {
  if (member.kind == CXCursor_FieldDecl)
    return effects.ofExpression(Tree(member).root()) != Effect::Writes;
  if (member.kind == CXCursor_Destructor && clang_CXXMethod_isVirtual(member) != 0) return false;
  const bool runsUnnamed =
      kindOf(member) == CXCursor_Constructor || member.kind == CXCursor_Destructor ||
      isOneOf(nameOf(member), {"operator=", "operator()", "operator<", "operator==", "operator new",
                               "operator delete"});
  return !runsUnnamed || clang_CXXMethod_isDefaulted(member) != 0 ||
         clang_CXXMethod_isDeleted(member) != 0 || effects.ofFunction(member) != Effect::Writes;
}

}  // namespace

std::vector<CXType> subobjectsOf(CXType record) {
  std::vector<CXType> types;
  for (const CXCursor child : childrenOf(patternOf(clang_getTypeDeclaration(record)))) {
    if (child.kind == CXCursor_CXXBaseSpecifier) types.push_back(canonicalTypeOf(child));
  }
  const auto collect = [](CXCursor field, CXClientData found) {
    static_cast<std::vector<CXType>*>(found)->push_back(canonicalTypeOf(field));
    return CXVisit_Continue;
  };
  clang_Type_visitFields(record, collect, &types);
  return types;
}

std::vector<CXType> contentsOf(CXType type, Pointees pointees) {
  std::vector<CXType> contents;
  std::set<const void*> seen;
  for (std::vector pending{type}; !pending.empty();) {
    CXType next = clang_getCanonicalType(pending.back());
    pending.pop_back();
    while (isArrayType(next)) next = clang_getArrayElementType(next);
    if (next.kind == CXType_Invalid) continue;
    next = clang_getUnqualifiedType(next);
    if (!seen.insert(next.data[0]).second) continue;
    contents.push_back(next);
    if (next.kind != CXType_Record || (pointees == Pointees::Excluded && isSmartPointer(next)))
      continue;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(next); ++i)
      pending.push_back(clang_Type_getTemplateArgumentAsType(next, i));
    if (!isInSystemHeader(clang_getTypeDeclaration(next))) append(pending, subobjectsOf(next));
  }
  return contents;
}

CXType innermostTypeOf(CXType type) {
  type = bareTypeOf(type);
  while (type.kind == CXType_Pointer || isArrayType(type))
    type = isArrayType(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
  return bareTypeOf(type);
}

bool isInert(CXType type, Effects& effects) {
  return allOf(contentsOf(type, Pointees::Included), [&](CXType part) {
    if (part.kind != CXType_Record) return isScalar(part) || isReferenceType(part);
    const CXCursor owner = clang_getTypeDeclaration(part);
    if (isInSystemHeader(owner)) return isInertLibraryClass(part);
    const CXCursor definition = clang_getCursorDefinition(patternOf(owner));
    // A lambda's class is local, and shows no members.
    return !isNull(definition) && !isLocal(definition) &&
           clang_isInvalidDeclaration(definition) == 0 &&
           allOf(childrenOf(definition),
                 [&](CXCursor member) { return isInertMember(member, effects); });
  });
}

}  // namespace rehome::clang
