// HTTP over libcurl. A key goes only to the server that it was given for, and into no message.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/net/url.h"

namespace rehome {

struct ApiKey {
  std::string secret;  ///< Empty for none.
  std::string headerStart = "Authorization: Bearer ";
};

/// The key in an environment variable, or none. Throws Error if no header could carry it.
ApiKey apiKeyFrom(const std::string& variable);

struct Endpoint {
  Url url;
  ApiKey key;
  std::vector<std::string> headers;
  /// For a POST, the limit on all attempts together; for a download, on a pause in the data.
  std::chrono::milliseconds timeout = std::chrono::seconds(120);
  std::size_t replyLimit = std::size_t{16} << 20;
};

/// A request that ended without a 2xx reply. Nothing in it is secret.
class HttpError : public Error {
 public:
  enum class Kind : std::uint8_t {
    Passing,
    TimedOut,
    Permanent,  ///< Other requests to this endpoint would fail too, as with a wrong key or path.
  };

  HttpError(const std::string& message, std::string remedy, int status, Kind kind)
      : Error(message, std::move(remedy)), status_(status), kind_(kind) {}

  /// 0 if no whole reply arrived.
  int status() const { return status_; }
  Kind kind() const { return kind_; }

 private:
  int status_;
  Kind kind_;
};

using BodySink = std::function<void(std::string_view piece)>;

/// The reply's body. Retries passing faults with back-off, and follows no redirect, since that
/// would send the body to a server that the user did not name. `onPiece` gets a successful reply as
/// it arrives, after which there is no retry. Throws HttpError and Interrupted.
std::string postJson(const Endpoint& endpoint, const std::string& body,
                     const BodySink& onPiece = {});

using DownloadProgress = std::function<void(std::size_t done, std::size_t total)>;

/// The file's bytes. Retries likewise, and follows redirects; the key stays with the first server.
/// Throws HttpError.
std::string download(const Endpoint& endpoint, const DownloadProgress& progress = {});

/// For text decoded from a reply, since a server may echo what it was sent.
std::string withoutSecrets(std::string_view text, const Endpoint& endpoint);

/// Hides the secret, unless it is so short that it must be a placeholder such as "none".
std::string withoutSecret(std::string_view text, std::string_view secret);

}  // namespace rehome
