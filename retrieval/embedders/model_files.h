// A static model's files, from a folder or from the Hugging Face hub.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

constexpr std::string_view kConfigFile = "config.json";
constexpr std::string_view kTokenizerFile = "tokenizer.json";
constexpr std::string_view kTensorsFile = "model.safetensors";

struct ModelFiles {
  std::string config;  ///< Empty if the model has none.
  std::string tokenizer;
  std::string tensors;
  std::string origin;  ///< For messages: the folder, or the name on the hub.
  std::string remedy;  ///< What to do if they prove unusable.
};

/// Throws Error if a file is missing.
ModelFiles readModel(const Path& folder);

/// True for OWNER/NAME and OWNER/NAME@REVISION, which are then safe in a path or a URL.
bool isHubName(std::string_view name);

/// Honours HF_ENDPOINT, HF_HUB_OFFLINE, and HF_TOKEN or the stored login. Throws Error.
ModelFiles downloadModel(const std::string& hubName, const Reporter& reporter);

std::optional<ModelFiles> loadCachedModel(const std::string& hubName);

/// A cache that cannot be written costs only another download, so that is a warning.
void cacheModel(const std::string& hubName, const ModelFiles& files, const Reporter& reporter);

}  // namespace rehome
