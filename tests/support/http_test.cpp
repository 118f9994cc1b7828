#include "support/net/http.h"

#include <doctest/doctest.h>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using doctest::Contains;
using namespace std::chrono_literals;

constexpr const char* kKey = "sk-secret/0123456789";

Endpoint endpointOf(const MockServer& server) {
  return {.url = Url(server.url() + "/path", "the test"), .key = {kKey}};
}

HttpError failureOf(const Endpoint& endpoint) {
  try {
    postJson(endpoint, "{}");
  } catch (const HttpError& error) {
    return error;
  }
  throw std::logic_error("the request succeeded");
}

TEST_CASE("a POST carries the body, the key and the headers") {
  const MockServer server({MockReply{.body = "pong"}});
  Endpoint endpoint = endpointOf(server);
  endpoint.headers = {"X-Version: 7"};
  CHECK(postJson(endpoint, "[1]") == "pong");
  const MockRequest request = server.requests().at(0);
  CHECK(request.body == "[1]");
  CHECK(request.header("authorization") == std::string("Bearer ") + kKey);
  CHECK(request.header("content-type") == "application/json");
  CHECK(request.header("x-version") == "7");
}

TEST_CASE("passing faults are retried") {
  for (const int status : {408, 409, 429, 500, 503, 529}) {
    const MockServer server({errorReply(status, "busy"), {.body = "done"}});
    CHECK(postJson(endpointOf(server), "{}") == "done");
  }
  const MockServer breaking({{.body = "half of it", .breaksOff = true}, {.body = "whole"}});
  CHECK(postJson(endpointOf(breaking), "{}") == "whole");
}

TEST_CASE("retries come to an end") {
  const MockServer server({errorReply(429, "slow down")});
  const HttpError error = failureOf(endpointOf(server));
  CHECK(error.what() == server.url() + "/path answered 429: slow down");
  CHECK(error.kind() == HttpError::Kind::Passing);
  CHECK(server.requests().size() == 4);
}

TEST_CASE("lasting faults are not retried") {
  for (const MockReply& reply :
       {errorReply(401, "no"), errorReply(404, "no"), errorReply(501, "no"),
        errorReply(429, "insufficient_quota"),
        errorReply(400, "You have reached your specified API usage limits."),
        MockReply{.status = 400, .body = R"([{"error": {"message": "API key not valid."}}])"},
        MockReply{.body = R"({"error": {"code": 402, "message": "no"}})"}}) {
    const MockServer server({reply});
    CHECK(failureOf(endpointOf(server)).kind() == HttpError::Kind::Permanent);
    CHECK(server.requests().size() == 1);
  }
}

TEST_CASE("Retry-After is read in every form, and a pause beyond the time-out is not waited for") {
  const auto attemptsWith = [](std::map<std::string, std::string> headers) {
    const MockServer server({MockReply{.status = 429, .headers = std::move(headers)}});
    failureOf(endpointOf(server));
    return server.requests().size();
  };
  CHECK(attemptsWith({{"Retry-After", "3600"}}) == 1);
  CHECK(attemptsWith({{"Retry-After", "1e300"}}) == 1);
  CHECK(attemptsWith({{"Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"}}) == 1);
  CHECK(attemptsWith({{"Retry-After", "Sat, 01 Jan 2000 00:00:00 GMT"}}) == 4);
  CHECK(attemptsWith({{"Retry-After", "3600"}, {"retry-after-ms", "0.5"}}) == 4);
}

TEST_CASE("a pause may be named in the body") {
  const auto attemptsWith = [](const std::string& delay) {
    const MockServer server(
        {MockReply{.status = 429,
                   .body = R"([{"error": {"message": "quota", "details": [{}, {"retryDelay": ")" +
                           delay + R"("}]}}])"}});
    CHECK(failureOf(endpointOf(server)).what() == server.url() + "/path answered 429: quota");
    return server.requests().size();
  };
  CHECK(attemptsWith("3600s") == 1);
  CHECK(attemptsWith("0.001s") == 4);
}

TEST_CASE("a rate limit that names no pause is waited out beyond four attempts") {
  const MockReply busy = errorReply(429, "slow down");
  const MockServer server({busy, busy, busy, {.status = 429}, {.body = "done"}});
  CHECK(postJson(endpointOf(server), "{}") == "done");
}

TEST_CASE("an error inside a successful reply is retried") {
  const std::string fine = R"({"error": null, "text": "done"})";
  const MockServer server(
      {{.body = R"({"error": {"code": 502}})", .headers = {{"Retry-After", "0"}}},
       {.body = R"({"choices": [{"error": {"code": "busy"}}]})", .headers = {{"Retry-After", "0"}}},
       {.body = fine}});
  CHECK(postJson(endpointOf(server), "{}") == fine);
}

TEST_CASE("a stalled server times out") {
  const MockServer server({MockReply{.stalls = true}});
  Endpoint endpoint = endpointOf(server);
  endpoint.timeout = 50ms;
  CHECK_THROWS_WITH_AS(postJson(endpoint, "{}"), Contains("timed out"), HttpError);
}

TEST_CASE("a reply over the limit is refused") {
  const MockServer server({MockReply{.body = std::string(1001, 'x')}});
  Endpoint endpoint = endpointOf(server);
  endpoint.replyLimit = 1000;
  CHECK_THROWS_WITH_AS(postJson(endpoint, "{}"), Contains("more than 1000 bytes"), HttpError);
  endpoint.replyLimit = 1001;
  CHECK(download(endpoint).size() == 1001);
}

TEST_CASE("redirects") {
  const MockServer elsewhere({MockReply{.body = "file"}});
  std::string location = elsewhere.url() + "/moved";
  const MockServer server([&](const MockRequest&) {
    return MockReply{.status = 307, .headers = {{"Location", location}}};
  });

  SUBCASE("a POST follows none") {
    CHECK(failureOf(endpointOf(server)).status() == 307);
    CHECK(elsewhere.requests().empty());
  }
  SUBCASE("a download follows without the key") {
    CHECK(download(endpointOf(server)) == "file");
    CHECK(hasSubstring(server.requests().at(0).header("authorization"), kKey));
    CHECK(elsewhere.requests().at(0).header("authorization").empty());
  }
  SUBCASE("a loop ends, and its own server keeps getting the key") {
    location = "/again";
    CHECK_THROWS_WITH_AS(download(endpointOf(server)), Contains("307"), HttpError);
    CHECK(hasSubstring(server.requests().back().header("authorization"), kKey));
  }
  SUBCASE("only http and https are followed") {
    const TemporaryFolder folder;
    writeFile(folder.path() / "private", "text");
    location = "file://" + (folder.path() / "private").string();
    CHECK_THROWS_AS(download(endpointOf(server)), HttpError);
  }
}

TEST_CASE("a local server is reached without the proxy") {
  const MockServer proxy({MockReply{.body = "proxy"}});
  const MockServer server({MockReply{.body = "direct"}});
  const ScopedVariable variable("http_proxy", proxy.url());
  CHECK(postJson(endpointOf(server), "{}") == "direct");
}

TEST_CASE("an echoed key is hidden") {
  for (const std::string& body :
       {std::string("bad key ") + kKey, std::string(R"({"error": "sk-secret\u002f0123456789"})"),
        std::string(R"({"unusual": "sk-secret\/0123456789"})"), std::string(390, '.') + kKey}) {
    const MockServer server({MockReply{.status = 401, .body = body}});
    const std::string message = failureOf(endpointOf(server)).what();
    CHECK(hasSubstring(message, "[hidden]"));
    CHECK_FALSE(hasSubstring(message, "sk-secret"));
  }
}

TEST_CASE("secrets in a URL are sent but never shown") {
  const MockServer server(
      [](const MockRequest& request) { return errorReply(400, request.target); });
  const Url url(replaceAll(server.url(), "//", "//me:password1@") + "/v1/?key=abcdef123", "x");
  CHECK(failureOf({.url = url.endingIn("/chat")}).what() ==
        server.url() + "/v1/chat answered 400: /v1/chat?key=[hidden]");
}

TEST_CASE("a path is not appended twice") {
  for (const char* base : {"http://host", "http://host/v1/", "http://host/v1/messages"}) {
    CHECK(Url(base, "x").endingIn("/v1/messages").text() == "http://host/v1/messages");
  }
}

TEST_CASE("bad URLs and keys are refused without being repeated") {
  for (const char* text : {"", "localhost:8080", "ftp://host/", "file:///file", "http://"}) {
    CHECK_THROWS_WITH_AS(Url(text, "--url"), "--url is not an http or https URL", Error);
  }
  const ScopedVariable padded("PADDED_KEY", " abc\n");
  CHECK(apiKeyFrom("PADDED_KEY").secret == "abc");
  const ScopedVariable broken("BROKEN_KEY", "abc\r\nX-Other: 1");
  CHECK_THROWS_WITH_AS(apiKeyFrom("BROKEN_KEY"), "BROKEN_KEY holds a character that no key has",
                       Error);
}

}  // namespace
}  // namespace rehome
