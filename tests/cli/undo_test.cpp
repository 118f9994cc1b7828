#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/terminal.h"

namespace rehome {
namespace {

struct ShopToEdit {
  Project project{shopFiles()};
  Files before = project.snapshot();
  std::string move = "rehome move Order::shippingCost --to Address --yes";
};

TEST_CASE_FIXTURE(ShopToEdit,
                  "a failed test rolls back its own edit, whatever it has tried to write") {
  const CommandResult result =
      project.shell(move + " --test 'rehome move Address::shippingCost --to Order --yes; false'");
  CHECK(result.status == 3);
  CHECK(hasSubstring(result.err, "another rehome is testing an edit"));
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(ShopToEdit, "Ctrl-C during a test rolls the edit back, and says so") {
  Terminal terminal(project.asUser({REHOME_BINARY, "move", "Order::shippingCost", "--to", "Address",
                                    "--yes", "--test", "echo begun; sleep 600"}),
                    project.root());
  terminal.await("begun");
  terminal.type("\x03");
  terminal.await("was interrupted, so the edit was rolled back");
  CHECK(terminal.finish() == 3);
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(ShopToEdit, "after a crash, any command first rolls the edit back") {
  project.mustRun("git init -q && git add . && git commit -qm first");
  for (const std::string command :
       {"check", "check --staged", "doctor", "hook uninstall", "mine .", "metrics"}) {
    project.shell(move + " --test 'kill -9 $PPID'");
    REQUIRE(project.snapshot() != before);
    CHECK(hasSubstring(project.rehome(command).err, "was cut short"));
    CHECK(project.snapshot() == before);
  }
}

TEST_CASE_FIXTURE(ShopToEdit, "an edit that cannot be undone names --drop, which changes no file") {
  project.mustRun(move + " && echo '// more' >>order.cpp");
  const Files edited = project.snapshot();
  CHECK(hasSubstring(project.rehome("undo").err, "--drop"));
  CHECK(project.json("undo --drop")["written"] == false);
  CHECK(project.snapshot() == edited);
  CHECK(hasSubstring(project.rehome("undo").err, "nothing to undo"));
}

TEST_CASE_FIXTURE(ShopToEdit, "a lost secret is named, and the user can adopt what was stored") {
  project.rehome("chat", "/dismiss Order::shippingCost\n");
  project.mustRun(move + " && rm ~/.local/state/rehome/secret");
  CHECK(hasSubstring(project.rehome("undo").err, "doctor --adopt"));
  CHECK(hasSubstring(project.rehome("suggest").err, "rehome/secret"));
  CHECK(hasSubstring(project.rehome("doctor").out, ".rehome/feedback/"));
  CHECK_FALSE(hasSubstring(project.rehome("doctor --adopt").out, "secret"));
  CHECK(entriesOf(project.root() / ".rehome/cache").size() == 1);
  CHECK(project.rehome("undo").status == 0);
  CHECK(project.snapshot() == before);
  CHECK(project.suggested().empty());
}

TEST_CASE_FIXTURE(ShopToEdit, "dismissals that are made at one moment are all kept") {
  project.mustRun(R"(rehome index
for method in Order::shippingCost Address::zone Address::isIsland Address::isLocker; do
  echo "/dismiss $method" | rehome chat &
done
wait)");
  CHECK(split(project.rehome("chat", "/dismissed\n").out, "yours ").size() == 5);
}

TEST_CASE_FIXTURE(ShopToEdit, "the preview warns of a read-only file") {
  CHECK(hasSubstring(project.shell("chmod a-w order.h; " + move).err, "order.h is read-only"));
}

TEST_CASE_FIXTURE(ShopToEdit, "text in Latin-1 is not moved into a file in UTF-8") {
  project.edit("order.cpp", "  return cents", "  // Geb\xFChr\n  return cents");
  project.write("address.cpp",
                "// Stra\xC3\x9F"
                "e\n" +
                    before["address.cpp"]);
  const CommandResult refused = project.shell(move + " --file address.cpp");
  CHECK(refused.status == 3);
  CHECK(hasSubstring(refused.err, "mixed-encodings"));
  project.mustRun(move);
  CHECK(hasSubstring(project.read("order.cpp"), "Address::shippingCost"));
}

}  // namespace
}  // namespace rehome
