#include "index/sources.h"

namespace rehome {

const SourceText& Sources::text(const std::string& path) const {
  auto& text = texts_[path];
  if (!text) text = std::make_unique<SourceText>(tryReadFile(root_ / path).value_or(""));
  return *text;
}

Hash Sources::hash(const std::string& path) const {
  const auto [entry, isNew] = hashes_.try_emplace(path, 0);
  if (isNew) {
    if (const auto bytes = tryReadFile(root_ / path)) entry->second = hashOf(*bytes);
  }
  return entry->second;
}

}  // namespace rehome
