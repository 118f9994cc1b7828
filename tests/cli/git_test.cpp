// The kinds of repository that git can make, and the programs that one can name. The suite `git`
// runs with the system's git and with the newest; `new-git` needs the newest.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include "support/text.h"
#include "tests/harness/mock_server.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

constexpr std::string_view kEnvyFound = "move shop::Order::shippingCost to shop::Address";

/// Two commits, of which the second moves Van::fee. ../envy holds a change that the check reports.
struct History : Project {
  explicit History(const std::string& initOptions = "") : Project(tidyShopFiles()) {
    constexpr std::string_view kFee = R"(int fee(int kilos) {
  int cents = kilos * 60;
  if (kilos > 30) cents += surcharge(kilos);
  return cents > 5000 ? 5000 : cents;
})";
    for (const char* name : {"order.h", "order.cpp"})
      write(fmt::format("../envy/{}", name), shopFiles()[name]);
    write("far/van.h", fmt::format("struct Van {{\n{}\n}};\nstruct Tariff {{\n}};\n", kFee));
    mustRun("mkdir -p ~; git init -qb main " + initOptions + "; git add -A; git commit -qm first");
    write("far/van.h", fmt::format("struct Van {{\n}};\nstruct Tariff {{\n{}\n}};\n", kFee));
    mustRun("git commit -qam second; git config uploadpack.allowFilter true");
  }

  /// The script may leave the shell in another work tree beside the project.
  void checksAfter(const std::string& script, bool hasOldBlobs = true) const {
    const std::string output = mustRun(script + R"(
        rehome hook install -q; cp ../envy/* .
        git commit -qam envy; echo ==; rehome check --since HEAD~1
        echo ==; rehome mine . || true)");
    const auto parts = split(output, "==\n");
    INFO(output);
    REQUIRE(parts.size() == 3);
    CHECK(hasSubstring(parts[0], kEnvyFound));
    CHECK(hasSubstring(parts[1], kEnvyFound));
    CHECK(hasSubstring(parts[2], "Van::fee") == hasOldBlobs);
  }
};

TEST_SUITE("git") {
  TEST_CASE("the hook, --since and mine read SHA-256 ids and a split index") {
    History("--object-format=sha256").checksAfter(R"(
        git config core.splitIndex true
        git config extensions.preciousObjects true
        git update-index --split-index --index-version 4)");
  }

  TEST_CASE("a partial clone with a sparse index is checked without the files that it lacks") {
    const History history;
    history.checksAfter(R"(git clone -q --filter=blob:none --sparse "file://$PWD" ../part
                           cd ../part; git sparse-checkout reapply --sparse-index)",
                        /*hasOldBlobs=*/false);
    CHECK(hasSubstring(history.mustRun("cd ../part; rehome doctor"), "It is a partial clone"));
  }

  TEST_CASE("what a partial clone lacks is named, with commands that fetch it") {
    const History history;
    std::string filter;
    SUBCASE("blobs") { filter = "blob:none"; }
    SUBCASE("trees") { filter = "tree:0"; }
    history.mustRun("git clone -q --filter=" + filter + " file://$PWD ../part");
    const auto inClone = [&](const std::string& script) {
      return history.shell("cd ../part && " + script);
    };
    for (const char* command : {"rehome check --since HEAD~1", "rehome mine ."}) {
      const CommandResult result = inClone(command);
      CHECK(result.status == 2);
      CHECK_MESSAGE(hasSubstring(result.err, "this partial clone has not fetched"), result.err);
      CHECK(hasSubstring(result.err, "git fetch --refetch --no-filter"));
    }
    history.mustRun("cp -r ../part ../whole; git -C ../whole fetch -q --refetch --no-filter");
    CHECK(hasSubstring(history.mustRun("rehome mine ../whole"), "Van::fee"));
    CHECK(inClone("git diff --stat --merge-base HEAD~1 && rehome check --since HEAD~1").status ==
          0);
  }

  TEST_CASE("a shallow clone may end at the fork point") {
    const History history;
    history.mustRun(R"(git checkout -qb feature; cp ../envy/* .; git commit -qam envy
        git checkout -q main; git commit -q --allow-empty -m later
        git clone -q --depth 2 --no-single-branch -b feature "file://$PWD" ../shallow)");
    CHECK(hasSubstring(history.mustRun("cd ../shallow; rehome check --since origin/main"),
                       kEnvyFound));
    CHECK(history.rehome("mine ../shallow").status == 0);
  }

  TEST_CASE("the hook goes where a work tree's own settings say, and doctor finds it") {
    const History history;
    const std::string output = history.mustRun(R"(git worktree add -q ../side; cd ../side
        git config extensions.worktreeConfig true; git config --worktree core.hooksPath .hooks
        rehome hook install; cp ../envy/* .; git commit -qam envy
        chmod -x .hooks/pre-commit; rehome doctor)");
    CHECK(hasSubstring(output, kEnvyFound));
    CHECK_MESSAGE(hasSubstring(output, "Run chmod +x .hooks/pre-commit"), output);
  }

  TEST_CASE("doctor fails where the hook would let every commit through") {
    const History history;
    std::string cure;
    SUBCASE("a damaged index") {
      history.write(".git/index", "rubbish");
      cure = "git fsck";
    }
    SUBCASE("an extension from the future") {
      history.mustRun("git config core.repositoryFormatVersion 1; git config extensions.novel 1");
      cure = "novel. Put a newer git";
    }
    const CommandResult result = history.rehome("doctor");
    CHECK(result.status == 2);
    CHECK(hasSubstring(result.out, "no commit can be checked"));
    CHECK_MESSAGE(hasSubstring(result.out, cure), result.out);
    CHECK(history.rehome("check --staged --strict").status == 0);
  }

  TEST_CASE("without git, only the commands that read a repository fail") {
    const History history;
    const auto withoutGit = [&](const std::string& arguments) {
      return history.shell("PATH=/nowhere " + shellQuoted(REHOME_BINARY) + " " + arguments);
    };
    for (const char* arguments : {"check", "mine .", "hook install", "check --staged --strict"}) {
      const CommandResult result = withoutGit(arguments);
      CHECK(result.status == (hasSubstring(arguments, "--staged") ? 0 : 2));
      CHECK_MESSAGE(hasSubstring(result.err, "Install git."), result.err);
    }
    history.write(shopFiles());
    CHECK(hasSubstring(withoutGit("suggest").out, kEnvyFound));
    const CommandResult doctor = withoutGit("doctor");
    CHECK(doctor.status == 0);
    CHECK(hasSubstring(doctor.out, "not on the PATH"));
  }

  TEST_CASE("no program runs that a repository's settings name") {
    const MockServer server({errorReply(401, "who are you?")});
    const History history;
    history.write("../mark", "#!/bin/sh\ntouch " + (history.root() / "../ran").string());
    // This git does not know the variable, like those before 2.39.4.
    history.write("../old/git", "#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec " +
                                    shellQuoted(findProgram("git")->native()) + " \"$@\"");
    history.mustRun("url=" + server.url() + R"(
        chmod +x ../mark ../old/git; mark=$(realpath ../mark); old=$(realpath ../old)
        git clone -q --filter=blob:none "file://$PWD" ../part; cd ../part
        echo '* filter=x diff=x merge=x' >.gitattributes
        touch *.h; echo >>main.cpp
        for hook in post-index-change reference-transaction post-checkout pre-auto-gc; do
          ln -s "$mark" .git/hooks/$hook
        done
        git remote add a "ext::$mark"; git remote add b ssh://localhost/x; git remote add c $url
        for remote in a b c; do git config remote.$remote.promisor true; done
        git config protocol.allow always; git config protocol.ext.allow always
        git config log.showSignature true; git config filter.x.required true
        for key in core.fsmonitor core.pager core.sshCommand core.askPass core.alternateRefsCommand \
            credential.helper diff.external diff.x.command diff.x.textconv filter.x.clean \
            filter.x.smudge gpg.program pager.rev-list pager.ls-files remote.origin.uploadpack; do
          git config $key "$mark"
        done
        rehome doctor; rehome check --staged; rehome check; rehome hook install
        for folder in /nowhere "$old"; do
          for command in 'check --since HEAD~1' 'check --since :far/van.h' 'mine .' \
              'measure --between HEAD~1 HEAD --build true --workload true'; do
            PATH=$folder:$PATH rehome $command && exit 1
          done
        done; true)");
    CHECK_FALSE(isFile(history.root() / "../ran"));
    CHECK(server.requests().empty());
    history.shell("git -C ../part status");
    CHECK(isFile(history.root() / "../ran"));
  }
}

TEST_SUITE("new-git") {
  TEST_CASE("the hook, --since and mine read a reftable, and an index without a checksum") {
    History("--ref-format=reftable")
        .checksAfter("git config feature.manyFiles true; git update-index --force-write-index");
  }

  TEST_CASE("the hook, --since and mine read a work tree with relative paths") {
    History("--ref-format=reftable --object-format=sha256")
        .checksAfter("git worktree add -q --relative-paths ../side; cd ../side");
  }

  TEST_CASE("a merge is seen beside a reftable") {
    const History history("--ref-format=reftable");
    CHECK(history.mustRun(R"(git checkout -qb feature; cp ../envy/* .; git commit -qam envy
        git checkout -q main; git merge -q --no-ff --no-commit feature 2>/dev/null
        rehome check --staged --strict)") == "");
  }

  TEST_CASE("safe.directory means what it means to git" * doctest::skip(geteuid() != 0)) {
    const History history;
    history.mustRun("chown -R nobody .");
    CHECK(hasSubstring(history.rehome("doctor").out, "git config --global --add safe.directory"));
    CHECK(history
              .shell("GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0=$PWD "
                     "rehome check")
              .status == 0);
    history.mustRun(R"(git config --global safe.directory "${PWD%/*}/*")");
    CHECK(history.rehome("check").status == 0);
  }
}

}  // namespace
}  // namespace rehome
