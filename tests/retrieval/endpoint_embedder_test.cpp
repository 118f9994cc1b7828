#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "retrieval/embedders/embedders.h"
#include "retrieval/embedders/pretrained.h"
#include "support/net/openai_server.h"
#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using doctest::Contains;
using Json = nlohmann::json;

/// Each input's vector is (its length, 1), and they come in reverse order.
MockReply embedByLength(const MockRequest& request) {
  const Json inputs = Json::parse(request.at("/input"));
  Json data = Json::array();
  for (std::size_t i = inputs.size(); i-- > 0;) {
    data.push_back({{"index", i}, {"embedding", {inputs[i].get<std::string>().size(), 1}}});
  }
  return {.body = Json{{"data", data}}.dump()};
}

TEST_CASE("documents are sent in batches and their vectors placed by index") {
  const ScopedVariable key("OPENAI_API_KEY", "sk-embedding");
  const MockServer server(embedByLength);
  const std::string letters(100, 'a');
  std::vector<Document> documents;
  for (std::size_t n = 1; n <= letters.size(); ++n) {
    documents.push_back({Term{std::string_view(letters).substr(0, n)}});
  }
  const auto embedder = makeEndpointEmbedder("tiny", server.url());
  const std::vector<Vector> vectors = embedder->embed(documents);

  REQUIRE(vectors.size() == documents.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    CHECK(vectors[i].at(0) / vectors[i].at(1) == doctest::Approx(double(i + 1)));
    CHECK(cosine(vectors[i], vectors[i]) == doctest::Approx(1));
  }
  const auto requests = server.requests();
  REQUIRE(requests.size() == 2);
  CHECK(requests[0].target == "/v1/embeddings");
  CHECK(requests[0].at("/model") == "tiny");
  CHECK(requests[0].header("authorization") == "Bearer sk-embedding");
  CHECK_FALSE(hasSubstring(embedder->fingerprint() + embedder->description(), "sk-embedding"));
  CHECK(embedder->fingerprint() != makeEndpointEmbedder("other", server.url())->fingerprint());
}

TEST_CASE("batches are halved until the server takes them") {
  std::size_t most = 32;
  const MockServer server([&](const MockRequest& request) {
    return Json::parse(request.at("/input")).size() > most ? errorReply(413, "too many")
                                                           : embedByLength(request);
  });
  const std::vector<Document> documents(70, {Term{"word"}});
  CHECK(makeEndpointEmbedder("tiny", server.url())->embed(documents).size() == 70);
  CHECK(server.requests().size() == 4);
  most = 0;
  CHECK_THROWS_WITH_AS(makeEndpointEmbedder("tiny", server.url())->embed(documents),
                       Contains("too many"), Error);
}

TEST_CASE("the batches before a failure are not sent again") {
  int requests = 0;
  const MockServer server([&](const MockRequest& request) {
    return ++requests == 2 ? errorReply(402, "no credit") : embedByLength(request);
  });
  const std::string letters(70, 'a');
  std::vector<Document> documents;
  for (std::size_t n = 1; n <= letters.size(); ++n)
    documents.push_back({Term{std::string_view(letters).substr(0, n)}});
  Store store;
  const auto embedder = withCache(makeEndpointEmbedder("tiny", server.url()), store);
  CHECK_THROWS_AS(embedder->embed(documents), Error);
  const Vector last = embedder->embed(documents).at(69);
  CHECK(last.at(0) / last.at(1) == doctest::Approx(70));
  CHECK(Json::parse(server.requests().at(2).at("/input")).size() == 6);
}

TEST_CASE("no input is empty, too long or invalid UTF-8") {
  const MockServer server(embedByLength);
  const std::vector<Document> documents{{}, Document(5000, Term{"someName"}), {Term{"caf\xE9"}}};
  const auto vectors = makeEndpointEmbedder("tiny", server.url())->embed(documents);
  CHECK(vectors.at(0) == Vector{0, 0});
  const MockRequest request = server.requests().at(0);
  CHECK_FALSE(request.at("/input/0").empty());
  CHECK(request.at("/input/1").starts_with("some name some"));
  CHECK(request.at("/input/1").size() <= 1500);
  CHECK(request.at("/input/2") == "caf\uFFFD");
}

TEST_CASE("a wrong list of embeddings is an error") {
  const auto after = [](const std::string& second) {
    return R"({"data": [{"index": 0, "embedding": [1, 2]})" + second + "]}";
  };
  const std::vector<std::pair<std::string, const char*>> cases{
      {"<html>", "something other than"},
      {after(""), "1 vector for 2 inputs"},
      {after(R"(, {"index": 0, "embedding": [1, 2]})"), "repeated index"},
      {after(R"(, {"index": 2, "embedding": [1, 2]})"), "wrong or repeated index"},
      {after(R"(, {"index": -1, "embedding": [1, 2]})"), "wrong or repeated index"},
      {after(R"(, {"index": 1, "embedding": [1]})"), "of 2 and of 1 dimensions"},
      {after(R"(, {"index": 1, "embedding": []})"), "an empty vector"},
      {after(R"(, {"index": 1, "embedding": [1, null]})"), "something other than"},
      {after(R"(, {"index": 1, "embedding": [1, 1e30]})"), "out of range"}};
  const std::vector<Document> documents(2, {Term{"word"}});
  for (const auto& [body, complaint] : cases) {
    const MockServer server({MockReply{.body = body}});
    CHECK_THROWS_WITH_AS(makeEndpointEmbedder("tiny", server.url())->embed(documents),
                         Contains(complaint), Error);
  }
}

TEST_CASE("an OpenAI-style server and its key are found without contacting anything") {
  const ScopedVariable base("OPENAI_BASE_URL", {});
  const ScopedVariable key("OPENAI_API_KEY", {});
  const ScopedVariable voyage("VOYAGE_API_KEY", "for-voyage");
  const ScopedVariable llama("LLAMA_API_KEY", "for-llama");
  const auto found = [](const std::string& url) {
    const Endpoint endpoint = openAiEndpoint(url, "--url", "/x");
    return endpoint.url.text() + " " + endpoint.key.secret;
  };
  CHECK_THROWS_WITH_AS(found(""), Contains("OPENAI_API_KEY is not set"), Error);
  CHECK(found("http://box/api/v2") == "http://box/api/v2/x for-llama");

  const ScopedVariable keySet("OPENAI_API_KEY", "for-openai");
  CHECK(found("") == "https://api.openai.com/v1/x for-openai");
  CHECK(found("https://api.voyageai.com") == "https://api.voyageai.com/v1/x for-voyage");
  const ScopedVariable baseSet("OPENAI_BASE_URL", "http://gateway/v1/");
  CHECK(found("") == "http://gateway/v1/x for-openai");
}

}  // namespace
}  // namespace rehome
