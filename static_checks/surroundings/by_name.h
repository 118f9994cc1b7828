// Code that finds a function or a member by its name, and not by a reference that a parse resolves.
#pragma once

#include <string>
#include <vector>

#include <string_view>
#include "static_checks/evidence.h"

namespace rehome {

/// Why a framework, a tool or the linker needs the declaration where it is, such as "it is a Qt
/// slot". Empty if none does.
std::string whyRegisteredByName(const Symbol& symbol, const Evidence& evidence);

/// Such as `the string "add" at cart.cpp:7 may name it`. Empty if no literal consists of its name.
std::string whyNamedByString(const Symbol& function, const Evidence& evidence);

/// The places where a template, a concept or a macro may ask whether a type has such a member.
std::vector<Place> memberDetectionsOf(const std::string& name, const Evidence& evidence);

/// The same for a free function: `requires(T t) { name(t); }`.
std::vector<Place> callDetectionsOf(const std::string& name, const Evidence& evidence);

/// True for `begin`, `swap`, `await_ready` and their like.
bool isFoundByTheLanguage(std::string_view name);

/// std::ranges treats a class with `begin` differently if it has `size`, `empty` or `data` too.
bool isFoundByRanges(std::string_view name, const Symbol& owner, const Evidence& evidence);

}  // namespace rehome
