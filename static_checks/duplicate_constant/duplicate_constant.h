// Checks duplicate-constant: the narrowest scope from which one constant can replace a literal.
//
// Before:
//   bool expired(int age) { return age > 86400; }
//   int left(int age) { return 86400 - age; }
// After:
//   constexpr int kSecondsPerDay = 86400;
//   bool expired(int age) { return age > kSecondsPerDay; }
//   int left(int age) { return kSecondsPerDay - age; }
//
// It tries a block, a class, a source file, a header and a new header, in that order. A constant
// that exists is used instead, if it is visible and has the literal's type.
//
// Limits: the literals must lie in function bodies, and every configuration must compile them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/extract/fragment.h"
#include "static_checks/smell.h"

namespace rehome {

struct Occurrence {
  const FunctionBody* body = nullptr;
  const Literal* literal = nullptr;

  const FunctionFacts& function() const { return body->function; }
  Region region() const { return {body->function.file, literal->span}; }
};

/// A constant whose whole initialiser is a literal.
struct KnownConstant {
  std::string name;
  Place declaration;
  Region literal;
  std::string type;
  bool isArray = false;
  const Symbol* symbol = nullptr;  ///< Null for a local one.
  Span scope;                      ///< The part of its file in which it is visible.
};

std::vector<KnownConstant> constantsIn(const std::string& file, const Evidence& evidence);
/// The one of them that has this literal as its value, or null.
const KnownConstant* constantWith(const Region& literal, const Evidence& evidence);

/// True if the constant's name would mean there just what the literal does.
bool canStandFor(const KnownConstant& constant, const Occurrence& occurrence,
                 const Evidence& evidence);

enum class ConstantHome : std::uint8_t { Existing, Block, Class, File, Header, NewHeader };

struct DuplicateConstant {
  std::deque<FunctionBody> bodies;
  std::vector<Occurrence> occurrences;
  std::string name;
  Refusals refusals;

  ConstantHome home = ConstantHome::File;
  std::optional<KnownConstant> existing;
  Place before;  ///< The statement or the first use that the declaration goes before.
  std::string scope;
  SymbolId owner = 0;
  /// A block's constant is `static` if a pointer or a lambda may outlive the call.
  bool isStatic = false;
  int standard = 17;
};

/// The smell's first site may be the initialiser of an existing constant. That constant is then
/// used, unless the smell asks for another name.
DuplicateConstant checkDuplicateConstant(const Smell& smell, const Evidence& evidence,
                                         const Units& units);

}  // namespace rehome
