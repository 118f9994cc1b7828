// What a new function takes over from the function whose statements it gets.
//
//   [[nodiscard]] HOST_DEVICE LIB_INLINE int norm();
//   HOST_DEVICE LIB_INLINE int squares();             extracted from norm
#pragma once

#include <string>
#include <vector>

#include "static_checks/evidence.h"
#include "static_checks/surroundings/decorations.h"

namespace rehome {

class InheritedSpecifiers {
 public:
  /// `statements` is where they begin in the origin, which may be in a lambda.
  /// checkInheritedAttributes must have accepted the origin's attributes.
  InheritedSpecifiers(const FunctionFacts& origin, Offset statements, const Evidence& evidence);

  /// The keywords that the new function needs where it stands.
  struct Keywords {
    bool isStatic = false;
    bool isInline = false;
    /// It is defined beside its origin and is as much a template, so a macro that makes one
    /// `inline` where that is needed does so for the other.
    bool isLinkedLikeOrigin = false;
    std::string evaluation;  ///< "constexpr ", "consteval " or empty.
  };

  // Each of these three is empty or ends in a space.
  /// For a function that is declared only by its definition.
  std::string ofOnlyDeclaration(const Keywords& keywords) const;
  std::string ofDeclaration(const Keywords& keywords) const;
  std::string ofDefinition(const Keywords& keywords) const;

  /// True if the statements of both origins are compiled in the same way.
  bool compilesLike(const InheritedSpecifiers& other) const;

 private:
  std::vector<Decoration> all() const;

  const FunctionFacts& origin_;
  const Evidence& evidence_;
  std::vector<Decoration> ofDeclarations_;
  std::vector<Decoration> ofDefinition_;
};

/// Throws CannotEdit if the origin's statements would be compiled under other pragmas at the place.
void checkSamePragmas(const FunctionFacts& origin, const Place& place, const Evidence& evidence);

}  // namespace rehome
