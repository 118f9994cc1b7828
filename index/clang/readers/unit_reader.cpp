#include "index/clang/readers/unit_reader.h"

#include "index/clang/macros.h"
#include "index/clang/readers/body_reader.h"
#include "index/clang/readers/function_reader.h"
#include "index/clang/readers/layout_reader.h"
#include "index/clang/symbol_table.h"
#include "index/syntax/directives.h"
#include "index/syntax/span_index.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome::clang {
namespace {

/// From each opening parenthesis to the closing one.
std::vector<Span> bracketsIn(const Directive& line) {
  std::vector<Span> spans;
  int depth = 0;
  for (const Token& token : line.tokens) {
    if (token == "(" && depth++ == 0) spans.push_back({token.offset, line.span().end});
    if (token != ")" || depth == 0) continue;
    if (--depth == 0) spans.back().end = token.end();
  }
  return spans;
}

bool isMember(CXCursor cursor) {
  return clang_isDeclaration(cursor.kind) != 0 &&
         !isKind(cursor, {CXCursor_CXXAccessSpecifier, CXCursor_FriendDecl, CXCursor_StaticAssert,
                          CXCursor_UsingDeclaration, CXCursor_TemplateTypeParameter,
                          CXCursor_NonTypeTemplateParameter});
}

/// A class's members, with those of its unscoped enums and unnamed unions.
std::vector<CXCursor> membersOf(CXCursor scope) {
  std::vector<CXCursor> members;
  for (const CXCursor child : childrenOf(scope)) {
    if (isMember(child)) members.push_back(child);
    const bool unscopedEnum =
        child.kind == CXCursor_EnumDecl && clang_EnumDecl_isScoped(child) == 0;
    if (unscopedEnum || clang_Cursor_isAnonymousRecordDecl(child) != 0)
      append(members, membersOf(child));
  }
  return members;
}

class UnitReader {
 public:
  UnitReader(TranslationUnit& unit, const ReadOptions& options)
      : unit_(unit), options_(options), symbols_(unit), macros_(unit, options.precompiledMacros) {}

  UnitFacts read() && {
    facts_.errors = unit_.errors();
    facts_.dependencies = dependenciesOf(unit_);
    std::vector<CXFile> files = unit_.files();
    for (const Path& path : options_.precompiledFiles)
      files.push_back(clang_getFile(unit_.get(), path.c_str()));
    for (CXFile file : files) {
      const std::string& path = unit_.pathOf(file);
      if (options_.wants(path)) wanted_.push_back({file, {path}});
    }
    for (const CXCursor cursor : unit_.topLevel()) {
      if (clang_isPreprocessing(cursor.kind) != 0) {
        readPreprocessing(cursor);
      } else {
        readDeclaration(cursor, {});
      }
    }
    for (WantedFile& file : wanted_) {
      findBlindSpots(file);
      facts_.files.push_back(std::move(file.facts));
    }
    if (options_.isThorough) facts_.layoutUses = readLayoutUses(unit_, symbols_);
    facts_.symbols = std::move(symbols_).sorted();
    return std::move(facts_);
  }

 private:
  struct WantedFile {
    CXFile file;
    FileFacts facts;
    std::vector<Offset> resolved;
  };

  struct Context {
    std::string enclosingNamespace;
    SymbolId enclosingClass = 0;
    bool isFriend = false;
  };

  WantedFile* wantedFileOf(CXCursor cursor) {
    CXFile file = positionOf(cursor).file;
    return findIf(wanted_, [&](const WantedFile& known) {
      return clang_File_isEqual(known.file, file) != 0;
    });
  }

  void readPreprocessing(CXCursor cursor) {
    if (cursor.kind == CXCursor_MacroDefinition) return macros_.define(cursor);
    if (cursor.kind == CXCursor_InclusionDirective) return readInclusion(cursor);
    WantedFile* file = wantedFileOf(cursor);
    if (file == nullptr) return;
    const MacroSummary summary = macros_.summarise(cursor);
    file->facts.macros.push_back({symbols_.idOf(clang_getCursorReferenced(cursor)), spanOf(cursor),
                                  summary.stringifies, summary.describesPlace});
    file->resolved.push_back(spanOf(cursor).begin);
  }

  void readInclusion(CXCursor directive) {
    CXFile included = clang_getIncludedFile(directive);
    const Position where = positionOf(directive);
    // What -include brings stands in no file.
    if (!options_.isThorough || included == nullptr || where.file == nullptr) return;
    const std::string_view line =
        unit_.bytesOf(where.file).substr(where.offset, spanOf(directive).size());
    const std::string name = nameOf(directive);
    facts_.inclusions.push_back({unit_.pathOf(where.file), unit_.pathOf(included),
                                 line.ends_with('>') ? "<" + name + ">" : "\"" + name + "\"",
                                 where.offset, unit_.isSystem(included)});
  }

  void readDeclaration(CXCursor cursor, const Context& context) {
    WantedFile* file = wantedFileOf(cursor);
    if (isKind(cursor, {CXCursor_Namespace, CXCursor_LinkageSpec})) {
      // Another file may be included in the middle of a namespace.
      if (file != nullptr || !isInSystemHeader(cursor)) readNamespace(cursor, file);
    } else if (isClass(cursor) && (file != nullptr || !isInSystemHeader(cursor))) {
      readClass(cursor, context, file);
    } else if (file == nullptr || cursor.kind == CXCursor_CXXAccessSpecifier) {
      return;
    } else if (cursor.kind == CXCursor_FriendDecl) {
      for (const CXCursor child : childrenOf(cursor)) {
        readDeclaration(child, {context.enclosingNamespace, context.enclosingClass, true});
      }
    } else if (clang_isDeclaration(cursor.kind) == 0) {
      file->resolved.push_back(positionOf(cursor).offset);
    } else {
      if (context.enclosingClass == 0) readUsing(cursor, *file);
      readCode(cursor, context, *file);
    }
  }

  void readNamespace(CXCursor cursor, WantedFile* file) {
    const Context inside{scopeName(cursor)};
    if (file != nullptr && cursor.kind == CXCursor_Namespace) {
      file->resolved.push_back(positionOf(cursor).offset);
      file->facts.namespaces.push_back({inside.enclosingNamespace, spanOf(cursor)});
    }
    for (const CXCursor child : childrenOf(cursor)) readDeclaration(child, inside);
  }

  void readUsing(CXCursor cursor, WantedFile& file) {
    if (!isKind(cursor, {CXCursor_UsingDirective, CXCursor_UsingDeclaration})) return;
    const auto children = childrenOf(cursor);
    if (children.empty()) return;
    const CXCursor named = cursor.kind == CXCursor_UsingDirective
                               ? clang_getCursorReferenced(children.back())
                               : clang_getOverloadedDecl(clang_getCursorReferenced(cursor), 0);
    if (isNull(named)) return;
    file.facts.usings.push_back(
        {qualify(scopeName(clang_getCursorSemanticParent(named)), nameOf(named)), spanOf(cursor)});
  }

  void readCode(CXCursor cursor, const Context& context, WantedFile& file) {
    // Only an edit needs these, and finding them reads the macros of all the project's headers.
    const std::vector<Span> writable =
        options_.isThorough ? bodies_.inactiveMacros.writableArguments(
                                  unit_.textOf(file.file), file.facts.macros, spanOf(cursor))
                            : std::vector<Span>();
    FunctionFacts function = readFunction(cursor, writable, bodies_, file.resolved);
    function.enclosingNamespace = context.enclosingNamespace;
    function.traits.isInClass = context.enclosingClass != 0;
    function.traits.isFriend = context.isFriend;
    if (function.owner == 0) function.owner = context.enclosingClass;
    function.traits.hasErrors = anyOf(facts_.errors, [&](const Problem& error) {
      return function.extent.contains(error.offset) && error.file == function.file;
    });
    if (contains(options_.withBodies, function.file)) {
      if (auto body = readBody(cursor, file.facts.macros, bodies_))
        facts_.bodies.push_back(std::move(*body));
      if (cursor.kind == CXCursor_VarDecl)
        facts_.variables.push_back(readVariable(cursor, bodies_));
    }
    facts_.functions.push_back(std::move(function));
  }

  void readClass(CXCursor cursor, const Context& context, WantedFile* file) {
    if (file != nullptr) file->resolved.push_back(positionOf(cursor).offset);
    if (clang_isCursorDefinition(cursor) == 0) return;
    const auto children = childrenOf(cursor);
    if (file == nullptr &&
        !anyOf(children, [&](CXCursor child) { return wantedFileOf(child) != nullptr; }))
      return;
    const SymbolId id = symbols_.idOf(cursor);
    if (file != nullptr && !positionOf(cursor).inMacroBody &&
        isNull(clang_getSpecializedCursorTemplate(cursor))) {
      describeClass(cursor, id);
    }
    for (const CXCursor child : children) readDeclaration(child, {context.enclosingNamespace, id});
  }

  void describeClass(CXCursor cursor, SymbolId id) {
    ClassFacts described{id, spanOf(cursor)};
    for (const CXCursor member : membersOf(cursor))
      described.members.push_back(symbols_.idOf(member));
    for (const CXCursor child : childrenOf(cursor)) {
      if (child.kind == CXCursor_CXXBaseSpecifier)
        described.baseTypes.push_back(take(clang_getTypeSpelling(canonicalTypeOf(child))));
      if (child.kind != CXCursor_FriendDecl) continue;
      for (const CXCursor befriended : childrenOf(child)) {
        described.friends.push_back(symbols_.idOf(clang_getCursorReferenced(befriended)));
      }
    }
    addAncestors(cursor, described);
    facts_.classes.push_back(std::move(described));
  }

  void addAncestors(CXCursor derived, ClassFacts& described) {
    std::vector<CXCursor> pending;
    const auto addMembersOf = [&](CXCursor owner) {
      const std::vector<CXCursor> children = childrenOf(owner);
      pending.insert(pending.end(), children.rbegin(), children.rend());
    };
    for (addMembersOf(derived); !pending.empty();) {
      const CXCursor child = pending.back();
      pending.pop_back();
      if (child.kind != CXCursor_CXXBaseSpecifier) continue;
      const CXCursor base =
          clang_getCursorDefinition(patternOf(clang_getTypeDeclaration(canonicalTypeOf(child))));
      const SymbolId id = symbols_.idOf(base);
      if (id == 0 || id == described.symbol || contains(described.ancestors, id)) continue;
      described.ancestors.push_back(id);
      for (const CXCursor member : membersOf(base)) {
        const bool isVirtual = clang_CXXMethod_isVirtual(member) != 0;
        described.inherited.push_back(
            {nameOf(member), isVirtual,
             isVirtual ? parameterTypesOf(member) : std::vector<std::string>()});
      }
      addMembersOf(base);
    }
  }

  void findBlindSpots(WantedFile& file) {
    sortUnique(file.resolved);
    const SourceText& text = unit_.textOf(file.file);
    std::vector<Span> macroBodies;
    std::vector<Span> clauses;  // As in `#pragma omp parallel num_threads(workers_)`.
    for (const Directive& line : directivesOf(text)) {
      if (const auto body = line.macroBody(); !body.empty())
        macroBodies.push_back({body.front().offset, line.span().end});
      if (line.isOpenMp()) append(clauses, bracketsIn(line));
    }
    // One inclusion of a header without a guard may skip a part that another reads. The names in
    // such a part count as resolved.
    const SpanIndex skipped(unit_.skippedRanges(file.file));
    const SpanIndex inMacroBody(macroBodies);
    const SpanIndex inClause(clauses);
    const SpanIndex inExpansion = SpanIndex::of(file.facts.macros, &MacroUse::span);
    for (const Token& token : text.tokens()) {
      if (!token.isName() ||
          std::binary_search(file.resolved.begin(), file.resolved.end(), token.offset))
        continue;
      Blindness cause = Blindness::Unresolved;
      if (token.inDirective && !inClause.covers(token.offset)) {
        if (!inMacroBody.covers(token.offset)) continue;
        cause = Blindness::MacroBody;
      } else if (skipped.covers(token.offset)) {
        cause = Blindness::Inactive;
      } else if (inExpansion.covers(token.offset)) {
        cause = Blindness::MacroArgument;
      }
      file.facts.blindSpots.push_back({token.offset, cause});
    }
  }

  TranslationUnit& unit_;
  const ReadOptions& options_;
  SymbolTable symbols_;
  Macros macros_;
  BodyContext bodies_{unit_, symbols_, {unit_, options_.sharedHeaders}};
  std::vector<WantedFile> wanted_;
  UnitFacts facts_;
};

}  // namespace

std::vector<Dependency> dependenciesOf(TranslationUnit& unit) {
  std::vector<Dependency> dependencies;
  for (CXFile file : unit.files()) {
    const std::string& path = unit.pathOf(file);
    if (!path.starts_with('/') || !unit.isSystem(file))
      dependencies.push_back({path, hashOf(unit.bytesOf(file))});
  }
  return dependencies;
}

UnitFacts readUnit(TranslationUnit& unit, const ReadOptions& options) {
  return UnitReader(unit, options).read();
}

}  // namespace rehome::clang
