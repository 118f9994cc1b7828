// What rehome writes for other readers: the formats, the man page, completions and the manual.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "cli/arguments.h"
#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"
#include "tests/harness/terminal.h"

namespace rehome {
namespace {

constexpr std::string_view kOddName = "<b>ü, 100%: `[x](y)` @all.cpp";

/// The envious method lies in a file whose name and text are markup in every format.
Files oddShop() {
  Files files = shopFiles();
  files[std::string(kOddName)] = replaceAll(files["order.cpp"], "950;", "950;  // </pre><script>");
  files.erase("order.cpp");
  return files;
}

TEST_CASE("an annotation is one line, whose file's name stays text") {
  const std::string output = Project(oddShop()).rehome("suggest --format github").out;
  CHECK(
      output.starts_with("::notice file=<b>ü%2C 100%25%3A `[x](y)` @all.cpp,line=6,title=Move "
                         "shop%3A%3AOrder%3A%3AshippingCost to shop%3A%3AAddress::Move "));
  CHECK(hasSubstring(output, "%0ANext: rehome apply "));
  CHECK(output.find('\n') == output.size() - 1);
}

TEST_CASE("suggestions beyond GitHub's ten annotations are counted") {
  std::string source = "struct Box { int w, h, d; };\n";
  for (int i = 0; i < 12; ++i)
    source += fmt::format("struct Van{} {{ int load(Box b) {{ return b.w * b.h * b.d; }} }};\n", i);
  const Project project(Files{{"a.h", source}});
  CHECK(hasSubstring(project.rehome("suggest --all --format github").err, "This log has 2 more."));
  CHECK_FALSE(hasSubstring(project.rehome("suggest Van1 --all --format github").err, "GitHub"));
}

TEST_CASE("in Markdown, names and a model's words stay text") {
  const Project project(oddShop());
  project.write(
      "reply", moving({{"shippingCost", "shop::Address", 0.9, "ask @all about <img> and *this*"}}));
  const std::string output =
      project.rehome("suggest --format markdown --llm 'command:cat reply'").out;
  CHECK(hasSubstring(output, "#### Move `shop::Order::shippingCost` to `shop::Address`\n"));
  CHECK(hasSubstring(output, fmt::format("`` {}:6 ``", kOddName)));
  CHECK_MESSAGE(hasSubstring(output, R"(model says: "ask @&#8288;all about \<img\> and \*this\*")"),
                output);
}

TEST_CASE("the HTML report stands alone, and draws each pull as wide as it is") {
  const Project project(oddShop());
  const std::string page = project.rehome("suggest --format html").out;
  for (const char* part :
       {"<h2>shop::Order</h2>", "<title>shop::Address</title>", "&#60;script&#62;",
        R"(<path class="move" stroke-width="6")", "<title>4 members</title>",
        R"(<path class="own" stroke-width="1.5")", "Diff, not yet verified",
        "<ins>+int Address::shippingCost(const Order&#38; "})
    CHECK_MESSAGE(hasSubstring(page, part), part);
  for (const char* part : {"<script", "<b>ü", "src=", "href=", "<h2>shop::Address"})
    CHECK_FALSE_MESSAGE(hasSubstring(page, part), part);
  CHECK(hasSubstring(project.rehome("suggest --format html --diffs 0").out,
                     "Left out the diffs of 1 suggestion"));
  CHECK(hasSubstring(project.rehome("suggest Address --format html").out, "<h2>shop::Address"));
}

TEST_CASE("a format from the settings does not break the commands that lack it") {
  const Project project(shopFiles());
  project.write(".rehome.toml", "format = 'github'");
  CHECK(project.rehome("suggest").out.starts_with("::notice"));
  CHECK(project.rehome("explain Order::total").out.starts_with("order.cpp:"));
}

TEST_CASE("SARIF links to each related place, and leaves the line's hash to GitHub") {
  const auto firstResult = [](const Project& project, const std::string& arguments) {
    const std::string log = project.rehome("suggest --format sarif " + arguments).out;
    return nlohmann::json::parse(log).at("runs").at(0).at("results").at(0);
  };
  const Project shop(shopFiles());
  shop.edit("order.cpp", "to) const {\n", "to) const {  // ü🚚\n");
  const auto move = firstResult(shop, "");
  CHECK(hasSubstring(move.at("message").dump(), "Target: [shop::Address](1). Next: rehome"));
  CHECK(move.at("relatedLocations").at(0).at("id") == 1);
  CHECK(move.at("locations").at(0).at("physicalLocation").at("region") ==
        nlohmann::json{{"startLine", 6}, {"startColumn", 1}, {"endLine", 6}, {"endColumn", 59}});
  CHECK(move.at("partialFingerprints").contains("rehomeId/v1"));
  CHECK_FALSE(move.at("partialFingerprints").contains("primaryLocationLineHash"));

  const std::string original = shop.read("order.cpp");
  const std::size_t start = original.find("  int cents");
  const std::string body = original.substr(start, original.find("  return cents") - start);
  for (const char* name : {"a", "[b]"}) {
    shop.write(fmt::format("{}.cpp", name),
               fmt::format("#include \"address.h\"\nint fee(const shop::Address& to) {{\n{}"
                           "  if (to.zone() > 3) cents += to.zone() * 60;\n"
                           "  if (cents > 2000) cents = 2000;\n  return cents;\n}}\n",
                           body));
  }
  shop.mustRun("rm order.* main.cpp; sed -i s/fee/toll/ a.cpp; mv a.cpp A.cpp");
  const std::string copies =
      firstResult(shop, "--all --kind duplicate-code").at("message").at("text");
  CHECK_MESSAGE(hasSubstring(copies, R"(Also at [\[b\].cpp:)"), copies);
}

TEST_CASE("SARIF follows its schema" * doctest::test_suite("sarif")) {
  const auto schema = environmentVariable("SARIF_SCHEMA");
  REQUIRE_MESSAGE(schema.has_value(), "run this through ctest -R sarif");
  const Project project(oddShop(), false);
  const auto validate = [&](const std::string& log) {
    project.write("log.sarif", log);
    return project.shell("/usr/bin/python3 -m jsonschema -i log.sarif " + shellQuoted(*schema));
  };
  for (const char* command : {"suggest --all", "check address.cpp", "check ."}) {
    const CommandResult verdict =
        validate(project.rehome(command + std::string(" --format sarif")).out);
    CHECK_MESSAGE(verdict.status == 0, verdict.err);
  }
  const std::string log = project.read("log.sarif");
  CHECK(validate(replaceAll(log, "\"note\"", "\"remark\"")).status == 1);
  const auto result = nlohmann::json::parse(log)["runs"][0]["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
        "%3Cb%3E%C3%BC%2C%20100%25%3A%20%60%5Bx%5D%28y%29%60%20%40all.cpp");
  CHECK(result["relatedLocations"][0]["message"]["text"] == "shop::Address");
}

TEST_CASE("the man page has every command and option, and formats without a warning") {
  const CommandResult page =
      Project().shell("rehome generate man | MANWIDTH=200 man --warnings -l -");
  CHECK(page.err == "");
  const ProgramGuide guide = describeProgram();
  for (const CommandGuide& command : guide.commands) {
    CHECK_MESSAGE(hasSubstring(page.out, "\n   rehome " + command.name), command.name);
    for (const OptionGuide& option : command.options)
      CHECK_MESSAGE(hasSubstring(page.out, "--" + option.name), option.name);
  }
  for (const char* part : {"rehome move METHOD\n", "-p, --build-dir DIR\n", "/dismiss WHAT"})
    CHECK_MESSAGE(hasSubstring(page.out, part), part);
}

TEST_CASE("each shell completes commands, options and their values") {
  Project project;
  project.environment["TERM"] = "xterm";
  project.write("outdir/unique.cpp", "");
  project.mustRun(
      "for shell in bash zsh fish; do rehome generate $shell >$shell; done; mv zsh _rehome");
  const std::map<std::string, std::string> completed{{"sugg", "suggest"},
                                                     {"check --stag", "--staged"},
                                                     {"hook uni", "uninstall"},
                                                     {"suggest --format sar", "sarif"},
                                                     {"suggest --format=git", "github"},
                                                     {"mine --ran", "--range"},
                                                     {"index -p outd", "outdir/"},
                                                     {"check outdir/uni", "unique.cpp"}};
  Terminal bash(project.asUser({"bash", "--norc"}), project.root());
  Terminal zsh(project.asUser({"zsh", "-f"}), project.root());
  bash.type("source ./bash; rehome() { echo \"got($*)\"; }; PS1=ready$?\r");
  zsh.type(
      "fpath+=($PWD); autoload compinit; compinit -uD; rehome() { echo \"got($*)\"; }; "
      "PS1=ready$?\r");
  for (const auto& [typed, whole] : completed) {
    CAPTURE(std::string(typed));
    for (Terminal* shell : {&bash, &zsh}) {
      shell->awaitPrompt("ready0");
      shell->type("rehome " + typed + "\t\r");
      shell->await("got(" + typed.substr(0, 4));
      const std::string line = typed.substr(0, 4) + shell->await(")");
      // zsh takes a folder's slash away again at the end of a line.
      CHECK_MESSAGE(hasSubstring(line, whole.substr(0, whole.find('/'))), line);
    }
    CHECK(hasSubstring(
        project.mustRun("fish -Nc 'source fish; complete -C \"rehome " + typed + "\"'"), whole));
  }
}

/// The README and each page of docs/, by their paths.
Files manualPages() {
  const Path root = REHOME_SOURCE_DIR;
  Files pages{{(root / "README.md").string(), readFile(root / "README.md")}};
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs"))
    pages[entry.path().string()] = readFile(entry.path());
  return pages;
}

std::vector<std::string_view> blocksIn(std::string_view page, const std::string& language) {
  auto blocks = split(page, "```" + language + "\n");
  blocks.erase(blocks.begin());
  for (std::string_view& block : blocks) block = block.substr(0, block.find("```"));
  return blocks;
}

/// The example, in a repository whose first commit is yet to come.
struct ExampleShop : Project {
  ExampleShop() : Project({}, false) {
    mustRun(fmt::format("cp -r {}/examples/shop/* .; git init -q; git add .",
                        shellQuoted(REHOME_SOURCE_DIR)));
  }
};

TEST_CASE("the README's commands work") {
  const std::string readme = readFile(Path(REHOME_SOURCE_DIR) / "README.md");
  const ExampleShop shop;
  int commands = 0;
  for (const std::string_view block : blocksIn(readme, "sh")) {
    for (const std::string_view line : split(block, "\n")) {
      if (!line.starts_with("rehome ")) continue;
      Terminal terminal(shop.asUser(inShell(std::string(line))), shop.root());
      terminal.type("y\r");
      CHECK_MESSAGE(terminal.finish() == 0, line);
      ++commands;
    }
  }
  CHECK(commands > 3);
}

/// In a transcript, "$ " starts a command, a prompt starts a typed line, and "..." leaves lines
/// out.
void checkTranscript(std::string_view transcript, const Project& project) {
  std::string script;
  std::string typed;
  std::string shown;
  for (const std::string_view line : split(transcript.substr(0, transcript.size() - 1), "\n")) {
    const bool isCommand = line.starts_with("$ ");
    (isCommand ? script : shown).append(line.substr(isCommand ? 2 : 0)).append("\n");
    for (const std::string_view prompt : {"rehome> ", "[y/N] "}) {
      if (hasSubstring(line, prompt)) typed.append(split(line, prompt).back()).append("\n");
    }
  }
  const CommandResult result = project.shell(
      fmt::format("set -e; exec 2>&1; printf %s {} | {{\n{}}}", shellQuoted(typed), script));
  CHECK_MESSAGE(result.status == (hasSubstring(shown, ": refused: ") ? 3 : 0), result.out);
  std::size_t at = 0;
  for (const std::string_view part : split(shown, "...\n")) {
    at = result.out.find(part, at);
    REQUIRE_MESSAGE(at != std::string::npos, "missing:\n", part, "\nin:\n", result.out);
    at += part.size();
  }
}

TEST_CASE("the manual's transcripts are real") {
  int checked = 0;
  for (const auto& [path, page] : manualPages()) {
    const auto transcripts = blocksIn(page, "console");
    if (transcripts.empty()) continue;
    // A reader follows a page from top to bottom, in one copy of the example.
    const ExampleShop shop;
    for (const std::string_view transcript : transcripts) {
      checkTranscript(transcript, shop);
      ++checked;
    }
  }
  CHECK(checked > 5);
}

/// Runs the commands of a line such as "After `rehome suggest --kind K` and `rehome apply ID`:".
void runCommandsOf(std::string_view caption, const Project& project) {
  std::string id;
  const auto quoted = split(caption, "`rehome ");
  for (const std::string_view rest : std::span(quoted).subspan(1)) {
    const std::string command(split(rest, "`").front());
    if (command.starts_with("suggest")) {
      id = project.json(command).at("suggestions").at(0).at("id").get<std::string>();
    } else {
      project.mustRun(fmt::format("rehome {} --yes", replaceAll(command, "ID", id)));
    }
  }
}

// An example is the line "Before:", the text of a.cpp, a line of commands, and the new text.
TEST_CASE("the manual's examples give the code that they show") {
  int checked = 0;
  for (const auto& [path, page] : manualPages()) {
    const auto examples = split(page, "\nBefore:\n");
    for (const std::string_view example : std::span(examples).subspan(1)) {
      const auto code = blocksIn(example, "cpp");
      const std::string_view caption = split(split(example, "\nAfter ").at(1), "\n").front();
      const Project project(Files{{"a.cpp", std::string(code.at(0))}});
      runCommandsOf(caption, project);
      CHECK_MESSAGE(project.read("a.cpp") == std::string(code.at(1)), std::string(caption));
      ++checked;
    }
  }
  CHECK(checked > 5);
}

/// The heading "## Extract, then move" has the anchor "extract-then-move".
std::set<std::string> anchorsIn(std::string_view page) {
  std::set<std::string> anchors;
  for (const std::string_view line : split(page, "\n")) {
    if (!line.starts_with("##")) continue;
    std::string anchor = replaceAll(toLower(line.substr(line.find(' ') + 1)), " ", "-");
    std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; });
    anchors.insert(anchor);
  }
  return anchors;
}

TEST_CASE("the manual's links lead to files and headings that exist") {
  for (const auto& [path, page] : manualPages()) {
    const auto links = split(page, "](");
    for (const std::string_view rest : std::span(links).subspan(1)) {
      const std::string link(split(rest, ")").front());
      if (link.starts_with("https://")) continue;
      const auto parts = split(link, "#");
      const Path file = parts[0].empty() ? Path(path) : Path(path).parent_path() / parts[0];
      const std::string problem = fmt::format("{} links to {}", path, link);
      const bool leadsSomewhere =
          std::filesystem::exists(file) &&
          (parts.size() == 1 || anchorsIn(readFile(file)).contains(std::string(parts[1])));
      CHECK_MESSAGE(leadsSomewhere, problem);
    }
  }
}

TEST_CASE("the files and folders that the architecture page names exist") {
  const Path source = REHOME_SOURCE_DIR;
  const std::string page = readFile(source / "docs/architecture.md");
  std::size_t named = 0;
  for (const std::string_view code : split(page, "`")) {
    const bool isPath = hasSubstring(code, "/") && !hasSubstring(code, " ") &&
                        !hasSubstring(code, "KIND") && isFolder(source / split(code, "/").front());
    if (!isPath) continue;
    ++named;
    CHECK_MESSAGE(std::filesystem::exists(source / code), std::string(code));
  }
  CHECK(named > 30);
}

}  // namespace
}  // namespace rehome
