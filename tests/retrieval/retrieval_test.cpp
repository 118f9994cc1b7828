#include <doctest/doctest.h>

#include <random>

#include "index/index.h"
#include "retrieval/class_index.h"
#include "retrieval/documents.h"
#include "retrieval/embedders/embedders.h"
#include "retrieval/summary.h"
#include "support/collections.h"
#include "support/text.h"
#include "support/token_budget.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// Points around a few dozen centres, as the classes of a project lie around its topics.
std::vector<Vector> clusteredVectors(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<Vector> vectors(count, Vector(64));
  for (Vector& vector : vectors) {
    std::mt19937 centre(random() % 40);
    for (float& value : vector) value = (float(centre() % 200) / 100) - 1 + (0.6F * normal(random));
    normalise(vector);
  }
  return vectors;
}

class CountingEmbedder final : public Embedder {
 public:
  explicit CountingEmbedder(std::size_t& count) : count_(count) {}
  std::string description() const override { return "counting"; }
  std::string fingerprint() const override { return "counting"; }
  std::vector<Vector> embed(std::span<const Document> documents) override {
    std::vector<Vector> vectors;
    for (const Document& document : documents)
      vectors.push_back({float(document.size()), float(++count_)});
    return vectors;
  }

 private:
  std::size_t& count_;
};

TEST_CASE("the vector of a class without a method is that of the shortened document") {
  const Project project(shopFiles());
  Index index({.root = project.root()}, {});
  const auto embedder = makeEmbedder({}, index.catalogue(), index.store(), {});
  const CatalogueClass& order = *index.catalogue().classesNamed("Order").at(0);
  REQUIRE(order.functions.size() > 1);
  for (const Surroundings& around : {Surroundings(order), Surroundings(order.functions)}) {
    for (const CatalogueFunction* method : order.functions) {
      const std::vector<Omission> shares{around.shareOf(*method)};
      const std::vector<Document> rests{without(around.whole(), shares[0])};
      CHECK(hashOf(rests[0], 0) != hashOf(around.whole(), 0));
      CHECK(cosine(embedder->embedRests(around.whole(), shares)[0], embedder->embed(rests)[0]) ==
            doctest::Approx(1));
    }
  }
}

TEST_CASE("the HNSW index finds at least 98% of the neighbours that an exact scan does") {
  const TemporaryFolder folder;
  const auto vectors = clusteredVectors(1000, 1);
  VectorIndex index(vectors, folder.path());
  index.expectQueries(vectors.size());
  std::size_t found = 0;
  for (const Vector& query : clusteredVectors(100, 2)) {
    std::vector<std::pair<float, std::size_t>> exact;
    exact.reserve(vectors.size());
    for (std::size_t i = 0; i < vectors.size(); ++i)
      exact.emplace_back(-cosine(query, vectors[i]), i);
    std::partial_sort(exact.begin(), exact.begin() + 6, exact.end());
    exact.resize(6);
    for (const Neighbour& neighbour : index.nearest(query, 6)) {
      found +=
          std::size_t(anyOf(exact, [&](const auto& one) { return one.second == neighbour.index; }));
    }
  }
  CHECK(found >= 588);
}

TEST_CASE("a kept graph is used only for the same vectors, and only if it is whole") {
  const TemporaryFolder folder;
  const auto vectors = clusteredVectors(50, 1);
  const auto loadsGraph = [&](const std::vector<Vector>& these) {
    VectorIndex index(these, folder.path());
    index.expectQueries(these.size());
    CHECK(index.nearest(these[7], 1).at(0).index == 7);
    return index.wasLoaded();
  };
  CHECK_FALSE(loadsGraph(vectors));
  CHECK(loadsGraph(vectors));
  std::filesystem::resize_file(entriesOf(folder.path()).at(0), 500);
  CHECK_FALSE(loadsGraph(vectors));
  CHECK_FALSE(loadsGraph(clusteredVectors(50, 2)));
}

TEST_CASE("a few queries are answered without a graph") {
  const TemporaryFolder folder;
  const auto vectors = clusteredVectors(50, 1);
  VectorIndex index(vectors, folder.path());
  index.expectQueries(49);
  CHECK(index.nearest(vectors[7], 3).at(0).index == 7);
  CHECK(entriesOf(folder.path()).empty());
}

TEST_CASE("a cached vector is not computed again") {
  Store store;
  std::size_t computed = 0;
  const auto embedder = withCache(std::make_unique<CountingEmbedder>(computed), store);
  const auto first = embedder->embed(std::vector<Document>{{{"a"}}});
  const auto second = embedder->embed(std::vector<Document>{{{"b"}, {"c"}}, {{"a"}}});
  CHECK(computed == 2);
  CHECK(second.at(1) == first.at(0));
}

TEST_CASE(
    "the built-in embedder finds the class that shares a method's words, and only among the "
    "project's own") {
  const Project project(
      {{"a.h",
        "struct Utf8Decoder { int nextCodePoint(); }; struct Socket { int sendPacket(); };"
        "int countCodePoints(const char* utf8) { return utf8[0]; }"},
       {"third_party/b.h", "struct CountCodePoints { int utf8; };"}});
  Index index({project.root()}, {});
  const auto embedder = makeEmbedder({}, index.catalogue(), index.store(), {});
  const ClassIndex classes(index.catalogue(), *embedder, index.store(), index.cacheFolder());
  const Vector method =
      embedder->embed(std::vector<Document>{documentOf(index.catalogue().functions().at(0))}).at(0);
  const auto nearest = classes.nearest(method, 5);
  REQUIRE(nearest.size() == 2);
  CHECK(nearest[0]->name == "Utf8Decoder");
}

TEST_CASE("a summary fits any budget, and keeps the relevant members first") {
  std::string text = "/// A large class.\nclass Big { public:\n";
  for (int i = 0; i < 200; ++i) text += fmt::format("int method{}(int value) const;\n", i);
  const Project project(Files{{"big.h", text + "};"}});
  const Index index({project.root()}, {});
  const CatalogueClass& big = index.catalogue().classes().at(0);
  for (const std::size_t budget : {0, 5, 60, 500, 7000})
    CHECK(estimateTokens(summarise(big, {}, budget)) <= budget);
  CHECK(hasSubstring(summarise(big, {"method150"}, 60), "int method150(int value) const;"));
  CHECK(hasSubstring(summarise(big, {}, 7000), "method199"));
}

}  // namespace
}  // namespace rehome
