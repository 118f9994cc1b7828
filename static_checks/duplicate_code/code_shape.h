// What is left of code when its local names and its literals are taken away.
#pragma once

#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

/// True if a parameter could stand in the literal's place.
bool mayVary(const Literal& literal, const FunctionBody& body);

/// Two spans have the same shape if their tokens are the same, but that local variables need only
/// have the same types, and so do the literals that may vary. Other names must mean the same.
class CodeShape {
 public:
  CodeShape(const FunctionBody& body, const Evidence& evidence);

  /// In constant time.
  Hash of(Span span) const;

 private:
  const SourceText& text_;
  std::size_t firstToken_;
  std::vector<Hash> prefixes_;  ///< Of a polynomial hash.
  std::vector<Hash> powers_;
};

/// The fragment's variables in the order in which it first names them.
struct Naming {
  std::vector<LocalId> variables;
  Hash pattern = 0;  ///< The same where one fragment is another with each variable renamed.
};

Naming namingOf(const Fragment& fragment);

}  // namespace rehome
