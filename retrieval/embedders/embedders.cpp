#include "retrieval/embedders/embedders.h"

#include <fmt/core.h>

#include <algorithm>

#include "retrieval/embedders/lexical_embedder.h"
#include "retrieval/embedders/pretrained.h"
#include "support/archive.h"
#include "support/error.h"

namespace rehome {
namespace {

class CachedEmbedder final : public Embedder {
 public:
  CachedEmbedder(std::unique_ptr<Embedder> inner, Store& store)
      : inner_(std::move(inner)), store_(store) {}

  std::string description() const override { return inner_->description(); }
  std::string fingerprint() const override { return inner_->fingerprint(); }

  std::vector<Vector> embed(std::span<const Document> documents) override {
    const Hash model = hashOf(fingerprint());
    std::vector<Vector> vectors(documents.size());
    std::vector<Document> missing;
    std::vector<Vector*> places;
    for (std::size_t i = 0; i < documents.size(); ++i) {
      const auto stored = store_.load(Store::Table::Vectors, toHex(hashOf(documents[i], model)));
      if (auto vector = decode<Vector>(stored.value_or(""))) {
        vectors[i] = std::move(*vector);
      } else {
        missing.push_back(documents[i]);
        places.push_back(&vectors[i]);
      }
    }
    // Each batch is stored at once, so that a run which fails later need not pay for it again.
    for (std::size_t done = 0; done < missing.size();) {
      const std::size_t count = std::min(inner_->batchSize(), missing.size() - done);
      std::vector<Vector> fresh = inner_->embed(std::span(missing).subspan(done, count));
      const Store::Batch batch(store_);
      for (Vector& vector : fresh) {
        store_.save(Store::Table::Vectors, toHex(hashOf(missing[done], model)), encode(vector));
        *places[done++] = std::move(vector);
      }
    }
    return vectors;
  }

 private:
  std::unique_ptr<Embedder> inner_;
  Store& store_;
};

}  // namespace

Hash hashOf(const Document& document, Hash seed) {
  for (const Term& term : document) seed = hashOf(term.text, seed + Hash(term.count));
  return seed;
}

std::unique_ptr<Embedder> withCache(std::unique_ptr<Embedder> inner, Store& store) {
  return std::make_unique<CachedEmbedder>(std::move(inner), store);
}

std::unique_ptr<Embedder> makeEmbedder(const EmbedderSettings& settings, const Catalogue& catalogue,
                                       Store& store, const Reporter& reporter) {
  // Not cached: its vectors change with every edit, and cost less to compute than to look up.
  if (settings.spec == "builtin") return makeLexicalEmbedder(catalogue);
  const std::size_t colon = settings.spec.find(':');
  const std::string kind = settings.spec.substr(0, colon);
  const std::string model = colon == std::string::npos ? "" : settings.spec.substr(colon + 1);
  if (kind == "static" && !model.empty())
    return withCache(makeStaticEmbedder(model, reporter), store);
  if (kind == "openai" && !model.empty())
    return withCache(makeEndpointEmbedder(model, settings.url), store);
  throw Error(fmt::format("'{}' is no embedder", settings.spec),
              "Give --embedder builtin, static:FOLDER, static:OWNER/NAME or openai:MODEL.");
}

}  // namespace rehome
