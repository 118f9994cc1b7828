#include "index/sources.h"

#include <algorithm>

#include "support/names.h"

namespace rehome {

std::optional<std::string> Sources::read(const std::string& path, std::size_t most) const {
  const auto replaced = overlay_.texts.find(path);
  return replaced != overlay_.texts.end() ? replaced->second : tryReadFile(root_ / path, most);
}

const SourceText& Sources::text(const std::string& path) const {
  auto& text = texts_[path];
  if (!text) text = std::make_unique<SourceText>(read(path).value_or(""));
  return *text;
}

std::uint32_t Sources::lineMentioning(const std::string& path, std::string_view word) const {
  constexpr std::size_t kMostSearched = std::size_t{256} << 20;
  std::string text = read(path, kMostSearched).value_or("");
  if (isUtf16(text)) std::erase(text, '\0');
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !isIdentifierCharacter(text[at - 1])) &&
        !isIdentifierCharacter(text[at + word.size()]))
      return 1 + std::count(text.begin(), text.begin() + std::ptrdiff_t(at), '\n');
  }
  return 0;
}

Hash Sources::hash(const std::string& path) const {
  const auto [entry, isNew] = hashes_.try_emplace(path, 0);
  if (isNew) {
    if (const auto bytes = read(path)) entry->second = hashOf(*bytes);
  }
  return entry->second;
}

}  // namespace rehome
