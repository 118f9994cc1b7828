// One function for several copies of some statements: an extraction of each, all of one form.
//
//   int sum = 0; for (int a : xs) sum += a * 2;       int sum = weigh(xs, 2);
//   int all = 0; for (int b : ys) all += b * 3;       int all = weigh(ys, 3);
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "static_checks/extract/extract.h"
#include "static_checks/smell.h"

namespace rehome {

enum class SharedHome : std::uint8_t {
  AsAlone,    ///< Where the first copy's own extraction would put it.
  BaseClass,  ///< A protected member of a class from which all derive.
  File,       ///< Above the first copy, in the namespace around all.
  Declared,   ///< The same, but that a header declares it for the other files.
  NewHeader,
};

struct SharedFunction {
  std::vector<Extraction> copies;  ///< The first gives its text.
  Refusals refusals;

  SharedHome home = SharedHome::AsAlone;
  SymbolId base = 0;
  std::string scope;  ///< Its namespace, unless it is a member.
  std::string file;   ///< The header that declares it, or the file that defines a base's member.

  const Extraction& model() const { return copies.front(); }
};

/// The fragments must be of one shape and one naming pattern. Those that one function cannot serve
/// are left out, as long as two remain.
SharedFunction checkClones(const std::vector<Fragment>& fragments, const std::string& name,
                           const Evidence& evidence, const Units& units);

/// The statements at the sites, or none if the facts hold other code there. `bodies` keeps their
/// functions.
std::vector<Fragment> fragmentsAt(const std::vector<Region>& sites,
                                  std::deque<FunctionBody>& bodies, const Evidence& evidence);

/// The part of checkClones that finds the function a place, and puts its model first.
void decideSharedHome(SharedFunction& shared, const Evidence& evidence, const Units& units);

}  // namespace rehome
