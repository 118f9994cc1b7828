// Prints the moved method from its old declarations, keeping all that need not change.
#pragma once

#include <cstdint>
#include <string>

#include "rewrite/move/body.h"

namespace rehome {

enum class Printing : std::uint8_t { Declaration, DefinitionInClass, DefinitionOutside, Friend };

struct PrintRequest {
  Printing printing = Printing::Declaration;
  MovedScopes scopes;
  std::string indentation;
  bool isInHeader = false;
  bool withComments = true;
  std::string inlineMacro;  ///< What a definition in that header has in the place of `inline`.
  bool isOnlyDeclaration = false;  ///< Nothing else will declare it.
  bool isAnonymous = false;        ///< It stands in an anonymous namespace.
};

/// Indented, and without a final line end. `part` is one of the method's declarations.
Text printMoved(const Move& move, const FunctionFacts& part, const PrintRequest& request,
                const Evidence& evidence, Plan& plan);

/// A field's or a getter's type as it would be declared for `name`: by value if it is scalar, else
/// by reference.
std::string declareLike(const Symbol& field, const std::string& name, bool isMutable,
                        const NameScope& scope, const SourceText& style, const Evidence& evidence);

}  // namespace rehome
