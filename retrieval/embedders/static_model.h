#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "retrieval/embedders/embedder.h"
#include "retrieval/embedders/model_files.h"
#include "retrieval/embedders/safetensors.h"
#include "retrieval/embedders/wordpiece.h"

namespace rehome {

/// A Model2Vec model: a text's vector is the weighted mean of one table row for each token.
class StaticModel {
 public:
  /// Throws Error for files that are damaged or do not belong together.
  explicit StaticModel(const ModelFiles& files);

  std::vector<TokenId> tokenize(std::string_view text) const;
  Vector encode(std::string_view text) const;
  std::size_t dimensions() const { return table_.shape[1]; }

 private:
  void readTable(std::string_view safetensors);

  WordPiece tokenizer_;
  std::size_t tokenLimit_;
  Tensor table_;
  std::vector<std::size_t> rowOfToken_;
  std::vector<float> weightOfToken_;
};

}  // namespace rehome
