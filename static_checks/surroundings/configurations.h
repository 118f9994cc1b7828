// What another configuration may make of code whose meaning the parse shows for this one.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include "static_checks/evidence.h"

namespace rehome {

/// The names in the region's inactive code that lie outside the bodies of functions.
std::set<std::string_view> inactiveDeclarationsIn(const Region& region, const Evidence& evidence);

/// A name that the code looks up, and that inactive code of the file may declare for it to find.
std::optional<std::string> nameDeclaredElsewhere(const FunctionFacts& code, const std::string& file,
                                                 const Evidence& evidence);

/// The same for inactive statements in a region, which may declare a variable of that name.
std::optional<std::string> nameCapturedElsewhere(const FunctionFacts& code,
                                                 const Region& statements,
                                                 const Evidence& evidence);

/// True if that part of the code names an alias which an #if chooses, directly or through others.
bool namesVaryingType(const FunctionFacts& code, Span part, const Evidence& evidence);

/// True if the region uses a macro that the project defines in more than one way.
bool usesVaryingMacro(const Region& region, const Evidence& evidence);

/// True if calling the function, or making and destroying the class, may run other code in another
/// configuration.
bool mayRunOtherCode(const Symbol& symbol, const Evidence& evidence);

/// A macro that only one of the code's source and `file` defines above its includes, and that may
/// change a class which the code uses.
std::optional<std::string> macroChangingClasses(const FunctionFacts& code, const std::string& file,
                                                const Evidence& evidence);

}  // namespace rehome
