#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

/// An identifier or a word of a comment, and how often it occurs. The text is borrowed.
struct Term {
  std::string_view text;
  float count = 1;
};

/// A class or a method as its terms, the most telling ones first.
using Document = std::vector<Term>;

/// Of unit length, or all zeros for a document that says nothing.
using Vector = std::vector<float>;

/// What is taken out of a document: for some of its terms, by position, a part of the count.
using Omission = std::map<std::size_t, float>;

/// The document without the omission, and without the terms of which nothing is left.
Document without(Document whole, const Omission& omission);

class Embedder {
 public:
  virtual ~Embedder() = default;

  /// For people: what this is and where it came from.
  virtual std::string description() const = 0;
  /// Differs whenever the same document could get another vector. Holds no key.
  virtual std::string fingerprint() const = 0;
  /// The most documents that succeed or fail together.
  virtual std::size_t batchSize() const { return std::numeric_limits<std::size_t>::max(); }
  /// One vector a document, all of one length. Throws Error.
  virtual std::vector<Vector> embed(std::span<const Document> documents) = 0;
  /// For each omission, the vector of what it leaves of the whole. Throws Error.
  virtual std::vector<Vector> embedRests(const Document& whole,
                                         std::span<const Omission> omissions);
};

/// The document's identifiers split into words, for models that were trained on text.
std::string asProse(const Document& document);

void normalise(Vector& vector);
float cosine(const Vector& a, const Vector& b);

}  // namespace rehome
