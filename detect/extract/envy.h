// Statements that work on another class, so that their new function should move there.
#pragma once

#include <optional>
#include <string>

#include "static_checks/extract/extract.h"

namespace rehome {

/// A class whose members the fragment uses far more than any other's.
struct Envy {
  const CatalogueClass* target = nullptr;
  std::string via;  ///< The parameter or the field that holds its object.
  std::size_t members = 0;
  bool isField = false;
};

std::optional<Envy> envyOf(const Extraction& extraction, const Evidence& evidence);

/// True if the facts show nothing against moving the new function, of that name, to the class. The
/// move's own checks need the extraction's result, so they run only when the edit is made.
bool looksMovable(const Extraction& extraction, const Envy& envy, const std::string& name,
                  const Evidence& evidence);

}  // namespace rehome
