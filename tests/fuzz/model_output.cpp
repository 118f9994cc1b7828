// A model's replies, and the files of an embedding model.
#include <stdexcept>
#include <vector>

#include "prompts/reply.h"
#include "retrieval/embedders/safetensors.h"
#include "retrieval/embedders/wordpiece.h"
#include "tests/fuzz/fuzz.h"

void rehome::fuzz(std::string_view input) {
  for (const NamedPick& pick : parseRatedReply(input).value_or(std::vector<NamedPick>()))
    require(pick.accept >= 0.0 && pick.accept <= 1.0);
  // With its length in front, any JSON is the header of a tensor file.
  const std::uint64_t length = input.size();
  const std::string framed =
      std::string(reinterpret_cast<const char*>(&length), sizeof length).append(input) +
      std::string(16, '\0');
  const auto mayReject = [](auto read) {
    try {
      read();
    } catch (const std::invalid_argument& refusal) {
      require(*refusal.what() != '\0');
    }
  };
  mayReject([&] { readTensors(input, {"a"}); });
  mayReject([&] { readTensors(framed, {"a"}); });
  mayReject([&] { require(WordPiece(input).tokenize(input, 9).size() <= 9); });
}
