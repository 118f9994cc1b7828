// The models under model2vec/ and their reference vectors come from scripts/model2vec_reference.py.
#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "retrieval/embedders/pretrained.h"
#include "retrieval/embedders/static_model.h"
#include "support/error.h"
#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using doctest::Contains;
using Json = nlohmann::json;

constexpr double kTolerance = 1e-5;

Path fixture(const std::string& name) {
  return Path(REHOME_SOURCE_DIR) / "tests/retrieval/model2vec" / name;
}

/// Checks the tokens, and returns the largest difference in any component of any vector.
double differenceFromReference(const Path& folder) {
  const StaticModel model(readModel(folder));
  const Json samples = Json::parse(readFile(folder / "reference.json"));
  REQUIRE_FALSE(samples.empty());
  double largest = 0;
  for (const Json& sample : samples) {
    const std::string text = sample["text"];
    CAPTURE(text);
    CHECK(Json(model.tokenize(text)) == sample["tokens"]);
    const Vector ours = model.encode(text);
    const Vector theirs = sample["vector"];
    REQUIRE(ours.size() == theirs.size());
    CHECK(std::isfinite(cosine(ours, theirs)));
    for (std::size_t i = 0; i < ours.size(); ++i) {
      largest = std::max<double>(largest, std::abs(ours[i] - theirs[i]));
    }
  }
  return largest;
}

/// A safetensors file with this header, and with data that is one byte repeated.
std::string tensorsWith(const std::string& header, char byte = 0) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header +
         std::string(1024, byte);
}

/// Serves a fixture as the model owner/name.
MockReply playHub(const MockRequest& request) {
  const auto bytes = tryReadFile(fixture("plain") / Path(request.target).filename());
  if (!bytes || Path(request.target).parent_path() != "/owner/name/resolve/main") return {404};
  return {.body = *bytes};
}

TEST_CASE("tokens and vectors are those of the reference implementation") {
  std::vector<Path> models{fixture("plain"), fixture("half"), fixture("quantised")};
  // `scripts/model2vec_reference.py check` adds a full-size model.
  if (const auto folder = environmentVariable("MODEL2VEC")) models.emplace_back(*folder);
  for (const Path& model : models) {
    CAPTURE(model.native());
    CHECK(differenceFromReference(model) < kTolerance);
  }
}

TEST_CASE("a document is embedded as its words") {
  const auto embedder = makeStaticEmbedder(fixture("plain"), {});
  const auto vectors = embedder->embed(std::vector<Document>{{{"shippingCost"}, {"order_"}}, {}});
  CHECK(vectors.at(0) == StaticModel(readModel(fixture("plain"))).encode("shipping cost order"));
  CHECK(cosine(vectors[0], vectors[0]) == doctest::Approx(1));
  CHECK(vectors.at(1) == Vector(vectors[0].size()));
  CHECK(embedder->fingerprint() != makeStaticEmbedder(fixture("half"), {})->fingerprint());
}

TEST_CASE("a file that is cut short is an error that names it") {
  const ModelFiles whole = readModel(fixture("quantised"));
  for (const auto& [part, name] : {std::pair(&ModelFiles::tensors, "model.safetensors"),
                                   std::pair(&ModelFiles::tokenizer, "tokenizer.json"),
                                   std::pair(&ModelFiles::config, "config.json")}) {
    for (std::size_t size = 1; size + 1 < (whole.*part).size(); size += 1 + size / 4) {
      ModelFiles files = whole;
      (files.*part).resize(size);
      CHECK_THROWS_WITH_AS(StaticModel{files}, Contains(name), Error);
    }
  }
}

TEST_CASE("hostile tensors are refused") {
  const auto table = [](const std::string& type, const std::string& shape,
                        const std::string& range) {
    return R"({"embeddings": {"dtype": ")" + type + R"(", "shape": )" + shape +
           R"(, "data_offsets": )" + range + "}";
  };
  const std::string good = table("I8", "[2, 2]", "[0, 4]");
  const std::string mapping =
      R"(, "mapping": {"dtype": "I8", "shape": [4], "data_offsets": [0, 4]}})";
  const std::vector<std::pair<std::string, const char*>> cases{
      {std::string(64, '\xFF'), "not a safetensors file"},
      {tensorsWith(std::string(100000, '[')), "malformed"},
      {tensorsWith("{}"), "no table"},
      {tensorsWith(table("F32", "[4]", "[0, 16]") + "}"), "no table"},
      {tensorsWith(table("F8", "[2, 2]", "[0, 4]") + "}"), "not supported"},
      {tensorsWith(table("F32", "[2, 2]", "[16, 0]") + "}"), "cut short"},
      {tensorsWith(table("F32", "[2, 2]", "[-16, 0]") + "}"), "natural number"},
      {tensorsWith(table("F32", "[2, 0]", "[0, 0]") + "}"), "its shape"},
      {tensorsWith(table("F32", "[4611686018427387905, 4]", "[0, 16]") + "}"), "its shape"},
      {tensorsWith(table("F16", "[2, 2]", "[0, 8]") + "}", '\xFF'), "not finite"},
      {tensorsWith(good + "}"), "2 rows for"},
      {tensorsWith(good + mapping, 2), "row that does not exist"},
      {tensorsWith(good + mapping, -1), "row that does not exist"}};
  ModelFiles files = readModel(fixture("plain"));
  for (const auto& [tensors, complaint] : cases) {
    files.tensors = tensors;
    CHECK_THROWS_WITH_AS(StaticModel{files}, Contains(complaint), Error);
  }
}

TEST_CASE("brain floats are read") {
  const auto tensors = readTensors(
      tensorsWith(R"({"t": {"dtype": "BF16", "shape": [1], "data_offsets": [0, 2]}})", 0x40),
      {"t"});
  CHECK(tensors.at("t").values == Vector{3});
}

TEST_CASE("another tokenizer is refused rather than misread") {
  const auto loadWith = [](const char* place, const Json& value) {
    ModelFiles files = readModel(fixture("plain"));
    Json tokenizer = Json::parse(files.tokenizer);
    tokenizer[Json::json_pointer(place)] = value;
    files.tokenizer = tokenizer.dump();
    return StaticModel(files);
  };
  CHECK_THROWS_WITH_AS(loadWith("/model/type", "Unigram"), Contains("WordPiece"), Error);
  CHECK_THROWS_WITH_AS(loadWith("/pre_tokenizer/type", "Metaspace"), Contains("WordPiece"), Error);
  CHECK_THROWS_WITH_AS(loadWith("/normalizer/type", "NFKC"), Contains("normalises"), Error);
  CHECK_THROWS_WITH_AS(loadWith("/model/vocab/order", -1), Contains("out of range"), Error);
  CHECK_THROWS_WITH_AS(loadWith("/model/vocab/order", 9999), Contains("10000 tokens"), Error);
}

TEST_CASE("models from the hub") {
  bool isDamaged = false;
  const MockServer hub([&](const MockRequest& request) {
    MockReply reply = playHub(request);
    if (isDamaged) reply.body.resize(reply.body.size() / 2);
    return reply;
  });
  const TemporaryFolder cache;
  const ScopedVariable endpoint("HF_ENDPOINT", hub.url());
  const ScopedVariable token("HF_TOKEN", "hf_secret");
  const ScopedVariable home("XDG_CACHE_HOME", cache.path());
  const std::string expected = makeStaticEmbedder(fixture("plain"), {})->fingerprint();

  SUBCASE("are downloaded once") {
    CHECK(makeStaticEmbedder("owner/name", {})->fingerprint() == expected);
    CHECK(makeStaticEmbedder("owner/name", {})->fingerprint() == expected);
    CHECK(hub.requests().size() == 3);
    CHECK(hub.requests().at(0).header("authorization") == "Bearer hf_secret");
  }
  SUBCASE("get the stored login without HF_TOKEN") {
    const ScopedVariable none("HF_TOKEN", {});
    const ScopedVariable noPath("HF_TOKEN_PATH", {});
    const ScopedVariable hubHome("HF_HOME", cache.path());
    writeFile(cache.path() / "token", "hf_stored\n");
    makeStaticEmbedder("owner/name", {});
    CHECK(hub.requests().at(0).header("authorization") == "Bearer hf_stored");
  }
  SUBCASE("are not downloaded offline") {
    makeStaticEmbedder("owner/name", {});
    const ScopedVariable offline("HF_HUB_OFFLINE", "1");
    CHECK(makeStaticEmbedder("owner/name", {})->fingerprint() == expected);
    CHECK_THROWS_WITH_AS(makeStaticEmbedder("owner/other", {}), Contains("HF_HUB_OFFLINE"), Error);
    CHECK(hub.requests().size() == 3);
  }
  SUBCASE("may name a revision, which is cached apart") {
    makeStaticEmbedder("owner/name", {});
    CHECK_THROWS_WITH_AS(makeStaticEmbedder("owner/name@v2", {}), Contains("nor a model"), Error);
    CHECK(hub.requests().at(3).target == "/owner/name/resolve/v2/tokenizer.json");
  }
  SUBCASE("are not cached when damaged") {
    isDamaged = true;
    CHECK_THROWS_AS(makeStaticEmbedder("owner/name", {}), Error);
    isDamaged = false;
    CHECK(makeStaticEmbedder("owner/name", {})->fingerprint() == expected);
  }
  SUBCASE("work without a cache") {
    writeFile(cache.path() / "rehome", "a file in the folder's place");
    std::string warning;
    const Reporter reporter{.warn = [&](const std::string& text) { warning = text; }};
    CHECK(makeStaticEmbedder("owner/name", reporter)->fingerprint() == expected);
    CHECK(hasSubstring(warning, "downloaded again"));
  }
  SUBCASE("must exist") {
    CHECK_THROWS_WITH_AS(makeStaticEmbedder("owner/other", {}), Contains("nor a model"), Error);
  }
  SUBCASE("have names that cannot leave the cache") {
    for (const char* name :
         {"", "name", "../absent", "a/b/c", "a/b?c", "a/b@", "a/b@..", "a/b@c/d", "/absent"}) {
      CHECK_THROWS_WITH_AS(makeStaticEmbedder(name, {}), Contains("Hugging Face name"), Error);
    }
    CHECK(hub.requests().empty());
  }
}

}  // namespace
}  // namespace rehome
