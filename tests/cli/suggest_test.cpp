#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using Names = std::vector<std::string>;

Names envious() { return {"shop::Order::shippingCost"}; }

TEST_CASE("the one envious method is reported, and nothing else") {
  const auto output = Project(shopFiles()).json("suggest");
  CHECK(output["schema"] == 1);
  REQUIRE(output["suggestions"].size() == 1);
  const auto& found = output["suggestions"][0];
  CHECK(found["kind"] == "move-method");
  CHECK(found["method"] == "shop::Order::shippingCost");
  CHECK(found["host"] == "shop::Order");
  CHECK(found["file"] == "order.cpp");
  CHECK(found["line"] == 6);
  CHECK(found["apply"] == "automatic");
  CHECK(found["targets"][0]["class"] == "shop::Address");
  CHECK(found["targets"][0]["route"] == "parameter");
  CHECK(output["llm"]["used"] == false);
  CHECK(output["warnings"].empty());
}

TEST_CASE("modest envy of a plain struct, of a field, and by a free function is reported") {
  const std::string point = "struct Box { int w, h, d; };\n";
  CHECK(Project(Files{{"a.h", point + "struct Van { int rate; int price(const Box& b) { return b.w "
                                      "* b.h * b.d * rate; } };"}})
            .suggested() == Names{"Van::price"});
  CHECK(
      Project(
          Files{
              {"a.h",
               point +
                   "struct Van { Box load; int volume() { return load.w * load.h * load.d; } };"}})
          .suggested() == Names{"Van::volume"});
  const auto free =
      Project(Files{{"a.h", point + "inline int volume(const Box& b) { return b.w * b.h * b.d; }"}})
          .json("suggest a.h");
  CHECK(free["suggestions"][0]["host"] == "");
}

TEST_CASE("cold, warm and fully indexed runs agree, and the warm one parses nothing") {
  const Project project(shopFiles());
  const auto cold = project.json("suggest Order --all");
  CHECK(project.json("suggest Order --all") == cold);
  CHECK_FALSE(hasSubstring(project.rehome("suggest Order --all -v").err, "parsed "));
  std::filesystem::remove_all(project.root() / ".rehome");
  CHECK(project.json("index")["parsed"] == 3);
  CHECK(project.json("suggest Order --all") == cold);
  CHECK(project.json("index")["parsed"] == 0);
}

TEST_CASE("without flags it guesses, says so, and finds the same") {
  const Project project(shopFiles(), false);
  CHECK(project.suggested() == envious());
  CHECK(hasSubstring(project.rehome("suggest").err, "flags are guessed"));
}

TEST_CASE("a path or a class narrows the question, and --top counts per class") {
  const Project project(shopFiles());
  CHECK(project.suggested("order.cpp") == envious());
  CHECK(project.suggested("address.cpp").empty());
  CHECK(project.suggested("Order --all").size() == 3);
  CHECK(project.suggested("Order --all --top 1") == envious());
}

TEST_CASE("a path in another project is examined as that project") {
  const Project here;
  const Project there(shopFiles());
  const std::string folder = shellQuoted(there.root().string());
  CHECK(here.json("suggest " + folder) == there.json("suggest"));
  CHECK(hasSubstring(here.rehome("suggest " + folder).out, "cd " + folder + " && rehome apply"));
  CHECK(here.json("explain " + folder + "/order.cpp:6")["suggested"] == true);
}

TEST_CASE("an id survives edits elsewhere") {
  const Project project(shopFiles());
  const auto id = project.json("suggest")["suggestions"][0]["id"];
  project.write("order.cpp", "// A new line.\n" + project.read("order.cpp"));
  CHECK(project.json("suggest")["suggestions"][0]["id"] == id);
}

TEST_CASE("comments and settings suppress a suggestion") {
  const Project project(shopFiles());
  const std::string header = project.read("order.h");
  project.write("order.h", replaceAll(header, "  int shippingCost",
                                      "  // NOLINTNEXTLINE(rehome)\n  int shippingCost"));
  CHECK(project.suggested().empty());
  project.write("order.h", header);
  for (const char* settings : {"ignore = ['Order::shippingCost']", "ignore = ['shop::Ord*']",
                               "exclude = ['order.*']", "threshold = 0.99"}) {
    project.write(".rehome.toml", settings);
    CHECK_MESSAGE(project.suggested().empty(), settings);
  }
}

TEST_CASE("flags win over variables, those over the project's file, and that over the user's") {
  Project project(shopFiles());
  const auto count = [&](const std::string& flags) {
    return project.suggested("Order --all " + flags).size();
  };
  project.write("../home/.config/rehome/config.toml", "top = 1");
  CHECK(count("") == 1);
  project.write(".rehome.toml", "top = 2");
  CHECK(count("") == 2);
  project.environment["REHOME_TOP"] = "1";
  CHECK(count("") == 1);
  CHECK(count("--top 3") == 3);
}

TEST_CASE("a project's settings cannot turn on a model or run a command") {
  const Project project(shopFiles());
  project.write(".rehome.toml", "llm = 'command:touch ran'\nembedder = 'static:a/b'\nexlude = []");
  const auto output = project.json("suggest");
  CHECK(output["warnings"].size() == 3);
  CHECK(hasSubstring(output["warnings"].dump(), "Did you mean 'exclude'?"));
  CHECK(output["suggestions"].size() == 1);
  CHECK_FALSE(isFile(project.root() / "ran"));
}

TEST_CASE("wrong usage names the cause and a remedy") {
  const Project project(shopFiles());
  project.write("other.h", "namespace geo { struct Address { int f(int); int f(char); }; }");
  const std::map<std::string, std::string> said{
      {"suggest Ordre", "Did you mean shop::Order?"},
      {"suggest Address", "geo::Address  (other.h:1)"},
      {"suggest ordr.cpp", "Did you mean order.cpp"},
      {"explain Order::shipingCost", "Did you mean shop::Order::shippingCost?"},
      {"explain geo::Address::f", "'geo::Address::f(char)'"},
      {"explain order.cpp:2", "no function at order.cpp:2"},
      {"sugest", "Did you mean suggest?"},
      {"suggest --top many", "--top: 'many' is not valid"},
      {"suggest -p nowhere", "no compile_commands.json in"},
      {"suggest --embedder magic", "'magic' is no embedder"},
      {"move Order::kilos --to shop::Address --name 'a;b'", "not a C++ identifier"},
      {"apply 000000", "no suggestion has the id"},
      {"undo", "nothing to undo"}};
  for (const auto& [arguments, expected] : said) {
    const CommandResult result = project.rehome(arguments);
    CHECK_MESSAGE(result.status == 2, arguments);
    CHECK_MESSAGE(hasSubstring(result.err, expected), result.err);
    CHECK(result.out == "");
  }
  project.write(".rehome.toml", "top = 3\nexclude = [");
  CHECK(hasSubstring(project.rehome("suggest").err, ".rehome.toml:2:"));
}

TEST_CASE("source text cannot control the terminal") {
  const Project project(shopFiles());
  project.write("order.cpp", replaceAll(project.read("order.cpp"), "to) const {\n",
                                        "to) const { // \x1b]0;x\x07\n"));
  const std::string output =
      project.rehome("suggest").out + project.rehome("move Order::shippingCost --to Address").out;
  CHECK(hasSubstring(output, "]0;x"));
  CHECK_FALSE(hasSubstring(output, "\x1b"));
}

// The crash depended on the addresses of a process, and came in about one run of nine.
TEST_CASE("a file-local template with unresolved calls never crashes the parse") {
  std::string text =
      "int g(int); int g(char); namespace n { int g(int); int g(char); template <class T> int "
      "h(T); }\n";
  for (int i = 0; i < 40; ++i) {
    text += replaceAll(
        "template <class T> static int f#(T t) { return g(t) + n::g(t) + n::h<T>(t); }\n"
        "int u#() { return f#(#); }\n",
        "#", std::to_string(i));
  }
  const Project project(Files{{"a.cpp", text}});
  CHECK_FALSE(hasSubstring(
      project.mustRun("for run in $(seq 40); do rm -rf .rehome; rehome index; done"), "crashed"));
}

TEST_CASE("no library is loaded from the project") {
  const Project project(shopFiles());
  project.write("libsqlite3.so.0", "This is no library, so the loader would stop at it.");
  CHECK(project.suggested() == envious());
}

TEST_CASE("doctor fails for what is broken") {
  const Project project(shopFiles());
  CHECK(project.rehome("doctor").status == 0);
  const CommandResult result = project.rehome("doctor --llm command:false");
  CHECK(result.status == 2);
  CHECK(hasSubstring(result.out, "FAIL model"));
}

}  // namespace
}  // namespace rehome
