#include "pipeline/suggestion_id.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kShortDigits = 6;
constexpr std::size_t kKindDigits = 1;
constexpr std::size_t kFileDigits = 3;
constexpr std::size_t kByteDigits = 2;
constexpr std::size_t kIdDigits = kShortDigits + kKindDigits + kFileDigits + 2 * kByteDigits;

std::string kindDigits(std::string_view kind) { return toHex(hashOf(kind)).substr(0, kKindDigits); }
std::string fileDigits(std::string_view file) { return toHex(hashOf(file)).substr(0, kFileDigits); }

/// The number modulo a prime, which any wrong digit and any swap of two neighbours changes.
std::string checkDigits(const std::string& digits) {
  constexpr unsigned long long kPrime = 251;
  return fmt::format("{:02x}", std::stoull(digits, nullptr, 16) % kPrime);
}

}  // namespace

std::string makeId(const IdSource& source) {
  const Hash detail = hashOf(source.targetFile, hashOf(source.file, source.digest));
  const std::string digits =
      fmt::format("{}{}{}{:02x}", shortIdOf(toHex(source.digest)), kindDigits(source.kind),
                  fileDigits(source.file), (detail + source.ordinal) % 256);
  return digits + checkDigits(digits);
}

std::string shortIdOf(std::string_view id) { return std::string(id.substr(0, kShortDigits)); }

bool looksLikeId(std::string_view word) {
  return (word.size() == kShortDigits || word.size() == kIdDigits) &&
         word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

SoughtId::SoughtId(std::string_view typed) : text_(toLower(typed)) {
  const auto mistake = [&](std::string_view cause) {
    return Error(fmt::format("no suggestion has the id '{}': {}", typed, cause),
                 "Copy the id from the output of rehome suggest.");
  };
  if (!looksLikeId(text_))
    throw mistake(fmt::format("an id is {} digits from 0-9 and a-f", kIdDigits));
  if (!isShort() && !text_.ends_with(checkDigits(text_.substr(0, kIdDigits - kByteDigits))))
    throw mistake("it is mistyped, as its last two digits show");
}

bool SoughtId::isShort() const { return text_.size() == kShortDigits; }

bool SoughtId::mayBeOfKind(std::string_view kind) const {
  return isShort() || text_.substr(kShortDigits, kKindDigits) == kindDigits(kind);
}

bool SoughtId::mayLieIn(std::string_view file) const {
  return isShort() || text_.substr(kShortDigits + kKindDigits, kFileDigits) == fileDigits(file);
}

}  // namespace rehome
