#include "rewrite/journal/journal.h"

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "support/error.h"
#include "support/os/state_folder.h"
#include "support/os/workers.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

struct Fixture {
  Project project{
      {{"a.h", "old a"}, {"sub/b.cpp", std::string("old\0b\xFF", 6)}, {"c.cpp", "old c"}}};
  ScopedVariable home{"XDG_STATE_HOME", project.home()};
  Files before = project.snapshot();
  JournalEntry entry{"edit",
                     {{"a.h", "old a", "new a"},
                      {"sub/b.cpp", before["sub/b.cpp"], "new b"},
                      {"sub/new.h", std::nullopt, "new"},
                      {"c.cpp", "old c", ""}}};
  Journal journal{project.root()};

  Files after() const {
    Files files = before;
    for (const JournalFile& file : entry.files) files[file.path] = file.after.value_or("");
    return files;
  }

  /// Gives the first refusal's code. Root passes for another user, who may do all that it may.
  std::string writeAsOrdinaryUser() const {
    constexpr uid_t kNobody = 65534;
    const Path top = project.root().parent_path().parent_path();
    fs::permissions(top, fs::perms::all);
    for (const auto& file : fs::recursive_directory_iterator(top)) {
      const bool isWritable =
          (file.status().permissions() & fs::perms::owner_write) != fs::perms::none;
      if (isWritable) fs::permissions(file, fs::perms::all);
    }
    std::string code;
    const auto work = [&](std::size_t) {
      if (getuid() == 0 && setuid(kNobody) != 0) throw Error("cannot change the user", "");
      const Refusals refusals = Journal(project.root()).write(entry);
      return refusals.empty() ? "" : std::string(refusals.front().name());
    };
    runInWorkers(1, {}, work, [&](std::size_t, const JobResult& result) {
      code = result.bytes + result.failure;
    });
    return code;
  }

  /// Runs the action in a process that is killed at that step; false if it has fewer steps.
  bool killedAt(int step, const std::function<void(Journal&)>& action, int signal = SIGKILL) const {
    bool killed = false;
    const auto work = [&](std::size_t) {
      std::signal(SIGTERM, SIG_DFL);
      Journal doomed(project.root(), [left = step, signal]() mutable {
        if (left-- == 0) raise(signal);
      });
      action(doomed);
      return std::string();
    };
    runInWorkers(1, {}, work,
                 [&](std::size_t, const JobResult& result) { killed = !result.failure.empty(); });
    return killed;
  }
};

TEST_CASE_FIXTURE(Fixture, "a write that is killed at any step is rolled back by the next run") {
  int step = 0;
  for (; killedAt(step, [&](Journal& doomed) { doomed.write(entry); }); ++step) {
    journal.recover();
    REQUIRE(project.snapshot() == before);
  }
  CHECK(step == 10);
  CHECK(project.snapshot() == after());
}

TEST_CASE_FIXTURE(Fixture, "an undo that is killed at any step leaves all files old or all new") {
  for (int step = 0;; ++step) {
    if (project.snapshot() == before) journal.write(entry);
    if (!killedAt(step, [](Journal& doomed) { doomed.undo(); })) break;
    journal.recover();
    REQUIRE(project.snapshot() == (step == 0 ? after() : before));
  }
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "a signal at any step of a write waits until all files are written") {
  for (int step = 0; step < 10; ++step) {
    CHECK(killedAt(step, [&](Journal& doomed) { doomed.write(entry); }, SIGTERM));
    REQUIRE(project.snapshot() == after());
    journal.undo();
  }
}

TEST_CASE_FIXTURE(Fixture, "an edit whose process dies during its test is rolled back") {
  const auto dying = [] {
    raise(SIGKILL);
    return Refusals();
  };
  CHECK(killedAt(-1, [&](Journal& doomed) { doomed.write(entry, dying); }));
  REQUIRE(project.snapshot() == after());
  CHECK(journal.recover()->editedFile.empty());
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "while an edit is tested, others neither write nor roll it back") {
  const auto test = [&] {
    Journal other(project.root());
    CHECK_FALSE(other.recover());
    CHECK_THROWS_WITH(other.write({"other", {{"d.h", std::nullopt, "d"}}}),
                      doctest::Contains("is testing"));
    CHECK_THROWS_WITH(other.undo(), doctest::Contains("is testing"));
    CHECK(project.snapshot() == after());
    return Refusals{{RefusalCode::TestFailed}};
  };
  CHECK(journal.write(entry, test).size() == 1);
  CHECK(project.snapshot() == before);
  CHECK_FALSE(journal.undo());
}

TEST_CASE_FIXTURE(Fixture, "a half-written edit that somebody has worked on blocks nothing") {
  CHECK(killedAt(7, [&](Journal& doomed) { doomed.write(entry); }));
  project.write("a.h", "mended by hand");
  const Files mended = project.snapshot();
  CHECK(journal.recover()->editedFile == "a.h");
  CHECK_FALSE(journal.recover());
  CHECK(project.read("a.h") == "mended by hand");
  CHECK(project.read("sub/b.cpp") == mended.at("sub/b.cpp"));
}

TEST_CASE_FIXTURE(Fixture,
                  "an undo that the disk fails before any file is touched can be repeated") {
  journal.write(entry);
  for (int step = 0; step < 5; ++step) {
    Journal failing(project.root(), [left = step]() mutable {
      if (left-- == 0) throw Error("No space left on device", "");
    });
    CHECK_THROWS_AS(failing.undo(), Error);
    CHECK_FALSE(journal.recover());
    REQUIRE(project.snapshot() == after());
  }
  journal.undo();
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture,
                  "undo passes over files that are back already, and an edit can be dropped") {
  journal.write(entry);
  journal.write({"second", {{"d.h", std::nullopt, "d"}}});
  project.write("d.h", "theirs");
  CHECK(journal.undo()->refusals.size() == 1);
  CHECK(readJournalEntry(journal.drop().value()).description == "second");
  project.write("a.h", "old a");
  CHECK(journal.undo()->refusals.empty());
  before["d.h"] = "theirs";
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "a read-only file is refused") {
  fs::permissions(project.root() / "c.cpp", fs::perms(0444));
  CHECK(writeAsOrdinaryUser() == "read-only");
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "a file that the user may write, but does not own, keeps its owner") {
  const Path file = project.root() / "a.h";
  CHECK(writeAsOrdinaryUser().empty());
  CHECK(project.snapshot() == after());
  struct stat status = {};
  REQUIRE(stat(file.c_str(), &status) == 0);
  CHECK(status.st_uid == getuid());
}

TEST_CASE_FIXTURE(Fixture, "a disk that fails at any step changes nothing") {
  for (int step = 0; step < 8; ++step) {
    Journal failing(project.root(), [left = step]() mutable {
      if (left-- == 0) throw Error("No space left on device", "");
    });
    CHECK_THROWS_AS(failing.write(entry), Error);
    REQUIRE(project.snapshot() == before);
    CHECK_FALSE(journal.undo());
  }
}

TEST_CASE_FIXTURE(Fixture, "a file system that takes only part of a write changes nothing") {
  entry.files[1].after = std::string(4096, 'x');
  const auto writeLimited = [&](Journal& limited) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{1024, 1024};
    setrlimit(RLIMIT_FSIZE, &limit);
    limited.write(entry);
  };
  CHECK(killedAt(-1, writeLimited));
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "undo goes back level by level, and keeps modes") {
  fs::permissions(project.root() / "a.h", fs::perms(0751));
  journal.write(entry);
  journal.write({"second", {{"a.h", "new a", "newer a"}}});
  CHECK(fs::status(project.root() / "a.h").permissions() == fs::perms(0751));
  CHECK(Journal(project.root()).undo()->entry.description == "second");
  CHECK(project.snapshot() == after());
  CHECK(Journal(project.root()).undo()->entry.description == "edit");
  CHECK(project.snapshot() == before);
  CHECK_FALSE(journal.undo());
}

TEST_CASE_FIXTURE(Fixture, "a file that the user changed is never overwritten") {
  project.write("c.cpp", "theirs");
  CHECK(journal.write(entry).at(0).code == RefusalCode::FileChanged);
  CHECK(project.read("a.h") == "old a");
  project.write("c.cpp", "old c");
  journal.write(entry);
  project.write("c.cpp", "theirs");
  CHECK(journal.undo()->refusals.at(0).file == "c.cpp");
  CHECK(project.read("a.h") == "new a");
}

TEST_CASE_FIXTURE(Fixture, "nothing outside the root or inside .git is written") {
  project.write("../outside.h", "x");
  project.write(".git/config", "x");
  fs::create_symlink("../outside.h", project.root() / "link.h");
  for (const std::string& path : std::vector<std::string>{"../outside.h", ".git/config", "link.h",
                                                          project.root() / "../outside.h"}) {
    CHECK(journal.write({"edit", {{path, "x", "y"}}}).at(0).code == RefusalCode::NotEditable);
  }
  CHECK(project.read("../outside.h") == "x");
}

TEST_CASE_FIXTURE(Fixture, "a journal from another machine is ignored") {
  journal.write(entry);
  const ScopedVariable otherUser("XDG_STATE_HOME", project.home() / "other");
  CHECK_FALSE(Journal(project.root()).undo());
}

TEST_CASE_FIXTURE(Fixture, "an adopted journal's edits are older than one's own") {
  journal.write(entry);
  const ScopedVariable newHome("XDG_STATE_HOME", project.home() / "new");
  Journal own(project.root());
  own.write({"second", {{"a.h", "new a", "newer a"}}});
  own.adopt(strandedStateFolders(project.root(), kJournalState).at(0));
  CHECK(own.undo()->entry.description == "second");
  CHECK(own.undo()->entry.description == "edit");
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Fixture, "an entry of format 1 is read, and a damaged or newer one is named") {
  const Path file = makeStateFolder(project.root(), "undo") / "00000001.done";
  const std::string bytes =
      "rehome-undo 1\n4\nedit\n3\na.h\n5\nolder\n5\nold a\n38d6496e2402537b\n";
  writeFile(file, bytes.substr(0, 30));
  CHECK_THROWS_WITH(journal.undo(), doctest::Contains("is damaged"));
  writeFile(file, "rehome-undo 3\n...");
  CHECK_THROWS_WITH(journal.undo(), doctest::Contains("newer rehome"));
  writeFile(file, bytes);
  CHECK(journal.undo()->refusals.empty());
  CHECK(project.read("a.h") == "older");
}

}  // namespace
}  // namespace rehome
