#include "retrieval/embedder.h"

#include <cmath>
#include <numeric>

#include "support/names.h"

namespace rehome {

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
  return a.size() == b.size() ? std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F) : 0.0F;
}

}  // namespace rehome
