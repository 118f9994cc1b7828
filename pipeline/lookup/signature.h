// Matches a signature as a person types it against a function's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/fact_base.h"

namespace rehome {

struct WrittenSignature {
  std::string name;
  std::optional<std::vector<std::string>> parameters;
  bool isConst = false;
};

WrittenSignature readSignature(const std::string& written);

/// Those that match best. Scopes, parameter names and spacing never matter; const does only where
/// it tells overloads apart.
std::vector<const FunctionFacts*> bestMatches(const WrittenSignature& signature,
                                              const std::vector<const FunctionFacts*>& functions,
                                              const FactBase& facts);

}  // namespace rehome
