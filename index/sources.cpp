#include "index/sources.h"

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

Hash Sources::hash(const std::string& path) const {
  const auto [entry, isNew] = hashes_.try_emplace(path, 0);
  if (isNew) {
    if (const auto bytes = read(path)) entry->second = hashOf(*bytes);
  }
  return entry->second;
}

}  // namespace rehome
