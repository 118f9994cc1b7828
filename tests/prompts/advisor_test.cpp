// The advisor against a server that invents, stalls, throttles and talks nonsense.
#include <doctest/doctest.h>

#include <set>

#include "support/error.h"
#include "tests/harness/scoped_variable.h"
#include "tests/prompts/shop.h"

namespace rehome {
namespace {

MockReply picking(const std::vector<std::string>& names) {
  std::vector<std::pair<std::string, std::string>> picks;
  picks.reserve(names.size());
  for (const std::string& name : names) picks.emplace_back(name, "It fits.");
  return chatReply(selecting(picks));
}

TEST_CASE_FIXTURE(Shop, "picks come back in the model's order, and tokens are counted") {
  const MockServer server({picking({"addLine", "total", "Order::addLine()"}), picking({})});
  Advisor model = advisor(settingsFor(server));
  CHECK(server.requests().empty());
  const auto opinion = model.rankMethods(critique);
  CHECK(summary(opinion) == "2 0");
  CHECK(firstReason(opinion) == "It fits.");
  CHECK(summary(model.rankTargets(choice)) == "none");
  CHECK(summary(model.rankMethods({.host = critique.host})) == "none");

  CHECK(server.requests().at(0).isCritique());
  CHECK_FALSE(server.requests().at(1).isCritique());
  CHECK(model.usage().answers == 2);
  CHECK(model.usage().requests == 2);
  CHECK(model.usage().promptTokens == 200);
  CHECK(model.usage().replyTokens == 20);
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Shop, "inventions are discarded and counted") {
  const MockServer server({picking({"Warehouse", "Courier", "shop::Invoice", "Address"}),
                           picking({"launch", "label", "None"})});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(model.rankTargets(choice)) == "1");
  CHECK(summary(model.rankMethods(critique)) == "1");
  CHECK(model.usage().unknownClasses == 2);
  CHECK(model.usage().infeasibleTargets == 1);
  CHECK(model.usage().invalidMethods == 1);
}

TEST_CASE_FIXTURE(Shop, "an answer that is all invention is no opinion, and is never quoted") {
  const MockServer server({picking({"Warehouse"})});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(model.rankTargets(choice)) == "no opinion");
  CHECK(summary(model.rankMethods(critique)) == "no opinion");
  CHECK(model.usage().answers == 0);
  REQUIRE(warnings.size() == 1);
  CHECK(hasSubstring(warnings[0], "not offered"));
  CHECK_FALSE(hasSubstring(warnings[0], "Warehouse"));
}

TEST_CASE_FIXTURE(Shop, "a reason that names a discarded invention is dropped") {
  const MockServer server({chatReply(selecting({{"Address", "Depot needs it."}, {"Depot", ""}}))});
  CHECK(firstReason(advisor(settingsFor(server)).rankTargets(choice)).empty());
}

TEST_CASE_FIXTURE(Shop, "replies are cached by model and question, and are checked anew") {
  const MockServer server({picking({"Address", "Warehouse"})});
  advisor(settingsFor(server)).rankTargets(choice);
  Advisor again = advisor(settingsFor(server));
  CHECK(summary(again.rankTargets(choice)) == "1");
  CHECK(server.requests().size() == 1);
  CHECK(again.usage().cachedReplies == 1);
  CHECK(again.usage().unknownClasses == 1);
  CHECK(again.usage().promptTokens == 0);

  advisor(settingsFor(server, "openai:other")).rankTargets(choice);
  choice.method = offerOf("label", "// edited");
  again.rankTargets(choice);
  CHECK(server.requests().size() == 3);
}

TEST_CASE_FIXTURE(Shop, "samples see shuffled questions and vote") {
  const MockServer server({picking({"total", "label"}), picking({"label", "addLine"}), picking({}),
                           picking({"label", "total"}), picking({"label", "total"})});
  LlmSettings settings = settingsFor(server);
  settings.samples = 5;
  CHECK(summary(advisor(settings).rankMethods(critique)) == "1 0");
  std::set<std::vector<std::string>> orders;
  for (const MockRequest& request : server.requests()) orders.insert(request.offeredNames());
  CHECK(orders.size() > 1);

  CHECK(summary(advisor(settings).rankMethods(critique)) == "1 0");
  CHECK(server.requests().size() == 5);
}

TEST_CASE("only a majority says none") {
  const auto outcomeOf = [](const std::vector<MockReply>& replies) {
    const MockServer server(replies);
    Shop fresh;
    return summary(fresh.advisor({.spec = "openai:tiny", .url = server.url(), .samples = 3})
                       .rankMethods(fresh.critique));
  };
  CHECK(outcomeOf({picking({}), picking({"label"}), picking({})}) == "none");
  CHECK(outcomeOf({picking({}), picking({"label"}), picking({"total"})}) == "no opinion");
  CHECK(outcomeOf({errorReply(400, "hiccup"), picking({"label"})}) == "1");
}

TEST_CASE_FIXTURE(Shop, "throttling is waited out") {
  const MockServer server(
      {errorReply(429, "slow"), errorReply(503, "loading"), picking({"label"})});
  CHECK(summary(advisor(settingsFor(server)).rankMethods(critique)) == "1");
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Shop, "a stalled server is given up on") {
  const MockServer server({errorReply(400, "hiccup"), errorReply(400, "hiccup"), {.stalls = true}});
  LlmSettings settings = settingsFor(server);
  settings.timeout = std::chrono::seconds(1);
  Advisor model = advisor(settings);
  for (int i = 0; i < 20; ++i) CHECK(summary(model.rankMethods(critique)) == "no opinion");
  CHECK(model.usage().requests == 3);
  REQUIRE(warnings.size() == 2);
  CHECK(hasSubstring(warnings[1], "--llm-timeout"));
  CHECK(hasSubstring(warnings[1], "not asked again"));
}

TEST_CASE_FIXTURE(Shop, "after a permanent failure only the cache answers") {
  const MockServer server({picking({"Address"}), errorReply(404, "no such model")});
  Advisor model = advisor(settingsFor(server));
  model.rankTargets(choice);
  for (int i = 0; i < 5; ++i) CHECK(summary(model.rankMethods(critique)) == "no opinion");
  CHECK(summary(model.rankTargets(choice)) == "1");
  CHECK(server.requests().size() == 2);
  REQUIRE(warnings.size() == 1);
  CHECK(hasSubstring(warnings[0], "404: no such model"));
}

TEST_CASE_FIXTURE(Shop, "garbage is no opinion, and is not cached") {
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  for (const MockReply& garbage :
       {MockReply{.body = ""}, MockReply{.body = "<html>\xFF"}, MockReply{.body = deep},
        MockReply{.body = R"({"choices": []})"},
        MockReply{.body = R"({"choices": [{"message": 7}]})"}, chatReply("I would move label."),
        chatReply(R"({"selection": )" + deep + "}"),
        chatReply(selecting({{"label", ""}}), "content_filter")}) {
    const MockServer server({garbage});
    warnings.clear();
    CHECK(summary(advisor(settingsFor(server)).rankMethods(critique)) == "no opinion");
    CHECK(warnings.size() == 1);
    const std::size_t asked = server.requests().size();
    advisor(settingsFor(server)).rankMethods(critique);
    CHECK(server.requests().size() == 2 * asked);
  }
}

TEST_CASE_FIXTURE(Shop, "a malformed reply earns one reminder") {
  const MockServer server({chatReply("Sure!"), picking({"label"})});
  CHECK(summary(advisor(settingsFor(server)).rankMethods(critique)) == "1");
  CHECK(hasSubstring(server.requests().at(1).body, "JSON object alone"));
}

TEST_CASE_FIXTURE(Shop, "a reply that is cut off gets more room once") {
  const MockReply cutOff = chatReply(R"({"reasoning": "Well)", "length");
  const MockServer server({cutOff, picking({"label"}), cutOff});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(model.rankMethods(critique)) == "1");
  CHECK(summary(model.rankTargets(choice)) == "no opinion");
  const auto requests = server.requests();
  REQUIRE(requests.size() == 3);
  CHECK(std::stoi(requests[1].at("/max_tokens")) > std::stoi(requests[0].at("/max_tokens")));
  CHECK(hasSubstring(warnings.at(0), "cut off"));
}

TEST_CASE_FIXTURE(Shop, "a prompt shrinks until the context holds it") {
  std::size_t context = 8000;
  const MockServer server([&](const MockRequest& request) {
    if (request.body.size() <= context) return picking({request.offeredNames().at(1)});
    return errorReply(400, "the request exceeds the available context size");
  });
  critique.host = choice.host =
      offerOf("shop::Order", join(std::vector<std::string>(9000, "int x;"), "\n"));
  Advisor model = advisor(settingsFor(server));

  SUBCASE("and later prompts start small") {
    CHECK(summary(model.rankMethods(critique)) == "1");
    const std::size_t asked = server.requests().size();
    CHECK(asked > 1);
    CHECK(summary(model.rankTargets(choice)) == "1");
    CHECK(summary(advisor(settingsFor(server)).rankTargets(choice)) == "1");
    CHECK(server.requests().size() == asked + 1);
  }
  SUBCASE("or nothing is left") {
    context = 100;
    CHECK(summary(model.rankMethods(critique)) == "no opinion");
    CHECK(hasSubstring(warnings.at(0), "too long for its context"));
  }
}

TEST_CASE_FIXTURE(Shop, "an offer that did not fit in the prompt cannot be picked") {
  for (int i = 0; i < 50; ++i) critique.methods.push_back(offerOf("extra" + std::to_string(i)));
  const MockServer server({picking({"extra49", "label"})});
  LlmSettings settings = settingsFor(server);
  settings.promptTokens = 1000;
  CHECK(summary(advisor(settings).rankMethods(critique)) == "1");
  CHECK(summary(advisor(settings).rankMethods(critique)) == "1");
}

TEST_CASE_FIXTURE(Shop, "a key reaches no warning, reason, cache or other server") {
  const std::string key = "sk-0123456789";
  const ScopedVariable variable("OPENAI_API_KEY", key);
  const MockServer elsewhere({picking({"Address"})});
  const MockServer server(
      {chatReply(selecting({{"label", "echo " + key}})),
       {.status = 307, .body = key, .headers = {{"Location", elsewhere.url()}}}});
  const TemporaryFolder folder;
  {
    Store onDisk(folder.path() / "cache.db", reporter);
    Advisor model(settingsFor(server), shopNames(), onDisk, reporter);
    CHECK(firstReason(model.rankMethods(critique)) == "echo [hidden]");
    CHECK(summary(model.rankTargets(choice)) == "no opinion");
  }
  const std::string cache = readFile(folder.path() / "cache.db");
  CHECK(hasSubstring(cache, "echo [hidden]"));
  CHECK_FALSE(hasSubstring(cache + warnings.at(0), key));
  CHECK(elsewhere.requests().empty());
}

TEST_CASE_FIXTURE(Shop, "bad settings are errors") {
  for (const char* spec : {"", "gpt", "openai", "openai: ", "command:", "other:model"}) {
    CHECK_THROWS_AS(advisor({.spec = spec}), Error);
  }
  CHECK_THROWS_AS(advisor({.spec = "ollama:m", .url = "ftp://host"}), Error);
  CHECK_THROWS_AS(advisor({.spec = "command:cat", .samples = 0}), Error);
  CHECK_THROWS_AS(advisor({.spec = "command:cat", .promptTokens = 10}), Error);
}

}  // namespace
}  // namespace rehome
