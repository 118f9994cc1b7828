#include "retrieval/embedders/wordpiece.h"

#include <utf8proc.h>

#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/collections.h"
#include "support/json_text.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

constexpr char32_t kReplacement = 0xFFFD;
// Matching a word costs the square of its length, so a file may not raise the limit at will.
constexpr std::size_t kLongestWordAllowed = 1000;
constexpr std::size_t kMostTokens = std::size_t{1} << 24;

std::u32string decoded(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         utf8proc_ssize_t(text.size()), &point);
    points += length > 0 ? char32_t(point) : kReplacement;
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return points;
}

bool inCategories(char32_t c, utf8proc_category_t first, utf8proc_category_t last) {
  const auto category = utf8proc_category(utf8proc_int32_t(c));
  return category >= first && category <= last;
}

bool isSpace(char32_t c) {
  return (c >= '\t' && c <= '\r') || c == 0x85 ||
         inCategories(c, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool isControl(char32_t c) {
  if (c == '\t' || c == '\n' || c == '\r') return false;
  return c == kReplacement || inCategories(c, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO);
}

bool isPunctuation(char32_t c) {
  if (c < 0x80) return std::ispunct(int(c)) != 0;
  return inCategories(c, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

bool isWordCharacter(char32_t c) {
  return inCategories(c, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NL) || c == '_';
}

bool isIdeograph(char32_t c) {
  constexpr std::array<std::pair<char32_t, char32_t>, 7> kBlocks{{
      {0x3400, 0x4DBF},
      {0x4E00, 0x9FFF},
      {0xF900, 0xFAFF},
      {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F},
      {0x2B920, 0x2CEAF},
      {0x2F800, 0x2FA1F},
  }};
  return anyOf(kBlocks, [c](const auto& block) { return c >= block.first && c <= block.second; });
}

std::u32string withoutAccents(char32_t c) {
  std::array<utf8proc_int32_t, 8> parts{};  // No canonical decomposition has more than four.
  const auto count = utf8proc_decompose_char(utf8proc_int32_t(c), parts.data(), parts.size(),
                                             UTF8PROC_DECOMPOSE, nullptr);
  std::u32string kept;
  for (utf8proc_ssize_t i = 0; i < count; ++i) {
    if (utf8proc_category(parts.at(i)) != UTF8PROC_CATEGORY_MN) kept += char32_t(parts.at(i));
  }
  return kept;
}

std::u32string applied(const WordPiece::Normalisation& rules, std::u32string_view text) {
  std::u32string result;
  for (char32_t c : text) {
    if (rules.dropControls && isControl(c)) continue;
    if (rules.dropControls && isSpace(c)) c = ' ';
    const bool spaced = rules.spaceOutIdeographs && isIdeograph(c);
    if (spaced) result += ' ';
    for (const char32_t part : rules.stripAccents ? withoutAccents(c) : std::u32string(1, c)) {
      result += rules.lowerCase ? char32_t(utf8proc_tolower(utf8proc_int32_t(part))) : part;
    }
    if (spaced) result += ' ';
  }
  return result;
}

/// A stage of the tokenizer is absent, one step, or a sequence of steps under the given key.
std::vector<const Json*> stepsOf(const Json& tokenizer, const char* stage, const char* key) {
  if (!tokenizer.contains(stage) || tokenizer.at(stage).is_null()) return {};
  const Json& whole = tokenizer.at(stage);
  if (whole.at("type") != "Sequence") return {&whole};
  std::vector<const Json*> steps;
  for (const Json& step : whole.at(key)) steps.push_back(&step);
  return steps;
}

WordPiece::Normalisation normalisationIn(const Json& step) {
  if (step.at("type") == "Lowercase") return {.lowerCase = true};
  if (step.at("type") != "BertNormalizer") {
    throw std::invalid_argument("it normalises text in another way than BERT's");
  }
  const bool lowerCase = step.value("lowercase", true);
  const bool accentsSet = step.contains("strip_accents") && !step.at("strip_accents").is_null();
  return {.dropControls = step.value("clean_text", true),
          .spaceOutIdeographs = step.value("handle_chinese_chars", true),
          .stripAccents = accentsSet ? step.at("strip_accents").get<bool>() : lowerCase,
          .lowerCase = lowerCase};
}

TokenId idIn(const Json& id) {
  if (!id.is_number_unsigned() || id.get<std::size_t>() >= kMostTokens) {
    throw std::invalid_argument("a token's id is out of range");
  }
  return id.get<TokenId>();
}

std::size_t median(std::vector<std::size_t> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

WordPiece::WordPiece(std::string_view tokenizerJson) try {
  const Json tokenizer = Json::parse(withoutDeepNesting(tokenizerJson));
  const Json& model = tokenizer.at("model");
  const auto splitters = stepsOf(tokenizer, "pre_tokenizer", "pretokenizers");
  if (model.value("type", "WordPiece") != "WordPiece" || splitters.size() != 1 ||
      splitters[0]->at("type") != "BertPreTokenizer") {
    throw std::invalid_argument("it is not BERT's WordPiece, the only tokenizer that is supported");
  }
  for (const Json* step : stepsOf(tokenizer, "normalizer", "normalizers")) {
    normalisations_.push_back(normalisationIn(*step));
  }
  continuation_ = decoded(model.value("continuing_subword_prefix", "##"));
  longestWord_ =
      std::min(model.value("max_input_chars_per_word", std::size_t{100}), kLongestWordAllowed);

  std::vector<std::size_t> lengths;
  const auto registered = [&](const Text& token, const Json& number) {
    const TokenId id = idIn(number);
    if (!vocabulary_.contains(token)) lengths.push_back(token.size());
    size_ = std::max(size_, std::size_t{id} + 1);
    return id;
  };
  for (const auto& [token, number] : model.at("vocab").get_ref<const Json::object_t&>()) {
    const Text text = decoded(token);
    vocabulary_.emplace(text, registered(text, number));
  }
  unknown_ = idIn(model.at("vocab").at(model.at("unk_token").get<std::string>()));

  const Json none;
  for (const Json& token : tokenizer.contains("added_tokens") ? tokenizer["added_tokens"] : none) {
    Text text = decoded(token.at("content").get<std::string>());
    const TokenId id = registered(text, token.at("id"));
    const bool isNormalised = token.value("normalized", false);
    if (isNormalised) text = normalised(text);
    if (text.empty()) continue;
    AddedTokens& added = isNormalised ? addedNormalised_ : addedAsWritten_;
    added.lengths.insert(text.size());
    added.byText[text] = {.id = id, .wholeWordsOnly = token.value("single_word", false)};
  }
  medianLength_ = median(std::move(lengths));
} catch (const Json::exception&) {
  throw std::invalid_argument("it is cut short or malformed");
}

std::vector<TokenId> WordPiece::tokenize(std::string_view text, std::size_t limit) const {
  Text points = decoded(text);
  if (limit < points.size()) points.resize(std::min(points.size(), limit * medianLength_));
  std::vector<TokenId> ids;
  splitAt(addedAsWritten_, points, ids, [&](TextView written) {
    splitAt(addedNormalised_, normalised(written), ids,
            [&](TextView rest) { addWords(rest, ids); });
  });
  std::erase(ids, unknown_);
  keepFirst(ids, limit);
  return ids;
}

WordPiece::Text WordPiece::normalised(TextView text) const {
  Text result(text);
  for (const Normalisation& rules : normalisations_) result = applied(rules, result);
  return result;
}

void WordPiece::splitAt(const AddedTokens& added, TextView text, std::vector<TokenId>& ids,
                        const std::function<void(TextView)>& onTextBetween) {
  const auto inWord = [&](std::size_t at) { return at < text.size() && isWordCharacter(text[at]); };
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); at = std::max(at + 1, done)) {
    for (const std::size_t length : added.lengths) {
      if (at + length > text.size()) continue;
      const auto* token = lookUp(added.byText, Text(text.substr(at, length)));
      if (token == nullptr) continue;
      if (token->wholeWordsOnly && ((at > 0 && inWord(at - 1)) || inWord(at + length))) break;
      onTextBetween(text.substr(done, at - done));
      ids.push_back(token->id);
      done = at + length;
      break;
    }
  }
  onTextBetween(text.substr(done));
}

void WordPiece::addWords(TextView text, std::vector<TokenId>& ids) const {
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!isSpace(text[at]) && !isPunctuation(text[at])) continue;
    addPieces(text.substr(start, at - start), ids);
    if (!isSpace(text[at])) addPieces(text.substr(at, 1), ids);
    start = at + 1;
  }
  addPieces(text.substr(start), ids);
}

/// Takes the longest known piece each time. A word with any unknown part is unknown as a whole.
void WordPiece::addPieces(TextView word, std::vector<TokenId>& ids) const {
  if (word.size() > longestWord_) return;
  std::vector<TokenId> pieces;
  while (!word.empty()) {
    Text piece = pieces.empty() ? Text() : continuation_;
    const std::size_t marker = piece.size();
    piece += word;
    while (piece.size() > marker && !vocabulary_.contains(piece)) piece.pop_back();
    if (piece.size() == marker) return;
    pieces.push_back(vocabulary_.at(piece));
    word.remove_prefix(piece.size() - marker);
  }
  append(ids, pieces);
}

}  // namespace rehome
