// The includes and forward declarations that moved text needs in its new place.
#pragma once

#include <string>
#include <vector>

#include "rewrite/edit/includes.h"
#include "static_checks/move/move.h"

namespace rehome {

/// The uses that the new text still has: not the old qualifier, nor what became `this` or a
/// parameter. `code` is a declaration of the method, or of something that comes along.
std::vector<const Use*> survivingUses(const Move& move, const FunctionFacts& code,
                                      const Evidence& evidence);

struct NewPlace {
  std::string file;
  bool isInClass = false;  ///< In the target's body, where a forward declaration may do.
};

/// Adds what makes the names in a span of the old text visible at the new place.
void provide(const Move& move, const FunctionFacts& code, Span span, const NewPlace& place,
             const Evidence& evidence, Includes& includes);

/// True if other programs may still have to link the method, and its new class exports nothing.
bool takesExportOfHost(const Move& move, const Evidence& evidence);
/// False for an inline method that the user sends to a source.
bool staysInline(const Move& move);
/// Makes the export macro of the class visible in the file.
void provideExportMacro(const Symbol& owner, const std::string& file, const Evidence& evidence,
                        Includes& includes);

/// Makes visible in a caller's file the target, and each class on the way to it.
void provideForCall(const Move& move, const std::string& file, const Evidence& evidence,
                    Includes& includes);

}  // namespace rehome
