// What is left of code when its local names and its literals are taken away.
#pragma once

#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

/// True if a parameter could stand in the literal's place.
bool mayVary(const Literal& literal, const FunctionBody& body);

/// Two spans have the same shape if their tokens are equal and mean the same. Local variables, and
/// literals that may vary, need only have equal types: `a + 1` has the shape of `b + 2`.
class CodeShape {
 public:
  CodeShape(const FunctionBody& body, const Evidence& evidence);

  /// The span's shape as a hash, in constant time.
  Hash of(Span span) const;

 private:
  const SourceText& text_;
  std::size_t firstToken_;
  std::vector<Hash> prefixes_;  ///< Of a polynomial hash.
  std::vector<Hash> powers_;
};

/// The same, for a function that is asked about again and again.
Hash shapeOf(Span span, const FunctionBody& body, const Evidence& evidence);

/// The fragment's variables in the order in which it first names them.
struct Naming {
  std::vector<LocalId> variables;
  Hash pattern = 0;  ///< Equal for `a = a + b` and `x = x + y`, but not for `x = y + y`.
};

Naming namingOf(const Fragment& fragment);

}  // namespace rehome
