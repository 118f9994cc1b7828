#include "support/token_budget.h"

namespace rehome {
namespace {

// Code takes 3 to 4 bytes a token in common vocabularies; the low end keeps prompts inside limits.
constexpr std::size_t kBytesPerToken = 3;
constexpr std::string_view kCutMark = "\n// ...";

}  // namespace

std::size_t estimateTokens(std::string_view text) {
  return (text.size() + kBytesPerToken - 1) / kBytesPerToken;
}

std::string fitToTokens(std::string_view text, std::size_t budget) {
  if (estimateTokens(text) <= budget) return std::string(text);
  if (budget * kBytesPerToken <= kCutMark.size()) return "";
  text = text.substr(0, (budget * kBytesPerToken) - kCutMark.size());
  return std::string(text.substr(0, text.rfind('\n'))).append(kCutMark);
}

}  // namespace rehome
