#include <fmt/core.h>

#include "retrieval/embedders/model_files.h"
#include "retrieval/embedders/pretrained.h"
#include "retrieval/embedders/static_model.h"
#include "support/error.h"
#include "support/hash.h"

namespace rehome {
namespace {

class StaticEmbedder : public Embedder {
 public:
  StaticEmbedder(std::string name, const ModelFiles& files)
      : name_(std::move(name)),
        model_(files),
        content_(hashOf(files.tensors, hashOf(files.tokenizer, hashOf(files.config)))) {}

  std::string description() const override {
    return fmt::format("static model {} ({} dimensions)", name_, model_.dimensions());
  }

  std::string fingerprint() const override { return "static " + toHex(content_); }

  std::vector<Vector> embed(std::span<const Document> documents) override {
    std::vector<Vector> vectors;
    vectors.reserve(documents.size());
    for (const Document& document : documents) vectors.push_back(model_.encode(asProse(document)));
    return vectors;
  }

 private:
  std::string name_;
  StaticModel model_;
  Hash content_;
};

}  // namespace

std::unique_ptr<Embedder> makeStaticEmbedder(const std::string& folderOrHubName,
                                             const Reporter& reporter) {
  const std::string& name = folderOrHubName;
  if (isFolder(name)) return std::make_unique<StaticEmbedder>(name, readModel(name));
  if (!isHubName(name)) {
    throw Error(fmt::format("'{}' is neither a folder nor a Hugging Face name", name),
                "Write --embedder static:FOLDER or --embedder static:OWNER/NAME.");
  }
  if (const auto files = loadCachedModel(name))
    return std::make_unique<StaticEmbedder>(name, *files);

  // Only files that have proved usable enter the cache.
  const ModelFiles files = downloadModel(name, reporter);
  auto embedder = std::make_unique<StaticEmbedder>(name, files);
  cacheModel(name, files, reporter);
  return embedder;
}

}  // namespace rehome
