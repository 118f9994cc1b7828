// Each provider's wire format.
#include <doctest/doctest.h>

#include "support/error.h"
#include "tests/harness/scoped_variable.h"
#include "tests/prompts/shop.h"

namespace rehome {
namespace {

/// A reply that picks "label", as a JSON string.
std::string quotedAnswer() {
  return '"' + replaceAll(selecting({{"label", ""}}), "\"", "\\\"") + '"';
}

TEST_CASE_FIXTURE(Shop, "OpenAI: the request") {
  const MockServer server({chatReply(selecting({}))});
  const ScopedVariable base("OPENAI_BASE_URL", server.url() + "/v1");
  const ScopedVariable key("OPENAI_API_KEY", "sk-openai");
  Advisor model = advisor({.spec = "openai:tiny:1b"});
  model.rankMethods(critique);
  CHECK(model.description() == "openai:tiny:1b at " + server.url() + "/v1/chat/completions");

  const MockRequest request = server.requests().at(0);
  CHECK(request.target == "/v1/chat/completions");
  CHECK(request.header("authorization") == "Bearer sk-openai");
  CHECK(request.at("/model") == "tiny:1b");
  CHECK(request.at("/messages/0/role") == "system");
  CHECK(request.at("/temperature") == "0.0");
  CHECK(request.at("/response_format/json_schema/strict") == "true");
  CHECK(request.at("/response_format/json_schema/schema/additionalProperties") == "false");
  CHECK(request.offeredNames() == std::vector<std::string>{"total", "label", "addLine"});
  CHECK(request.body.find(R"("reasoning":{)") < request.body.find(R"("selection":{)"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: a named server needs no key") {
  const MockServer server({chatReply(selecting({}))});
  const ScopedVariable key("OPENAI_API_KEY", {});
  const ScopedVariable llamaKey("LLAMA_API_KEY", {});
  CHECK(summary(advisor(settingsFor(server)).rankMethods(critique)) == "none");
  CHECK_FALSE(server.requests().at(0).headers.contains("authorization"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: options that the server rejects are given up for good") {
  const MockServer server([](const MockRequest& request) {
    for (const std::string option : {"max_tokens", "temperature", "response_format"}) {
      if (!request.at("/" + option).empty()) return errorReply(400, "Unsupported: " + option);
    }
    return chatReply(selecting({}));
  });
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(model.rankMethods(critique)) == "none");
  CHECK(summary(model.rankTargets(choice)) == "none");
  const auto requests = server.requests();
  REQUIRE(requests.size() == 6);
  CHECK(hasSubstring(requests[2].body, "maxLength"));
  CHECK_FALSE(hasSubstring(requests[3].at("/response_format"), "maxLength"));
  CHECK(requests[5].at("/max_completion_tokens") == requests[0].at("/max_tokens"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: an answer to a prompt that Ollama has truncated is not used") {
  const MockReply truncated{
      .body = R"({"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 4096},
                  "choices": [{"message": {"content": )" +
              quotedAnswer() + "}}]}"};
  const MockServer server({truncated, chatReply(selecting({{"total", ""}}))});
  critique.host = offerOf("shop::Order", join(std::vector<std::string>(9000, "int x;"), "\n"));
  CHECK(summary(advisor(settingsFor(server)).rankMethods(critique)) == "0");
}

TEST_CASE_FIXTURE(Shop, "Anthropic") {
  const MockServer server(
      {{.body = R"({"content": [], "stop_reason": "max_tokens"})"},
       {.body = R"({"usage": {"input_tokens": 70, "output_tokens": 7}, "content": [
                                {"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": )" +
                quotedAnswer() + "}]}"},
       {.body = R"({"content": [], "stop_reason": "refusal"})"}});
  const ScopedVariable base("ANTHROPIC_BASE_URL", server.url());
  const ScopedVariable key("ANTHROPIC_API_KEY", "sk-anthropic");
  Advisor model = advisor({.spec = "anthropic:small"});
  CHECK(summary(model.rankMethods(critique)) == "1");
  CHECK(model.usage().replyTokens == 7);
  CHECK(summary(model.rankTargets(choice)) == "no opinion");
  CHECK(hasSubstring(warnings.at(0), "refused"));

  const auto requests = server.requests();
  CHECK(requests.at(0).target == "/v1/messages");
  CHECK(requests[0].header("x-api-key") == "sk-anthropic");
  CHECK(requests[0].header("anthropic-version") == "2023-06-01");
  CHECK(requests[0].header("authorization").empty());
  CHECK(hasSubstring(requests[0].at("/system"), "You review"));
  CHECK(requests[0].at("/messages/0/role") == "user");
  CHECK(requests[0].at("/temperature").empty());
  CHECK(requests[0].at("/output_config/format/type") == "json_schema");
  CHECK_FALSE(hasSubstring(requests[0].body, "maxLength"));
  CHECK(requests.at(1).at("/max_tokens") != requests[0].at("/max_tokens"));
}

TEST_CASE_FIXTURE(Shop, "Anthropic: its own server needs a key") {
  const ScopedVariable base("ANTHROPIC_BASE_URL", {});
  const ScopedVariable key("ANTHROPIC_API_KEY", {});
  CHECK_THROWS_WITH_AS(advisor({.spec = "anthropic:small"}), doctest::Contains("ANTHROPIC_API_KEY"),
                       Error);
}

TEST_CASE_FIXTURE(Shop, "Ollama") {
  const MockServer server(
      {{.status = 400, .body = R"({"error": "the input length exceeds the context length"})"},
       {.body = R"({"prompt_eval_count": 70, "eval_count": 7, "done_reason": "stop",
                    "message": {"content": )" +
                quotedAnswer() + "}}"}});
  const ScopedVariable host("OLLAMA_HOST", replaceAll(server.url(), "http://", ""));
  const ScopedVariable key("OPENAI_API_KEY", "sk-openai");
  critique.host = offerOf("shop::Order", join(std::vector<std::string>(9000, "int x;"), "\n"));
  Advisor model = advisor({.spec = "ollama:tiny"});
  CHECK(summary(model.rankMethods(critique)) == "1");
  CHECK(model.usage().promptTokens == 70);

  const MockRequest request = server.requests().at(0);
  CHECK(request.target == "/api/chat");
  CHECK(request.header("authorization").empty());
  CHECK(request.at("/stream") == "false");
  CHECK(request.at("/truncate") == "false");
  CHECK(request.at("/format/type") == "object");
  CHECK(request.at("/options/num_ctx") == "8024");
}

TEST_CASE_FIXTURE(Shop, "Ollama: OLLAMA_HOST may be partial") {
  const auto urlFor = [&](const char* value) {
    const ScopedVariable host("OLLAMA_HOST", value);
    return replaceAll(advisor({.spec = "ollama:m"}).description(), "ollama:m at ", "");
  };
  CHECK(urlFor("") == "http://127.0.0.1:11434/api/chat");
  CHECK(urlFor(":99") == "http://127.0.0.1:99/api/chat");
  CHECK(urlFor("box") == "http://box:11434/api/chat");
  CHECK(urlFor("[::1]") == "http://[::1]:11434/api/chat");
  CHECK(urlFor("https://box/llm") == "https://box/llm/api/chat");
}

TEST_CASE_FIXTURE(Shop, "command: the prompt goes in and the reply comes out") {
  Advisor model = advisor({.spec = "command:grep -q 'move out of shop::Order' && echo " +
                                   shellQuoted(selecting({{"label", ""}}))});
  CHECK(summary(model.rankMethods(critique)) == "1");
  CHECK(model.usage().promptTokens > 100);
}

TEST_CASE_FIXTURE(Shop, "command: failures") {
  const auto warningFrom = [&](const std::string& command) {
    warnings.clear();
    Advisor model = advisor({.spec = "command:" + command, .timeout = std::chrono::seconds(1)});
    CHECK(summary(model.rankMethods(critique)) == "no opinion");
    return warnings.at(0);
  };
  CHECK(hasSubstring(warningFrom("sleep 60"), "timed out"));
  CHECK(hasSubstring(warningFrom("cat"), "not the JSON"));
  CHECK(hasSubstring(warningFrom("/absent/tool"), "not asked again"));

  const ScopedVariable key("SOME_TOKEN", "secret-one");
  const std::string warning = warningFrom(
      "A_KEY=secret-two sh -c 'echo $SOME_TOKEN $A_KEY $1 >&2; exit 3' --api-key secret-three");
  CHECK(hasSubstring(warning, "status 3 ([hidden] [hidden] [hidden])"));
  CHECK_FALSE(hasSubstring(warning, "secret"));
}

}  // namespace
}  // namespace rehome
