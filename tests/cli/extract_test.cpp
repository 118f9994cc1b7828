#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr const char* kExtractions = "suggest --kind extract-method --threshold 0.1";

/// Lines 17 to 24 of a.cpp work out a mean, which the rest of `report` only prints.
std::string reportSource(const std::string& comment = "Compute the mean reading.") {
  return fmt::format(R"(void print(const char* text);
void printNumber(int number);
struct Page {{ int width; int height; int margin; }};

void report(const int* readings, int count, Page& page) {{
  page.width = 80;
  page.height = 60;
  page.margin = page.width / 10;
  print("width");
  printNumber(page.width);
  print("height");
  printNumber(page.height);
  print("margin");
  printNumber(page.margin);
  page.height -= page.margin;

  // {}
  int sum = 0;
  int valid = 0;
  for (int i = 0; i < count; ++i) {{
    if (readings[i] >= 0) sum += readings[i];
    if (readings[i] >= 0) ++valid;
  }}
  const int mean = valid > 0 ? sum / valid : 0;

  print("mean");
  printNumber(mean);
  printNumber(page.height);
  page.height -= 1;
}}
)",
                     comment);
}

nlohmann::json extractionAt(const Project& project, int line, const std::string& flags = "") {
  const nlohmann::json listed = project.json(fmt::format("{} {}", kExtractions, flags));
  for (const auto& one : listed["suggestions"]) {
    if (one["line"] == line) return one;
  }
  FAIL(listed.dump(1));
  return {};
}

TEST_CASE("an extraction is suggested only on request, named, applied by its id and undone") {
  const Project project(Files{{"a.cpp", reportSource()}});
  CHECK(project.json("suggest --all").dump().find("extract-method") == std::string::npos);
  const auto found = extractionAt(project, 17);
  CHECK(found["name"] == "computeMeanReading");
  CHECK(found["method"] == "report");
  CHECK(found["targets"].empty());
  CHECK(found["locations"] == nlohmann::json{{{"file", "a.cpp"}, {"line", 17}, {"end_line", 24}}});

  // The id outlives an edit above it, and the cache.
  project.write("a.cpp", "// Reports.\n" + reportSource());
  const Files before = project.snapshot();
  project.mustRun(fmt::format("rm -r .rehome; rehome apply {} --name meanOf --yes",
                              found["id"].get<std::string>()));
  CHECK(hasSubstring(project.read("a.cpp"), "static int meanOf(const int* readings, int count) {"));
  CHECK(hasSubstring(project.read("a.cpp"), "  const int mean = meanOf(readings, count);\n"));
  project.mustRun("rehome undo");
  CHECK(project.snapshot() == before);
}

TEST_CASE("an id is found again though many smaller runs rank above it") {
  std::string source = "void use(int);\nvoid all() {\n";
  for (int i = 0; i < 15; ++i) source += fmt::format("  int v{0} = {0};\n  use(v{0});\n\n", i);
  const Project project(Files{{"a.cpp", source + "}\n"}});
  const auto found =
      project.json("suggest --kind extract-method --all --min-statements 24 --top 20");
  project.mustRun(
      fmt::format("rehome apply {} --yes", found["suggestions"].back()["id"].get<std::string>()));
}

TEST_CASE("no extraction is suggested where an unknown attribute would refuse it") {
  const Project project(Files{{"a.cpp", reportSource()}});
  project.edit("a.cpp", "void report(", "[[vendor::realtime]] void report(");
  CHECK(project.json(kExtractions)["suggestions"].empty());
  project.edit("a.cpp", "vendor::realtime", "gnu::cold");
  CHECK(extractionAt(project, 17)["apply"] == "automatic");
}

TEST_CASE("settings and comments silence extractions") {
  const Project project(Files{{"a.cpp", reportSource()}});
  const auto count = [&](const std::string& flags) {
    return project.json("suggest --kind extract-method --all " + flags)["suggestions"].size();
  };
  CHECK(count("") == 3);
  CHECK(count("--top 1") == 1);
  CHECK(count("--min-statements 40") == 0);
  CHECK(count("--min-score 1") == 1);
  CHECK(count("--ignore report") == 0);
  project.edit("a.cpp", "Page& page) {", "Page& page) {  // NOLINT(rehome)");
  CHECK(count("") == 0);
  CHECK(project.rehome("suggest --kind extract").status == 2);
}

TEST_CASE("every format shows an extraction") {
  const Project project(Files{{"a.cpp", reportSource()}});
  for (const auto& [format, text] :
       Files{{"text", "a.cpp:17: suggestion: extract computeMeanReading from report"},
             {"github", "::notice file=a.cpp,line=17,endLine=24,"},
             {"markdown", "#### Extract `computeMeanReading` from `report`"},
             {"html", "<h3>Extract <code>computeMeanReading</code> from"},
             {"sarif", R"("name": "ExtractMethod")"}}) {
    const std::string output =
        project.rehome(fmt::format("{} --format {}", kExtractions, format)).out;
    CHECK_MESSAGE(hasSubstring(output, text), output);
  }
}

TEST_CASE("a model chooses among fragments, and its name is used only if it is free") {
  const Project project(Files{{"a.cpp", reportSource()}});
  const auto nameAfter = [&](const std::string& suggested) {
    const std::string file = fmt::format("reply{}.json", suggested.size());
    project.write(file,
                  editing({{"lines_1_to_99"}, {"lines_17_to_24", suggested, 0.9, "One job."}}));
    const auto listed = project.json(fmt::format("{} --llm 'command:cat {}'", kExtractions, file));
    CHECK(listed["llm"]["discarded"]["H3"] == 1);
    CHECK(listed["suggestions"][0]["line"] == 17);
    CHECK(listed["suggestions"][0]["model_reason"] == "One job.");
    return listed["suggestions"][0];
  };
  CHECK(nameAfter("f(); evil")["name"] == "computeMeanReading");
  CHECK(nameAfter("printNumber")["name"] == "computeMeanReading");
  const auto named = nameAfter("average_of_valid");
  CHECK(named["name"] == "averageOfValid");
  project.mustRun("rehome apply --yes " + named["id"].get<std::string>());
  CHECK(hasSubstring(project.read("a.cpp"), "averageOfValid(readings, count)"));
}

TEST_CASE("a fragment that envies a class is extracted and moved as one edit") {
  const Project project(Files{{"parcel.h", R"(#pragma once
class Parcel {
 public:
  int width() const { return width_; }
  int height() const { return height_; }
  int depth() const { return depth_; }

 private:
  int width_ = 1, height_ = 2, depth_ = 3;
};
)"},
                              {"a.cpp", R"(#include "parcel.h"
void note(int number);
void ship(const Parcel& parcel, int day, int fee) {
  note(day);
  note(fee);
  note(day + fee);

  // Measure the girth.
  int longest = parcel.width();
  if (parcel.height() > longest) longest = parcel.height();
  if (parcel.depth() > longest) longest = parcel.depth();
  const int girth = 2 * (parcel.width() + parcel.height() + parcel.depth() - longest);

  note(girth * fee);
  note(day - fee);
  note(day);
}
)"}});
  const Files before = project.snapshot();
  const auto found = extractionAt(project, 8, "--all");
  REQUIRE(found["targets"].size() == 1);
  CHECK(found["targets"][0]["class"] == "Parcel");
  project.mustRun("rehome apply --yes " + found["id"].get<std::string>());
  CHECK(hasSubstring(project.read("a.cpp"), "const int girth = parcel.measureGirth();"));
  CHECK(hasSubstring(project.read("parcel.h"), "int measureGirth() const"));
  project.mustRun("rehome undo");
  CHECK(project.snapshot() == before);

  // Parcel could not use what only the function's own class may.
  project.edit("a.cpp", "void ship(",
               "class Depot {\n  static int padding();\n  void ship(const Parcel&, int, "
               "int);\n};\nvoid Depot::ship(");
  CHECK(extractionAt(project, 12, "--all")["targets"].size() == 1);
  project.edit("a.cpp", "- longest)", "- longest + padding())");
  CHECK(extractionAt(project, 12, "--all")["targets"].empty());
}

TEST_CASE("the chat lists, shows, applies, dismisses and extracts") {
  const Project project(Files{{"a.cpp", reportSource()}});
  const std::string id = extractionAt(project, 17)["id"];
  const auto talk = [&](const std::string& lines) {
    const CommandResult result = project.rehome("chat --threshold 0.1", lines);
    return result.out + result.err;
  };
  const std::string output = talk(
      fmt::format("what should I extract?\nshow {}\nwhy\napply it\ny\nundo\ndismiss {}\n", id, id));
  for (const char* text : {"extract computeMeanReading from report", "24 |   const int mean",
                           "Done: extract", "Undone:", "Dismissed extract-method for report."})
    CHECK_MESSAGE(hasSubstring(output, text), output);
  CHECK(project.json(kExtractions)["suggestions"].empty());
  talk("restore report\nextract a.cpp:6-8 as layOut\ny\n");
  CHECK(hasSubstring(project.read("a.cpp"), "static void layOut(Page& page) {"));
  CHECK_FALSE(project.json(std::string(kExtractions) + " --all")["suggestions"].empty());
}

TEST_CASE("check reports a function that the change makes long, and not one that was") {
  const Project project(Files{{"a.cpp", "void report() {}\n"}});
  project.mustRun("git init -q && git add . && git commit -qm short");
  project.write("a.cpp", reportSource());
  const std::string command = "check --kind extract-method --threshold 0.1";
  CHECK(project.json(command)["suggestions"][0]["change"] == "introduced");
  CHECK(project.rehome(command + " --strict").status == 1);
  CHECK_FALSE(hasSubstring(project.json("check --threshold 0.1").dump(), "extract-method"));
  project.mustRun("git commit -qam long");
  project.edit("a.cpp", "= 80", "= 72");
  CHECK(project.json(command)["suggestions"].empty());
}

TEST_CASE("a function of a thousand statements is ranked") {
  std::string source = "void use(int);\nvoid huge(int v0) {\n";
  for (int i = 1; i < 500; ++i)
    source += fmt::format("  int v{0} = v{1} + 1;\n  use(v{0});\n", i, i - 1);
  const Project project(Files{{"a.cpp", source + "}\n"}});
  CHECK(project.json("suggest --kind extract-method --all")["suggestions"].size() == 3);
}

TEST_CASE("extract rejects what names no lines") {
  const Project project(Files{{"a.cpp", reportSource()}});
  for (const char* lines : {"a.cpp", "a.cpp:9-3", "a.cpp:0-3", "a.cpp:6-999", "b.cpp:1-2"})
    CHECK_MESSAGE(project.rehome(fmt::format("extract {} --name f", lines)).status == 2, lines);
  CHECK(project.rehome("extract a.cpp:6-8 --name 'f()'").status == 2);
  for (const char* lines : {"1-2", "5-8", "16-17", "21-24"})
    CHECK_MESSAGE(project.rehome(fmt::format("extract a.cpp:{} --name f", lines)).status == 3,
                  lines);
}

}  // namespace
}  // namespace rehome
