// `check` and `hook`, driven through the real git.
#include <doctest/doctest.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr std::string_view kIntroduced = "introduced shop::Order::shippingCost";
constexpr std::string_view kFinding = "move shop::Order::shippingCost to shop::Address";

/// A repository whose one commit holds these files.
struct Clone : Project {
  explicit Clone(const Files& files = tidyShopFiles()) : Project(files) {
    mustRun("git init -qb main; git add -A; git commit -qm first");
  }

  /// Such as "worsened shop::Order::total"; empty if there is no finding.
  std::string findings(const std::string& arguments = "") const {
    const auto output = json("check " + arguments);
    CHECK_FALSE_MESSAGE(hasSubstring(output["warnings"].dump(), "did not check"), output.dump());
    std::vector<std::string> found;
    for (const auto& one : output.at("suggestions"))
      found.push_back(one.at("change").get<std::string>() + " " +
                      one.at("method").get<std::string>());
    return join(found, ", ");
  }
};

TEST_CASE("check reports what a change introduces, and fails only if it is strict") {
  const Clone clone;
  clone.write(shopFiles());
  CHECK(clone.findings() == kIntroduced);
  CHECK(clone.findings("order.cpp") == kIntroduced);
  CHECK(clone.findings("address.cpp") == "");
  CHECK(clone.findings("--staged") == "");
  clone.mustRun("git add -A");
  const Files before = clone.snapshot();
  const CommandResult result = clone.rehome("check --staged");
  CHECK(result.status == 0);
  CHECK(hasSubstring(result.out, kFinding));
  CHECK(clone.rehome("check --staged --strict").status == 1);
  CHECK(clone.snapshot() == before);
  const std::string id = clone.json("check")["suggestions"][0]["id"];
  CHECK(clone.rehome("apply --yes " + id).status == 0);
  CHECK(clone.findings() == "");
}

TEST_CASE("check is silent about old envy until it grows") {
  const Clone clone(shopFiles());
  SUBCASE("an edit beside it") { clone.edit("order.cpp", "5000", "6000"); }
  SUBCASE("an edit inside it") { clone.edit("order.cpp", "950", "960 /* Ferries cost more. */"); }
  SUBCASE("its file is renamed") { clone.mustRun("git mv order.cpp bestellung-ü.cpp"); }
  SUBCASE("it is renamed") { clone.mustRun("sed -i s/shippingCost/postage/ order.*"); }
  SUBCASE("everything is renamed") {
    clone.mustRun(
        "sed -i 's/Order/Cart/g; s/Address/Place/g; s/shop/mall/g; s/is\\([A-Z]\\)/was\\1/g; "
        "s/shippingCost/fee/; s/cents/pence/g; s/\\bto\\b/at/g' *.h *.cpp");
  }
  SUBCASE("it is deleted") { clone.mustRun("git rm -q order.* main.cpp"); }
  SUBCASE("it grows") {
    clone.edit("address.h", " private:", "  int floor() const { return zone_ / 2; }\n private:");
    clone.edit("order.cpp", "950", "950 + to.floor()");
    CHECK(clone.findings() == "worsened shop::Order::shippingCost");
    clone.mustRun("git commit -qam worse");
  }
  clone.mustRun("git add -A");
  CHECK(clone.mustRun("rehome check --staged --strict; rehome check --strict") == "");
}

TEST_CASE("older findings take no place from a new one, and suppressions hold") {
  const Clone clone(shopFiles());
  const std::string copy =
      "int duty(const Address& to) const { return to.isDomestic() ? 0 : to.zone() * to.isIsland() "
      "+ to.isLocker(); }";
  clone.edit("order.h", " private:", copy + "\n private:");
  CHECK(clone.findings("--top 1") == "introduced shop::Order::duty");
  CHECK(clone.findings("--threshold 1") == "");
  clone.write(".rehome-dismissed", "rehome dismissals 1\nshop::Order::duty\n");
  CHECK(clone.findings() == "");
  clone.write(".rehome-dismissed", "");
  clone.edit("order.h", copy, copy + "  // NOLINT(rehome)");
  CHECK(clone.findings() == "");
}

TEST_CASE("a copy of old envy is new, even if the original is edited too") {
  const Clone clone(shopFiles());
  const std::string source = clone.read("order.cpp");
  const std::size_t start = source.find("int Order::shippingCost");
  const std::string original = source.substr(start, source.find("int Order::total") - start);
  clone.edit("order.cpp", original,
             replaceAll(original, "950", "960") + replaceAll(original, "shipping", "express"));
  clone.edit("order.h", "  int total", "  int expressCost(const Address& to) const;\n  int total");
  // Two alike methods vouch for each other, which lowers the confidence in both.
  CHECK(clone.findings("--threshold 0.2") == "introduced shop::Order::expressCost");
}

TEST_CASE("--staged reads what is staged, whatever the work tree holds") {
  const Clone clone;
  clone.write(shopFiles());
  clone.mustRun("mkdir new; git mv order.cpp new/order.cpp; git add -A");
  SUBCASE("the envy is taken out again") {
    clone.write("new/order.cpp", tidyShopFiles()["order.cpp"]);
    CHECK(clone.findings() == "");
  }
  SUBCASE("a header is broken") { clone.write("address.h", "#error unfinished"); }
  SUBCASE("its folder is gone") { clone.mustRun("rm -r new"); }
  SUBCASE("an untracked file envies too") {
    clone.write("van.h",
                "struct Box { int w, h, d, kg; };\nstruct Van { int price(const Box& b) "
                "{ return b.w * b.h * b.d + b.kg; } };");
    CHECK(hasSubstring(clone.findings(), "Van::price"));
    clone.mustRun("git add -N van.h");
  }
  const CommandResult result = clone.rehome("check --staged");
  CHECK(hasSubstring(result.out, "new/order.cpp:6: suggestion: " + std::string(kFinding)));
  CHECK(hasSubstring(result.out, "6 | int Order::shippingCost("));
  CHECK(hasSubstring(result.out, "has 1 suggestion"));
  CHECK(result.err == "");
}

TEST_CASE("a compilation database may lag behind the change") {
  const Clone clone;
  nlohmann::json commands;
  for (const std::string file : {"address.cpp", "main.cpp", "order.cpp"})
    commands.push_back(
        {{"directory", clone.root()}, {"file", file}, {"command", "c++ -c " + file}});
  clone.write("build/compile_commands.json", commands.dump());
  clone.write(shopFiles());
  clone.mustRun("mv order.cpp unlisted.cpp");
  CHECK(clone.findings() == kIntroduced);
  clone.mustRun("mv unlisted.cpp order.cpp; git commit -qam envy; git mv order.cpp basket.cpp");
  clone.edit("basket.cpp", "950", "960");
  CHECK(clone.findings() == "");
}

TEST_CASE("--since looks at a branch, not at what its base has done meanwhile") {
  const Clone clone(shopFiles());
  clone.mustRun("git branch old");
  clone.write(tidyShopFiles());
  clone.mustRun("git commit -qam tidy; git checkout -q old; git commit -q --allow-empty -m empty");
  CHECK(clone.findings("--since main") == "");
  clone.mustRun("git checkout -qb feature main");
  clone.write(shopFiles());
  clone.mustRun("git commit -qam envy; git commit -q --allow-empty -m empty");
  CHECK(clone.findings("--since main") == kIntroduced);
  CHECK(clone.findings("--since HEAD~1") == "");
  clone.mustRun("git clone -q --depth 3 file://$PWD ../shallow");
  CHECK(hasSubstring(clone.mustRun("cd ../shallow; rehome check --since HEAD~2"), kFinding));
}

TEST_CASE("another user's repository is read only if git trusts it" *
          doctest::skip(geteuid() != 0)) {
  const Clone clone;
  clone.write(shopFiles());
  clone.mustRun("chown -R nobody .; mkdir -p ~");
  CHECK(hasSubstring(clone.rehome("check").err, "list it in git's safe.directory"));
  clone.mustRun("git config --global safe.directory '*'");
  CHECK(clone.findings() == kIntroduced);
}

TEST_CASE("a merge introduces only what neither side had") {
  const Clone clone;
  clone.mustRun("git checkout -qb feature");
  clone.write(shopFiles());
  clone.mustRun(
      "git commit -qam envy; git checkout -q main; git merge -q --no-ff --no-commit feature");
  CHECK(clone.findings("--staged") == "");
  clone.edit("address.h", " private:", "  int floor() const { return zone_ / 2; }\n private:");
  clone.edit("order.cpp", "950", "950 + to.floor()");
  clone.mustRun("git add -A");
  CHECK(clone.findings("--staged") == "worsened shop::Order::shippingCost");
}

TEST_CASE("outside git, check takes files, and wrong usage is an error") {
  const Project project(shopFiles());
  CHECK(project.rehome("check --strict order.cpp").status == 1);
  CHECK(hasSubstring(project.rehome("check --staged").err, "not in a git work tree"));
  const Clone clone;
  const std::map<std::string, std::string> said{
      {"check --since nowhere", "cannot read 'nowhere'"},
      {"check --since ''", "revision is empty"},
      {"check absent.cpp", "no file absent.cpp"},
      {"check --staged --since HEAD", "excludes"},
      {"check --staged --top many", "not valid"},
      {"hook reinstall", "install, uninstall"},
      {"explain Order::total --format sarif", "no sarif format"}};
  for (const auto& [arguments, expected] : said) {
    const CommandResult result = clone.rehome(arguments);
    CHECK_MESSAGE(result.status == 2, arguments);
    CHECK_MESSAGE(hasSubstring(result.err, expected), result.err);
  }
}

TEST_CASE("a time budget or a fault lets the commit through with one line") {
  Clone clone;
  clone.write(shopFiles());
  clone.mustRun("git add -A");
  std::string cause;
  SUBCASE("time") {
    clone.environment = {{"REHOME_CHECK_LLM", "command:sleep 600"}, {"REHOME_TIME_BUDGET", "0.5"}};
    cause = "ran out of time";
  }
  SUBCASE("a crash") {
    clone.environment["REHOME_CHECK_LLM"] = "command:kill -KILL $PPID";
    cause = "was killed";
  }
  SUBCASE("broken settings") {
    clone.write(".rehome.toml", "exclude = [");
    cause = ".rehome.toml:1";
  }
  SUBCASE("a broken database") {
    clone.write("compile_commands.json", "[{");
    cause = "compile_commands.json";
  }
  const CommandResult result = clone.rehome("check --staged --strict");
  CHECK(result.status == 0);
  CHECK(result.out == "");
  CHECK(std::count(result.err.begin(), result.err.end(), '\n') == 1);
  CHECK_MESSAGE(hasSubstring(result.err, cause), result.err);
  const auto log = nlohmann::json::parse(clone.rehome("check --staged --format sarif").out);
  CHECK(log["runs"][0]["invocations"][0]["executionSuccessful"] == false);
}

TEST_CASE("check asks a model only if one is named for it") {
  Clone clone;
  clone.write(shopFiles());
  clone.environment["REHOME_LLM"] = "command:touch asked";
  clone.environment["REHOME_EMBEDDER"] = "static:./absent";
  clone.write(".rehome.toml", "check-llm = 'command:touch asked'");
  CHECK(clone.findings() == kIntroduced);
  CHECK_FALSE(isFile(clone.root() / "asked"));
  CHECK(clone.findings("--check-llm 'command:touch asked'") == kIntroduced);
  CHECK(isFile(clone.root() / "asked"));
}

TEST_CASE("in a check, a model may report a new method that the static score does not") {
  Clone clone;
  clone.edit("order.h",
             " public:", " public:\n  int lastZone() const { int n = 3; return n * n + 1; }");
  clone.write("../reply", moving({{"lastZone", "shop::Address"}, {"total", "shop::Address"}}));
  CHECK(clone.json("check")["suggestions"].empty());
  const auto found = clone.json("check --llm 'command:cat ../reply'")["suggestions"];
  REQUIRE(found.size() == 1);
  CHECK(found[0]["method"] == "shop::Order::lastZone");
  CHECK(found[0]["change"] == "introduced");
}

TEST_CASE("the hook sees what each way of committing commits") {
  const Clone clone;
  clone.mustRun("rehome hook install");
  clone.write(shopFiles());
  CHECK(clone.mustRun("echo >>address.cpp; git commit -qm part address.cpp") == "");
  std::string script;
  SUBCASE("commit -a") { script = "git commit -qam envy"; }
  SUBCASE("commit FILE") { script = "git commit -qm envy order.h order.cpp"; }
  SUBCASE("a first commit") { script = "git checkout -q --orphan new; git commit -qam envy"; }
  SUBCASE("a worktree") {
    script =
        "git worktree add -qb side '../bäum e'; cp order.* '../bäum e'; cd '../bäum e'; git commit "
        "-qam "
        "envy";
  }
  SUBCASE("a sparse checkout") { script = "git sparse-checkout set nothing; git commit -qam envy"; }
  SUBCASE("a submodule") {
    script = R"(git init -q ../outer; cd ../outer; rehome hook install -q
                git -c protocol.file.allow=always submodule -q add ../project lib
                cd lib; rehome hook install; cp ../../project/order.* .; git commit -qam envy
                cd ..; git commit -qam bump 2>said; test ! -s said)";
  }
  SUBCASE("a project in a subfolder") {
    script = R"(git reset -q; mkdir sub; git mv *.h *.cpp compile_flags.txt .rehome.toml sub
                cd sub; rehome hook install; git commit -qam envy
                rehome check --since HEAD~1 --format github | grep -q file=sub/order.cpp,line=6)";
  }
  const std::string output = clone.mustRun(script);
  CHECK_MESSAGE(hasSubstring(output, kFinding), output);
}

TEST_CASE("a strict hook stops a commit, but not if rehome is gone") {
  const Clone clone;
  clone.mustRun("rehome hook install; rehome hook install --strict");
  clone.write(shopFiles());
  const CommandResult stopped = clone.shell("git commit -qam envy");
  CHECK(stopped.status == 1);
  CHECK(split(stopped.err, kFinding).size() == 2);
  clone.edit(".git/hooks/pre-commit", REHOME_BINARY, "/nowhere/rehome");
  clone.edit(".git/hooks/pre-commit", "-v rehome", "-v no-rehome");
  CHECK(hasSubstring(clone.mustRun("git commit -qam envy"), "not installed"));
}

TEST_CASE("an existing hook still runs, and uninstalling puts everything back") {
  const Clone clone;
  std::string hook = ".git/hooks/pre-commit";
  std::string script = "#!/usr/bin/env bash\nset -eu\necho \"I am ${0##*/}\"; exec test -e allowed";
  std::string setUp;
  SUBCASE("a shell script") {}
  SUBCASE("core.hooksPath") {
    hook = "my hooks/pre-commit";
    setUp = "git config core.hooksPath 'my hooks'";
  }
  SUBCASE("another language") {
    script =
        "#!/usr/bin/env python3\nimport os\nprint('I am pre-commit')\nexit(not "
        "os.path.exists('allowed'))";
  }
  SUBCASE("a link") {
    setUp = "mv .git/hooks/pre-commit shared; ln -s ../../shared .git/hooks/pre-commit";
  }
  clone.write(hook, script);
  clone.mustRun("chmod 750 " + shellQuoted(hook) + "\n" + setUp);
  const std::string survey = "cd " + shellQuoted(Path(hook).parent_path().native()) +
                             "; stat -c '%N %a' *; cat pre-commit";
  const std::string before = clone.mustRun(survey);
  clone.mustRun("rehome hook install; rehome hook install");
  clone.write(shopFiles());
  CHECK(clone.shell("git commit -qam envy").status == 1);
  const std::string output = clone.mustRun("touch allowed; git commit -qam envy");
  CHECK(hasSubstring(output, "I am pre-commit"));
  CHECK(hasSubstring(output, kFinding));
  clone.mustRun("rehome hook uninstall");
  CHECK(clone.mustRun(survey) == before);
  CHECK(hasSubstring(clone.mustRun("rehome hook uninstall"), "nothing was changed"));
  CHECK(clone.mustRun(survey) == before);
}

TEST_CASE("a hook that was switched off stays off, and none is left where there was none") {
  const Clone clone;
  clone.mustRun("rehome hook install; rehome hook uninstall; test ! -e .git/hooks/pre-commit");
  clone.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
  clone.write(shopFiles());
  CHECK(hasSubstring(clone.mustRun("rehome hook install; git commit -qam envy"), kFinding));
}

TEST_CASE("a change in a source of another suffix is checked, or named as unchecked") {
  const auto check = [](const std::string& source, const std::string& command) {
    const Clone clone(Files{{source, ""}, {"a.cpp", ""}});
    clone.write("compile_commands.json",
                nlohmann::json::array(
                    {{{"directory", clone.root()},
                      {"file", command.substr(command.rfind(' ') + 1)},
                      {"command", command}},
                     {{"directory", clone.root()}, {"file", "a.cpp"}, {"command", "g++ -c a.cpp"}}})
                    .dump());
    clone.write(source,
                "struct Box { int w, h, d; void grow() { ++w; ++h; ++d; } };\n"
                "struct Van { int n; void add() { n += 2; }\n"
                "  int bulk(const Box& b) const { return b.w * b.h + b.d * b.w - b.h; } };\n");
    return clone.rehome("check --strict").status;
  };
  CHECK(check("van.cppm", "g++ -x c++ -c van.cppm") == 1);
  CHECK(check("van.cppm", "g++ -c a.cpp") == 2);
  CHECK(check("van.c", "g++ -x c++ -c van.c") == 2);
  CHECK(check("van.c", "gcc -c van.c") == 0);
}

TEST_CASE("the real pre-commit runs the hook that we ship") {
  Files shipped;
  for (const char* path : {".pre-commit-hooks.yaml", "scripts/pre-commit-hook"})
    shipped[path] = readFile(Path(REHOME_SOURCE_DIR) / path);
  const Clone hooks(shipped);
  hooks.mustRun("chmod +x scripts/*; git commit -qam executable");
  const Clone clone;
  clone.write(".pre-commit-config.yaml", "repos:\n- repo: " + hooks.root().string() +
                                             "\n  rev: " + hooks.mustRun("git rev-parse HEAD") +
                                             "  hooks:\n  - id: rehome\n");
  clone.write(shopFiles());
  clone.mustRun("pre-commit install; git add -A; echo '#error unstaged' >address.h");
  const std::string output = clone.mustRun("pre-commit run");
  CHECK_MESSAGE(hasSubstring(output, kFinding), output);
  clone.edit(".pre-commit-config.yaml", "id: rehome", "id: rehome\n    args: [--strict]");
  const CommandResult strict = clone.shell("git add .pre-commit-config.yaml; git commit -qm envy");
  CHECK(strict.status == 1);
  CHECK(hasSubstring(strict.err, kFinding));
}

}  // namespace
}  // namespace rehome
