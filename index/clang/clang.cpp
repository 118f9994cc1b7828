#include "index/clang/clang.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <tuple>

#include "index/clang/resource_folder.h"
#include "index/syntax/header_names.h"
#include "support/collections.h"
#include "support/os/platform.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

CXIndex createIndex(const ParseRequest& request) {
  // The worker process contains a crash. libclang's own recovery would print over our output.
  setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
  setenv("LIBCLANG_NOTHREADS", "1", 1);  // A thread would have a heap of its own.
  growHeapInHugePages();                 // A parse touches a hundred megabytes once, and at random.
  const bool skipsPrecompiled =
      !request.showsPrecompiled && contains(request.arguments, "-include-pch");
  return clang_createIndex(int(skipsPrecompiled), 0);
}

unsigned optionsFor(Purpose purpose) {
  constexpr unsigned kToSave = CXTranslationUnit_ForSerialization | CXTranslationUnit_Incomplete;
  switch (purpose) {
    case Purpose::Preprocessing:
      return CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies;
    case Purpose::Precompiling: return kToSave | CXTranslationUnit_DetailedPreprocessingRecord;
    case Purpose::PrecompilingWithoutBodies: return kToSave | CXTranslationUnit_SkipFunctionBodies;
    case Purpose::Reading: break;
  }
  return CXTranslationUnit_DetailedPreprocessingRecord;
}

/// Clang finds a file that is only in memory by no other spelling of its path. So for
/// `#include "../a/new.h"` in b/, this gives b/../a/new.h a text that includes a/new.h. The
/// same serves if it is b/ that does not exist yet.
std::map<std::string, std::string> detoursToNewFiles(
    const std::map<std::string, std::string>& overlay, const Path& root) {
  std::map<std::string, std::string> detours;
  if (allOf(overlay, [&](const auto& file) { return isFile(root / file.first); })) return detours;
  for (const auto& [includer, text] : overlay) {
    for (const HeaderName& header : headerNamesIn(SourceText(text)).names) {
      const Path spelled = (root / includer).parent_path() / header.name;
      const Path real = realPath(spelled);
      if (spelled != real && !isFile(spelled) &&
          (isFile(real) || overlay.contains(relativeIfUnder(real, root))))
        detours[spelled] = "#include \"" + real.native() + "\"\n";
    }
  }
  return detours;
}

}  // namespace

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string nameOf(CXCursor cursor) { return take(clang_getCursorSpelling(cursor)); }
std::string usrOf(CXCursor cursor) { return take(clang_getCursorUSR(cursor)); }

std::vector<CXCursor> childrenOf(CXCursor cursor) {
  std::vector<CXCursor> children;
  const auto collect = [](CXCursor child, CXCursor, CXClientData found) {
    static_cast<std::vector<CXCursor>*>(found)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(cursor, collect, &children);
  return children;
}

bool isNull(CXCursor cursor) { return clang_isInvalid(cursor.kind) != 0; }

CXCursorKind kindOf(CXCursor cursor) {
  const bool isTemplate = isKind(cursor, {CXCursor_FunctionTemplate, CXCursor_ClassTemplate,
                                          CXCursor_ClassTemplatePartialSpecialization});
  return isTemplate ? clang_getTemplateCursorKind(cursor) : cursor.kind;
}

bool isKind(CXCursor cursor, std::initializer_list<CXCursorKind> kinds) {
  return contains(kinds, cursor.kind);
}

bool isClass(CXCursor cursor) {
  return isKind(cursor, {CXCursor_ClassDecl, CXCursor_StructDecl, CXCursor_UnionDecl,
                         CXCursor_ClassTemplate, CXCursor_ClassTemplatePartialSpecialization});
}

bool isFunction(CXCursor cursor) {
  return isKind(
      cursor, {CXCursor_FunctionDecl, CXCursor_CXXMethod, CXCursor_Constructor, CXCursor_Destructor,
               CXCursor_ConversionFunction, CXCursor_FunctionTemplate});
}

bool hasGlobalStorage(CXCursor variable) {
  return clang_isDeclaration(variable.kind) != 0 &&
         clang_Cursor_hasVarDeclGlobalStorage(variable) == 1;
}

CXCursor initialValueOf(CXCursor variable) {
  return clang_isDeclaration(variable.kind) != 0 ? clang_Cursor_getVarDeclInitializer(variable)
                                                 : clang_getNullCursor();
}

bool isLocal(CXCursor declaration) {
  if (isKind(declaration,
             {CXCursor_ParmDecl, CXCursor_TemplateTypeParameter, CXCursor_LabelStmt,
              CXCursor_NonTypeTemplateParameter, CXCursor_TemplateTemplateParameter})) {
    return true;
  }
  for (CXCursor scope = clang_getCursorSemanticParent(declaration);
       clang_isDeclaration(scope.kind) != 0; scope = clang_getCursorSemanticParent(scope)) {
    if (isFunction(scope)) return true;
  }
  return false;
}

bool isInSystemHeader(CXCursor cursor) {
  return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) != 0;
}

CXCursor patternOf(CXCursor declaration) {
  constexpr int kDeepest = 4;  // A member template of a nested template takes several steps.
  for (int step = 0; step < kDeepest; ++step) {
    const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    if (isNull(pattern)) break;
    declaration = pattern;
  }
  return declaration;
}

CXType canonicalTypeOf(CXCursor cursor) {
  return clang_getCanonicalType(clang_getCursorType(cursor));
}

Position positionOf(CXSourceLocation location) {
  Position position;
  clang_getFileLocation(location, &position.file, &position.line, nullptr, &position.offset);
  CXFile spelledIn = nullptr;
  unsigned spelledAt = 0;
  clang_getSpellingLocation(location, &spelledIn, nullptr, nullptr, &spelledAt);
  position.inMacroBody =
      spelledAt != position.offset || clang_File_isEqual(spelledIn, position.file) == 0;
  return position;
}

Position positionOf(CXCursor cursor) { return positionOf(clang_getCursorLocation(cursor)); }

namespace {

/// libclang gives no extent to `void f(auto x)`, since it has no `template` keyword to begin at.
Span spanByTokens(CXCursor function) {
  const Position name = positionOf(function);
  std::size_t size = 0;
  const char* bytes =
      clang_getFileContents(clang_Cursor_getTranslationUnit(function), name.file, &size);
  if (bytes == nullptr) return {};
  Span span{name.offset, name.offset};
  const std::vector<Token> before = lex({bytes, name.offset});
  for (auto earlier = before.rbegin(); earlier != before.rend(); ++earlier) {
    const Token& token = *earlier;
    if (token.kind == TokenKind::Comment) continue;
    if (token.inDirective || isOneOf(token.text, {";", "{", "}", ":"})) break;
    span.begin = token.offset;
  }
  for (const CXCursor child : childrenOf(function))
    span.end = std::max(span.end, spanOf(child).end);
  return span;
}

}  // namespace

Span spanOf(CXCursor cursor) {
  const CXSourceRange range = clang_getCursorExtent(cursor);
  Span span;
  clang_getFileLocation(clang_getRangeStart(range), nullptr, nullptr, nullptr, &span.begin);
  clang_getFileLocation(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &span.end);
  span.end = std::max(span.begin, span.end);
  return span.empty() && cursor.kind == CXCursor_FunctionTemplate ? spanByTokens(cursor) : span;
}

TranslationUnit::TranslationUnit(const ParseRequest& request)
    : root_(request.root),
      hidesByDefault_(contains(request.arguments, "-fvisibility=hidden")),
      index_(createIndex(request), clang_disposeIndex),
      unit_(nullptr, clang_disposeTranslationUnit) {
  std::vector<const char*> arguments = resourceFolderArguments();
  arguments.reserve(arguments.size() + request.arguments.size());
  for (const std::string& argument : request.arguments) arguments.push_back(argument.c_str());
  std::vector<Path> names;
  names.reserve(request.overlay.size());
  std::vector<CXUnsavedFile> unsaved;
  const auto detours = detoursToNewFiles(request.overlay, root_);
  unsaved.reserve(request.overlay.size() + detours.size());
  for (const auto& [path, text] : detours)
    unsaved.push_back({path.c_str(), text.data(), text.size()});
  for (const auto& [path, text] : request.overlay) {
    unsaved.push_back({names.emplace_back(root_ / path).c_str(), text.data(), text.size()});
  }
  const unsigned options = CXTranslationUnit_KeepGoing | optionsFor(request.purpose);
  CXTranslationUnit unit = nullptr;
  const CXErrorCode code = clang_parseTranslationUnit2(
      index_.get(), (root_ / request.file).c_str(), arguments.data(), int(arguments.size()),
      unsaved.data(), unsaved.size(), options, &unit);
  unit_.reset(unit);
  if (code != CXError_Success)
    throw std::runtime_error("libclang rejects the flags " + join(request.arguments, " "));
}

void TranslationUnit::leaveToTheSystem() {
  std::ignore = unit_.release();
  std::ignore = index_.release();
}

std::vector<CXCursor> TranslationUnit::topLevel() const {
  return childrenOf(clang_getTranslationUnitCursor(get()));
}

std::vector<Problem> TranslationUnit::diagnostics(CXDiagnosticSeverity least,
                                                  CXDiagnosticSeverity most) {
  constexpr std::size_t kMostErrors = 2000;
  std::vector<Problem> problems;
  const unsigned count = clang_getNumDiagnostics(get());
  for (unsigned i = 0; i < count && (least < CXDiagnostic_Error || problems.size() < kMostErrors);
       ++i) {
    const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(
        clang_getDiagnostic(get(), i), clang_disposeDiagnostic);
    const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic.get());
    if (severity < least || severity > most) continue;
    const Position where = positionOf(clang_getDiagnosticLocation(diagnostic.get()));
    Problem problem{pathOf(where.file), where.offset, where.line,
                    take(clang_getDiagnosticSpelling(diagnostic.get()))};
    if (problem.message.starts_with('\'') && problem.message.ends_with("' file not found")) {
      problem.missingHeader = problem.message.substr(1, problem.message.rfind('\'') - 1);
    }
    problem.option = take(clang_getDiagnosticOption(diagnostic.get(), nullptr));
    problems.push_back(std::move(problem));
  }
  return problems;
}

std::vector<CXFile> TranslationUnit::files() const {
  std::vector<CXFile> files;
  const auto collect = [](CXFile file, CXSourceLocation*, unsigned, CXClientData data) {
    auto& found = *static_cast<std::vector<CXFile>*>(data);
    if (!contains(found, file)) found.push_back(file);
  };
  clang_getInclusions(get(), collect, &files);
  return files;
}

std::vector<Span> TranslationUnit::skippedRanges(CXFile file) const {
  const std::unique_ptr<CXSourceRangeList, decltype(&clang_disposeSourceRangeList)> list(
      clang_getSkippedRanges(get(), file), clang_disposeSourceRangeList);
  std::vector<Span> spans;
  for (const CXSourceRange& range : std::span(list->ranges, list->count)) {
    spans.push_back({positionOf(clang_getRangeStart(range)).offset,
                     positionOf(clang_getRangeEnd(range)).offset});
  }
  return spans;
}

bool TranslationUnit::isSystem(CXFile file) const {
  return clang_Location_isInSystemHeader(clang_getLocationForOffset(get(), file, 0)) != 0;
}

bool TranslationUnit::save(const Path& file) const {
  // On a full disk libclang prints "LIBCLANG FATAL ERROR" and aborts. The parent process reports
  // that this worker failed, and goes on without the file.
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(nowhere.get(), STDERR_FILENO);
  return clang_saveTranslationUnit(get(), file.c_str(), clang_defaultSaveOptions(get())) ==
         CXSaveError_None;
}

const std::string& TranslationUnit::pathOf(CXFile file) {
  const auto [entry, isNew] = paths_.try_emplace(file);
  if (isNew && file != nullptr)
    entry->second = relativeIfUnder(realPath(take(clang_getFileName(file))), root_);
  return entry->second;
}

std::string_view TranslationUnit::bytesOf(CXFile file) const {
  std::size_t size = 0;
  const char* bytes = file != nullptr ? clang_getFileContents(get(), file, &size) : nullptr;
  return bytes != nullptr ? std::string_view(bytes, size) : "";
}

const SourceText& TranslationUnit::textOf(CXFile file) {
  auto& text = texts_[file];
  if (!text) text = std::make_unique<SourceText>(std::string(bytesOf(file)));
  return *text;
}

}  // namespace rehome::clang
