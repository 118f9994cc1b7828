// What a first run shows: only the project's own code, no idioms, few entries and no bad names.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/terminal.h"

namespace rehome {
namespace {

TEST_CASE("another party's code is left out and named, but may still be edited") {
  Files files{{"LICENSE", "Copyright (c) 2024 Harbour Tools Ltd.\n"},
              {"app.cpp", "void run() {}\n"}};
  for (const auto& [path, text] : shopFiles())
    files["kit/" + path] = "// Copyright 2011 Quarry\x1b[2J Corp.\n\n" + text;
  const Project project(files);
  const nlohmann::json output = project.json("suggest");
  CHECK(output["suggestions"].empty());
  CHECK(output["left_out"][0]["path"] == "kit");
  const std::string text = project.rehome("suggest").out;
  CHECK(hasSubstring(text, "Left out: kit ("));
  CHECK(hasSubstring(text, "copyright Quarry"));
  CHECK_FALSE(hasSubstring(text, "\x1b"));
  CHECK(hasSubstring(project.rehome("suggest kit").err, "-linguist-vendored in .gitattributes"));
  CHECK(project.rehome("move Order::shippingCost --to Address --diff").status == 0);
  project.write(".gitattributes", "kit/** -linguist-vendored\n");
  CHECK(project.suggested().size() == 1);
}

TEST_CASE("a library for testing is the project's own code, and its tests are not") {
  const auto suggestionsIn = [](const std::string& folder, const std::string& offered) {
    Files files{{"include/" + offered + "/version.h", ""}};
    for (const auto& [path, text] : shopFiles()) files[folder + path] = text;
    return Project(files).suggested().size();
  };
  CHECK(suggestionsIn("src/ShopTest/", "ShopTest") == 1);
  CHECK(suggestionsIn("src/ShopTest/", "Shop") == 0);
  CHECK(suggestionsIn("tests/ShopTest/", "ShopTest") == 0);
}

TEST_CASE("designs that envy on purpose are not suggested, though plain envy of that shape is") {
  const std::string reads = "{ return t.width * t.height + t.depth * t.width - t.height; }";
  const std::string fields = "int width, height, depth;";
  const std::string methods = "void grow() { ++width; ++height; ++depth; }";
  const auto suggested = [](const std::string& text) {
    return Project({{"a.h", text}, {"a.cpp", "#include \"a.h\"\n"}}).suggested();
  };
  const auto envious = [&](const std::string& target, const std::string& method) {
    return fmt::format(
        "struct {0} {{ {1} {2} }};\nstruct Shelf {{\n  int rows;\n  void add() {{ rows += 2; }}\n"
        "  int {3}(const {0}& t) const {4}\n}};\n",
        target, fields, methods, method, reads);
  };
  CHECK(suggested(envious("Crate", "bulk")).size() == 1);
  CHECK(suggested(envious("Trip", "visitCost")).size() == 1);
  CHECK(suggested(envious("ShelfPrivate", "bulk")).empty());
  CHECK(suggested(envious("SizeVisitor", "accept")).empty());
  CHECK(suggested(fmt::format("extern \"C\" {{ struct crate {{ {} }}; }}\n"
                              "struct Shelf {{ int rows; int bulk(const crate& t) const {} }};\n",
                              fields, reads))
            .empty());
  CHECK(suggested(fmt::format("struct Crate {{ {} {} }};\nstruct Shelf {{\n  int rows;\n"
                              "  void measure(int n, Crate& out) const {{\n"
                              "    out.width = n; out.height = 2 * n; out.depth = out.width + "
                              "out.height;\n  }}\n}};\n",
                              fields, methods))
            .empty());
  CHECK(suggested("struct List { int size() const; int at(int) const; bool empty() const; };\n"
                  "int List::size() const { return at(0) + 1; }\n"
                  "struct Shelf {\n  int rows;\n  int heaviest(const List& t) const {\n"
                  "    if (t.empty()) return 0;\n    return t.at(t.size() - 1);\n  }\n};\n")
            .empty());
}

TEST_CASE("no suggested extraction holds half of a pair, and each is listed once") {
  const Project project(Files{{"a.cpp", R"(struct Mutex { void lock(); void unlock(); };
void blockSignals(bool);

void step(int);
template <class T> struct Pump {
  Mutex mutex;
  void run(T n);
};
template <class T> void Pump<T>::run(T n) {
  step(1);
  mutex.lock();
  step(2);
  step(3);
  mutex.unlock();
  step(4);
  blockSignals(true);
  step(5);
  step(6);
  blockSignals(false);
  step(n);
}
template struct Pump<int>;
template struct Pump<long>;
)"}});
  const nlohmann::json found =
      project.json("suggest --kind extract-method --all --top 50")["suggestions"];
  std::set<std::pair<int, int>> runs;
  for (const auto& one : found) {
    const int first = one["locations"][0]["line"];
    const int last = one["locations"][0]["end_line"];
    CHECK(runs.emplace(first, last).second);
    const auto holds = [&](int line) { return first <= line && line <= last; };
    CHECK(holds(11) == holds(14));
    CHECK(holds(16) == holds(19));
  }
  CHECK(runs.contains({11, 14}));
}

TEST_CASE("the first screen has the best few, related hints as one, and a count of the rest") {
  Files files;
  for (int file = 0; file < 8; ++file) {
    for (int i = 0; i < 3; ++i)
      files[fmt::format("f{}.cpp", file)] += fmt::format(
          "int n{0} = 0;\nint up{0}() {{ return ++n{0}; }}\nint down{0}() {{ return --n{0}; }}\n",
          (3 * file) + i);
  }
  const Project project(files);
  const auto entriesOf = [&](const std::string& flags) {
    return split(project.rehome("suggest --kind broad-variable " + flags).out, "suggestion: ")
               .size() -
           1;
  };
  const std::string text = project.rehome("suggest --kind broad-variable").out;
  CHECK(
      hasSubstring(text, "2 more like it: rehome suggest f0.cpp --kind broad-variable --limit 0"));
  CHECK(hasSubstring(text, "Not shown: 18 broad-variable."));
  CHECK(entriesOf("") == 6);
  CHECK(entriesOf("--limit 2") == 2);
  CHECK(entriesOf("--limit 0") == 24);
  CHECK(entriesOf("--all") == 24);
  CHECK(project.json("suggest --kind broad-variable")["suggestions"].size() == 24);
  CHECK(project.rehome("suggest --limit -1").status == 2);
}

TEST_CASE("in a grown file, a short number among other literals stays below the threshold") {
  std::string text = "int version();\n";
  for (int i = 0; i < 3; ++i)
    text += fmt::format("bool has{0}(int version) {{ return version >= 450; }}\n", i);
  const Project project(Files{{"a.cpp", text}});
  CHECK(project.json("suggest --kind duplicate-constant")["suggestions"].size() == 1);
  for (int i = 0; i < 80; ++i)
    text += fmt::format("bool since{0}(int version) {{ return version >= {0}; }}\n", 500 + (3 * i));
  project.write("a.cpp", text);
  CHECK(project.json("suggest --kind duplicate-constant")["suggestions"].empty());
  CHECK(project.json("suggest --kind duplicate-constant --all")["suggestions"].size() == 1);
}

const Files kUnnamedNumber{{"a.cpp", R"(int mix(int a, int b);
int first(int a) { return mix(a, 48271); }
int second(int a) { return mix(a + 1, 48271); }
int third(int a) { return mix(a + 2, 48271); }
)"}};

TEST_CASE("where the code suggests no name, rehome asks for one") {
  const Project project(kUnnamedNumber);
  const std::string suggest = "suggest --all --kind duplicate-constant";
  const nlohmann::json hint = project.json(suggest)["suggestions"][0];
  const std::string id = hint["id"];
  CHECK(hint["name"] == "");
  CHECK(hint["needs_name"] == true);
  CHECK(hasSubstring(project.rehome(suggest).out, "rehome apply " + id + " --name NAME"));

  SUBCASE("a script gets a stand-in and a warning") {
    const CommandResult result = project.rehome("apply --yes " + id);
    CHECK(result.status == 0);
    CHECK(hasSubstring(result.err, "stands in. Give a better one with --name"));
    CHECK_FALSE(hasSubstring(project.read("a.cpp"), "NAME"));
  }
  SUBCASE("the placeholder is no name") {
    CHECK(project.rehome("apply --yes --name NAME " + id).status == 2);
  }
  SUBCASE("a person is asked") {
    Terminal terminal(project.asUser({"rehome", "apply", id}), project.root());
    terminal.await("What should it be called?");
    terminal.type("kMultiplier\n");
    terminal.await("[y/N]");
    terminal.type("y\n");
    terminal.await("Done: declare kMultiplier");
    CHECK(hasSubstring(project.read("a.cpp"), "mix(a + 2, kMultiplier)"));
  }
  SUBCASE("a comment beside the number names it") {
    project.edit("a.cpp", "mix(a, 48271); }", "mix(a, 48271); }  // the Lehmer multiplier");
    CHECK(project.json(suggest)["suggestions"][0]["name"] == "kLehmerMultiplier");
  }
}

TEST_CASE("a suggested class promises only the members that apply moves") {
  const Project project(Files{{"job.cpp", R"(
struct Loud { explicit Loud(int id); int id; };
class Job {
 public:
  Job() : first_(1), noteSecond_(2) {}
  void note(int n) { ++noteLines_, noteTotal_ += n; }
  int noteCount() const { return noteLines_ + noteTotal_; }
  int noteId() const { return noteSecond_.id + noteLines_; }
  virtual int run() { return first_.id + step_ + limit_; }
  virtual int stop() { return first_.id - step_ - limit_; }
  virtual int pause() { return first_.id * step_ * limit_; }
  virtual int wake() { return step_ * limit_; }

 private:
  int noteLines_ = 0;
  int noteTotal_ = 0;
  int step_ = 1;
  int limit_ = 5;
  Loud first_;
  Loud noteSecond_;
};
)"}});
  const std::string text = oneLine(project.rehome("suggest --all --kind extract-class Job").out);
  CHECK(hasSubstring(text, "3 methods and 2 fields move"));
  CHECK(hasSubstring(text, "`noteSecond_` cannot move, and stays."));
}

}  // namespace
}  // namespace rehome
