#pragma once

#include <map>
#include <vector>

#include "detect/model.h"
#include "detect/usage.h"

namespace rehome {

/// One method, with all that is known of it before any target is considered.
struct MethodProfile {
  const Symbol* symbol = nullptr;
  const FunctionFacts* definition = nullptr;
  const CatalogueClass* host = nullptr;  ///< Null for a free function.
  Usage usage;
  Callers callers;
  /// The usage of the other functions of its class or, for a free function, its file.
  std::vector<const Usage*> neighbours;
};

/// Measures how well methods and classes fit, from the host's facts and the catalogue.
class SignalReader {
 public:
  /// `similarity` is the cosine to the target less the cosine to the host without the method.
  Signals read(const MethodProfile& method, const Target& target, double similarity,
               const Evidence& evidence);

 private:
  bool knows(const CatalogueClass& target, const CatalogueClass& other, const Evidence& evidence);
  std::size_t usersOf(const CatalogueClass& target, const Catalogue& catalogue);

  std::map<const CatalogueClass*, std::size_t> users_;
  std::map<const CatalogueClass*, std::vector<std::string>> files_;
};

}  // namespace rehome
