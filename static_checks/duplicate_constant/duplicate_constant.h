// A name for a repeated literal, in the narrowest scope that serves.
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
  Span scope;                      ///< In its file.
};

std::vector<KnownConstant> constantsIn(const std::string& file, const Evidence& evidence);

/// True if the constant's name would mean there just what the literal does.
bool canStandFor(const KnownConstant& constant, const Occurrence& occurrence,
                 const Evidence& evidence);

enum class ConstantHome : std::uint8_t { Existing, Block, Class, File, Header, NewHeader };

struct NamedConstant {
  std::deque<FunctionBody> bodies;
  std::vector<Occurrence> occurrences;
  std::string name;
  Refusals refusals;

  ConstantHome home = ConstantHome::File;
  std::optional<KnownConstant> existing;
  Place before;  ///< The statement or the first use that the declaration goes before.
  std::string scope;
  SymbolId owner = 0;
  bool isStatic = false;  ///< In a block: something may use it after or outside its function's run.
  int standard = 17;
};

/// The first site may be the initialiser of a constant, which then serves unless it has another
/// name.
NamedConstant checkConstant(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
