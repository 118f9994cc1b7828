// A command that stays running and answers one short request after another.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "support/os/process_group.h"

namespace rehome {

/// It outlives neither this object nor us. Only the process that made it may use it.
class Coprocess {
 public:
  /// Throws Error.
  explicit Coprocess(const Command& command);

  void send(std::string_view request);

  /// Both wait for the bytes, and give nothing if the command ends first. The delimiter is dropped.
  std::optional<std::string> readUntil(char delimiter);
  std::optional<std::string> read(std::size_t count);

  /// What it has written to its standard error since the last request.
  std::string errors() const;

 private:
  bool readMore();

  ProcessGroup group_;
  /// We keep its reading end too, so that a request to a command that has ended raises no SIGPIPE.
  Pipe requests_ = openPipe();
  Descriptor answers_;
  Descriptor errors_ = fileHolding("");
  off_t errorsBefore_ = 0;
  std::string received_;
  std::size_t consumed_ = 0;
};

}  // namespace rehome
