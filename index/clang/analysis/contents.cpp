#include "index/clang/analysis/contents.h"

#include <string>

#include "index/clang/analysis/type_nature.h"
#include "index/clang/analysis/type_parts.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

std::vector<CXType> directContentsOf(CXType record) {
  std::vector<CXType> contents = typeArgumentsOf(record);
  if (!isInSystemHeader(clang_getTypeDeclaration(record))) append(contents, subobjectsOf(record));
  return contents;
}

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

std::vector<CXType> contentsOf(CXType type, Pointees pointees) {
  std::vector<CXType> contents;
  searchParts(type, directContentsOf, [&](CXType part) {
    contents.push_back(part);
    const bool isExcluded = pointees == Pointees::Excluded && isSmartPointer(part);
    return part.kind == CXType_Record && !isExcluded ? Found::Inside : Found::No;
  });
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
           allOf(declarationsIn(part),
                 [&](CXCursor member) { return isInertMember(member, effects); });
  });
}

}  // namespace rehome::clang
