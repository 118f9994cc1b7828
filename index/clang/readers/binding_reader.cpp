// Which structured bindings stand for a field that no reference can bind to.
#include <algorithm>
#include <vector>

#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/body_reader.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

bool isUnbindable(CXCursor field, CXType whole) {
  const CXType type = canonicalTypeOf(field);
  const auto isPacking = [](CXCursor child) { return child.kind == CXCursor_PackedAttr; };
  const CXCursor owner = clang_getCursorSemanticParent(field);
  const auto alignment = clang_Type_getAlignOf(whole);
  const bool isMisaligned =
      !isReferenceType(type) && alignment > 0 && alignment < clang_Type_getAlignOf(type);
  return clang_Cursor_isBitField(field) != 0 || isMisaligned ||
         anyOf(childrenOf(field), isPacking) || anyOf(childrenOf(patternOf(owner)), isPacking);
}

/// One answer for each named field.
std::vector<bool> unbindableAmong(const std::vector<CXCursor>& fields, CXType whole) {
  std::vector<bool> answers;
  for (const CXCursor field : fields) {
    if (!nameOf(field).empty()) answers.push_back(isUnbindable(field, whole));
  }
  return answers;
}

/// Of the project's classes and class templates that the unit sees.
std::vector<std::vector<bool>> unbindableFieldsIn(const TranslationUnit& unit) {
  std::vector<std::vector<bool>> classes;
  for (std::vector<CXCursor> pending = unit.topLevel(); !pending.empty();) {
    const CXCursor next = pending.back();
    pending.pop_back();
    if (clang_isPreprocessing(next.kind) != 0 || isInSystemHeader(next)) continue;
    std::vector<CXCursor> children = childrenOf(next);
    append(pending, children);
    if (!isClass(next)) continue;
    std::erase_if(children, [](CXCursor child) { return child.kind != CXCursor_FieldDecl; });
    std::vector<bool> fields = unbindableAmong(children, canonicalTypeOf(next));
    if (std::ranges::count(fields, true) > 0) classes.push_back(std::move(fields));
  }
  return classes;
}

}  // namespace

bool mayBindBitField(const Node& binding, BodyContext& context) {
  std::vector<const Node*> names = binding.parent->children;
  std::erase_if(names, [](const Node* child) { return !child->is(CXCursor_UnexposedDecl); });
  const auto position = std::size_t(std::ranges::find(names, &binding) - names.begin());
  const auto fits = [&](const std::vector<bool>& fields) {
    return fields.size() == names.size() && fields[position];
  };
  const CXType whole = bareTypeOf(binding.parent->type());
  if (!isDependentType(whole)) return fits(unbindableAmong(fieldsWithin(whole), whole));
  // In a template, the object may be of any class with that many fields.
  if (!context.unbindableFields) context.unbindableFields = unbindableFieldsIn(context.unit);
  return anyOf(*context.unbindableFields, fits);
}

}  // namespace rehome::clang
