#include "support/os/coprocess.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "support/os/streams.h"

namespace rehome {

Coprocess::Coprocess(const Command& command) {
  Pipe answers = openPipe();
  group_.start(command, requests_.reader.get(), answers.writer.get(), errors_.get());
  answers_ = std::move(answers.reader);
}

void Coprocess::send(std::string_view request) {
  errorsBefore_ = lseek(errors_.get(), 0, SEEK_CUR);
  writeAll(requests_.writer.get(), request);
}

std::optional<std::string> Coprocess::readUntil(char delimiter) {
  while (received_.find(delimiter, consumed_) == std::string::npos) {
    if (!readMore()) return std::nullopt;
  }
  auto text = read(received_.find(delimiter, consumed_) - consumed_);
  ++consumed_;
  return text;
}

std::optional<std::string> Coprocess::read(std::size_t count) {
  while (received_.size() - consumed_ < count) {
    if (!readMore()) return std::nullopt;
  }
  return received_.substr(std::exchange(consumed_, consumed_ + count), count);
}

std::string Coprocess::errors() const {
  constexpr std::size_t kMostBytes = 4096;
  std::string text(kMostBytes, '\0');
  text.resize(std::max<ssize_t>(0, pread(errors_.get(), text.data(), text.size(), errorsBefore_)));
  return text;
}

bool Coprocess::readMore() {
  received_.erase(0, std::exchange(consumed_, 0));
  return readAvailable(answers_.get(), received_);
}

}  // namespace rehome
