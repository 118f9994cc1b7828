// A thin, owning layer over libclang's C API.
#pragma once

#include <clang-c/Index.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/facts.h"
#include "index/syntax/source_text.h"
#include "support/os/files.h"

namespace rehome::clang {

std::string take(CXString text);
std::string nameOf(CXCursor cursor);
std::string usrOf(CXCursor cursor);
std::vector<CXCursor> childrenOf(CXCursor cursor);
bool isNull(CXCursor cursor);
CXCursorKind kindOf(CXCursor cursor);
bool isKind(CXCursor cursor, std::initializer_list<CXCursorKind> kinds);
bool isClass(CXCursor cursor);
bool isFunction(CXCursor cursor);
/// Declared inside a function, or a parameter of any sort.
bool isLocal(CXCursor declaration);
// These two take any cursor. libclang's own read an overload set or an attribute as a declaration,
// and may crash.
bool hasGlobalStorage(CXCursor variable);
CXCursor initialValueOf(CXCursor variable);

bool isInSystemHeader(CXCursor cursor);
/// The template, or the member of one, that a declaration was instantiated from; else itself.
CXCursor patternOf(CXCursor declaration);
CXType canonicalTypeOf(CXCursor cursor);

/// Where a location's text stands. For a macro's body, that is where the macro is used.
struct Position {
  CXFile file = nullptr;
  Offset offset = 0;
  std::uint32_t line = 0;
  bool inMacroBody = false;
};
Position positionOf(CXSourceLocation location);
Position positionOf(CXCursor cursor);
Span spanOf(CXCursor cursor);

struct CursorHash {
  std::size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
};
struct CursorEqual {
  bool operator()(CXCursor a, CXCursor b) const { return clang_equalCursors(a, b) != 0; }
};
template <class Value>
using CursorMap = std::unordered_map<CXCursor, Value, CursorHash, CursorEqual>;

enum class Purpose : std::uint8_t {
  Reading,
  Preprocessing,
  Precompiling,
  PrecompilingWithoutBodies,
};

struct ParseRequest {
  Path root;
  std::string file;
  std::vector<std::string> arguments;
  /// Texts that stand in for files, by their paths.
  std::map<std::string, std::string> overlay;
  Purpose purpose = Purpose::Reading;
  bool showsPrecompiled = false;  ///< Else the top level lacks what -include-pch brought.
};

class TranslationUnit {
 public:
  /// Throws std::runtime_error if libclang gives no unit at all.
  explicit TranslationUnit(const ParseRequest& request);

  /// For a worker that is about to end: to take the tree apart would only cost time.
  void leaveToTheSystem();

  /// True under -fvisibility=hidden.
  bool hidesByDefault() const { return hidesByDefault_; }

  CXTranslationUnit get() const { return unit_.get(); }
  CXIndex index() const { return index_.get(); }
  std::vector<CXCursor> topLevel() const;
  std::vector<Problem> errors() { return diagnostics(CXDiagnostic_Error, CXDiagnostic_Fatal); }
  std::vector<Problem> warnings() {
    return diagnostics(CXDiagnostic_Warning, CXDiagnostic_Warning);
  }
  std::vector<CXFile> files() const;
  std::vector<Span> skippedRanges(CXFile file) const;
  bool isSystem(CXFile file) const;
  bool save(const Path& file) const;

  /// Relative to the root if the file lies under it, with links resolved.
  const std::string& pathOf(CXFile file);
  std::string_view bytesOf(CXFile file) const;
  const SourceText& textOf(CXFile file);

 private:
  std::vector<Problem> diagnostics(CXDiagnosticSeverity least, CXDiagnosticSeverity most);

  Path root_;
  bool hidesByDefault_;
  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_;
  std::unordered_map<CXFile, std::string> paths_;
  std::unordered_map<CXFile, std::unique_ptr<SourceText>> texts_;
};

}  // namespace rehome::clang
