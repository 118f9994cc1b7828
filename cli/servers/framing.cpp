#include "cli/servers/framing.h"

#include <fmt/core.h>

#include <utility>

#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kLargestMessage = std::size_t{128} << 20U;

}  // namespace

std::optional<std::string> MessageCutter::next() {
  if (framing_ == Framing::Headers) return nextBody();
  auto line = nextLine();
  while (line && trim(*line).empty()) line = nextLine();
  return line;
}

std::optional<std::string> MessageCutter::nextLine() {
  const std::size_t end = unread_.find('\n', searched_);
  if (end == std::string::npos) {
    // The rest of such a line is still cut off as one, and is no JSON.
    if (unread_.size() > kLargestMessage) unread_ = "?";
    searched_ = unread_.size();
    return std::nullopt;
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  searched_ = 0;
  return line;
}

std::optional<std::string> MessageCutter::nextBody() {
  constexpr std::string_view kLength = "content-length:";
  while (!isInBody_) {
    const auto line = nextLine();
    if (!line) return std::nullopt;
    isInBody_ = announced_ && trim(*line).empty();
    // After a wrong length, the next header stands behind the rest of a message.
    const std::size_t header = toLower(*line).rfind(kLength);
    if (header == std::string::npos) continue;
    announced_ = wholeNumber<std::size_t>(trim(line->substr(header + kLength.size())));
    if (announced_ && *announced_ <= kLargestMessage) continue;
    announced_.reset();
    return "";
  }
  if (unread_.size() < announced_) return std::nullopt;
  std::string body = unread_.substr(0, std::exchange(announced_, std::nullopt).value_or(0));
  unread_.erase(0, body.size());
  isInBody_ = false;
  return body;
}

std::string framed(const std::string& message, Framing framing) {
  return framing == Framing::Lines
             ? message + '\n'
             : fmt::format("Content-Length: {}\r\n\r\n{}", message.size(), message);
}

}  // namespace rehome
