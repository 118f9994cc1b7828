// The whole pipeline with a language model: a mock for faults, and a real one under the label
// "model".
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

std::string withMock(const MockServer& server) {
  return "suggest --llm openai:mock --llm-timeout 2 --llm-url " + server.url();
}

TEST_CASE("what a model invents is counted, and never shown") {
  const MockServer server([](const MockRequest& request) {
    if (request.isCritique())
      return chatReply(
          selecting({{"teleportParcel", "x"}, {"shippingCost", "It is about the address."}}));
    return chatReply(selecting({{"ShippingWizard", "x"},
                                {"shop::Order", "x"},
                                {"shop::Address", "It could call Address::warpDrive()."}}));
  });
  const Project project(shopFiles());
  const auto output = project.json(withMock(server));
  CHECK(output["llm"]["used"] == true);
  CHECK(output["llm"]["discarded"] == nlohmann::json{{"H1", 1}, {"H2", 1}, {"H3", 1}});
  REQUIRE(output["suggestions"].size() == 1);
  CHECK(output["suggestions"][0]["targets"][0]["class"] == "shop::Address");
  const CommandResult text = project.rehome(withMock(server));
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
        chatReply("I like turtles."), chatReply("{\"reasoning\": \"cut", "length"),
        chatReply(selecting({{"Invented", "x"}}))}) {
    const MockServer server(std::vector{reply});
    const auto output = project.json(withMock(server));
    CHECK(output["suggestions"] == expected);
    CHECK_FALSE(output["warnings"].empty());
  }
}

TEST_CASE("a model may answer none") {
  const MockServer server(std::vector{chatReply(selecting({}))});
  const auto output = Project(shopFiles()).json(withMock(server));
  CHECK(output["suggestions"].empty());
  CHECK(output["llm"]["used"] == true);
}

TEST_CASE("the model's order is the order shown") {
  const MockServer server([](const MockRequest& request) {
    return chatReply(request.isCritique() ? selecting({{"total", ""}, {"shippingCost", ""}})
                                          : selecting({{"shop::Address", ""}}));
  });
  const auto output = Project(shopFiles()).json(withMock(server) + " Order --all");
  CHECK(output["suggestions"][0]["method"] == "shop::Order::total");
  CHECK(output["suggestions"][1]["method"] == "shop::Order::shippingCost");
}

TEST_CASE("excluded source is in no request") {
  const MockServer server([](const MockRequest& request) {
    return chatReply(selecting({{request.offeredNames().at(0), ""}}));
  });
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
  const auto output = project.json("suggest Order --all --llm-timeout 600");
  MESSAGE(output["llm"].dump(), " ", output["warnings"].dump());
  CHECK(output["llm"]["used"] == true);
  CHECK(output["llm"]["requests"] >= 2);
  CHECK(output["llm"]["tokens"]["reply"] > 0);
  REQUIRE(output["suggestions"].size() == 3);
  for (const auto& suggestion : output["suggestions"])
    CHECK(suggestion["targets"][0]["class"] == "shop::Address");
}

}  // namespace
}  // namespace rehome
