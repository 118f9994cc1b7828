#include "support/ignore_rules.h"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/property.h"

namespace rehome {
namespace {

using Patterns = std::vector<std::string>;

bool isIgnored(const std::string& file, const Patterns& patterns) {
  return IgnoreRules(patterns).ignores(file);
}

std::string anyOneOf(const std::vector<std::string>& choices) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(choices));
}

std::string anyPattern() {
  std::string pattern = anyOneOf({"", "", "", "", "/", "!", "!", "!", "!/", "#"});
  pattern += anyOneOf({"", "", "", "", "a/", "b/", "*/", "**/", "a/**/", "a/b/", "**/b/"});
  pattern += anyOneOf({"a", "b", "c", "*", "**", "?", "[ab]", "[!a]", "*.cpp", "x.*", "x.cpp",
                       "y.h", "\\!n", "\\#n", "s\\*", "t\\ ", "t"});
  return pattern + anyOneOf({"", "", "", "", "/", " "});
}

TEST_CASE("any patterns ignore the files that git ignores") {
  std::vector<std::string> files;
  for (const std::string folder : {"", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/c.d/b/"}) {
    for (const char* name : {"x.cpp", "y.h", "c", "!n", "#n", "s*", "sx", "t "})
      files.push_back(folder + name);
  }
  const Project project;
  for (const std::string& file : files) project.write(file, "");
  project.write("../files", join(files, "\n") + "\n");
  project.mustRun("git init -q");
  checkProperty([&] {
    Patterns patterns(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(1, 7)));
    for (std::string& pattern : patterns) pattern = anyPattern();
    RC_LOG() << join(patterns, "\n");
    project.write(".gitignore", join(patterns, "\n") + "\n");
    const IgnoreRules rules(patterns);
    std::string ignored;
    for (const std::string& file : files) {
      if (rules.ignores(file)) ignored += file + "\n";
    }
    RC_ASSERT(ignored == project.shell("git check-ignore --stdin <../files").out);
  });
}

TEST_CASE("a negation brings back a file, unless its folder is ignored") {
  CHECK_FALSE(isIgnored("old/keep.cpp", {"old/*", "!keep.cpp"}));
  CHECK(isIgnored("old/other.cpp", {"old/*", "!keep.cpp"}));
  CHECK(isIgnored("old/keep.cpp", {"old/", "!old/keep.cpp"}));
  CHECK(isIgnored("old/keep.cpp", {"!keep.cpp", "old/*"}));
}

TEST_CASE("a pattern may start with a dot, or have the separators of Windows") {
  for (const std::string pattern :
       {"./src", ".\\src", "src\\gen", "src\\gen\\", "src\\gen\\*.cpp"}) {
    CAPTURE(pattern);
    CHECK(isIgnored("src/gen/a.cpp", {pattern}));
    CHECK_FALSE(isIgnored("lib/src/gen/a.cpp", {pattern}));
  }
}

TEST_CASE("a pattern without a name ignores nothing") {
  CHECK_FALSE(isIgnored("src/a.cpp", {"", " ", "/", "!", "!/", "//", "./", "\\"}));
}

}  // namespace
}  // namespace rehome
