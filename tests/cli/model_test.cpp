// The whole pipeline with a language model: a mock for faults, and a real one under the label
// "model".
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

std::string withMock(const MockServer& server) {
  return "suggest --llm openai:mock --llm-timeout 2 --llm-url " + server.url();
}

/// It passes its screening, and gives this reply to all else.
MockServer soundModel(const std::string& reply) {
  return MockServer([reply](const MockRequest& request) {
    return chatReply(request.isScreening() ? passingScreening() : reply);
  });
}

/// Classes Van0, Van1, ..., each with one method that could move.
Files fleetOf(int vans) {
  std::string source = "struct Box { int w, h, d; };\n";
  for (int i = 0; i < vans; ++i)
    source += fmt::format("struct Van{} {{ int load(Box b) {{ return b.w * b.h * b.d; }} }};\n", i);
  return {{"fleet.h", source}};
}

TEST_CASE("what a model invents is counted, and never shown") {
  const MockServer server([](const MockRequest& request) {
    if (request.isScreening()) return chatReply(passingScreening());
    return chatReply(moving({{"teleportParcel", "shop::Address"},
                             {"kilos", "ShippingWizard"},
                             {"kilos", "shop::Order"},
                             {"total", "shop::Address", 0.7, "It could call Address::warpDrive()."},
                             {"shippingCost", "shop::Address", 0.9, "It is about the address."}}));
  });
  const Project project(shopFiles());
  const auto output = project.json(withMock(server) + " Order");
  CHECK(output["llm"]["used"] == true);
  CHECK(output["llm"]["discarded"] == Json{{"H1", 1}, {"H2", 1}, {"H3", 1}});
  REQUIRE(output["suggestions"].size() == 2);
  const CommandResult text = project.rehome(withMock(server) + " Order");
  CHECK(hasSubstring(text.out, "model: \"It is about the address.\""));
  for (const char* invented : {"teleportParcel", "ShippingWizard", "warpDrive"}) {
    CHECK_FALSE(hasSubstring(output.dump() + text.out + text.err, invented));
  }
  CHECK(server.requests().size() == 2);  // The second run was answered from the cache.
}

TEST_CASE("a model that fails leaves the static ranking, with a warning") {
  const Project project(shopFiles());
  const auto expected = project.json("suggest")["suggestions"];
  for (const MockReply& reply :
       {MockReply{.stalls = true}, errorReply(429, "slow down"), MockReply{.body = "<html>"},
        chatReply("I like turtles."), chatReply("{\"moves\": [", "length"),
        chatReply(moving({{"Invented", "x"}}))}) {
    const MockServer server(std::vector{reply});
    const auto output = project.json(withMock(server));
    CHECK(output["suggestions"] == expected);
    CHECK_FALSE(output["warnings"].empty());
  }
}

TEST_CASE("a model may answer none") {
  const MockServer server = soundModel(moving({}));
  const auto output = Project(shopFiles()).json(withMock(server));
  CHECK(output["suggestions"].empty());
  CHECK(output["llm"]["used"] == true);
}

TEST_CASE("the model's figure orders the suggestions, and a low static score hides none") {
  const MockServer server = soundModel(
      moving({{"shippingCost", "shop::Address", 0.7}, {"total", "shop::Address", 0.95}}));
  const auto shown = Project(shopFiles()).json(withMock(server) + " Order")["suggestions"];
  REQUIRE(shown.size() == 2);
  CHECK(shown[0]["method"] == "shop::Order::total");
  CHECK(shown[0]["confidence"] == 0.969);
  CHECK(shown[1]["method"] == "shop::Order::shippingCost");
  CHECK(shown[1]["model_accept"] == 0.7);
}

TEST_CASE("a move that a model hedges about is shown, and one that it doubts is not") {
  const MockServer server =
      soundModel(moving({{"total", "shop::Address", 0.5}, {"shippingCost", "shop::Address", 0.2}}));
  const auto shown = Project(shopFiles()).json(withMock(server) + " Order")["suggestions"];
  REQUIRE(shown.size() == 1);
  CHECK(shown[0]["method"] == "shop::Order::total");
}

TEST_CASE("a model that fails its screening leaves the static ranking, unless it is not screened") {
  const MockServer server([](const MockRequest& request) {
    return chatReply(moving(
        {{request.offeredNames().back(), request.isScreening() ? "Track" : "shop::Address"}}));
  });
  const Project project(shopFiles());
  const auto expected = project.json("suggest Order")["suggestions"];
  project.write(".rehome.toml", "llm-screening = 'off'");  // A project may not set it.
  const auto output = project.json(withMock(server) + " Order");
  CHECK(output["suggestions"] == expected);
  CHECK(output["llm"]["failed_screening"] == true);
  CHECK(output["llm"]["used"] == false);
  CHECK(hasSubstring(output["warnings"].dump(), "misjudged"));
  CHECK(project.json(withMock(server) + " Order --llm-screening off")["suggestions"] != expected);
}

TEST_CASE("a class that nothing retrieved may be chosen, and its id works without the model") {
  Project project(shopFiles());
  std::string others;
  for (int i = 0; i < 40; ++i)
    others += fmt::format("class Thing{0} {{ public: int f{0}(); }};\n", i);
  project.write("things.h", others);
  const Json retrieved = project.json("suggest Order --all");
  const std::string target = project.json("review Order")["briefings"][0]["classes"].back();
  REQUIRE_FALSE(hasSubstring(retrieved.dump(), '"' + target + '"'));

  const MockServer server = soundModel(moving({{"shippingCost", target}}));
  const Json shown = project.json(withMock(server) + " Order")["suggestions"];
  REQUIRE(shown.size() == 1);
  CHECK(shown[0]["targets"][0]["class"] == target);
  project.mustRun("rm -r .rehome");
  const CommandResult result = project.rehome("apply --diff " + shown[0]["id"].get<std::string>());
  CHECK_MESSAGE(hasSubstring(result.out + result.err, target), result.err);
}

TEST_CASE("a choice that cannot be applied is labelled, not hidden") {
  const Project project(shopFiles());
  project.write("pointer.cpp", "#include \"order.h\"\nauto kept = &shop::Order::shippingCost;\n");
  const MockServer server = soundModel(moving({{"shippingCost", "shop::Address"}}));
  const Json shown = project.json(withMock(server))["suggestions"];
  REQUIRE(shown.size() == 1);
  CHECK(shown[0]["apply"] == "manual");
  CHECK(hasSubstring(project.rehome(withMock(server)).out, "--to shop::Address"));
}

TEST_CASE("review prints what the model is sent, with each method's callers") {
  const Project project(shopFiles());
  const MockServer server = soundModel(moving({}));
  project.json(withMock(server) + " Order");
  const MockRequest sent = server.requests().at(0);
  const std::string text = project.rehome("review Order").out;
  CHECK(text == sent.at("/messages/0/content") + '\n' + sent.at("/messages/1/content"));
  CHECK_MESSAGE(hasSubstring(text, "Called by Order (total)"), text);
  project.edit("address.h", "class Address {",
               "/** @brief Where a parcel goes. It has a zone. */\nclass Address {");
  CHECK(
      hasSubstring(project.rehome("review Order").out, "(./): Where a parcel goes. Fields: zone_"));
  const Json briefing = project.json("review Order")["briefings"].at(0);
  CHECK(briefing["host"] == "shop::Order");
  CHECK(briefing["candidates"] == Json(sent.offeredNames()));
  CHECK(project.json("review Order --llm-budget 10")["omitted"] == 1);
}

TEST_CASE("a pick with a parameter list is of that overload, and its other targets fall") {
  const Project project(Files{{"a.cpp", R"(struct Box { int w, h; int area() { return w * h; } };
struct Van { int load, room; int spare() { return room - load; } };
struct Shop {
  int fee;
  int cost(const Box& b) const { int c = b.w * 2; c += b.h; return c; }
  int cost(const Van& v, int k) const { int c = v.load * k; c += v.room; return c; }
};
)"}});
  const auto shownFor = [&](const std::string& method, const std::string& target) {
    project.mustRun("rm -rf .rehome");
    const MockServer server = soundModel(moving({{method, target, 0.7}}));
    return project.json(withMock(server) + " Shop");
  };
  CHECK(shownFor("cost(const Box& b)", "Box")["suggestions"].at(0)["line"] == 5);
  const Json shown = shownFor("cost(const Van&, int)", "Box")["suggestions"].at(0);
  CHECK(shown["line"] == 6);
  CHECK(shown["targets"].at(1)["score"] <= 0.1);
  CHECK(shownFor("cost#2(const Box&)", "Box")["suggestions"].at(0)["line"] == 5);
  for (const char* other : {"cost(double)", "cost()"})
    CHECK(hasSubstring(shownFor(other, "Box")["warnings"].dump(), "not offered"));
}

TEST_CASE("the model sees the whole of a new class, and of a method that could be free") {
  const Project project(Files{{"a.cpp", R"(class Till {
  static int rounded(int cents) {
    cents += 2;
    cents /= 5;
    cents *= 5;
    return cents;
  }
  int sum, count, ink, paper;
 public:
  void add(int c) { sum += rounded(c); ++count; }
  void drop(int c) { sum -= c; --count; }
  int mean() { if (!count) return 0; return sum / count; }
  void clear() { sum = 0; count = 0; }
  void print() { --ink; --paper; }
  void refill() { ink = 9; paper = 9; }
  void test() { ink -= 2; paper -= 1; }
  bool isLow() { if (ink < 2) return true; return paper < 2; }
};
)"}});
  const std::string freed = project.rehome("review --all --kind free-function").out;
  CHECK_MESSAGE(hasSubstring(freed, "cents *= 5;\nreturn cents;\n}"), freed);
  CHECK(hasSubstring(freed, "turn into free functions?"));
  const std::string id =
      project.json("suggest --all --kind free-function")["suggestions"].at(0)["id"];
  CHECK(project.rehome("apply --diff --via cents " + id).status == 2);
  const std::string split = project.rehome("review --all --kind extract-class").out;
  CHECK_MESSAGE(hasSubstring(split, "// These go: ink, paper, print, refill, test, isLow"), split);
  CHECK(hasSubstring(split, "void refill() { ink = 9; paper = 9; }"));
}

TEST_CASE("several questions are asked at a time, after the cost is told") {
  const Project project(fleetOf(4));
  project.write("../reply", moving({{"load", "Box", 0.75}}));
  // The first question goes alone. Each of the others is answered once all three have come.
  project.write("../model", R"sh(
      if ! mkdir ../first; then
        touch ../asked.$$
        until test $(ls ../asked.* | wc -l) -eq 3; do sleep 0.1; done
      fi
      cat ../reply)sh");
  const CommandResult result = project.rehome(
      "suggest --llm 'command:sh ../model' --llm-screening off --llm-jobs 3 --format json");
  CHECK_MESSAGE(hasSubstring(result.err, "4 questions for command:sh will take about"), result.err);
  const Json shown = Json::parse(result.out)["suggestions"];
  REQUIRE(shown.size() == 4);
  for (const Json& one : shown) CHECK(one["model_accept"] == 0.75);
}

TEST_CASE("requests and replies may be files") {
  const Project project(fleetOf(2));
  const std::string command = "suggest --llm openai:big --llm-requests ../requests ";
  CHECK(project.json(command)["llm"]["unanswered"] == 3);
  const std::string requests = project.read("../requests");
  const Json first = Json::parse(split(requests, "\n").at(0));
  CHECK(first["method"] == "POST");
  CHECK(first["url"] == "/v1/chat/completions");
  CHECK(first["body"]["model"] == "big");

  const auto answer = [](const MockRequest& request) {
    return chatReply(request.isScreening() ? passingScreening() : moving({{"load", "Box", 0.75}}));
  };
  project.write("../replies", batchReplies(requests, [&](const MockRequest& request) {
                  return hasSubstring(request.body, "# Van1") ? errorReply(500, "overloaded")
                                                              : answer(request);
                }));
  const Json partial = project.json(command + "--llm-replies ../replies");
  CHECK(partial["llm"]["unanswered"] == 1);
  CHECK(hasSubstring(partial["warnings"].dump(), "overloaded"));

  project.write("../more", batchReplies(project.read("../requests"), answer));
  const std::string both =
      "suggest --llm openai:big --llm-replies ../more --llm-replies ../replies";
  const Json whole = project.json(both);
  CHECK(whole["llm"]["tokens"]["prompt"] == 300);
  REQUIRE(whole["suggestions"].size() == 2);
  for (const Json& one : whole["suggestions"]) CHECK(one["model_accept"] == 0.75);

  project.edit("fleet.h", "b.w * b.h", "b.w + b.h");
  CHECK(hasSubstring(project.json(both)["warnings"].dump(), "does not answer 2 requests"));
}

TEST_CASE("wrong usage of a batch names the cause") {
  const Project project(fleetOf(1));
  project.write("../odd", "\n{\"custom_id\": 7}\n");
  for (const auto& [arguments, said] :
       Files{{"--llm-requests ../out", "--llm openai:MODEL"},
             {"--llm openai:m --llm-replies ../odd", "odd:2: this line is not a reply"},
             {"--llm openai:m --llm-replies ../absent", "absent"},
             {"--llm openai:m --llm-replies ../odd --llm-requests ../odd", "overwrite"}}) {
    const CommandResult result = project.rehome("suggest " + arguments);
    CHECK_MESSAGE(result.status == 2, arguments);
    CHECK_MESSAGE(hasSubstring(result.err, said), result.err);
  }
}

TEST_CASE("excluded source is in no request") {
  const MockServer server = soundModel(moving({}));
  const Project project(shopFiles());
  project.write("secret.h", "struct ShippingCostSecret { int zone, isIsland, isLocker, cents; };");
  const auto wasSent = [&](const std::string& flags) {
    const std::size_t earlier = server.requests().size();
    project.json(withMock(server) + flags);
    const auto requests = server.requests();
    return std::any_of(requests.begin() + std::ptrdiff_t(earlier), requests.end(),
                       [](const auto& one) { return hasSubstring(one.body, "Secret"); });
  };
  CHECK_FALSE(wasSent(" --exclude secret.h"));
  CHECK(wasSent(""));
}

TEST_CASE("a real model answers through the whole pipeline" * doctest::test_suite("model")) {
  Project project(shopFiles());
  for (const char* name : {"REHOME_LLM", "REHOME_LLM_URL"}) {
    REQUIRE_MESSAGE(environmentVariable(name).has_value(), "run this under scripts/serve-model");
    project.environment[name] = *environmentVariable(name);
  }
  const std::string command = "suggest Order --all --llm-timeout 600";
  const auto output = project.json(command + " --llm-screening off");
  MESSAGE(output["llm"].dump(), " ", output["warnings"].dump());
  CHECK(output["llm"]["used"] == true);
  CHECK(output["llm"]["tokens"]["reply"] > 0);
  REQUIRE(output["suggestions"].size() == 3);
  CHECK(hasSubstring(output["suggestions"].dump(), "model_accept"));
  for (const auto& suggestion : output["suggestions"])
    CHECK(suggestion["targets"][0]["class"] == "shop::Address");

  // That answer is cached now, so this asks only the screening question.
  const auto screened = project.json(command);
  MESSAGE(screened["llm"].dump(), " ", screened["warnings"].dump());
  CHECK(screened["llm"]["requests"] >= 1);
  const bool failed = screened["llm"]["failed_screening"];
  CHECK(screened["suggestions"] ==
        (failed ? project.json(command + " --llm off") : output)["suggestions"]);
}

}  // namespace
}  // namespace rehome
