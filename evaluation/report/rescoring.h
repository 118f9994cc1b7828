// Our ranking, made again from an observation's signals.
#pragma once

#include <vector>

#include "evaluation/observation.h"

namespace rehome {

struct Rescored {
  Rank method;
  Rank target;
  std::vector<double> confidences;  ///< Of each method in its best target, the highest first.
  double trueConfidence = 0;
};

enum class Retrieval : std::uint8_t { All, StructuralOnly };

Rescored rescore(const std::vector<ObservedMethod>& methods, const Model& model,
                 Retrieval retrieval = Retrieval::All);

}  // namespace rehome
