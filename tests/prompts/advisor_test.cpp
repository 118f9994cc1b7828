// The advisor against a server that invents, stalls, throttles and talks nonsense.
#include <doctest/doctest.h>

#include <set>

#include "prompts/consultation.h"
#include "support/error.h"
#include "tests/harness/scoped_variable.h"
#include "tests/prompts/shop.h"

namespace rehome {
namespace {

using Positions = std::vector<std::size_t>;

TEST_CASE_FIXTURE(Shop, "picks come back by the model's figure, and tokens are counted") {
  const MockServer server({chatReply(moving({{"total", "Customer", 0.3},
                                             {"Order::addLine()", "shop::Address", 0.8, "It fits."},
                                             {"addLine", "shop::Customer", 0.2}})),
                           picking({})});
  Advisor model = advisor(settingsFor(server));
  CHECK(server.requests().empty());
  const Opinion opinion = opinionOf(model, order);
  REQUIRE(summary(opinion) == "2 0");
  CHECK(opinion.picks[0].target == 1);
  CHECK(opinion.picks[0].accept == 0.8);
  CHECK(opinion.picks[0].reason == "It fits.");
  CHECK(opinion.picks[1].target == 0);
  CHECK(opinion.passedOver == Positions{1});
  CHECK(summary(opinionOf(model, invoice)) == "none");
  CHECK(summary(opinionOf(model, {.host = "Empty"})) == "no opinion");

  CHECK(model.usage().answers == 2);
  CHECK(model.usage().requests == 2);
  CHECK(model.usage().promptTokens == 200);
  CHECK(model.usage().replyTokens == 20);
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Shop, "inventions are discarded and counted") {
  const MockServer server({chatReply(moving({{"total", "Warehouse"},
                                             {"total", "Courier"},
                                             {"total", "shop::Invoice"},
                                             {"launch", "Address"},
                                             {"label", "Address", 0.9, "Courier needs it."}}))});
  Advisor model = advisor(settingsFor(server));
  const Opinion opinion = opinionOf(model, order);
  REQUIRE(summary(opinion) == "1");
  CHECK(opinion.picks[0].reason.empty());
  CHECK(opinion.passedOver == Positions{2});  // The model did want to move `total`.
  CHECK(model.usage().unknownClasses == 2);
  CHECK(model.usage().infeasibleTargets == 1);
  CHECK(model.usage().invalidMethods == 1);
}

TEST_CASE_FIXTURE(Shop, "an answer that is all invention is no opinion, and is never quoted") {
  const MockServer server({chatReply(moving({{"label", "Warehouse"}}))});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(opinionOf(model, invoice)) == "no opinion");
  CHECK(summary(opinionOf(model, order)) == "no opinion");
  CHECK(model.usage().answers == 0);
  REQUIRE(warnings.size() == 1);
  CHECK(hasSubstring(warnings[0], "not offered"));
  CHECK_FALSE(hasSubstring(warnings[0], "Warehouse"));
}

TEST_CASE_FIXTURE(Shop, "replies are cached by model and question, and are checked anew") {
  const MockServer server({picking({"label", "launch"})});
  opinionWith(settingsFor(server));
  Advisor again = advisor(settingsFor(server));
  CHECK(summary(opinionOf(again, order)) == "1");
  CHECK(server.requests().size() == 1);
  CHECK(again.usage().cachedReplies == 1);
  CHECK(again.usage().invalidMethods == 1);
  CHECK(again.usage().promptTokens == 0);

  opinionWith(settingsFor(server, "openai:other"));
  order.candidates[1].source = "// edited";
  opinionOf(again, order);
  CHECK(server.requests().size() == 3);
}

TEST_CASE_FIXTURE(Shop, "samples see shuffled briefings, and their figures are averaged") {
  const MockServer server({picking({"total", "label"}), picking({"label"}), picking({}),
                           picking({"label"}), picking({"label"})});
  LlmSettings settings = settingsFor(server);
  settings.samples = 5;
  const Opinion opinion = opinionWith(settings);
  REQUIRE(summary(opinion) == "1 0");
  CHECK(opinion.picks[0].accept == doctest::Approx(3.5 / 5));
  CHECK(opinion.picks[1].accept == doctest::Approx(0.9 / 5));
  std::set<std::vector<std::string>> orders;
  for (const MockRequest& request : server.requests()) orders.insert(request.offeredNames());
  CHECK(orders.size() > 1);

  CHECK(summary(opinionWith(settings)) == "1 0");
  CHECK(server.requests().size() == 5);
}

TEST_CASE_FIXTURE(Shop, "the last of 150 candidates can be picked, but only on its own page") {
  addCandidates(order, 147, 100);
  const MockServer server({picking({"m146"})});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(opinionOf(model, order)) == "149");
  CHECK(server.requests().size() > 1);
  CHECK(model.usage().invalidMethods == server.requests().size() - 1);
}

TEST_CASE_FIXTURE(Shop, "the budget goes to the most promising, and the next run goes on") {
  invoice.promise = 0.5;
  const std::vector briefings{order, invoice};
  const MockServer server({chatReply(moving({{"label", "Address"}}))});
  LlmSettings settings = settingsFor(server);
  settings.budget =
      Question{&order, writePages(invoice, settings.promptTokens, 0).at(0)}.expectedTokens();

  const std::vector<Opinion> first = advisor(settings).judge(briefings);
  CHECK(summary(first.at(0)) == "no opinion");
  CHECK(summary(first.at(1)) == "1");
  CHECK(hasSubstring(notes.at(0), "2 questions"));
  CHECK(hasSubstring(notes.at(0), "pays for about 1,"));
  CHECK(hasSubstring(warnings.at(0), "left 1 question unasked"));

  for (const Opinion& opinion : advisor(settings).judge(briefings)) CHECK(summary(opinion) == "1");
  CHECK(server.requests().size() == 2);
}

TEST_CASE_FIXTURE(Shop, "the screening decides how far a model is believed") {
  std::string screened;
  const MockServer server([&](const MockRequest& request) {
    return request.isScreening() ? chatReply(screened) : picking({"label"});
  });
  LlmSettings settings = settingsFor(server);
  settings.screens = true;
  const auto lastOpinion = [&] {
    return advisor(settings).judge(std::vector{order, invoice}).at(1);
  };

  SUBCASE("a right answer") {
    screened = passingScreening();
    CHECK(lastOpinion().passedOver == Positions{0, 2});
    CHECK(warnings.empty());
  }
  SUBCASE("a model that sees nothing is heeded, with a warning") {
    screened = moving({});
    const Opinion opinion = lastOpinion();
    CHECK(summary(opinion) == "1");
    CHECK(opinion.passedOver == Positions{0, 2});
    CHECK(hasSubstring(warnings.at(0), "missed the plain move"));
  }
  SUBCASE("a model that invents the class is not believed") {
    screened = moving({{"skipForward", "Player"}});
    CHECK(summary(lastOpinion()) == "no opinion");
  }
  SUBCASE("a model that moves anything is not asked further") {
    screened = moving({{"skipForward", "Track"}, {"bytesPerSecond", "AudioFormat"}});
    CHECK(summary(lastOpinion()) == "no opinion");
    CHECK(server.requests().size() == 2);
    CHECK(hasSubstring(warnings.at(0), "misjudged"));
  }
}

TEST_CASE_FIXTURE(Shop, "throttling is waited out") {
  const MockServer server(
      {errorReply(429, "slow"), errorReply(503, "loading"), picking({"label"})});
  CHECK(summary(opinionWith(settingsFor(server))) == "1");
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Shop, "a stalled server is given up on") {
  const MockServer server({errorReply(400, "hiccup"), errorReply(400, "hiccup"), {.stalls = true}});
  LlmSettings settings = settingsFor(server);
  settings.timeout = std::chrono::seconds(1);
  settings.effort.clear();
  Advisor model = advisor(settings);
  for (int i = 0; i < 20; ++i) CHECK(summary(opinionOf(model, order)) == "no opinion");
  CHECK(model.usage().requests == 3);
  REQUIRE(warnings.size() == 2);
  CHECK(hasSubstring(warnings[1], "--llm-timeout"));
  CHECK(hasSubstring(warnings[1], "not asked again"));
}

TEST_CASE_FIXTURE(Shop, "after a permanent failure only the cache answers") {
  const MockServer server({picking({"label"}), errorReply(404, "no such model")});
  Advisor model = advisor(settingsFor(server));
  opinionOf(model, invoice);
  for (int i = 0; i < 5; ++i) CHECK(summary(opinionOf(model, order)) == "no opinion");
  CHECK(summary(opinionOf(model, invoice)) == "1");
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
        chatReply(R"({"moves": [{"method": "label", "target": "Address"}]})"),
        chatReply(R"({"moves": )" + deep + "}"),
        chatReply(moving({{"label", "shop::Address"}}), "content_filter")}) {
    const MockServer server({garbage});
    warnings.clear();
    CHECK(summary(opinionWith(settingsFor(server))) == "no opinion");
    CHECK(warnings.size() == 1);
    const std::size_t asked = server.requests().size();
    opinionWith(settingsFor(server));
    CHECK(server.requests().size() == 2 * asked);
  }
}

TEST_CASE_FIXTURE(Shop, "a malformed reply earns one reminder") {
  const MockServer server({chatReply("Sure!"), picking({"label"})});
  CHECK(summary(opinionWith(settingsFor(server))) == "1");
  CHECK(hasSubstring(server.requests().at(1).body, "JSON object alone"));
}

TEST_CASE_FIXTURE(Shop, "a reply that is cut off gets more room, and so do the later ones") {
  const MockReply cutOff = chatReply(R"({"moves": [)", "length");
  const MockServer server({cutOff, errorReply(400, "max_tokens or model output limit was reached"),
                           picking({"label"}), cutOff});
  Advisor model = advisor(settingsFor(server));
  CHECK(summary(opinionOf(model, order)) == "1");
  CHECK(summary(opinionOf(model, invoice)) == "no opinion");
  CHECK(hasSubstring(warnings.at(0), "--llm-reply-tokens"));

  LlmSettings fixed = settingsFor(server, "openai:other");
  fixed.replyTokens = 300;
  CHECK(summary(opinionWith(fixed)) == "no opinion");
  std::vector<std::string> allowed;
  for (const MockRequest& request : server.requests()) allowed.push_back(request.at("/max_tokens"));
  CHECK(join(allowed, " ") == "1024 4096 16000 16000 300");
}

TEST_CASE_FIXTURE(Shop, "a briefing is divided until the context holds it, and loses nothing") {
  std::size_t context = 8000;
  const MockServer server([&](const MockRequest& request) {
    if (request.body.size() <= context) return picking({});
    return errorReply(400, "the request exceeds the available context size");
  });
  addCandidates(order, 20, 200);
  addCandidates(invoice, 20, 200);
  Advisor model = advisor(settingsFor(server));

  SUBCASE("and later ones start small") {
    CHECK(opinionOf(model, order).passedOver.size() == 23);
    const std::size_t asked = server.requests().size();
    CHECK(opinionOf(model, invoice).passedOver.size() == 23);
    const auto requests = server.requests();
    for (std::size_t i = asked; i < requests.size(); ++i) CHECK(requests[i].body.size() <= context);
  }
  SUBCASE("or nothing is left") {
    context = 100;
    CHECK(summary(opinionOf(model, order)) == "no opinion");
    CHECK(hasSubstring(warnings.at(0), "too long for its context"));
  }
}

TEST_CASE_FIXTURE(Shop, "a key reaches no warning, reason, cache or other server") {
  const std::string key = "sk-0123456789";
  const ScopedVariable variable("OPENAI_API_KEY", key);
  const MockServer elsewhere({picking({"Address"})});
  const MockServer server(
      {chatReply(moving({{"label", "Address", 0.9, "echo " + key}})),
       {.status = 307, .body = key, .headers = {{"Location", elsewhere.url()}}}});
  const TemporaryFolder folder;
  {
    Store onDisk(folder.path() / "cache.db", reporter);
    Advisor model(settingsFor(server), shopNames(), onDisk, reporter);
    CHECK(opinionOf(model, order).picks.at(0).reason == "echo [hidden]");
    CHECK(summary(opinionOf(model, invoice)) == "no opinion");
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
