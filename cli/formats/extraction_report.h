#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "evaluation/studies/extraction_study.h"

namespace rehome {

/// The figures of the seeded study of Extract Method.
std::string renderExtractionStudy(const std::vector<ExtractionCase>& cases, Format format,
                                  const Console& console);

}  // namespace rehome
