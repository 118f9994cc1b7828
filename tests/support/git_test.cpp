#include "support/git/git.h"

#include <doctest/doctest.h>

#include "support/git/staging_area.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

struct Committed : Project {
  Committed() : Project({{"a.h", "int a;\n"}, {"sub/b c\n.h", "int b;\n"}}, false) {
    // Old stamps are the ones that can be trusted.
    mustRun("touch -d 2020-01-01 a.h sub/*; git init -qb main; git add -A; git commit -qm first");
  }

  StagingArea area() const {
    return readStagingArea(Repository(root()),
                           [](std::string_view path) { return path.ends_with(".h"); });
  }
  std::string unstaged() const { return join(area().unstaged, " "); }
};

TEST_SUITE("git") {
  TEST_CASE_FIXTURE(Committed, "a file is unstaged if its content differs") {
    std::string expected;
    SUBCASE("untouched") {}
    SUBCASE("touched") { mustRun("touch a.h"); }
    SUBCASE("other line ends") { write("a.h", "int a;\r\n"); }
    SUBCASE("ignored") { mustRun("echo new.h >.gitignore; touch new.h"); }
    SUBCASE("a link") { mustRun("ln -s a.h link.h"); }
    SUBCASE("assumed unchanged") { mustRun("git update-index --assume-unchanged a.h; echo >a.h"); }
    SUBCASE("the same size and time") {
      mustRun("echo 'int z;' >a.h; touch -d 2020-01-01 a.h");
      expected = "a.h";
    }
    SUBCASE("deleted") {
      mustRun("rm -r sub");
      expected = "sub/b c\n.h";
    }
    SUBCASE("only intended") {
      mustRun("touch new.h; git add -N new.h");
      expected = "new.h";
    }
    CHECK(unstaged() == expected);
    CHECK(area().blobs.size() == 2);
  }

  TEST_CASE_FIXTURE(Committed, "a file with the recorded stamp is not compared with its blob") {
    mustRun("rm .git/objects/$(git rev-parse HEAD:a.h | sed 's|..|&/|')");
    CHECK(unstaged() == "");
    mustRun("touch a.h");
    CHECK_THROWS_AS(unstaged(), Error);
  }

  TEST_CASE_FIXTURE(Committed, "of a file with conflicts, our side is staged") {
    mustRun(R"(git checkout -qb side; echo theirs >a.h; git commit -qam theirs
               git checkout -q main; echo ours >a.h; git commit -qam ours; ! git merge side)");
    CHECK(Repository(root()).blob(area().blobs.at("a.h")) == "ours\n");
    CHECK(hasSubstring(unstaged(), "a.h"));
  }

  TEST_CASE_FIXTURE(Committed, "a revision is only ever a name") {
    mustRun("git tag -am tag v1");
    const Repository repository(root());
    const std::string head(trim(mustRun("git rev-parse HEAD")));
    for (const char* name : {"--output=written", "--all", "HEAD\nHEAD", "HEAD:a.h", "@{upstream}",
                             "a b 1", "HEAD^{tree}"}) {
      CAPTURE(name);
      CHECK_THROWS_AS(repository.history(name), Error);
      CHECK(repository.commitId("v1") == head);
    }
    CHECK(repository.commitId(":/first") == head);
    CHECK_FALSE(isFile(root() / "written"));
    CHECK_THROWS_AS(Repository(root() / "sub"), Error);
  }

  TEST_CASE_FIXTURE(Committed, "changes and check-outs know modes, links and submodules") {
    mustRun(R"(chmod +x a.h; ln -s ../a.h sub/link; git mv sub/b* sub/c.h; git add -A
               git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib
               git commit -qm second; git clone -q --bare . ../bare)");
    const Repository repository(root() / "../bare");
    std::string listed;
    for (const FileChange& change : repository.changes("HEAD~1", "HEAD"))
      listed += (change.before.empty() ? "+" : "-") + change.path;
    CHECK(listed == "-sub/b c\n.h+sub/c.h");
    CHECK(repository.changes("HEAD", "HEAD").empty());

    repository.checkOut("HEAD", "", root() / "../all");
    CHECK(mustRun("cd ../all; test -x a.h; test -d lib; test -L sub/link; cat sub/link") ==
          "int a;\n");
    repository.checkOut("HEAD", "sub", root() / "../part");
    CHECK(mustRun("ls ../part") == "c.h\nlink\n");
  }

  TEST_CASE_FIXTURE(Committed, "a made-up tree cannot write outside the check-out") {
    const std::string commit(trim(mustRun(R"(mkdir ../outside; sub=$(git rev-parse HEAD:sub)
        link=$(printf ../outside | git hash-object -w --stdin)
        tree=$(printf '120000 blob %s\tx\n040000 tree %s\tx\n040000 tree %s\t..\n' $link $sub $sub |
               git mktree)
        git commit-tree -m made-up $tree)")));
    const Repository repository(root());
    CHECK(repository.files(commit).size() == 1);
    CHECK_THROWS_AS(repository.checkOut(commit, "", root() / "../copy"), Error);
    CHECK(entriesOf(root() / "../outside").empty());
  }
}

}  // namespace
}  // namespace rehome
