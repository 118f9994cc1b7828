// Which default arguments and default member initialisers learn the place at which they are used.
#include <vector>

#include "index/clang/readers/body_reader.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome::clang {
namespace {

/// libclang does not expose `__builtin_LINE()` and its like, so this reads their spelling.
bool isPlaceBuiltIn(const Node& node, const TranslationUnit& unit) {
  if (!node.is(CXCursor_UnexposedExpr) || !node.children.empty()) return false;
  CXFile file = nullptr;
  unsigned offset = 0;
  clang_getSpellingLocation(clang_getCursorLocation(node.cursor), &file, nullptr, nullptr, &offset);
  if (file == nullptr) return false;
  const std::string_view text = unit.bytesOf(file).substr(offset);
  const std::string_view word = text.substr(0, text.find_first_of("( "));
  return word.starts_with("__builtin") &&
         (namesItsPlace(word) || word == "__builtin_source_location");
}

/// The functions or the aggregate whose defaults the node may use.
std::vector<CXCursor> ownersOfDefaults(const Node& node) {
  if (isKind(node.cursor, {CXCursor_InitListExpr, CXCursor_CXXParenListInitExpr}))
    return {classOfObject(node.type())};
  if (node.is(CXCursor_CallExpr) && isFunction(node.referenced())) return {node.referenced()};
  std::vector<CXCursor> overloads(
      node.is(CXCursor_OverloadedDeclRef) ? clang_getNumOverloadedDecls(node.cursor) : 0);
  for (unsigned i = 0; i < overloads.size(); ++i)
    overloads[i] = clang_getOverloadedDecl(node.cursor, i);
  return overloads;
}

bool learnsItsPlace(CXCursor owner, BodyContext& context) {
  if (isNull(owner)) return false;
  const auto [entry, isNew] = context.learnsItsPlace.try_emplace(owner, false);
  if (!isNew) return entry->second;
  const auto learns = [&](CXCursor inner) { return learnsItsPlace(inner, context); };
  const auto hasSuchDefault = [&](CXCursor part) {
    if (!isKind(part, {CXCursor_ParmDecl, CXCursor_FieldDecl})) return false;
    const Tree tree(part);
    return anyOf(tree.nodes(), [&](const Node& node) {
      return isPlaceBuiltIn(node, context.unit) || anyOf(ownersOfDefaults(node), learns);
    });
  };
  // An instance of a template gets its defaults late, and a redeclaration does not show them.
  std::vector<CXCursor> parts = childrenOf(patternOf(owner));
  if (isClass(owner)) {
    append(parts, fieldsWithin(canonicalTypeOf(owner)));
  } else {
    append(parts, childrenOf(clang_getCanonicalCursor(patternOf(owner))));
  }
  const bool result = anyOf(parts, [&](CXCursor part) {
    return hasSuchDefault(part) ||
           (part.kind == CXCursor_FieldDecl && learns(classOfObject(canonicalTypeOf(part))));
  });
  context.learnsItsPlace[owner] = result;
  return result;
}

}  // namespace

std::vector<CXCursor> fieldsWithin(CXType type) {
  std::vector<CXCursor> fields;
  if (type.kind != CXType_Record) return fields;
  for (const CXCursor child : childrenOf(patternOf(clang_getTypeDeclaration(type)))) {
    // A template may derive from one of its own instances.
    const CXType base = canonicalTypeOf(child);
    if (child.kind == CXCursor_CXXBaseSpecifier && clang_equalTypes(base, type) == 0)
      append(fields, fieldsWithin(base));
  }
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(type, add, &fields);
  return fields;
}

std::vector<PlaceDefault> readPlaceDefaults(const Tree& tree, BodyContext& context) {
  std::vector<PlaceDefault> defaults;
  for (const Node& node : tree.nodes()) {
    for (const CXCursor owner : ownersOfDefaults(node)) {
      if (learnsItsPlace(owner, context))
        defaults.push_back({positionOf(node.cursor).offset, nameOf(owner), !isClass(owner)});
    }
  }
  return defaults;
}

}  // namespace rehome::clang
