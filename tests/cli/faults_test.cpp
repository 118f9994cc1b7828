#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// Defines `await COMMAND`, which repeats a command until it succeeds, and gives up after minutes.
constexpr const char* kAwait = R"sh(
await() {
  for attempt in $(seq 2400); do eval "$1" && return; sleep 0.05; done
  echo "gave up waiting for: $1"; exit 1
}
)sh";

/// Adds the smallest unit of the project, whose parse waits until somebody writes to a pipe.
/// The pipe lies outside the project, so that replacing it is no edit.
void addStuckUnit(const Project& project) {
  project.write("z.cpp", "#include \"../pipe.txt\"\nint z(){return 1;}");
  project.mustRun("mkfifo ../pipe.txt");
}

struct StuckShop : Project {
  StuckShop() : Project(shopFiles()) { addStuckUnit(*this); }

  /// Starts an index in the background, and runs the script once only the stuck unit is left.
  std::string whileIndexing(const std::string& script) const {
    return mustRun(std::string(kAwait) + R"sh(
env --default-signal=INT rehome index -j1 -v >../log 2>&1 & index=$!
await 'kill -0 $index || exit 1; [ "$(grep -sc ^parsed ../log)" = 3 ]'
)sh" + script);
  }
};

TEST_CASE("a unit that hangs is skipped, and only rehome index waits for it again") {
  const Project project(shopFiles());
  // The healthy units are cached first, so that a slow machine cannot run them out of time.
  project.json("index");
  addStuckUnit(project);
  project.write(".rehome.toml", "parse-timeout = 2");
  const auto first = project.json("suggest");
  CHECK(first["suggestions"].size() == 1);
  CHECK(hasSubstring(first["warnings"].dump(),
                     "skipped z.cpp: its parse ran out of time. Raise --parse-timeout from 2 s"));
  project.mustRun("rm ../pipe.txt; touch ../pipe.txt");
  CHECK(project.json("suggest") == first);
  CHECK(project.json("index")["parsed"] == 1);
  CHECK(project.json("suggest")["warnings"].empty());
}

TEST_CASE("a unit that exhausts its memory is skipped") {
  const Project project(shopFiles());
  std::string bomb = "#define M0 1,\n";
  for (int i = 0; i < 40; ++i) bomb += fmt::format("#define M{} M{} M{}\n", i + 1, i, i);
  project.write("bomb.cpp", bomb + "int table[] = {M40};\nint first() { return table[0]; }\n");
  const auto output = project.json("suggest --parse-memory 300");
  CHECK(output["suggestions"].size() == 1);
  CHECK(hasSubstring(output["warnings"].dump(), "skipped bomb.cpp: its parse ran out of memory"));
}

TEST_CASE("a signal loses only the parse in flight, and leaves no process") {
  for (const std::string signal : {"KILL", "INT"}) {
    const StuckShop project;
    project.whileIndexing("signal=" + signal + R"sh(
await 'worker=$(cat /proc/$index/task/$index/children) && [ -n "$worker" ]'
kill -$signal $index; wait $index || true
await '! grep -qs "^State:.[^Z]" /proc/${worker% }/status'
rm ../pipe.txt; touch ../pipe.txt)sh");
    const auto resumed = project.json("index");
    CHECK(resumed["parsed"] == 1);
    CHECK(resumed["warnings"].empty());
  }
}

TEST_CASE("a run that is killed at any moment leaves a cache that gives the right answer") {
  const auto clean = Project(shopFiles()).json("suggest --all");
  const Project project(shopFiles());
  for (int milliseconds = 30; milliseconds < 200; milliseconds += 20) {
    project.shell(
        fmt::format("rm -rf .rehome; timeout -s KILL 0.{:03} rehome index", milliseconds));
    CHECK(project.json("suggest --all") == clean);
  }
}

TEST_CASE("a hook and a chat do not wait for an index that is running") {
  const StuckShop project;
  project.write(tidyShopFiles());
  project.mustRun("git init -q; git add *.h *.cpp; git commit -qm tidy");
  project.write(shopFiles());
  const std::string output = project.whileIndexing(
      "git add order.*; rehome check --staged; echo Order | rehome chat Order\n"
      "kill -0 $index; kill $index");
  CHECK(split(output, "shippingCost").size() > 2);
  CHECK_FALSE(hasSubstring(output, "warning"));
}

TEST_CASE("several commands may start on one empty cache at once") {
  const Project project(shopFiles());
  const auto clean = project.json("suggest");
  CHECK(project.mustRun("rm -r .rehome\n"
                        "for i in 1 2 3; do rehome index -q >/dev/null &\n"
                        "rehome suggest --format json >../$i.json & done; wait") == "");
  for (const char* file : {"../1.json", "../2.json", "../3.json"})
    CHECK(nlohmann::json::parse(project.read(file)) == clean);
  CHECK(project.json("index")["parsed"] == 0);
}

TEST_CASE("a damaged or newer index heals, and costs no dismissal and no undo") {
  const Project project(shopFiles());
  project.rehome("chat Order", "dismiss 1\n");
  REQUIRE(project.rehome("move Order::kilos --to Address --widen public --yes").status == 0);
  const auto clean = project.json("suggest --all")["suggestions"];
  REQUIRE_FALSE(hasSubstring(clean.dump(), "shippingCost\""));
  for (const std::string damage :
       {"truncate -s 6000 $db", "truncate -s 0 $db", "echo rubbish >$db",
        "printf '\\143' | dd of=$db bs=1 seek=63 conv=notrunc",  // Format 99.
        "yes | head -c 30000 | dd of=$db bs=4096 seek=1 conv=notrunc",
        "sed -i s/isIsland/isIzland/g $db", "echo rubbish >$db-wal"}) {
    INFO(damage);
    project.mustRun("db=$(echo .rehome/cache/*/index.sqlite)\n" + damage);
    CHECK(project.json("suggest --all")["suggestions"] == clean);
    project.json("index");
    CHECK(project.json("index")["parsed"] == 0);
  }
  CHECK(project.rehome("undo").status == 0);
  CHECK(project.read("order.cpp") == shopFiles()["order.cpp"]);
}

TEST_CASE("without room or the right to write, a question is answered with a warning") {
  const Project project(shopFiles());
  const auto warningsUnder = [&](const std::string& prefix) {
    const CommandResult result = project.shell(prefix + " rehome suggest --format json");
    REQUIRE_MESSAGE(result.status == 0, result.err);
    const auto output = nlohmann::json::parse(result.out);
    CHECK(output["suggestions"].size() == 1);
    return output["warnings"].dump();
  };
  CHECK(hasSubstring(warningsUnder("ulimit -f 8;"), "the disk space"));
  CHECK(project.json("suggest")["warnings"].empty());

  const std::string unprivileged = getuid() == 0 ? "setpriv --bounding-set=-dac_override" : "";
  project.edit("order.cpp", "950", "951");
  CHECK(hasSubstring(warningsUnder("chmod -R a-w .rehome; " + unprivileged), "its permissions"));
  project.mustRun("chmod -R u+w .rehome; rm -r .rehome");
  CHECK(hasSubstring(warningsUnder("chmod a-w .; " + unprivileged), "will not be kept"));
  project.mustRun("chmod u+w .");
  CHECK(hasSubstring(project.shell("rehome suggest >/dev/full").err, "cannot write the output"));
}

TEST_CASE("odd files are read or named, and link loops are not followed") {
  const Project project(shopFiles());
  project.edit("order.cpp", "int Order::shippingCost",
               "// Gr\xF6\xDF"
               "e\nint Order::shippingCost");
  project.write("wide.cpp", std::string("i\0n\0t\0 \0x\0;\0", 12));
  project.write("deep.cpp", "int x = " + std::string(100'000, '(') + ";");
  project.mustRun("ln -s . here; ln -s a.h b.h; ln -s b.h a.h; truncate -s 17M huge.cpp");
  const auto output = project.json("suggest");
  CHECK(output["suggestions"].size() == 1);
  CHECK(output["warnings"].size() == 3);
  for (const char* warning : {"wide.cpp: it is full of zero bytes", "deep.cpp: its brackets nest",
                              "huge.cpp: it is larger"})
    CHECK_MESSAGE(hasSubstring(output["warnings"].dump(), warning), warning);
  REQUIRE(project.rehome("move Order::shippingCost --to Address --yes").status == 0);
  CHECK(hasSubstring(project.read("address.cpp"),
                     "// Gr\xF6\xDF"
                     "e\n"));
}

TEST_CASE("a caller in a file that cannot be analysed stops a move") {
  const Project project(shopFiles());
  project.mustRun(
      "printf '#include \"order.h\"\\nint f(shop::Order o) { return o.shippingCost({}); }' |"
      "iconv -t UTF-16 >wide.cpp");
  const CommandResult result = project.rehome("move Order::shippingCost --to Address --yes");
  CHECK(result.status == 3);
  CHECK(hasSubstring(result.err, "wide.cpp:2"));
  CHECK(project.rehome("move Order::shippingCost --to Address --yes --keep-forwarder").status == 0);
}

TEST_CASE("an empty command is named") {
  const Project project(shopFiles());
  project.write("compile_commands.json", R"([{"file": "order.cpp", "command": ""}])");
  CHECK(hasSubstring(project.rehome("suggest").err, "the command for order.cpp is empty"));
}

TEST_CASE("input past a limit is refused by name") {
  const Project project(shopFiles());
  const auto complaint = [&](const std::string& file, const std::string& text) {
    project.write(file, text);
    const CommandResult result = project.rehome("suggest");
    std::filesystem::remove(project.root() / file);
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK(hasSubstring(complaint("compile_commands.json", "\n" + std::string(200'000, '[')),
                     "compile_commands.json:2: it nests more than 100 deep"));
  CHECK(hasSubstring(complaint(".rehome.toml", replaceAll(std::string(200'000, '.'), ".", "a.")),
                     ".rehome.toml:1"));
  CHECK(hasSubstring(complaint(".rehome.toml", "exclude = " + std::string(200'000, '[')),
                     ".rehome.toml:1"));
  CHECK(hasSubstring(complaint("compile_flags.txt", std::string(17 << 20, ' ')),
                     "compile_flags.txt is larger than 16 MiB"));
}

}  // namespace
}  // namespace rehome
