// A stranger's project, end to end. docs/trust.md names the test of each of its other rules.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

TEST_CASE("no program that a project names is run") {
  const Project project(shopFiles(), /*withFlags=*/false);
  nlohmann::json commands;
  for (const std::string file : {"address.cpp", "order.cpp", "main.cpp"}) {
    commands.push_back({{"directory", project.root()},
                        {"file", file},
                        {"command", "./c++ -B. -wrapper ./c++ -MD -MF ../ran $(./c++) " + file}});
  }
  project.write({{"compile_commands.json", commands.dump()},
                 {"c++", "#!/bin/sh\ntouch " + (project.root() / "../ran").string()},
                 {".gitattributes", "*.cpp filter=x diff=x\n"},
                 {".clang-format", "BasedOnStyle: Google\n"}});
  project.mustRun(
      "chmod +x c++; cp c++ clang-format; cp c++ clang-format-19; cp c++ git\n"
      "git init -q; git add -A; git commit -qm all; echo 'int f() { return 1; }' >>main.cpp\n"
      "for key in core.fsmonitor filter.x.clean diff.x.textconv; do git config $key ./c++; done\n"
      "rehome doctor; rehome index; rehome check; rehome mine .\n"
      "rehome move Order::shippingCost --to Address --yes");
  CHECK(hasSubstring(project.read("address.h"), "shippingCost"));
  CHECK_FALSE(isFile(project.root() / "../ran"));
}

TEST_CASE("a server that is only named in the environment gets no request") {
  const MockServer server({chatReply(moving({}))});
  Project project(shopFiles());
  for (const char* name : {"OLLAMA_HOST", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "HF_ENDPOINT"})
    project.environment[name] = server.url();
  project.environment["OPENAI_API_KEY"] = "key";
  project.mustRun(
      "rehome doctor; rehome index; rehome suggest; rehome check order.cpp\n"
      "echo 'what is this project about?' | rehome chat");
  CHECK(server.requests().empty());
  project.json("suggest --llm ollama:small");
  CHECK_FALSE(server.requests().empty());
}

TEST_CASE("source from outside the root is in no request") {
  const MockServer server({chatReply(moving({}))});
  const Project project(shopFiles());
  project.write("../vault.h", "struct Vault { int zone, isIsland, isLocker, topSecret; };");
  project.mustRun("ln -s ../vault.h vault.h");
  project.edit("order.cpp", "\"order.h\"", "\"order.h\"\n#include \"vault.h\"");
  project.edit("order.cpp", "  return cents +", "  Vault vault{};\n  return vault.zone + cents +");
  project.json("suggest Order --llm openai:small --llm-url " + server.url());
  REQUIRE(server.requests().size() >= 2);
  for (const MockRequest& request : server.requests())
    CHECK_FALSE(hasSubstring(request.body, "topSecret"));
}

TEST_CASE("a cache that came with the project is used only by --merge") {
  const Project theirs(shopFiles());
  theirs.json("index");
  const Project ours(shopFiles());
  ours.mustRun("cp -r " + shellQuoted((theirs.root() / ".rehome").native()) + " .");
  CHECK(hasSubstring(ours.rehome("doctor").out, "0 of 3 units"));
  const auto merged = ours.json("index --merge .rehome");
  CHECK(merged["merged"] == 3);
  CHECK(merged["parsed"] == 0);
}

}  // namespace
}  // namespace rehome
