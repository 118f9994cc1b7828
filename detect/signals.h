#pragma once

#include <map>
#include <vector>

#include "detect/model.h"
#include "detect/usage.h"
#include "retrieval/class_graph.h"

namespace rehome {

/// One method, with all that is known of it before any target is considered.
struct MethodProfile {
  const Symbol* symbol = nullptr;
  const FunctionFacts* definition = nullptr;
  const CatalogueClass* host = nullptr;  ///< Null for a free function.
  const CatalogueFunction* function = nullptr;  ///< Null where a macro hides it from the catalogue.
  Usage usage;
  Callers callers;
  /// The usage of the other functions of its class or, for a free function, its file.
  std::vector<const Usage*> neighbours;
  std::size_t rivals = 0;  ///< The methods that are ranked with it, and itself.
  std::map<const CatalogueClass*, double> inText;
  std::map<const CatalogueClass*, double> nearestFunction;
  double hostSimilarity = 0;  ///< The cosine to its class or file, without it.
  double usualHostSimilarity = 0;
};

/// The signals that are the same for every target.
Signals signalsOf(const MethodProfile& method, const Evidence& evidence);

/// Adds those of one target. `similarity` is the cosine between it and the method.
void addSignalsOf(const Target& target, const MethodProfile& method, double similarity,
                  const ClassGraph& graph, const Evidence& evidence, Signals& signals);

}  // namespace rehome
