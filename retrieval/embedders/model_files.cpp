#include "retrieval/embedders/model_files.h"

#include <fmt/core.h>

#include <cctype>
#include <utility>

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

/// OWNER/NAME and the revision after its @, if there is one.
std::pair<std::string_view, std::string_view> repositoryAndRevision(std::string_view hubName) {
  const std::size_t at = hubName.find('@');
  return {hubName.substr(0, at), at == std::string_view::npos ? "main" : hubName.substr(at + 1)};
}

/// As the hub's own client reads its switches.
bool isSwitchedOn(const std::string& variable) {
  return isOneOf(toLower(environmentVariable(variable).value_or("")), {"1", "on", "yes", "true"});
}

/// HF_TOKEN, or else the one that the hub's `login` stored.
ApiKey hubToken() {
  ApiKey key = apiKeyFrom("HF_TOKEN");
  if (!key.secret.empty() || isSwitchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return key;
  std::optional<Path> file = environmentVariable("HF_TOKEN_PATH");
  if (const auto home = environmentVariable("HF_HOME"); !file && home) file = Path(*home) / "token";
  if (const auto ours = userFolder("XDG_CACHE_HOME", ".cache"); !file && ours)
    file = ours->parent_path() / "huggingface" / "token";
  const std::string stored(trim(file ? tryReadFile(*file).value_or("") : ""));
  if (allOf(stored, [](unsigned char c) { return std::isgraph(c) != 0; })) key.secret = stored;
  return key;
}

/// Nothing if the model has no such file.
std::optional<std::string> fetch(const std::string& hubName, const Path& file,
                                 const Reporter& reporter) {
  const Url hub(environmentVariable("HF_ENDPOINT").value_or("https://huggingface.co"),
                "HF_ENDPOINT");
  const auto [repository, revision] = repositoryAndRevision(hubName);
  const Endpoint endpoint{
      .url = hub.endingIn(fmt::format("/{}/resolve/{}/{}", repository, revision, file.string())),
      .key = hubToken(),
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
  const auto [repository, revision] = repositoryAndRevision(name);
  const auto parts = split(repository, "/");
  return parts.size() == 2 && allOf(parts, isPart) && isPart(revision);
}

ModelFiles downloadModel(const std::string& hubName, const Reporter& reporter) {
  if (isSwitchedOn("HF_HUB_OFFLINE")) {
    throw Error(fmt::format("{} is not downloaded yet, and HF_HUB_OFFLINE is set", hubName),
                "Unset it for one run, or give --embedder static:FOLDER.");
  }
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
