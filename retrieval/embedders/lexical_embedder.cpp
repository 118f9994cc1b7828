#include "retrieval/embedders/lexical_embedder.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "support/collections.h"
#include "support/hash.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::size_t kDimensions = 512;

/// The hashes of an identifier's words and, if it has several, of the whole.
std::vector<Hash> featuresOf(std::string_view identifier) {
  std::vector<Hash> features;
  for (std::string& word : wordsOf(identifier)) {
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
    if (word.size() > 1) features.push_back(hashOf(word));
  }
  if (features.size() > 1) features.push_back(hashOf(identifier, 1));
  return features;
}

class LexicalEmbedder final : public Embedder {
 public:
  explicit LexicalEmbedder(const Catalogue& catalogue) : functions_(catalogue.functions().size()) {
    for (const auto& [identifier, functions] : catalogue.mentions()) {
      for (const Hash feature : featuresOf(identifier)) frequencies_[feature] += functions.size();
      weightsHash_ += hashOf(identifier, functions.size());  // A sum does not depend on the order.
    }
  }

  std::string description() const override { return "builtin (TF-IDF over identifiers)"; }
  std::string fingerprint() const override { return "builtin " + toHex(weightsHash_ + functions_); }

  std::vector<Vector> embed(std::span<const Document> documents) override {
    std::vector<Vector> vectors;
    vectors.reserve(documents.size());
    for (const Document& document : documents) vectors.push_back(embedOne(document));
    return vectors;
  }

  /// A vector is a sum over the terms, so each rest costs only as much as its omission is long.
  std::vector<Vector> embedRests(const Document& whole,
                                 std::span<const Omission> omissions) override {
    // In doubles, a term that is taken out again leaves no trace.
    std::vector<double> total(kDimensions);
    for (const Term& term : whole) add(term, 1, total);
    std::vector<Vector> vectors;
    vectors.reserve(omissions.size());
    for (const Omission& omission : omissions) {
      std::vector<double> rest = total;
      for (const auto& [position, count] : omission) {
        const Term& term = whole[position];
        add(term, -1, rest);
        if (term.count > count) add({term.text, term.count - count}, 1, rest);
      }
      normalise(vectors.emplace_back(rest.begin(), rest.end()));
    }
    return vectors;
  }

 private:
  struct Feature {
    Hash hash;
    float weight;
  };

  const std::vector<Feature>& weighted(std::string_view identifier) {
    const auto [entry, isNew] = features_.try_emplace(hashOf(identifier));
    if (!isNew) return entry->second;
    for (const Hash feature : featuresOf(identifier)) {
      const std::size_t* found = lookUp(frequencies_, feature);
      const std::size_t frequency = std::min(found != nullptr ? *found : 0, functions_);
      entry->second.push_back({feature, std::log(float(functions_ + 2) / float(frequency + 1))});
    }
    return entry->second;
  }

  template <class Number>
  void add(const Term& term, float factor, std::vector<Number>& sums) {
    const float frequency = factor * (1 + std::log(std::max(1.0F, term.count)));
    for (const Feature& feature : weighted(term.text)) {
      // A random sign makes collisions cancel instead of adding up.
      const float sign = (feature.hash >> 63U) != 0 ? 1 : -1;
      sums[feature.hash % kDimensions] += sign * frequency * feature.weight;
    }
  }

  Vector embedOne(const Document& document) {
    Vector vector(kDimensions);
    for (const Term& term : document) add(term, 1, vector);
    normalise(vector);
    return vector;
  }

  std::size_t functions_;
  Hash weightsHash_ = 0;
  std::unordered_map<Hash, std::size_t> frequencies_;
  std::unordered_map<Hash, std::vector<Feature>> features_;
};

}  // namespace

std::unique_ptr<Embedder> makeLexicalEmbedder(const Catalogue& catalogue) {
  return std::make_unique<LexicalEmbedder>(catalogue);
}

}  // namespace rehome
