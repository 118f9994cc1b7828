// The files that pass between `rehome eval` and scripts/fit_model.py.
#pragma once

#include <map>
#include <string>

#include "evaluation/observation.h"
#include "support/os/files.h"

namespace rehome {

/// A model, and for some sources one that was fitted without them.
struct ModelSet {
  Model general = Model::builtin();
  std::map<std::string, Model> heldOut;

  const Model& forSource(const std::string& source) const;
};

/// Throws Error.
ModelSet readWeights(const Path& file);

/// One JSON object a line: the signals' names, and then each host with its candidates.
void writeSignals(const Study& study, const Path& file);

}  // namespace rehome
