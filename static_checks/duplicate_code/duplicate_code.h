// Checks duplicate-code: whether one function can replace several copies of some statements. Each
// copy is checked as an extraction, and all must give the same function.
//
// Before:
//   int sum = 0; for (int a : xs) sum += a * 2;
//   int all = 0; for (int b : ys) all += b * 3;
// After:
//   int sum = weigh(xs, 2);
//   int all = weigh(ys, 3);
//
// Limits: those of extract. The copies may differ only in local names and literals, must have the
// same inputs, results and exits, and may hold no static variable that changes, nor a differing
// literal in a lambda that cannot keep a parameter. There must be a place for the function that all
// of them can reach (placement.cpp).
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "static_checks/extract/extract.h"
#include "static_checks/smell.h"

namespace rehome {

enum class FunctionHome : std::uint8_t {
  AsAlone,    ///< Where the first copy's own extraction would put it.
  BaseClass,  ///< A protected member of a class from which all derive.
  File,       ///< Above the first copy, in the namespace around all.
  Declared,   ///< As File, with a declaration in a header for the other files.
  NewHeader,
};

struct DuplicateCode {
  std::vector<Extraction> copies;  ///< The function copies the text of the first, the model.
  Refusals refusals;

  FunctionHome home = FunctionHome::AsAlone;
  SymbolId base = 0;
  std::string scope;  ///< Its namespace, unless it is a member.
  std::string file;   ///< The header that declares it, or the file that defines a base's member.

  const Extraction& model() const { return copies.front(); }
};

/// The fragments must have the same CodeShape and Naming::pattern. Those that one function cannot
/// serve are left out, as long as two remain.
DuplicateCode checkDuplicateCode(const std::vector<Fragment>& fragments, const std::string& name,
                                 const Evidence& evidence, const Units& units);

/// The statements at the sites, or none if the facts hold other code there. `bodies` keeps their
/// functions.
std::vector<Fragment> fragmentsAt(const std::vector<Region>& sites,
                                  std::deque<FunctionBody>& bodies, const Evidence& evidence);

/// A step of checkDuplicateCode: chooses the function's place, and puts the copy that suits that
/// place first.
void decideFunctionHome(DuplicateCode& duplicate, const Evidence& evidence, const Units& units);

}  // namespace rehome
