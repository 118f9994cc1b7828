#include "index/clang/analysis/library.h"

#include <string>

#include "index/clang/analysis/type_nature.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

std::string outermostScopeOf(CXCursor declaration) {
  std::string outermost;
  for (CXCursor scope = clang_getCursorSemanticParent(declaration);
       clang_isDeclaration(scope.kind) != 0; scope = clang_getCursorSemanticParent(scope)) {
    if (scope.kind == CXCursor_Namespace || isClass(scope)) outermost = nameOf(scope);
  }
  return outermost;
}

/// True in the global namespace and under `std`. Another library may have its own `find`.
bool isInStandardScope(CXCursor declaration) {
  return isOneOf(outermostScopeOf(declaration), {"", "std", "__gnu_cxx"});
}

LibraryCall ofFreeFunction(const std::string& name) {
  static const auto uses = split(
      "printf fprintf sprintf snprintf vprintf vfprintf vsnprintf scanf fscanf sscanf puts fputs "
      "fgets fread fwrite fopen perror strlen strnlen strcmp strncmp strcasecmp strncasecmp strchr "
      "strrchr strstr strpbrk strspn strcspn strcpy strncpy strcat strncat strdup memcmp memchr "
      "memset atoi atol atoll atof frexp modf time mktime strftime localtime gmtime gettimeofday "
      "clock_gettime getenv getcwd chdir open read write pipe stat lstat fstat access mkdir unlink "
      "remove rename system waitpid va_start va_end min max minmax clamp abs move forward as_const "
      "addressof ref cref tie get get_if holds_alternative make_pair make_tuple begin end cbegin "
      "cend rbegin rend size ssize empty data next prev advance distance back_inserter inserter "
      "getline quoted stoi stol stoll stoul stoull stof stod to_chars from_chars "
      "duration_cast find find_if find_if_not count count_if all_of any_of none_of for_each equal "
      "mismatch search accumulate min_element max_element lower_bound upper_bound equal_range "
      "binary_search sort stable_sort is_sorted reverse rotate unique remove_if partition iota "
      "erase erase_if",
      " ");
  static const auto copies = split(
      "memcpy memmove strtol strtoll strtoul strtoull strtof strtod copy copy_n copy_if "
      "copy_backward fill fill_n replace transform",
      " ");
  if (contains(copies, name)) return LibraryCall::Copies;
  if (isOneOf(name, {"make_unique", "make_shared", "make_optional"}))
    return LibraryCall::Constructs;
  if (name == "swap" || name == "exchange") return LibraryCall::Stores;
  return contains(uses, name) || name.starts_with("operator") ? LibraryCall::Uses
                                                              : LibraryCall::Unknown;
}

LibraryCall ofMethod(CXCursor method, const std::string& name) {
  const CXCursor owner = clang_getCursorSemanticParent(method);
  const std::string className = nameOf(owner);
  if (className.ends_with("stream") || isOneOf(className, {"basic_ios", "ios_base"})) {
    const bool attaches = isOneOf(name, {"rdbuf", "tie", "basic_ostream", "basic_istream"});
    return attaches ? LibraryCall::Unknown : LibraryCall::Uses;
  }
  // Many methods of the standard classes are declared in bases such as `_Optional_base`.
  const bool isKnown =
      isLibraryValue(canonicalTypeOf(owner)) || isLibraryHandle(canonicalTypeOf(owner)) ||
      className.starts_with('_') || className.ends_with("_distribution") ||
      className.ends_with("_engine") || className.ends_with("_error") ||
      isOneOf(className,
              {"atomic", "mutex", "lock_guard", "unique_lock", "scoped_lock", "hash", "function"});
  if (!isKnown) return LibraryCall::Unknown;
  if (method.kind == CXCursor_Constructor || hasSubstring(name, "emplace"))
    return LibraryCall::Constructs;
  const bool onlyLooks = clang_CXXMethod_isConst(method) != 0 ||
                         isOneOf(name, {"find", "at", "erase", "lower_bound", "upper_bound"});
  return onlyLooks ? LibraryCall::Uses : LibraryCall::Stores;
}

}  // namespace

bool onlyFormats(CXCursor function) {
  const std::string name = nameOf(function);
  const bool logs = namesLogging(name);
  if (!logs && !namesFormatting(name)) return false;
  const std::string scope = outermostScopeOf(function);
  const std::string file = take(clang_getFileName(positionOf(function).file));
  if (scope != "std" && !hasSubstring(file, "fmt/") && !hasSubstring(file, "spdlog/")) return false;
  return logs ? scope == "spdlog" : scope == "fmt" || scope == "std";
}

LibraryCall libraryCallOf(CXCursor function) {
  if (onlyFormats(function)) return LibraryCall::Uses;
  constexpr std::string_view kBuiltIn = "__builtin_";
  const std::string name = nameOf(function);
  if (name.starts_with(kBuiltIn)) return ofFreeFunction(name.substr(kBuiltIn.size()));
  // A program may declare `extern "C" int printf(const char*, ...);` itself.
  const bool isFromC = clang_getCursorSemanticParent(function).kind == CXCursor_LinkageSpec &&
                       name.ends_with("printf") && isNull(clang_getCursorDefinition(function));
  if (!(isInSystemHeader(function) || isFromC) || !isInStandardScope(function))
    return LibraryCall::Unknown;
  return isClass(clang_getCursorSemanticParent(function)) ? ofMethod(function, name)
                                                          : ofFreeFunction(name);
}

bool transfersOwnership(CXCursor function) {
  return isInSystemHeader(function) &&
         isOneOf(nameOf(function), {"move", "move_backward", "move_if_noexcept", "forward",
                                    "make_move_iterator", "swap", "iter_swap", "swap_ranges",
                                    "exchange", "splice", "splice_after", "merge", "extract"});
}

}  // namespace rehome::clang
