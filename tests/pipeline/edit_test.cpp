#include "pipeline/edits/edit.h"

#include <doctest/doctest.h>

#include <type_traits>

#include "pipeline/edits/apply.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

static_assert(!std::is_constructible_v<VerifiedEdit, std::string, Change, std::set<std::string>,
                                       ProjectSnapshot>);
static_assert(!std::is_invocable_v<decltype(applyEdit), ProposedEdit&, std::string, Path>);

struct Editing {
  Project project{{{"a.h", "int one();\n"},
                   {"a.cpp", "#include \"a.h\"\nint one() { return 1; }\n"},
                   {"b.cpp", "#include \"a.h\"\nint two() { return one() + 1; }\n"}}};
  ScopedVariable home{"XDG_STATE_HOME", project.home()};
  Files before = project.snapshot();
  Session session{{.index = {.root = project.root()}}, Reporter()};
  ProposedEdit edit{"prepend a line", session};

  /// Only a.cpp is decisive.
  static PlanAttempt prepending(const std::string& line, bool isLastResort = false) {
    const Plan plan{.edits = {{"a.h", {0, 0}, line + "\n"}}};
    return {[plan] { return PlanAttempt::Draft{plan, {{"a.cpp", 0}}}; }, isLastResort};
  }
};

TEST_CASE_FIXTURE(Editing, "the first plan that holds is verified, written and undone") {
  edit.choosePlan({prepending("#error neat"), prepending("// cautious", true)});
  CHECK(applyEdit(std::get<VerifiedEdit>(edit.verify()), "", project.root()).empty());
  CHECK(project.read("a.h") == "// cautious\nint one();\n");
  CHECK(undoEdit(project.root()).description == "prepend a line");
  CHECK(project.snapshot() == before);
}

TEST_CASE_FIXTURE(Editing, "code of any suffix that appears after verification stops the write") {
  edit.choosePlan({prepending("// neat")});
  const auto verified = std::get<VerifiedEdit>(edit.verify());
  project.write({{"notes.md", "#include \"a.h\"\n"},
                 {"kernel.cu", "int three();\n"},
                 {"more.impl", "#include \"a.h\"\n"}});
  const Refusals stale = applyEdit(verified, "", project.root());
  REQUIRE(stale.size() == 2);
  CHECK(stale[0].file == "kernel.cu");
  CHECK(stale[1].file == "more.impl");
  CHECK(project.read("a.h") == before.at("a.h"));
}

TEST_CASE_FIXTURE(Editing, "if no plan holds, the reasons are not those of a last resort") {
  edit.choosePlan({prepending("#error neat"), prepending("#error cautious", true)});
  CHECK(std::get<Refusals>(edit.verify()).at(0).cause().ends_with("neat"));
}

TEST_CASE_FIXTURE(Editing, "an edit that breaks a unit which was not decisive stays refused") {
  edit.choosePlan({prepending("extern int two;")});
  CHECK_FALSE(edit.isRefused());
  CHECK(edit.verifyOnly({}).empty());
  CHECK(std::get<Refusals>(edit.verify()).at(0).file == "b.cpp");
  CHECK(std::holds_alternative<Refusals>(edit.verify()));
}

TEST_CASE_FIXTURE(Editing, "a verified edit is refused once any source has changed or appeared") {
  edit.choosePlan({prepending("extern int three;")});
  const auto verified = std::get<VerifiedEdit>(edit.verify());
  for (const std::string file : {"b.cpp", "new.cpp"}) {
    project.write(before);
    project.write(file, "#include \"a.h\"\nint three() { return 3; }\n");
    CHECK(applyEdit(verified, "", project.root()).at(0).file == file);
    CHECK(project.read("a.h") == before["a.h"]);
  }
}

}  // namespace
}  // namespace rehome
