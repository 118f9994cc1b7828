#include "retrieval/embedders/model_files.h"

#include <fmt/core.h>

#include <cctype>

#include "support/collections.h"
#include "support/net/http.h"
#include "support/text.h"

namespace rehome {
namespace {

// Where sentence-transformers keeps the tokenizer and the table of some static models.
constexpr std::string_view kNestedFolder = "0_StaticEmbedding";
constexpr std::string_view kOtherModel = "Choose a Model2Vec model with a WordPiece tokenizer.";

std::optional<Path> cacheFolderOf(const std::string& hubName) {
  const auto cache = userFolder("XDG_CACHE_HOME", ".cache");
  if (!cache) return std::nullopt;
  return *cache / "models" / hubName;
}

/// Nothing if the model has no such file.
std::optional<std::string> fetch(const std::string& hubName, const Path& file,
                                 const Reporter& reporter) {
  const Url hub(environmentVariable("HF_ENDPOINT").value_or("https://huggingface.co"),
                "HF_ENDPOINT");
  const Endpoint endpoint{
      .url = hub.endingIn(fmt::format("/{}/resolve/main/{}", hubName, file.string())),
      .key = apiKeyFrom("HF_TOKEN"),
      .replyLimit = std::size_t{1} << 30};
  const std::string task = "Downloading " + file.filename().string();
  try {
    return download(endpoint, [&](std::size_t done, std::size_t total) {
      reporter.progress(task, done, total);
    });
  } catch (const HttpError& error) {
    if (error.status() == 404) return std::nullopt;
    const bool denied = error.status() == 401 || error.status() == 403;
    throw Error(
        fmt::format("cannot download {}: {}", hubName, error.what()),
        denied ? "Check the model's name; a private or gated one needs HF_TOKEN." : error.remedy());
  }
}

}  // namespace

ModelFiles readModel(const Path& folder) {
  const Path modelFolder = isFolder(folder / kNestedFolder) ? folder / kNestedFolder : folder;
  return {.config = tryReadFile(folder / kConfigFile).value_or(""),
          .tokenizer = readFile(modelFolder / kTokenizerFile),
          .tensors = readFile(modelFolder / kTensorsFile),
          .origin = folder.string(),
          .remedy = fmt::format("{} If this is one, copy it again.", kOtherModel)};
}

bool isHubName(std::string_view name) {
  const auto isPart = [](std::string_view part) {
    return !part.empty() && part.front() != '.' && allOf(part, [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    });
  };
  const auto parts = split(name, "/");
  return parts.size() == 2 && allOf(parts, isPart);
}

ModelFiles downloadModel(const std::string& hubName, const Reporter& reporter) {
  for (const Path& folder : {Path(), Path(kNestedFolder)}) {
    auto tokenizer = fetch(hubName, folder / kTokenizerFile, reporter);
    auto tensors = tokenizer ? fetch(hubName, folder / kTensorsFile, reporter) : std::nullopt;
    if (!tokenizer || !tensors) continue;
    return {.config = fetch(hubName, kConfigFile, reporter).value_or(""),
            .tokenizer = std::move(*tokenizer),
            .tensors = std::move(*tensors),
            .origin = hubName,
            .remedy = std::string(kOtherModel)};
  }
  throw Error(fmt::format("{} is neither a folder nor a model on the hub with {} and {}", hubName,
                          kTokenizerFile, kTensorsFile),
              "Check the name given to --embedder.");
}

std::optional<ModelFiles> loadCachedModel(const std::string& hubName) {
  const auto folder = cacheFolderOf(hubName);
  if (!folder || !isFile(*folder / kTensorsFile) || !isFile(*folder / kTokenizerFile)) return {};
  ModelFiles files = readModel(*folder);
  files.remedy = "Delete that folder to download the model again.";
  return files;
}

void cacheModel(const std::string& hubName, const ModelFiles& files, const Reporter& reporter) try {
  const auto folder = cacheFolderOf(hubName);
  if (!folder) throw Error("there is no cache folder", "Set HOME or XDG_CACHE_HOME.");
  if (!files.config.empty()) writeFileAtomically(*folder / kConfigFile, files.config);
  writeFileAtomically(*folder / kTokenizerFile, files.tokenizer);
  // Last, so that an interrupted run leaves nothing that looks complete.
  writeFileAtomically(*folder / kTensorsFile, files.tensors);
} catch (const Error& error) {
  reporter.warn(
      fmt::format("{} will be downloaded again: {}. {}", hubName, error.what(), error.remedy()));
}

}  // namespace rehome
