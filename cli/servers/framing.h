// The two ways in which rehome's servers mark where a message ends.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rehome {

enum class Framing : std::uint8_t {
  Lines,    ///< MCP: one message on each line.
  Headers,  ///< LSP: `Content-Length: N`, an empty line, and N bytes.
};

/// Cuts a stream of bytes into messages. What cannot be cut comes out as a message that is no
/// JSON, so the other side gets a parse error, and the stream goes on.
class MessageCutter {
 public:
  explicit MessageCutter(Framing framing) : framing_(framing) {}

  void add(std::string_view bytes) { unread_ += bytes; }
  /// Nothing until one is whole.
  std::optional<std::string> next();

 private:
  std::optional<std::string> nextLine();
  std::optional<std::string> nextBody();

  Framing framing_;
  std::string unread_;
  std::size_t searched_ = 0;  ///< So many bytes are known to hold no line feed.
  std::optional<std::size_t> announced_;
  bool isInBody_ = false;
};

std::string framed(const std::string& message, Framing framing);

}  // namespace rehome
