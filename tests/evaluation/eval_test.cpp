#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using Json = nlohmann::json;
using Moves = std::vector<Json>;

constexpr const char* kEval = "eval ../moves.jsonl --repos ..";

Json moveOf(const std::string& method, const std::string& target,
            const std::string& date = "2020-01-01") {
  return {{"repo", "owner/project"},
          {"parent", "HEAD"},
          {"method", method},
          {"target", target},
          {"date", date}};
}

/// The shop as a repository's only commit. The work tree no longer holds it.
struct History : Project {
  explicit History(const Moves& moves) : Project(shopFiles()) {
    write("far.h",
          "struct Base { int b; int twice() { return b + b; } };\n"
          "struct Derived : Base { int d; int sum() { return b + d; } };\n");
    mustRun("git init -q; git add -A; git commit -qm shop; rm order.cpp");
    std::string lines;
    for (const Json& move : moves) lines += move.dump() + "\n";
    write("../moves.jsonl", lines);
  }
};

TEST_CASE("each case ends at one stage, and every failure is a miss") {
  Json absent = moveOf("A::f", "B");
  absent["repo"] = "owner/absent";
  const History project({moveOf("shop::Order::shippingCost", "shop::Address"), absent,
                         moveOf("shop::Order::vanished", "shop::Address"),
                         moveOf("shop::Address::zone", "shop::Order"),
                         moveOf("Derived::sum", "Base"), moveOf("shop::Order::kilos", "Nowhere"),
                         moveOf("shop::Order::shippingCost", "Base", "2024-05-06")});
  const Files before = project.snapshot();
  const Json report = project.json(std::string(kEval) + " --split 2024-01-01");
  CHECK(report["cases"] == 7);
  for (const char* stage : {"found", "failed", "not-parsed", "filtered", "infeasible",
                            "target-not-retrieved", "target-ranked-low"})
    CHECK_MESSAGE(report["outcomes"][stage] == 1, stage);
  CHECK(report["rankers"]["default"]["recall_mc"][0] == doctest::Approx(1.0 / 7));
  CHECK(report["rankers"]["jdeodorant"]["recall_mc"][0] == doctest::Approx(1.0 / 7));
  CHECK(report["groups"]["date"]["from 2024-01-01"]["cases"] == 1);
  CHECK(hasSubstring(report["warnings"].dump(), "no clone of owner/absent"));
  CHECK(project.snapshot() == before);
  CHECK_FALSE(isFolder(project.root() / ".rehome"));
}

TEST_CASE("eval ranks as suggest does") {
  const Json shown = Project(shopFiles()).json("suggest Order --all")["suggestions"];
  Moves moves;
  for (const Json& one : shown) moves.push_back(moveOf(one["method"], one["targets"][0]["class"]));
  History project(Moves{});
  project.mustRun("git rm -q far.h; git commit -qm 'only the shop'");
  std::string lines;
  for (const Json& move : moves) lines += move.dump() + "\n";
  project.write("../moves.jsonl", lines);
  const Json results = project.json(kEval)["results"];
  REQUIRE(results.size() == 3);
  for (std::size_t i = 0; i < results.size(); ++i) {
    CHECK(results[i]["method_rank"] == i + 1);
    CHECK(results[i]["confidence"].get<double>() ==
          doctest::Approx(shown[i]["confidence"].get<double>()).epsilon(0.001));
  }
}

TEST_CASE("other weights are tried without observing again, and a source gets its held-out ones") {
  const History project(Moves{moveOf("shop::Order::shippingCost", "shop::Address")});
  const std::string withWeights = std::string(kEval) + " --weights ../weights.json";
  CHECK(hasSubstring(project.rehome(std::string(kEval) + " -v").err, "0 of 1 are done"));
  project.write("../weights.json", R"({"weights": {"envy": {"target_members": 1}}})");
  CHECK(hasSubstring(project.rehome(withWeights + " -v").err, "1 of 1 are done"));
  const Json rankers = project.json(withWeights)["rankers"];
  CHECK(rankers["default"]["recall_mc"][0] == 1);
  CHECK(rankers["without:target_members"]["recall_mc"] == rankers["random"]["recall_mc"]);
  project.write(
      "../weights.json",
      R"({"weights": {"envy": {"target_members": 1}}, "held_out": {"owner/project": {"envy": {"target_members": -1}}}})");
  CHECK(project.json(withWeights)["rankers"]["default"]["recall_mc"][2] == 0);
  project.write("../weights.json", R"({"weights": {"envy": {"luck": 1}}})");
  CHECK(hasSubstring(project.rehome(withWeights).err, "no signal 'luck'"));
}

TEST_CASE("a name in an oracle stays text in every format") {
  const History project(Moves{moveOf("<script>a|b\x1b", "T")});
  const auto report = [&](const char* format) {
    return project.rehome(fmt::format("{} --format {}", kEval, format)).out;
  };
  CHECK(hasSubstring(report("html"), "&#60;script&#62;a|b"));
  CHECK_FALSE(hasSubstring(report("html"), "<script"));
  CHECK(hasSubstring(report("html"), "<svg"));
  CHECK(hasSubstring(report("markdown"), "| not parsed | 1 | 100.0 |"));
  CHECK(hasSubstring(report("text"), "Recall_MC@3 is 0.0% (0-79)"));
  CHECK(project.rehome(std::string(kEval) + " --format sarif").status == 2);
}

TEST_CASE("a bare model's inventions are counted, and each run asks again") {
  const MockServer server([](const MockRequest& request) {
    if (request.isScreening()) return chatReply(passingScreening());
    if (!request.at("/response_format").empty())
      return chatReply(moving({{"shippingCost", "shop::Address"}}));
    return chatReply(R"({"moves": [
        {"method": "kilos", "target": "Scales"}, {"method": "shippingCost", "target": "Address"},
        {"method": "ship", "target": "Address"}, {"method": "total", "target": "Order"}]})");
  });
  const History project(Moves{moveOf("shop::Order::shippingCost", "shop::Address")});
  const Json rankers = project.json(
      fmt::format("{} --llm openai:m --llm-url {} --runs 2", kEval, server.url()))["rankers"];
  const Json& bare = rankers["bare-llm"];
  CHECK(bare["llm"]["discarded"] == Json{{"H1", 2}, {"H2", 2}, {"H3", 2}});
  CHECK(bare["llm"]["prompt_tokens"] == 200);
  CHECK(bare["recall_mc"] == Json{0, 1, 1});
  CHECK(bare["runs"] == 2);
  CHECK(rankers["mm-assist+llm"]["recall_mc"][0] == 1);
  CHECK(rankers["mm-assist+llm"]["llm"]["requests"] == 2);
  CHECK(rankers["default"]["llm"]["requests"] > 2);
  CHECK(rankers.contains("without:llm"));
}

TEST_CASE("a batch measures a model, with its false alarms, and says if it does harm") {
  const History project(Moves{moveOf("shop::Order::shippingCost", "shop::Address")});
  const std::string command = std::string(kEval) + " --llm openai:big ";
  const Json unanswered = project.json(command + "--llm-requests ../requests")["rankers"];
  CHECK(unanswered["default"]["llm"]["unanswered"] > 0);
  CHECK(unanswered["default"]["recall_mc"] == unanswered["without:llm"]["recall_mc"]);
  const auto reportAfter = [&](const MockPick& pick) {
    project.write("../replies",
                  batchReplies(project.read("../requests"), [&](const MockRequest& request) {
                    if (request.isScreening()) return chatReply(passingScreening());
                    if (hasSubstring(request.body, "# shop::Order"))
                      return chatReply(moving({pick}));
                    return chatReply(moving({{request.offeredNames().at(0), "shop::Order"}}));
                  }));
    return project.json(command + "--llm-replies ../replies");
  };

  const Json right = reportAfter({"shippingCost", "shop::Address", 0.99});
  const Json& ours = right["rankers"]["default"];
  CHECK(ours["llm"]["unanswered"] == 0);
  CHECK(ours["recall_mc"][0] == 1);
  CHECK(ours["caught"] == 1);
  CHECK(ours["false_alarms"] > 0);
  CHECK(right["results"][0]["confidence"] == 0.99);
  CHECK_FALSE(right["rankers"].contains("bare-llm"));
  CHECK(reportAfter({"shippingCost", "shop::Address", 0.1})["rankers"]["default"]["caught"] == 0);
  CHECK(hasSubstring(reportAfter({"shippingCost", "Base"})["warnings"].dump(),
                     "lower with this model"));
}

TEST_CASE("wrong usage of eval names the cause") {
  const History project(Moves{moveOf("A::f", "B")});
  for (const auto& [arguments, said] : std::map<std::string, std::string>{
           {"eval", "nothing to measure"},
           {"eval ../moves.jsonl", "--repos"},
           {"eval nothing --repos ..", "cannot read nothing"},
           {"eval ../moves.jsonl --repos nowhere", "nowhere is no folder"},
           {"eval --seeded 0", "--seeded"},
           {std::string(kEval) + " --embedder magic", "no embedder"},
           {std::string(kEval) + " --llm magic", "known provider"}}) {
    const CommandResult result = project.rehome(arguments);
    CHECK_MESSAGE(result.status == 2, arguments);
    CHECK_MESSAGE(hasSubstring(result.err, said), result.err);
  }
}

}  // namespace
}  // namespace rehome
