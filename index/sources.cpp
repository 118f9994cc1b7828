#include "index/sources.h"

#include <utility>

#include "support/collections.h"
#include "support/encoding.h"
#include "support/text.h"

namespace rehome {

std::optional<std::string> Sources::read(const std::string& path, std::size_t most) const {
  const auto replaced = overlay_.texts.find(path);
  return replaced != overlay_.texts.end() ? replaced->second : tryReadFile(root_ / path, most);
}

const SourceText& Sources::text(const std::string& path) const {
  auto& text = texts_[path];
  if (text) return *text;
  auto bytes = read(path);
  const bool isNewFile = !bytes && !isFile(root_ / path) && valueAt(hashes_, path) == 0;
  if (isNewFile) bytes.emplace();
  // readFile reports why the file cannot be read.
  text = std::make_unique<SourceText>(bytes ? std::move(*bytes) : readFile(root_ / path));
  return *text;
}

std::uint32_t Sources::lineMentioning(const std::string& path, std::string_view word) const {
  constexpr std::size_t kMostSearched = std::size_t{256} << 20;
  auto bytes = read(path, kMostSearched);
  if (!bytes) return 0;
  const auto decoded = decodeText(std::move(*bytes));
  return decoded ? lineWithWord(*decoded, word) : 1;
}

Hash Sources::hash(const std::string& path) const {
  const auto [entry, isNew] = hashes_.try_emplace(path, 0);
  if (isNew) {
    if (const auto bytes = read(path)) entry->second = hashOf(*bytes);
  }
  return entry->second;
}

}  // namespace rehome
