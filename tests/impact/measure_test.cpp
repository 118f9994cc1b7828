// No test here depends on how long anything takes: a workload advances a made-up energy counter.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// Its program costs `rate` joules for each unit of size, and 50 more.
struct Metered : Project {
  Metered() : Project(shopFiles()) {
    write("../powercap/intel-rapl:0/name", "package-0\n");
    write("../powercap/intel-rapl:0/energy_uj", "0\n");
    write("rate", "10 50\n");
    write("work", fmt::format("#!/bin/sh\nread rate fixed <built; sleep 0.05; cd {}\n"
                              "echo $(($(cat energy_uj) + ($1 * rate + fixed) * 1000000)) >new\n"
                              "mv new energy_uj\n",
                              (root() / "../powercap/intel-rapl:0").string()));
    mustRun("chmod +x work; git init -q; git add -A; git commit -qm first");
    write("rate", "12 10\n");
    mustRun("git diff >../rate.patch; git commit -qam second; git checkout -q HEAD~1");
  }

  CommandResult measure(const std::string& more) const {
    return rehome("measure --build 'cp rate built' --workload './work {size}' " + more);
  }
};

TEST_CASE("a patch is measured at each size, in copies, and gates CI") {
  const Metered project;
  const Files before = project.snapshot();
  const CommandResult result = project.measure(
      "--patch ../rate.patch --sizes 5,95 --runs 8 --powercap ../powercap --fail-above 14 --format "
      "json");
  REQUIRE_MESSAGE(result.status == 1, result.err);
  const auto report = nlohmann::json::parse(result.out);
  CHECK(report["meter"] == "rapl");
  CHECK(report["workloads"][0]["size"] == 5);
  CHECK(report["workloads"][0]["change_percent"] == -30);
  CHECK(report["workloads"][0]["verdict"] == "decrease");
  CHECK(report["workloads"][1]["change_percent"] == 15);
  CHECK(report["workloads"][1]["p"] == 2.0 / 256);
  CHECK(report["workloads"][1]["cliffs_delta"] == 1);
  CHECK(report["aggregate"]["after"] == 1220);
  CHECK(report["depends_on_size"] == true);
  CHECK(report["warnings"].empty());
  CHECK(project.snapshot() == before);
}

TEST_CASE("revisions are measured as committed, and joules are never made up") {
  const Metered project;
  project.write("rate", "uncommitted\n");
  const std::string between = "--between HEAD master --sizes 95 --runs 2";
  project.mustRun("git branch -f master @{-1}");
  const std::string status = project.mustRun("git status --short; git rev-parse HEAD");
  const CommandResult metered = project.measure(between + " --powercap ../powercap --fail-above 0");
  CHECK_MESSAGE(metered.status == 0, metered.err);
  CHECK(hasSubstring(metered.out, "1150.000 J"));
  CHECK(hasSubstring(metered.err, "Raise --runs"));
  CHECK(project.mustRun("git status --short; git rev-parse HEAD") == status);

  const std::string page = project.measure(between + " --powercap /dev/null --format html").out;
  CHECK(hasSubstring(page, "<svg"));
  CHECK(hasSubstring(page, "CPU time"));
  CHECK_FALSE(hasSubstring(page, " J"));
  const auto still = project.json(
      "measure --between HEAD HEAD --build true --workload 'sleep 0.05' --runs 1 --powercap "
      "../powercap");
  CHECK(still["meter"] == "cpu-time");
  CHECK(hasSubstring(still["warnings"].dump(), "do not advance"));
}

TEST_CASE("peak memory is the workload's own") {
  const auto report = Metered().json(
      "measure --between HEAD HEAD --build true --sizes 1,60 --runs 1 "
      "--workload 'dd if=/dev/zero of=/dev/null count=1 bs={size}M'");
  CHECK(report["workloads"][0]["peak_memory_bytes"]["after"] < 10e6);
  CHECK(report["workloads"][1]["peak_memory_bytes"]["after"] > 60e6);
}

TEST_CASE("a different output is a warning, and a failure is an error") {
  const Metered project;
  const auto errorsOf = [&](const std::string& flags, int status) {
    const CommandResult result = project.rehome("measure --runs 1 " + flags);
    CHECK_MESSAGE(result.status == status, result.err);
    CHECK((status == 0 || result.out.empty()));
    return result.err;
  };
  const std::string patch = "--patch ../rate.patch ";
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload 'cat rate'", 0), "differs between"));
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload 'date +%N'", 0), "from run to run"));
  CHECK_FALSE(hasSubstring(errorsOf(patch + "--build true --workload pwd", 0), "differs"));
  CHECK(hasSubstring(errorsOf(patch + "--build 'echo oops; grep 50 rate' --workload true", 2),
                     "status 1 on rate.patch:\n  oops"));
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload 'grep 50 rate'", 2),
                     "status 1 on the version after"));
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload 'kill -SEGV $$'", 2), "status 139"));
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload true --sizes 1,2", 2), "no {size}"));
  CHECK(hasSubstring(errorsOf(patch + "--build true --workload true --sizes 1,x", 2), "'1,x'"));
  CHECK(hasSubstring(errorsOf("--patch order.h --build true --workload true", 2), "cannot apply"));
  CHECK(hasSubstring(errorsOf("--between HEAD nope --build true --workload true", 2), "'nope'"));
  CHECK(hasSubstring(errorsOf("--build true --workload true", 2), "no change to measure"));
}

TEST_CASE("no build reaches the user's tree through a build folder or a link") {
  const Metered project;
  project.write("build/CMakeCache.txt", "");
  project.mustRun("ln -s \"$PWD/rate\" link");
  const Files before = project.snapshot();
  project.json(
      "measure --patch ../rate.patch --runs 1 --workload true "
      "--build '! test -e build && echo x >link && grep x rate'");
  CHECK(project.snapshot() == before);
}

TEST_CASE("with coverage, changed lines that the workload misses are named") {
  const Project project(shopFiles());
  project.write("main.cpp",
                "#include \"order.h\"\nint main(int count, char**) {\n"
                "  return count > 1 && shop::Order().total({}) == 0;\n}\n");
  const std::string id = project.json("suggest")["suggestions"][0]["id"];
  const auto warningsOf = [&](const std::string& flags) {
    return project.json("measure " + id + " --runs 1 " + flags)["warnings"].dump();
  };
  CHECK(hasSubstring(warningsOf("--build 'g++ --coverage *.cpp' --workload ./a.out"),
                     "does not execute the changed lines (address.cpp:"));
  CHECK_FALSE(hasSubstring(
      warningsOf("--build 'g++ *.cpp' --coverage 'g++ --coverage *.cpp' --workload './a.out x'"),
      "execute"));
}

TEST_CASE("compatible combinations are ranked, and the best are measured") {
  const Project project(shopFiles());
  project.write("more.cpp", R"(#include "address.h"
int days(const shop::Address& to) { if (to.isIsland()) return 9; return to.isLocker() ? to.zone() : to.isDomestic(); }
int fee(const shop::Address& to) { if (to.isLocker()) return 2; return to.isDomestic() ? to.zone() : to.isIsland(); }
)");
  std::string ids;
  const auto found = project.json("suggest --all")["suggestions"];
  for (const auto& one : found) {
    const std::string method = one["method"];
    if (isOneOf(lastName(method), {"days", "fee", "total", "shippingCost"}))
      ids += one["id"].get<std::string>() + " ";
  }
  const auto report = project.json(
      "measure " + ids + "--widen public --best 2 --runs 1 --build 'g++ *.cpp' --workload ./a.out");
  // Six pairs and four triples: even `total` combines with `shippingCost`, which it calls.
  const auto& combinations = report["combinations"];
  REQUIRE_MESSAGE(combinations.size() == 10, found.dump());
  for (std::size_t i = 0; i < combinations.size(); ++i) {
    CHECK(combinations[i].contains("workloads") == (i < 2));
    if (i > 0)
      CHECK(combinations[i - 1]["maintainability_index"] >=
            combinations[i]["maintainability_index"]);
  }
  CHECK(report["workloads"] == combinations[0]["workloads"]);
  CHECK(project.rehome("measure " + ids + "--build true --workload true").status == 3);
}

}  // namespace
}  // namespace rehome
