// Tells whether an edit of a header is of the simple sort that bystanders.h can reason about.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "index/clang/meanings.h"
#include "rewrite/plan.h"

namespace rehome {

/// An edit that adds, removes or rewrites HeaderParts that are functions, and may add forward
/// declarations and includes. Every other token of the header stays, with its access, and no
/// template is instantiated earlier or later than before.
struct HeaderChange {
  using Words = std::set<std::string, std::less<>>;

  std::string path;
  /// Of the functions that come, go, or may look different to a caller.
  Words names;
  Words removedWords;           ///< The identifiers in the functions as they were.
  std::vector<Span> functions;  ///< The new and the rewritten ones.
  std::vector<Span> includes;   ///< The added ones.
  Words declaredClasses;        ///< By the added forward declarations.

  // What the functions, old and new, take from the code before the header.

  Words calledFunctions;  ///< Outside classes, where another overload might be declared.
  Words otherNames;       ///< Those that a namesake in a namespace might hide.
  Words libraryNames;     ///< The same, of outside headers, which agree about them: `size_t`.
  Words allNames;
  bool hasBodies = false;
};

struct HeaderParses {
  const Meanings& before;  ///< Of the header's home unit.
  const Meanings& after;
  /// Of the new text with nothing before it. Null if that does not compile.
  const Meanings* alone = nullptr;
};

/// Nothing for any other edit, or if a function needs what comes before the header.
std::optional<HeaderChange> simpleChangeOf(const ChangedFile& header, const HeaderParses& parses);

}  // namespace rehome
