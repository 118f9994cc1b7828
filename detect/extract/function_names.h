#pragma once

#include <string>
#include <vector>

#include "static_checks/extract/extract.h"

namespace rehome {

/// The words as one identifier, in the style of the functions around the fragment.
std::string inStyleOf(const Fragment& fragment, const std::vector<std::string>& words,
                      const Evidence& evidence);

/// True for an identifier that the fragment's file does not hold, and that clashes with nothing.
bool isFreeName(const std::string& name, const Fragment& fragment, const Evidence& evidence);

/// From the comment above the fragment, else from what it yields or does. The name is free there,
/// and is none of `taken`.
std::string proposeName(const Extraction& extraction, const std::vector<std::string>& taken,
                        const Evidence& evidence);

}  // namespace rehome
