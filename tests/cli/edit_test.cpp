#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

struct Shop {
  Project project{shopFiles()};
  Files before = project.snapshot();

  CommandResult move(const std::string& flags) const {
    return project.rehome("move Order::shippingCost --to Address " + flags);
  }

  /// Types the answer at a real terminal.
  std::string answering(const std::string& answer) const {
    const std::string command =
        shellQuoted(REHOME_BINARY) + " move Order::shippingCost --to Address";
    return run({.words = {"script", "--quiet", "--command", command, "/dev/null"},
                .folder = project.root(),
                .input = answer + "\n",
                .environment = {{"HOME", project.home()}, {"TERM", "xterm"}, {"NO_COLOR", ""}}})
        .out;
  }
};

TEST_CASE_FIXTURE(Shop, "without a terminal or --yes, an edit is only shown") {
  const CommandResult result = move("");
  CHECK(result.status == 0);
  CHECK(hasSubstring(result.out, "+int Address::shippingCost(const Order& order) const {"));
  CHECK(hasSubstring(result.err, "--yes"));
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Shop, "at a terminal, it shows progress and a coloured diff, and asks") {
  const std::string screen = answering("n");
  CHECK(hasSubstring(screen, "Verifying ["));
  CHECK(hasSubstring(screen, "\x1b[32m+int Address::shippingCost"));
  CHECK(hasSubstring(screen, "Write 4 files?"));
  CHECK(project.snapshot() == before);
  answering("y");
  CHECK(hasSubstring(project.read("address.h"), "shippingCost"));
}

TEST_CASE_FIXTURE(Shop, "git applies the patch, to the same result as --yes") {
  project.write("order.cpp", replaceAll(project.read("order.cpp"), "\n", " // \xE9\r\n"));
  const Project patched(project.snapshot());
  CHECK(run({.words = {"git", "apply"}, .folder = patched.root(), .input = move("--diff").out})
            .status == 0);
  move("--yes");
  CHECK(patched.snapshot() == project.snapshot());
  CHECK(project.snapshot() != before);
}

TEST_CASE_FIXTURE(Shop, "a suggestion is applied by its id and undone, with or without the cache") {
  const std::string id = project.json("suggest")["suggestions"][0]["id"];
  for (int round = 0; round < 2; ++round) {
    CHECK(project.json("apply " + id + " --yes")["written"] == true);
    CHECK(project.suggested().empty());
    std::filesystem::remove_all(project.root() / ".rehome/cache");
    CHECK(project.rehome("undo").status == 0);
    CHECK(project.snapshot() == before);
  }
}

TEST_CASE_FIXTURE(Shop, "the metrics take one line, unless the table is asked for") {
  CHECK(hasSubstring(move("").err + move("").out, "(--metrics shows more)"));
  const CommandResult detailed = move("--metrics");
  CHECK(hasSubstring(detailed.err + detailed.out, "before > after"));
}

TEST_CASE("suggestions with the same stand-in for a name can be applied together") {
  const std::string method = R"(  void draw(int a, TYPE b) {
    int x = a * 2;
    x += a / 3;
    x -= a % 5;
    show(x);
    int y = b * 7;
    y += b / 11;
    y -= b % 13;
    show(y);
  }
)";
  const Project project(
      Files{{"a.cpp", "void show(int);\nstruct Pair {\n" + replaceAll(method, "TYPE", "int") +
                          replaceAll(method, "TYPE", "short") + "};\n"}});
  const auto found = project.json("suggest --kind extract-method --all --top 1")["suggestions"];
  REQUIRE(found.size() == 2);
  const CommandResult result = project.rehome("apply " + found[0]["id"].get<std::string>() + " " +
                                              found[1]["id"].get<std::string>() + " --diff");
  CHECK_MESSAGE(result.status == 0, result.err);
  CHECK(hasSubstring(result.err, "2 stands in"));
}

TEST_CASE("several suggestions are applied as one edit, which one undo takes back") {
  const Project project(Files{{"a.cpp", R"(struct Box {
  int width = 1, height = 2, depth = 3;
};
struct Store {
  int volume(const Box& box) const { return box.width * box.height * box.depth; }
  int girth(const Box& box) const { return 2 * box.width + 2 * box.height + box.depth; }
  int rent(const Box& box) const { return rate * volume(box) + rate * girth(box) + fee; }
  int rate = 2, fee = 1;
};
)"}});
  const Files before = project.snapshot();
  std::string ids;
  for (const auto& one :
       project.json("suggest --all")["suggestions"].get<std::vector<nlohmann::json>>()) {
    if (one["method"] != "Store::rent") ids += " " + one["id"].get<std::string>();
  }
  REQUIRE(project.json("apply --yes" + ids)["written"] == true);
  CHECK(hasSubstring(project.read("a.cpp"), "rate * box.volume() + rate * box.girth()"));
  CHECK(project.rehome("undo").status == 0);
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Shop, "undo refuses after the user's own edit") {
  move("--yes");
  project.write("address.h", project.read("address.h") + "// mine\n");
  const Files edited = project.snapshot();
  CHECK(project.json("undo")["refusals"][0]["code"] == "file-changed");
  CHECK(project.snapshot() == edited);
}

TEST_CASE_FIXTURE(Shop, "--test sees the edit, and rolls it back if it fails") {
  CHECK(move("--yes --test '! grep -q shippingCost address.h'").status == 3);
  CHECK(project.snapshot() == before);
  CHECK(move("--yes --test 'grep -q shippingCost address.h'").status == 0);
  CHECK(project.snapshot() != before);
}

TEST_CASE_FIXTURE(Shop, "a header behind a symbolic link is edited where it is") {
  std::filesystem::create_directory(project.root() / "real");
  std::filesystem::rename(project.root() / "address.h", project.root() / "real/address.h");
  std::filesystem::create_symlink("real/address.h", project.root() / "address.h");
  CHECK(move("--yes").status == 0);
  CHECK(std::filesystem::is_symlink(project.root() / "address.h"));
  CHECK(hasSubstring(project.read("real/address.h"), "shippingCost"));
}

TEST_CASE_FIXTURE(Shop, "a public header keeps a forwarder, unless --break-api is given") {
  project.write(".rehome.toml", "public-headers = ['order.h']");
  CHECK(hasSubstring(move("--diff").out, "+  return to.shippingCost(*this);"));
  CHECK(hasSubstring(move("--diff --break-api").out,
                     "-  int shippingCost(const Address& to) const;"));
}

TEST_CASE_FIXTURE(Shop, "a caller outside the database is refused, in the label too") {
  project.write("compile_commands.json",
                R"([{"directory": ".", "file": "order.cpp", "command": "c++"},
                                             {"directory": ".", "file": "address.cpp", "command": "c++"}])");
  project.write("tool.cpp",
                "#include \"order.h\"\nint f(shop::Order o) { return o.shippingCost({}); }");
  CHECK(project.json("suggest")["suggestions"][0]["apply"] == "manual");
  CHECK(hasSubstring(move("--yes").err, "tool.cpp:2: refused"));
  CHECK(move("--yes --keep-forwarder").status == 0);
}

TEST_CASE_FIXTURE(Shop, "a caller under another set of flags for the same file is rewritten") {
  project.write("compile_commands.json",
                R"([{"directory": ".", "file": "order.cpp", "command": "c++"},
    {"directory": ".", "file": "tool.cpp", "command": "c++"}, {"directory": ".", "file": "tool.cpp", "command": "c++ -DX"}])");
  project.write("tool.cpp",
                "#include \"order.h\"\nint f(shop::Order o, shop::Address a) {\n#ifdef X\n return "
                "o.shippingCost(a);\n#endif\n return 0; }");
  CHECK(hasSubstring(move("--diff").out, "+ return a.shippingCost(o);"));
}

TEST_CASE("a variable that the move leaves unused is removed, or else named") {
  const auto moved = [](const std::string& definition) {
    return Project(Files{{"a.cpp",
                          "struct T { int n; };\nstruct H { int f(T& t, int spare) { return t.n; } "
                          "};\nH make();\nint g(T t) {\n " +
                              definition + "\n return h.f(t, 0); }"}})
        .json("move H::f --to T");
  };
  CHECK(hasSubstring(moved("H h;")["diff"].get<std::string>(), "\n- H h;\n"));
  CHECK(hasSubstring(moved("H h = make();")["warnings"].at(0).get<std::string>(),
                     "a.cpp:5: the edit leaves a warning"));
}

TEST_CASE("a new kind of warning is refused, and the remedy works") {
  const Project project(Files{
      {"compile_flags.txt", "-Wshadow\n-Werror\n"},
      {"a.cpp", "struct T { int n; };\nstruct H { int f(T& t, int n) { return t.n + n; } };"}});
  const auto move = [&](const std::string& flags) {
    return project.rehome("move H::f --to T --diff " + flags);
  };
  CHECK(move("").status == 3);
  CHECK(hasSubstring(move("").err, "--extra-arg=-Wno-shadow"));
  CHECK(move("--extra-arg=-Wno-shadow").status == 0);
  CHECK(move("--extra-arg=-w").status == 0);
}

TEST_CASE("an inline body stays where the inline functions that it calls are defined") {
  const Project project({{"t.h", "#pragma once\nstruct T { int n; T(); };\nint twice(int);\n"},
                         {"t.cpp", "#include \"t.h\"\nT::T() : n(1) {}\n"},
                         {"impl.h", "inline int twice(int n) { return 2 * n; }\n"},
                         {"h.cpp",
                          "#include \"t.h\"\n#include \"impl.h\"\nstruct H { int f(T& t); };\nint "
                          "H::f(T& t) { return twice(t.n) + 1; }\n"}});
  CHECK(hasSubstring(project.rehome("move H::f --to T --yes").err, "stays in h.cpp"));
  CHECK(hasSubstring(project.read("h.cpp"), "int T::f()"));
}

}  // namespace
}  // namespace rehome
