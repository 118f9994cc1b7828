#include "retrieval/embedders/static_model.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>
#include <stdexcept>

#include "support/collections.h"
#include "support/error.h"
#include "support/json_text.h"

namespace rehome {
namespace {

/// Adds the place and the remedy to what a parser finds wrong.
template <class Parse>
auto parsing(const ModelFiles& files, std::string_view name, Parse parse) {
  try {
    return parse();
  } catch (const std::invalid_argument& fault) {
    throw Error(fmt::format("cannot use {} of {}: {}", name, files.origin, fault.what()),
                files.remedy);
  }
}

std::size_t tokenLimitIn(const std::string& configJson) {
  constexpr std::size_t kUsualLimit = 512;
  if (configJson.empty()) return kUsualLimit;
  const auto config =
      nlohmann::json::parse(withoutDeepNesting(configJson), nullptr, /*allow_exceptions=*/false);
  if (!config.is_object()) throw std::invalid_argument("it is cut short or malformed");
  const auto limit = config.find("max_length");
  if (limit == config.end()) return kUsualLimit;
  if (limit->is_null()) return std::numeric_limits<std::size_t>::max();
  if (limit->is_number_unsigned() && *limit != 0) return *limit;
  throw std::invalid_argument("max_length is not a positive number");
}

}  // namespace

StaticModel::StaticModel(const ModelFiles& files)
    : tokenizer_(parsing(files, kTokenizerFile, [&] { return WordPiece(files.tokenizer); })),
      tokenLimit_(parsing(files, kConfigFile, [&] { return tokenLimitIn(files.config); })) {
  parsing(files, kTensorsFile, [&] { readTable(files.tensors); });
}

void StaticModel::readTable(std::string_view safetensors) {
  auto tensors = readTensors(safetensors, {"embeddings", "embedding.weight", "mapping", "weights"});
  Tensor* table =
      lookUp(tensors, tensors.contains("embeddings") ? "embeddings" : "embedding.weight");
  if (table == nullptr || table->shape.size() != 2) {
    throw std::invalid_argument("it holds no table of static embeddings");
  }
  table_ = std::move(*table);

  const std::size_t tokens = tokenizer_.size();
  const auto requireOneForEachToken = [&](std::size_t count, std::string_view what) {
    if (count == tokens) return;
    throw std::invalid_argument(fmt::format("it has {} {} for {} tokens", count, what, tokens));
  };
  if (const Tensor* mapping = lookUp(tensors, "mapping")) {
    for (const float row : mapping->values) {
      if (row < 0 || double(row) >= double(table_.shape[0])) {
        throw std::invalid_argument("it maps a token to a row that does not exist");
      }
      rowOfToken_.push_back(std::size_t(row));
    }
  } else {
    rowOfToken_.resize(table_.shape[0]);
    std::iota(rowOfToken_.begin(), rowOfToken_.end(), 0);
  }
  requireOneForEachToken(rowOfToken_.size(), "rows");
  const Tensor* weights = lookUp(tensors, "weights");
  weightOfToken_ = weights != nullptr ? weights->values : std::vector(tokens, 1.0F);
  requireOneForEachToken(weightOfToken_.size(), "weights");
}

std::vector<TokenId> StaticModel::tokenize(std::string_view text) const {
  return tokenizer_.tokenize(text, tokenLimit_);
}

Vector StaticModel::encode(std::string_view text) const {
  // In doubles, no table of finite floats can overflow.
  std::vector<double> sum(dimensions());
  for (const TokenId token : tokenize(text)) {
    const float* row = &table_.values[rowOfToken_[token] * sum.size()];
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += double(row[i]) * weightOfToken_[token];
  }
  const double length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0));
  Vector unit(sum.size());
  if (length == 0) return unit;
  for (std::size_t i = 0; i < sum.size(); ++i) unit[i] = float(sum[i] / length);
  return unit;
}

}  // namespace rehome
