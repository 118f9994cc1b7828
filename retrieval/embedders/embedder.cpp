#include "retrieval/embedders/embedder.h"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/collections.h"
#include "support/names.h"

namespace rehome {

Document without(Document whole, const Omission& omission) {
  for (const auto& [position, count] : omission) whole[position].count -= count;
  std::erase_if(whole, [](const Term& term) { return term.count <= 0; });
  return whole;
}

std::vector<Vector> Embedder::embedRests(const Document& whole,
                                         std::span<const Omission> omissions) {
  // So that the copies of a large document are not all in memory at once.
  constexpr std::size_t kAtOnce = 256;
  std::vector<Vector> vectors;
  std::vector<Document> rests;
  for (const Omission& omission : omissions) {
    rests.push_back(without(whole, omission));
    if (rests.size() == kAtOnce || &omission == &omissions.back())
      append(vectors, embed(std::exchange(rests, {})));
  }
  return vectors;
}

std::string asProse(const Document& document) {
  std::string prose;
  for (const Term& term : document) {
    for (const std::string& word : wordsOf(term.text)) {
      if (!prose.empty()) prose += ' ';
      prose += word;
    }
  }
  return prose;
}

void normalise(Vector& vector) {
  const float length = std::sqrt(cosine(vector, vector));
  if (length == 0) return;
  for (float& value : vector) value /= length;
}

float cosine(const Vector& a, const Vector& b) {
  if (a.size() != b.size()) return 0;
  // With a sum for each lane, the compiler may use vector instructions.
  std::array<float, 8> sums{};
  std::size_t at = 0;
  for (; at + sums.size() <= a.size(); at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += a[at + lane] * b[at + lane];
  }
  for (; at < a.size(); ++at) sums[0] += a[at] * b[at];
  return std::reduce(sums.begin(), sums.end());
}

}  // namespace rehome
