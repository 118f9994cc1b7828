#include "index/cache/versions.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "index/cache/store.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// The generated definitions, for a checkout that holds these files.
std::string versionsOf(const Files& files) {
  const Project checkout(files);
  std::string paths;
  for (const auto& [path, text] : files) paths += path + "\n";
  checkout.write("paths.txt", paths);
  checkout.mustRun("cmake -DROOT=\"$PWD\" -DSOURCES=paths.txt -DOUTPUT=versions.cpp -P " +
                   shellQuoted(REHOME_SOURCE_DIR "/cmake/HashSources.cmake"));
  return checkout.read("versions.cpp");
}

void runSql(const Project& project, const std::string& file, const std::string& sql) {
  project.mustRun(fmt::format(
      "python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])' "
      "{} {}",
      file, shellQuoted(sql)));
}

TEST_CASE("a version changes with the sources that it covers, and not with the checkout's place") {
  const Files sources{{"index/facts.h", "a"}, {"retrieval/a.cpp", "b"}, {"pipeline/a.cpp", "c"}};
  const std::string before = versionsOf(sources);
  const auto changedBy = [&](const std::string& path) {
    Files edited = sources;
    edited[path] += " ";
    const std::string after = versionsOf(edited);
    std::vector<std::string> changed;
    for (const std::string_view line : split(after, "\n")) {
      for (const std::string name : {"index", "retrieval", "program"}) {
        if (hasSubstring(line, name + "Version") && !hasSubstring(before, line))
          changed.push_back(name);
      }
    }
    return join(changed, " ");
  };
  CHECK(versionsOf(sources) == before);
  CHECK(changedBy("index/facts.h") == "index retrieval program");
  CHECK(changedBy("support/new.h") == "index retrieval program");
  CHECK(changedBy("retrieval/a.cpp") == "retrieval program");
  CHECK(changedBy("pipeline/a.cpp") == "program");
}

TEST_CASE("a store gives back only the entries of this version, and any version's replies") {
  struct Case {
    Store::Table table;
    const char* name;
    Hash version;
  };
  const Project project;
  Store store(project.root() / "store.sqlite", {});
  for (const Case& one : {Case{Store::Table::Outlines, "outlines", indexVersion()},
                          Case{Store::Table::Facts, "facts", indexVersion()},
                          Case{Store::Table::Vectors, "vectors", retrievalVersion()},
                          Case{Store::Table::Suggestions, "suggestions", programVersion()},
                          Case{Store::Table::Results, "results", programVersion()},
                          Case{Store::Table::Replies, "replies", 0}}) {
    CAPTURE(one.name);
    const auto loadAsWrittenBy = [&](Hash version) {
      runSql(project, "store.sqlite",
             fmt::format("REPLACE INTO {} VALUES (CAST('key' AS BLOB), {}, 'value')", one.name,
                         std::int64_t(hashOf("value", version))));
      return store.load(one.table, "key").value_or("nothing");
    };
    CHECK(loadAsWrittenBy(one.version) == "value");
    CHECK(loadAsWrittenBy(one.version + 1) == "nothing");
  }
}

TEST_CASE("a shard of another version is an error that names it") {
  const Project project(shopFiles());
  project.mustRun("rehome index --shard 1/3 -o one.shard; rehome index --merge one.shard");
  runSql(project, "one.shard", "PRAGMA user_version = 2");
  const CommandResult result = project.rehome("index --merge one.shard");
  CHECK(result.status == 2);
  CHECK(hasSubstring(result.err, "one.shard: it was not made by this version of rehome"));
}

}  // namespace
}  // namespace rehome
