#include "support/archive.h"

#include <cstdint>

namespace rehome::archive {

void Writer::writeBytes(const void* data, std::size_t size) {
  bytes.append(static_cast<const char*>(data), size);
}

void Writer::writeSize(std::size_t size) { write(std::uint32_t(size)); }

void Writer::write(const std::string& text) {
  writeSize(text.size());
  bytes += text;
}

void Reader::readBytes(void* data, std::size_t size) {
  failed |= size > bytes.size();
  if (!failed) bytes.remove_prefix(bytes.copy(static_cast<char*>(data), size));
}

std::size_t Reader::readSize() {
  std::uint32_t size = 0;
  read(size);
  failed |= size > bytes.size();
  return failed ? 0 : size;
}

void Reader::read(bool& flag) {
  std::uint8_t byte = 0;
  read(byte);
  failed |= byte > 1;
  flag = byte == 1;
}

void Reader::read(std::string& text) {
  text.resize(readSize());
  readBytes(text.data(), text.size());
}

}  // namespace rehome::archive
