// The attributes, keywords and framework macros whose meaning rehome knows.
#pragma once

#include <optional>
#include <string_view>

#include "index/syntax/attributes.h"
#include "static_checks/surroundings/decorations.h"

namespace rehome {

Trait traitOfAttribute(const WrittenAttribute& attribute);

/// For a keyword, and for a macro whose definition says less than its name, such as Q_INVOKABLE.
std::optional<Trait> traitOfWord(std::string_view word);

}  // namespace rehome
