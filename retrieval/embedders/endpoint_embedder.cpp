#include <fmt/core.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "retrieval/embedders/pretrained.h"
#include "support/collections.h"
#include "support/json_text.h"
#include "support/net/openai_server.h"
#include "support/text.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kBatchSize = 64;
// About 400 tokens. llama-server fails a whole batch over one input of more than 512.
constexpr std::size_t kInputBytes = 1500;

/// A document's most telling terms come first, so its end is the part to lose.
std::string inputFor(const Document& document) {
  std::string prose = asProse(document);
  if (prose.size() > kInputBytes)
    prose.resize(std::min(prose.rfind(' ', kInputBytes), kInputBytes));
  return validUtf8(prose);
}

class EndpointEmbedder : public Embedder {
 public:
  EndpointEmbedder(std::string model, Endpoint endpoint)
      : model_(std::move(model)), endpoint_(std::move(endpoint)) {}

  std::string description() const override {
    return fmt::format("{} at {}", model_, endpoint_.url.shown());
  }

  std::string fingerprint() const override {
    return fmt::format("endpoint-1 {} {}", kInputBytes, description());
  }

  std::size_t batchSize() const override { return batchSize_; }

  std::vector<Vector> embed(std::span<const Document> documents) override {
    std::vector<Vector> vectors;
    while (!documents.empty()) {
      const auto batch = documents.first(std::min(documents.size(), batchSize_));
      try {
        append(vectors, embedBatch(batch));
        documents = documents.subspan(batch.size());
      } catch (const HttpError& error) {
        // Some servers take fewer inputs at once, and each says so in its own words.
        const bool mayBeTooMany = error.kind() == HttpError::Kind::Passing &&
                                  contains(std::array{400, 413, 422}, error.status());
        if (!mayBeTooMany || batch.size() == 1) throw;
        batchSize_ = batch.size() / 2;
      }
    }
    return vectors;
  }

 private:
  std::vector<Vector> embedBatch(std::span<const Document> documents) {
    std::vector<std::string> inputs;
    std::vector<std::size_t> silent;
    for (const Document& document : documents) {
      inputs.push_back(inputFor(document));
      if (!inputs.back().empty()) continue;
      // Servers reject an empty string, and only they know how long its zero vector must be.
      silent.push_back(inputs.size() - 1);
      inputs.back() = "empty";
    }
    const Json request = {{"model", model_}, {"input", inputs}};
    std::vector<Vector> vectors = vectorsIn(postJson(endpoint_, request.dump()), inputs.size());
    for (const std::size_t i : silent) vectors[i].assign(dimensions_, 0.0F);
    return vectors;
  }

  std::vector<Vector> vectorsIn(const std::string& body, std::size_t count) try {
    const Json reply = Json::parse(withoutDeepNesting(body));
    const auto& items = reply.at("data").get_ref<const Json::array_t&>();
    if (items.size() != count) {
      throw badReply(
          fmt::format("{} for {}", counted(items.size(), "vector"), counted(count, "input")));
    }
    std::vector<Vector> vectors(count);
    for (std::size_t position = 0; position < count; ++position) {
      const Json& item = items[position];
      const bool placed = !item.contains("index") || item.at("index").is_number_unsigned();
      const std::size_t index = placed ? item.value("index", position) : count;
      if (index >= count || !vectors[index].empty()) throw badReply("a wrong or repeated index");
      vectors[index] = checked(item.at("embedding").get<Vector>());
    }
    return vectors;
  } catch (const Json::exception&) {
    throw badReply("something other than a list of embeddings");
  }

  Vector checked(Vector vector) {
    if (vector.empty()) throw badReply("an empty vector");
    if (dimensions_ == 0) dimensions_ = vector.size();
    if (vector.size() != dimensions_) {
      throw badReply(fmt::format("vectors of {} and of {} dimensions", dimensions_, vector.size()));
    }
    if (!std::isfinite(cosine(vector, vector))) throw badReply("numbers that are out of range");
    normalise(vector);
    return vector;
  }

  Error badReply(std::string_view what) const {
    return {fmt::format("{} sent {}", endpoint_.url.shown(), what),
            fmt::format("Check that the server offers {} as an embedding model.", model_)};
  }

  std::string model_;
  Endpoint endpoint_;
  std::size_t dimensions_ = 0;
  std::size_t batchSize_ = kBatchSize;
};

}  // namespace

std::unique_ptr<Embedder> makeEndpointEmbedder(const std::string& model, const std::string& url) {
  if (trim(model).empty()) {
    throw Error("--embedder names no model", "Write it like openai:text-embedding-3-small.");
  }
  return std::make_unique<EndpointEmbedder>(oneLine(model),
                                            openAiEndpoint(url, "--embedder-url", "/embeddings"));
}

}  // namespace rehome
