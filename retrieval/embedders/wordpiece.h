#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rehome {

using TokenId = std::uint32_t;

/// BERT's tokenizer, as a Hugging Face tokenizer.json describes it.
class WordPiece {
 public:
  /// Throws std::invalid_argument, with what is wrong, for a damaged file or another tokenizer.
  explicit WordPiece(std::string_view tokenizerJson);

  /// At most `limit` tokens, without unknown words and without markers around the text. As in
  /// Model2Vec, only as many characters are read as that many tokens of median length would have.
  std::vector<TokenId> tokenize(std::string_view text, std::size_t limit) const;

  /// One more than the highest id.
  std::size_t size() const { return size_; }

  struct Normalisation {
    bool dropControls = false;
    bool spaceOutIdeographs = false;
    bool stripAccents = false;
    bool lowerCase = false;
  };

 private:
  using Text = std::u32string;
  using TextView = std::u32string_view;

  /// Tokens that are found in the text before it is split into words.
  struct AddedTokens {
    struct Token {
      TokenId id = 0;
      bool wholeWordsOnly = false;
    };
    std::unordered_map<Text, Token> byText;
    std::set<std::size_t, std::greater<>> lengths;
  };

  Text normalised(TextView text) const;
  static void splitAt(const AddedTokens& added, TextView text, std::vector<TokenId>& ids,
                      const std::function<void(TextView)>& onTextBetween);
  void addWords(TextView text, std::vector<TokenId>& ids) const;
  void addPieces(TextView word, std::vector<TokenId>& ids) const;

  std::vector<Normalisation> normalisations_;
  AddedTokens addedAsWritten_;
  AddedTokens addedNormalised_;
  std::unordered_map<Text, TokenId> vocabulary_;
  Text continuation_;
  TokenId unknown_ = 0;
  std::size_t longestWord_ = 0;
  std::size_t medianLength_ = 0;
  std::size_t size_ = 0;
};

}  // namespace rehome
