// A plan is a plain value: edits to files, and the changes of meaning that they intend. The
// verifier refuses any other change of meaning, and needs to know nothing else of a refactoring.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include <cstdint>
#include <utility>
#include "index/sources.h"
#include "rewrite/text.h"
#include "static_checks/refusal.h"
#include "support/collections.h"

namespace rehome {

struct Edit {
  std::string file;
  Span span;
  Text text;
};

struct NewFile {
  std::string path;
  std::string sibling;  ///< A file that exists, whose line ends and flags it takes.
};

/// The same token in two copies of some code, of which the edit keeps one.
struct MergedToken {
  Place kept;
  Place dropped;
};

struct Plan {
  /// Insertions at one place keep their order. Line ends are made to match each file's.
  std::vector<Edit> edits;

  // The fields from here to `merged` instruct the verifier. All their places are in the old text.

  /// For each entity that gets a new declaration, the places of its name in the old ones. A use of
  /// any old one may become a use of the new one. `Shape::weight` moves to Metal: its name in the
  /// class, and its name in the definition.
  std::vector<std::vector<Place>> redeclared;
  /// Member names that may gain or lose an implicit `this`, such as `density` when `metal.density`
  /// becomes `density`. They must lie in reshaped text.
  std::vector<Place> rebound;
  /// Rearranged code, such as `s.weight(m)` that becomes `m.weight()`. Its implicit conversions and
  /// constructor calls may sit at other tokens, but none may be new.
  std::vector<Region> reshaped;
  /// Bodies that are written at their calls. An argument that takes a parameter's place may get the
  /// implicit calls that the body had, such as the copy in `List all = first;`.
  std::vector<Region> inlined;
  /// Statements that go to another function, as from `print<int>` to `sumOrders<int>`. Since the
  /// instantiations change their names, all of them are compared together.
  std::vector<Region> relocated;
  /// Class templates that reshaped code may newly convert to: "optional" when `return n;` goes to
  /// a function that returns `std::optional<int>`.
  std::vector<std::string> wrappers;
  /// Declarations that go to another scope or file, such as `static int count;` that becomes a
  /// member. All that they declare is recognised by where it came from, and not by its name.
  std::vector<Region> rehomed;
  /// A class or enum is among the rehomed. Instantiations such as `vector<Node>` then change their
  /// names too, and are recognised by the place of their template.
  bool rehomesTypes = false;
  /// Code asks for the size of a class whose fields change, so no class may change its size.
  bool keepsSizes = false;
  /// Code that goes to a base class, so that the implicit `this` of `hp_ > 0` has another type.
  std::vector<Region> inherited;
  /// An extra check. Where one copy of `log(x)` replaces two, both must have called the same `log`.
  std::vector<MergedToken> merged;

  /// A free function's definition with a wrong qualifier would define another, and only fail to
  /// link. With this, each redeclared function that is used must be seen to have a definition.
  bool checksDefinitions = false;

  /// Files that do not exist yet, such as a new header. To the edits they are empty.
  std::vector<NewFile> created;
  /// Remarks for the preview, such as "Also moved: Order::kTaxRate."
  std::vector<std::string> notes;
  /// What the user asserted and nothing checked, such as that two fields given to --map are equal.
  std::vector<std::string> assumptions;
  /// Removes what the edits leave unused. If verification objects, the plan does without.
  std::vector<Edit> tidying;

  Plan& operator+=(const Plan& other);
};

inline bool anyHolds(const std::vector<Region>& regions, const Place& place) {
  return anyOf(regions, [&](const Region& region) { return region.contains(place); });
}

/// Thrown if the checks allow an edit, but the text does not, as when a macro writes the code.
class CannotEdit : public std::runtime_error {
 public:
  CannotEdit(const std::string& file, std::uint32_t line, const std::string& cause)
      : CannotEdit(Refusal{RefusalCode::Layout, file, line, cause}) {}
  explicit CannotEdit(const Refusal& reason) : CannotEdit(Refusals{reason}) {}
  explicit CannotEdit(Refusals reasons)
      : std::runtime_error(reasons.front().cause()), refusals(std::move(reasons)) {}

  Refusals refusals;
};

/// Throws CannotEdit if there are any.
inline void throwIfAny(const Refusals& refusals) {
  if (!refusals.empty()) throw CannotEdit(refusals);
}

/// Adds the tokens of two copies of some code to Plan::merged, pair by pair.
void mergeTokens(const Region& kept, const Region& dropped, const Sources& sources, Plan& plan);

/// One file as a plan leaves it.
struct ChangedFile {
  std::string path;
  std::string before;
  Text after;
  std::vector<Span> edited;  ///< In `after`.
  std::string sibling;       ///< NewFile::sibling; empty for a file that exists.

  bool isNew() const { return !sibling.empty(); }
};

using Change = std::vector<ChangedFile>;

/// Carries out the edits in memory. Throws CannotEdit if two of them overlap.
Change changeOf(const Plan& plan, const Sources& sources);

std::string diffOf(const Change& change);

}  // namespace rehome
