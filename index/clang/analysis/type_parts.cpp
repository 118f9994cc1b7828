#include "index/clang/analysis/type_parts.h"

#include <set>

#include "index/clang/cursor_tree.h"
#include "support/collections.h"

namespace rehome::clang {

std::vector<CXCursor> declarationsIn(CXType type) {
  const auto isDeclared = [](CXCursor child) {
    return clang_isDeclaration(child.kind) != 0 || child.kind == CXCursor_CXXBaseSpecifier;
  };
  for (CXCursor owner = clang_getTypeDeclaration(type); !isNull(owner);
       owner = clang_getSpecializedCursorTemplate(owner)) {
    std::vector<CXCursor> children = childrenOf(clang_getCursorDefinition(owner));
    if (anyOf(children, isDeclared)) return children;
  }
  return {};
}

std::vector<CXType> subobjectsOf(CXType record) {
  std::vector<CXType> types;
  for (const CXCursor child : declarationsIn(record)) {
    if (child.kind == CXCursor_CXXBaseSpecifier) types.push_back(canonicalTypeOf(child));
  }
  const auto collect = [](CXCursor field, CXClientData found) {
    static_cast<std::vector<CXType>*>(found)->push_back(canonicalTypeOf(field));
    return CXVisit_Continue;
  };
  clang_Type_visitFields(record, collect, &types);
  return types;
}

std::vector<CXType> typeArgumentsOf(CXType type) {
  std::vector<CXType> arguments;
  for (int i = 0; i < clang_Type_getNumTemplateArguments(type); ++i) {
    const CXType argument = clang_Type_getTemplateArgumentAsType(type, i);
    if (argument.kind != CXType_Invalid) arguments.push_back(argument);
  }
  return arguments;
}

CXType elementTypeOf(CXType type) {
  type = clang_getCanonicalType(type);
  while (isArrayType(type)) type = clang_getCanonicalType(clang_getArrayElementType(type));
  return type;
}

bool searchParts(CXType whole, const std::function<std::vector<CXType>(CXType)>& partsOf,
                 const std::function<Found(CXType)>& judge) {
  std::set<const void*> seen;
  for (std::vector pending{whole}; !pending.empty();) {
    const CXType element = elementTypeOf(pending.back());
    pending.pop_back();
    if (element.kind == CXType_Invalid) continue;
    const CXType part = clang_getUnqualifiedType(element);
    if (!seen.insert(part.data[0]).second) continue;
    const Found found = judge(part);
    if (found == Found::Yes) return true;
    if (found == Found::Inside) append(pending, partsOf(part));
  }
  return false;
}

}  // namespace rehome::clang
