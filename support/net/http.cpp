#include "support/net/http.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <exception>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "support/collections.h"
#include "support/json_text.h"
#include "support/net/curl_parts.h"
#include "support/os/files.h"
#include "support/os/installation.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;
using Kind = HttpError::Kind;

constexpr int kAttempts = 4;
constexpr int kRedirects = 8;
constexpr milliseconds kFirstPause = 500ms;
constexpr milliseconds kLongestPause = 16s;
constexpr milliseconds kConnectTimeout = 15s;
constexpr std::size_t kShortestSecret = 6;
constexpr std::size_t kLongestQuote = 400;

struct Reply {
  CURLcode outcome = CURLE_OK;
  int status = 0;
  std::string body;
  std::string location;
  std::optional<milliseconds> retryAfter;
  bool wasPassedOn = false;

  bool succeeded() const { return status / 100 == 2; }
  bool redirects() const { return status / 100 == 3 && !location.empty(); }
};

std::optional<milliseconds> durationIn(std::string_view text, milliseconds unit) {
  double count = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (failure != std::errc() || end != text.data() + text.size() || !(count >= 0)) return {};
  constexpr double kForever = 1e9;
  return std::chrono::duration_cast<milliseconds>(unit * std::min(count, kForever));
}

/// A bundled libcurl knows only where the system that built it kept its certificates.
std::optional<Path> trustedCertificates() {
  if (const auto file = environmentVariable("SSL_CERT_FILE")) return *file;
  return systemCertificates();
}

/// One request and its reply.
class Transfer {
 public:
  explicit Transfer(const Endpoint& endpoint) : endpoint_(endpoint), handle_(newHandle()) {
    set(CURLOPT_URL, endpoint.url.text().c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "rehome");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, long(std::min(kConnectTimeout, endpoint.timeout).count()));
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &Transfer::shouldStop);
    // Source meant for a local server must not travel through the proxy in the environment.
    const std::string host = endpoint.url.host();
    if (isOneOf(host, {"localhost", "[::1]", "0.0.0.0", "127.0.0.1"})) set(CURLOPT_PROXY, "");
    if (const auto file = trustedCertificates()) set(CURLOPT_CAINFO, file->c_str());
    for (const std::string& header : endpoint.headers) addHeader(header);
    if (!endpoint.key.secret.empty()) addHeader(endpoint.key.headerStart + endpoint.key.secret);
  }

  Reply post(const std::string& body, milliseconds timeLeft, const BodySink& onPiece) {
    onPiece_ = onPiece;
    addHeader("Content-Type: application/json");
    addHeader("Expect:");  // Otherwise a long body waits for a go-ahead that few servers give.
    set(CURLOPT_POSTFIELDS, body.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(body.size()));
    set(CURLOPT_TIMEOUT_MS, long(std::max(timeLeft, 1ms).count()));
    return perform();
  }

  Reply get(const DownloadProgress& progress) {
    progress_ = progress;
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME,
        long(std::chrono::ceil<std::chrono::seconds>(endpoint_.timeout).count()));
    return perform();
  }

 private:
  static CURL* newHandle() {
    static const bool ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    CURL* handle = ready ? curl_easy_init() : nullptr;
    if (handle == nullptr) throw Error("cannot start libcurl", "Reinstall libcurl.");
    return handle;
  }

  static int shouldStop(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return int(isInterrupted());
  }

  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* transfer) {
    auto& self = *static_cast<Transfer*>(transfer);
    std::string& body = self.reply_.body;
    if (body.size() + size > self.endpoint_.replyLimit) return 0;
    body.append(data, size);
    const auto total = self.info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    if (self.progress_ && total > 0 && self.info<long>(CURLINFO_RESPONSE_CODE) == 200) {
      self.progress_(body.size(), total);
    }
    return self.passOn({data, size}) ? size : 0;
  }

  /// An exception must not travel through libcurl, so it waits for the end of the transfer.
  bool passOn(std::string_view piece) {
    if (!onPiece_ || info<long>(CURLINFO_RESPONSE_CODE) / 100 != 2) return true;
    reply_.wasPassedOn = true;
    try {
      onPiece_(piece);
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  template <class Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(handle_.get(), what, &value);
    return value;
  }

  void addHeader(const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  }

  std::string header(const char* name) const {
    curl_header* found = nullptr;
    const auto outcome = curl_easy_header(handle_.get(), name, 0, CURLH_HEADER, -1, &found);
    return outcome == CURLHE_OK ? found->value : "";
  }

  std::optional<milliseconds> retryAfter() const {
    if (const auto pause = durationIn(header("retry-after-ms"), 1ms)) return pause;
    const std::string value = header("retry-after");
    if (const auto pause = durationIn(value, 1s)) return pause;
    const std::time_t date = curl_getdate(value.c_str(), nullptr);
    if (date < 0) return std::nullopt;
    return std::chrono::seconds(std::max<std::time_t>(date - std::time(nullptr), 0));
  }

  Reply perform() {
    set(CURLOPT_HTTPHEADER, headers_.get());
    reply_.outcome = curl_easy_perform(handle_.get());
    if (failure_) std::rethrow_exception(failure_);
    throwIfInterrupted();
    if (reply_.outcome == CURLE_OK) {
      reply_.status = int(info<long>(CURLINFO_RESPONSE_CODE));
      reply_.retryAfter = retryAfter();
      if (const char* location = info<char*>(CURLINFO_REDIRECT_URL)) reply_.location = location;
    }
    return std::move(reply_);
  }

  const Endpoint& endpoint_;
  DownloadProgress progress_;
  BodySink onPiece_;
  std::exception_ptr failure_;
  Reply reply_;
  Owned<curl_slist, &curl_slist_free_all> headers_;
  Owned<CURL, &curl_easy_cleanup> handle_;
};

/// Gemini wraps some errors in a list.
nlohmann::json jsonIn(const std::string& body) {
  auto json = nlohmann::json::parse(withoutDeepNesting(body), nullptr, /*allow_exceptions=*/false);
  if (json.is_array() && !json.empty()) return json.front();
  return json;
}

/// Null if it is absent.
nlohmann::json partOf(const nlohmann::json& json, const char* place) {
  const nlohmann::json::json_pointer pointer(place);
  return json.contains(pointer) ? json[pointer] : nlohmann::json();
}

/// Some services say in the body what others say in the status and the headers. OpenRouter reports
/// a failure during generation with a 200, and Gemini gives its pause as "retryDelay": "34s".
Reply withErrorInBody(Reply reply) {
  constexpr int kBadGateway = 502;
  if (reply.wasPassedOn || !hasSubstring(reply.body, "\"error\"")) return reply;
  const nlohmann::json json = jsonIn(reply.body);
  nlohmann::json error = partOf(json, "/error");
  if (error.is_null()) error = partOf(json, "/choices/0/error");
  if (!error.is_object()) return reply;
  if (reply.succeeded()) {
    const nlohmann::json code = partOf(error, "/code");
    reply.status =
        code.is_number_unsigned() && code >= 400 && code < 600 ? code.get<int>() : kBadGateway;
    reply.body = nlohmann::json{{"error", error}}.dump();
  }
  for (const nlohmann::json& detail : partOf(error, "/details")) {
    const nlohmann::json delay = partOf(detail, "/retryDelay");
    if (reply.retryAfter || !delay.is_string()) continue;
    reply.retryAfter = durationIn(replaceAll(delay.get<std::string>(), "s", ""), 1s);
  }
  return reply;
}

bool saysAnyOf(const Reply& reply, std::initializer_list<std::string_view> phrases) {
  return anyOf(phrases, [&](std::string_view phrase) { return hasSubstring(reply.body, phrase); });
}

bool isOutOfCredit(const Reply& reply) {
  return reply.status == 402 || saysAnyOf(reply, {"insufficient_quota"}) ||
         (reply.status == 400 && saysAnyOf(reply, {"usage limits", "credit balance"}));
}

bool isFlagged(const Reply& reply) { return reply.status == 403 && saysAnyOf(reply, {"flagged"}); }

bool rejectsKey(const Reply& reply) {
  return reply.status == 401 || (reply.status == 403 && !isFlagged(reply)) ||
         (reply.status == 400 &&
          saysAnyOf(reply, {"API_KEY_INVALID", "API key not valid", "valid API key"}));
}

bool brokeOff(const Reply& reply) {
  return contains(std::array{CURLE_GOT_NOTHING, CURLE_SEND_ERROR, CURLE_RECV_ERROR,
                             CURLE_PARTIAL_FILE, CURLE_HTTP2, CURLE_HTTP2_STREAM},
                  reply.outcome);
}

bool isWorthRetrying(const Reply& reply) {
  if (reply.succeeded() || reply.wasPassedOn || isOutOfCredit(reply)) return false;
  // llama-server blames itself, with a 500, for an input that is too long.
  if (reply.status == 501 || hasSubstring(reply.body, "too large to process")) return false;
  return brokeOff(reply) || contains(std::array{408, 409, 429}, reply.status) ||
         reply.status >= 500;
}

/// No pause may end later than the time-out from now. The attempt is told how much of that is left.
Reply withRetries(milliseconds timeout, const std::function<Reply(milliseconds)>& attempt) {
  const auto deadline = Clock::now() + timeout;
  const auto timeLeft = [&] { return std::chrono::ceil<milliseconds>(deadline - Clock::now()); };
  milliseconds backOff = kFirstPause;
  for (int attempts = 1;; ++attempts, backOff = std::min(backOff * 2, kLongestPause)) {
    Reply reply = attempt(timeLeft());
    const milliseconds pause = reply.retryAfter.value_or(backOff);
    // A rate limit that names no pause is often counted by the minute.
    const bool isPatient = reply.status == 429 && !reply.retryAfter;
    if ((attempts >= kAttempts && !isPatient) || !isWorthRetrying(reply) || pause >= timeLeft())
      return reply;
    sleepFor(pause);
  }
}

/// The server's own words. Errors come as a string, as an object or as a page of HTML.
std::string explanationIn(const std::string& body) {
  const nlohmann::json json = jsonIn(body);
  // A gateway passes on its provider's complaint here.
  const nlohmann::json raw = partOf(json, "/error/metadata/raw");
  const std::string passedOn =
      raw.is_null() ? "" : ": " + (raw.is_string() ? raw.get<std::string>() : raw.dump());
  for (const char* place : {"/error/message", "/error", "/message", "/detail"}) {
    const nlohmann::json words = partOf(json, place);
    if (words.is_string()) return words.get<std::string>() + passedOn;
  }
  return body;
}

HttpError transportError(const Endpoint& endpoint, const Reply& reply) {
  const std::string url = endpoint.url.shown();
  if (reply.outcome == CURLE_OPERATION_TIMEDOUT) {
    const std::chrono::duration<double> limit = endpoint.timeout;
    return {fmt::format("{} timed out (the limit is {:g} s)", url, limit.count()),
            "Check that the server is reachable and not overloaded.", 0, Kind::TimedOut};
  }
  if (reply.outcome == CURLE_WRITE_ERROR) {
    return {fmt::format("{} sent more than {} bytes", url, endpoint.replyLimit),
            "Check that the URL names the right service.", 0, Kind::Passing};
  }
  return {fmt::format("no reply from {}: {}", url, curl_easy_strerror(reply.outcome)),
          "Check the URL, and that the server is running.", 0,
          brokeOff(reply) ? Kind::Passing : Kind::Permanent};
}

HttpError errorFor(const Endpoint& endpoint, const Reply& reply) {
  if (reply.outcome != CURLE_OK) return transportError(endpoint, reply);
  const int status = reply.status;
  // Secrets go first: a key that the cut has split would no longer be recognised.
  const std::string whole = withoutSecrets(oneLine(explanationIn(reply.body)), endpoint);
  const std::string quote = validUtf8(std::string_view(whole).substr(0, kLongestQuote));
  const std::string message = fmt::format("{} answered {}{}{}", endpoint.url.shown(), status,
                                          quote.empty() ? "" : ": ", quote);
  const auto permanent = [&](const char* fix) {
    return HttpError(message, fix, status, Kind::Permanent);
  };
  if (status / 100 == 3) return permanent("That is a redirect; give the final URL instead.");
  if (rejectsKey(reply)) return permanent("Check the API key and its permissions.");
  if (isFlagged(reply))
    return {message, "The service's moderation declined this text.", status, Kind::Passing};
  if (isOutOfCredit(reply)) return permanent("Check the account's credit.");
  if (contains(std::array{404, 405, 501}, status)) {
    return permanent("Check the model's name and the URL's path.");
  }
  return {message, isWorthRetrying(reply) ? "Try again later." : "Check the server's settings.",
          status, Kind::Passing};
}

bool haveSameOrigin(const Url& a, const Url& b) {
  return allOf(std::array{CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}, [&](CURLUPart part) {
    return UrlParts(a.text()).get(part) == UrlParts(b.text()).get(part);
  });
}

bool mayFollow(const Url& from, const std::string& location) {
  const std::string scheme = UrlParts(location).get(CURLUPART_SCHEME);
  return scheme == "https" || (scheme == "http" && from.text().starts_with("http:"));
}

}  // namespace

ApiKey apiKeyFrom(const std::string& variable) {
  const std::string secret(trim(environmentVariable(variable).value_or("")));
  if (anyOf(secret, [](unsigned char c) { return c < ' ' || c > '~'; })) {
    throw Error(variable + " holds a character that no key has", "Set it to the key alone.");
  }
  return {secret};
}

std::string postJson(const Endpoint& endpoint, const std::string& body, const BodySink& onPiece) {
  Reply reply = withRetries(endpoint.timeout, [&](milliseconds timeLeft) {
    return withErrorInBody(Transfer(endpoint).post(body, timeLeft, onPiece));
  });
  if (!reply.succeeded()) throw errorFor(endpoint, reply);
  return std::move(reply.body);
}

std::string download(const Endpoint& endpoint, const DownloadProgress& progress) {
  Endpoint hop = endpoint;
  for (int redirects = 0;; ++redirects) {
    Reply reply =
        withRetries(hop.timeout, [&](milliseconds) { return Transfer(hop).get(progress); });
    if (reply.succeeded()) return std::move(reply.body);
    if (!reply.redirects() || redirects == kRedirects || !mayFollow(hop.url, reply.location)) {
      throw errorFor(endpoint, reply);
    }
    hop.url = Url(reply.location, "a redirect");
    if (!haveSameOrigin(hop.url, endpoint.url)) hop.key = {};
  }
}

std::string withoutSecrets(std::string_view text, const Endpoint& endpoint) {
  const UrlParts parts(endpoint.url.text());
  std::string safe = withoutSecret(text, endpoint.key.secret);
  safe = withoutSecret(safe, parts.get(CURLUPART_USER));
  safe = withoutSecret(safe, parts.get(CURLUPART_PASSWORD));
  const std::string query = parts.get(CURLUPART_QUERY);
  for (const std::string_view parameter : split(query, "&")) {
    safe = withoutSecret(safe, parameter.substr(parameter.find('=') + 1));
  }
  return safe;
}

std::string withoutSecret(std::string_view text, std::string_view secret) {
  if (secret.size() < kShortestSecret) return std::string(text);
  const std::string inJson = replaceAll(secret, "/", "\\/");
  return replaceAll(replaceAll(text, secret, "[hidden]"), inJson, "[hidden]");
}

}  // namespace rehome
