// How a variable outside any function begins and ends its life.
#include "index/clang/analysis/constancy.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/body_reader.h"
#include "index/syntax/directives.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"

namespace rehome::clang {
namespace {

/// These have constexpr constructors, and destructors that do nothing.
bool isLibraryPrimitive(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  return isClass(declaration) && isInSystemHeader(declaration) &&
         isOneOf(nameOf(declaration), {"mutex", "atomic", "atomic_flag", "once_flag"});
}

bool hasInclude(std::span<const Token> tokens) {
  return anyOf(tokens, [](const Token& token) {
    return token.inDirective && isOneOf(token.text, {"include", "include_next", "import"});
  });
}

/// The #include lines that bring a file into the unit, from the innermost on.
std::vector<Position> includesLeadingTo(CXFile file, const TranslationUnit& unit) {
  struct Search {
    CXFile file;
    std::vector<Position> lines;
  } search{file};
  const auto visit = [](CXFile included, CXSourceLocation* stack, unsigned size,
                        CXClientData data) {
    auto& [wanted, lines] = *static_cast<Search*>(data);
    if (clang_File_isEqual(included, wanted) == 0) return;
    for (const CXSourceLocation location : std::span(stack, size))
      lines.push_back(positionOf(location));
  };
  clang_getInclusions(unit.get(), visit, &search);
  return search.lines;
}

/// True if `user` may get another header in the place of `header`: a macro names it, or it is under
/// an #if that leaves something out.
bool isChosenByConfiguration(CXFile header, CXFile user, TranslationUnit& unit) {
  if (header == nullptr || clang_File_isEqual(header, user) != 0) return false;
  for (const Position& line : includesLeadingTo(header, unit)) {
    if (line.file == nullptr) continue;
    const SourceText& text = unit.textOf(line.file);
    if (text.tokenAt(line.offset).isName() ||
        (conditionalDepthAt(directivesOf(text), line.offset) > 0 &&
         !unit.skippedRanges(line.file).empty()))
      return true;
    if (clang_File_isEqual(line.file, user) != 0) break;
  }
  return false;
}

/// True if another configuration may have other code in this declaration, or in its place. A
/// class's ordinary methods do not count.
bool hasOtherText(CXCursor declaration, BodyContext& context) {
  const Position name = positionOf(declaration);
  if (name.file == nullptr) return false;
  const SourceText& text = context.unit.textOf(name.file);
  Span extent = spanOf(declaration);
  std::vector<Span> methods;
  if (isClass(declaration)) {
    extent.begin = name.offset;
    for (const CXCursor member : childrenOf(declaration)) {
      if (member.kind == CXCursor_CXXMethod) methods.push_back(spanOf(member));
    }
  } else if (!isFunction(declaration)) {
    // A macro that is empty here may stand between the declarator and its semicolon.
    extent.end = text.tokenAt(extent.end).end();
  }
  const auto counts = [&](Offset offset) {
    return extent.contains(offset) &&
           !anyOf(methods, [&](Span method) { return method.contains(offset); });
  };
  const std::string word = nameOf(declaration);
  const auto offersAnother = [&](Span skipped) {
    const auto tokens = text.tokensIn(skipped);
    return counts(skipped.begin) || ((contains(tokens, word) || hasInclude(tokens)) &&
                                     conditionalDepthAt(directivesOf(text), name.offset) > 0);
  };
  return anyOf(context.skippedIn(name.file), offersAnother) ||
         anyOf(text.tokensIn(extent), [&](const Token& token) {
           if (!token.isName() || !counts(token.offset)) return false;
           const InactiveMacros::Reach reach = context.inactiveMacros.reachOf(token.text);
           return reach.usesArguments || !reach.names.empty();
         });
}

/// The declarations that decide what making and destroying this one does.
std::vector<CXCursor> ingredientsOf(CXCursor declaration) {
  std::vector<CXCursor> parts;
  if (isClass(declaration)) {
    parts = childrenOf(declaration);
    std::erase_if(parts, [](CXCursor member) {
      return !isKind(member, {CXCursor_FieldDecl, CXCursor_CXXBaseSpecifier, CXCursor_Constructor,
                              CXCursor_Destructor});
    });
    return parts;
  }
  const bool isPointer = canonicalTypeOf(declaration).kind == CXType_Pointer;
  const Tree tree(declaration);
  for (const Node& node : tree.nodes()) {
    const CXCursor named = node.referenced();
    const bool isType =
        isClass(named) || isKind(named, {CXCursor_TypedefDecl, CXCursor_TypeAliasDecl,
                                         CXCursor_TypeAliasTemplateDecl});
    if (named.kind == CXCursor_VarDecl || (isType && !isPointer)) parts.push_back(named);
  }
  return parts;
}

/// Looks at the variable and at those of its ingredients that `matters` accepts.
bool hasConfiguredPart(CXCursor variable, bool (*matters)(CXCursor), BodyContext& context) {
  CursorMap<bool> seen;
  const auto isChosen = [&](CXFile header) {
    const std::pair files(header, positionOf(variable).file);
    const auto [entry, isNew] = context.chosenHeaders.try_emplace(files);
    if (isNew) entry->second = isChosenByConfiguration(header, files.second, context.unit);
    return entry->second;
  };
  for (std::vector pending{variable}; !pending.empty();) {
    const CXCursor next = pending.back();
    pending.pop_back();
    if (isInSystemHeader(next) || !matters(next) || !seen.emplace(next, true).second) continue;
    if (hasOtherText(next, context) || isChosen(positionOf(next).file)) return true;
    append(pending, ingredientsOf(next));
    const CXCursor definition = clang_getCursorDefinition(patternOf(next));
    if (!isNull(definition)) pending.push_back(definition);
  }
  return false;
}

}  // namespace

bool dependsOnConfiguration(CXCursor variable, BodyContext& context) {
  return hasConfiguredPart(variable, [](CXCursor) { return true; }, context);
}

bool mayDeduceAnotherNumber(CXCursor variable, BodyContext& context) {
  return hasConfiguredPart(
      variable, [](CXCursor part) { return isScalar(bareTypeOf(clang_getCursorType(part))); },
      context);
}

VariableFacts readVariable(CXCursor declaration, BodyContext& context) {
  const Tree tree(declaration);
  const Position name = positionOf(declaration);
  const SourceText& text = context.unit.textOf(name.file);
  const CXType type = canonicalTypeOf(declaration);
  Effects& effects = context.symbols.effects();
  VariableFacts variable{context.symbols.idOf(declaration), context.unit.pathOf(name.file),
                         name.offset, builtInNameOf(type)};
  variable.isDefinition = clang_isCursorDefinition(declaration) != 0;
  variable.isArray = isArrayType(type);
  variable.isForOthers =
      clang_Cursor_hasAttrs(declaration) != 0 ||
      clang_getCursorSemanticParent(clang_getCanonicalCursor(declaration)).kind ==
          CXCursor_LinkageSpec;

  const auto countOf = [&](CXCursorKind kind) {
    return std::ranges::count_if(tree.nodes(), [&](const Node& node) { return node.is(kind); });
  };
  const bool isConstexpr =
      contains(text.tokensIn({spanOf(declaration).begin, name.offset}), "constexpr");
  const bool isPrimitive = isLibraryPrimitive(type) && countOf(CXCursor_DeclRefExpr) == 0 &&
                           countOf(CXCursor_CXXNewExpr) == 0;
  variable.startsQuietly = isConstexpr || isPrimitive || isQuietButForValues(tree.root(), effects);
  variable.endsQuietly = isConstexpr || isPrimitive || endsQuietly(type, effects);
  variable.runsNoCode =
      isConstexpr || isPrimitive ||
      (isQuiet(tree.root(), effects) && (clang_isPODType(type) != 0 || isLibraryHandle(type)));

  variable.outlivesAll = variable.runsNoCode || (type.kind == CXType_Record &&
                                                 isPlainData(clang_getTypeDeclaration(type)));

  variable.hasMutablePart = hasMutablePart(type);

  if (!readPlaceDefaults(tree, context).empty() ||
      (!isConstexpr && dependsOnConfiguration(declaration, context)))
    variable.startsQuietly = variable.endsQuietly = variable.runsNoCode = variable.outlivesAll =
        false;

  const CXCursor value = initialValueOf(declaration);
  const Token* literal =
      isNull(value) ? nullptr : loneLiteralIn(text, rangeOf(spanOf(value), text));
  if (literal != nullptr && !variable.type.empty() && clang_isConstQualifiedType(type) != 0 &&
      clang_isVolatileQualifiedType(type) == 0 && !dependsOnConfiguration(declaration, context))
    variable.literal = literal->span();
  return variable;
}

}  // namespace rehome::clang
