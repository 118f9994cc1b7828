// Each provider's wire format.
#include <doctest/doctest.h>

#include "support/error.h"
#include "tests/harness/scoped_variable.h"
#include "tests/prompts/shop.h"

namespace rehome {
namespace {

/// A reply that picks "label", as a JSON string.
std::string quotedAnswer() {
  return '"' + replaceAll(moving({{"label", "shop::Address"}}), "\"", "\\\"") + '"';
}

TEST_CASE_FIXTURE(Shop, "OpenAI: the request") {
  const MockServer server({picking({})});
  const ScopedVariable base("OPENAI_BASE_URL", server.url() + "/v1");
  const ScopedVariable key("OPENAI_API_KEY", "sk-openai");
  Advisor model = advisor(plain({.spec = "openai:tiny:1b"}));
  opinionOf(model, order);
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
  CHECK(request.at("/reasoning_effort") == "low");
  CHECK(request.body.find(R"("target":{)") < request.body.find(R"("accept":{)"));
  // Some models refuse to write out their reasoning.
  CHECK_FALSE(hasSubstring(request.at("/messages") + request.at("/response_format"), "reasoning"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: a named server needs no key") {
  const MockServer server({picking({})});
  const ScopedVariable key("OPENAI_API_KEY", {});
  const ScopedVariable llamaKey("LLAMA_API_KEY", {});
  CHECK(summary(opinionWith(settingsFor(server))) == "none");
  CHECK_FALSE(server.requests().at(0).headers.contains("authorization"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: options that the server rejects are given up for good") {
  const MockServer server([](const MockRequest& request) {
    for (const std::string option :
         {"max_tokens", "temperature", "response_format", "reasoning_effort"}) {
      if (!request.at("/" + option).empty()) return errorReply(400, "Unsupported: " + option);
    }
    return picking({});
  });
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(opinionOf(model, order)) == "none");
  CHECK(summary(opinionOf(model, invoice)) == "none");
  const auto requests = server.requests();
  REQUIRE(requests.size() == 7);
  CHECK(hasSubstring(requests[2].body, "maxLength"));
  CHECK_FALSE(hasSubstring(requests[3].at("/response_format"), "maxLength"));
  CHECK(requests[6].at("/max_completion_tokens") == requests[0].at("/max_tokens"));
}

TEST_CASE_FIXTURE(Shop, "OpenAI: the effort is given up after a complaint that names nothing") {
  const MockServer server({errorReply(400, "Bad request"), picking({"label"})});
  CHECK(summary(opinionWith(settingsFor(server))) == "1");
  CHECK(server.requests().at(1).at("/reasoning_effort").empty());
}

TEST_CASE_FIXTURE(Shop, "OpenAI: an answer to a prompt that Ollama has truncated is not used") {
  addCandidates(order, 10, 600);
  const auto pickAfterCount = [&](int tokens) {
    const MockReply counted{
        .body = R"({"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": )" +
                std::to_string(tokens) + R"(}, "choices": [{"message": {"content": )" +
                quotedAnswer() + "}}]}"};
    const MockServer server({counted, picking({"total"})});
    return summary(opinionWith(settingsFor(server, "openai:" + std::to_string(tokens))));
  };
  CHECK(pickAfterCount(8192) == "0");
  CHECK(pickAfterCount(2050) == "0");
  CHECK(pickAfterCount(8000) == "1");
}

TEST_CASE_FIXTURE(Shop, "OpenAI: content may be a list of parts") {
  const MockServer server({MockReply{.body = R"({"choices": [{"message": {"content": [
      {"type": "thinking", "thinking": []}, {"type": "text", "text": )" +
                                             quotedAnswer() + "}]}}]}"}});
  CHECK(summary(opinionWith(settingsFor(server))) == "1");
}

TEST_CASE_FIXTURE(Shop, "OpenAI: a gateway's provider may reject the schema, or flag one prompt") {
  const MockServer server(
      {{.body =
            R"({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": "bad schema"}}})"},
       {.status = 403, .body = R"({"error": {"message": "Your input was flagged"}})"},
       picking({"label"})});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(opinionOf(model, order)) == "no opinion");
  CHECK(hasSubstring(warnings.at(0), "moderation"));
  CHECK(summary(opinionOf(model, invoice)) == "1");
  CHECK_FALSE(hasSubstring(server.requests().at(1).body, "maxLength"));
}

TEST_CASE_FIXTURE(Shop, "Anthropic") {
  const MockServer server(
      {errorReply(400, "max_tokens: 16000 > 8192, which is the maximum for this model"),
       errorReply(400, "output_config.effort: not supported"),
       {.body = R"({"usage": {"input_tokens": 70, "output_tokens": 7}, "content": [
                                {"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": )" +
                quotedAnswer() + "}]}"},
       {.body = R"({"content": [], "stop_reason": "refusal", "usage": {"input_tokens": 50},
                    "stop_details": {"category": "cyber", "explanation": "Declined."}})"}});
  const ScopedVariable base("ANTHROPIC_BASE_URL", server.url());
  const ScopedVariable key("ANTHROPIC_API_KEY", "sk-anthropic");
  Advisor model = advisor(plain({.spec = "anthropic:small"}));
  CHECK(summary(opinionOf(model, order)) == "1");
  CHECK(model.usage().replyTokens == 7);
  CHECK(summary(opinionOf(model, invoice)) == "no opinion");
  CHECK(hasSubstring(warnings.at(0), "refused to answer (cyber: Declined.)"));
  CHECK(model.usage().promptTokens == 120);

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
  CHECK(requests[0].at("/max_tokens") == "16000");
  CHECK(requests[0].at("/output_config/effort") == "low");
  CHECK(requests.at(2).at("/max_tokens") == "4096");
  CHECK(requests[2].at("/output_config/effort").empty());
  CHECK(requests[2].at("/output_config/format/type") == "json_schema");
}

TEST_CASE_FIXTURE(Shop, "a gateway's token and Ollama's key are sent as bearer tokens") {
  const MockServer server({errorReply(404, "no")});
  const ScopedVariable key("ANTHROPIC_API_KEY", {});
  const ScopedVariable token("ANTHROPIC_AUTH_TOKEN", "for-gateway");
  const ScopedVariable ollamaKey("OLLAMA_API_KEY", "for-ollama");
  opinionWith(settingsFor(server, "anthropic:small"));
  opinionWith(settingsFor(server, "ollama:small"));
  CHECK(server.requests().at(0).header("authorization") == "Bearer for-gateway");
  CHECK(server.requests().at(1).header("authorization") == "Bearer for-ollama");
}

TEST_CASE_FIXTURE(Shop, "Anthropic: its own server needs a key") {
  const ScopedVariable base("ANTHROPIC_BASE_URL", {});
  const ScopedVariable key("ANTHROPIC_API_KEY", {});
  const ScopedVariable token("ANTHROPIC_AUTH_TOKEN", {});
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
  const ScopedVariable ollamaKey("OLLAMA_API_KEY", {});
  addCandidates(order, 10, 600);
  Advisor model = advisor(plain({.spec = "ollama:tiny"}));
  CHECK(summary(opinionOf(model, order)) == "1");
  CHECK(model.usage().promptTokens == 70);

  const MockRequest request = server.requests().at(0);
  CHECK(request.target == "/api/chat");
  CHECK(request.header("authorization").empty());
  CHECK(request.at("/stream") == "false");
  CHECK(request.at("/truncate") == "false");
  CHECK(request.at("/format/type") == "object");
  CHECK(request.at("/options/num_ctx") == "13024");
}

TEST_CASE_FIXTURE(Shop, "Ollama: a model that says nothing without thinking may think a little") {
  const MockServer server([](const MockRequest& request) {
    const std::string content = request.at("/think") == "low" ? quotedAnswer() : R"("")";
    return MockReply{.body =
                         R"({"prompt_eval_count": 70, "message": {"content": )" + content + "}}"};
  });
  Advisor model = advisor(settingsFor(server, "ollama:tiny"));
  CHECK(summary(opinionOf(model, order)) == "1");
  CHECK(summary(opinionOf(model, invoice)) == "1");
  CHECK(server.requests().at(0).at("/think") == "false");
  CHECK(server.requests().size() == 3);
  CHECK(model.usage().promptTokens == 210);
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
  CHECK(urlFor("::1") == "http://[::1]:11434/api/chat");
  CHECK(urlFor("'box:99'") == "http://box:99/api/chat");
  CHECK(urlFor("ollama.com") == "https://ollama.com/api/chat");
  CHECK(urlFor("https://box/llm") == "https://box/llm/api/chat");
}

TEST_CASE_FIXTURE(Shop, "command: the prompt goes in and the reply comes out") {
  Advisor model = advisor(plain({.spec = "command:grep -q 'moves out of shop::Order' && echo " +
                                         shellQuoted(moving({{"label", "shop::Address"}}))}));
  CHECK(summary(opinionOf(model, order)) == "1");
  CHECK(model.usage().promptTokens > 100);
}

TEST_CASE_FIXTURE(Shop, "command: failures") {
  const auto warningFrom = [&](const std::string& command) {
    warnings.clear();
    Advisor model =
        advisor(plain({.spec = "command:" + command, .timeout = std::chrono::seconds(1)}));
    CHECK(summary(opinionOf(model, order)) == "no opinion");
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
