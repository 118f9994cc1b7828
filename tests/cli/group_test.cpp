#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

constexpr const char* kGarage = R"(struct Tank {
  int litres, capacity, reserve;
  int level() const { return litres; }
};
class Car {
 public:
  int range(const Tank& tank) const { return usable(tank) * 12 + tank.level() / tank.capacity; }
  int hours(const Tank& tank) const { return usable(tank) / 5 + tank.level() / tank.capacity; }
  int wear() { return ++miles_ * doors_; }
  int paint() { return doors_ += miles_; }

 private:
  int usable(const Tank& tank) const { return tank.litres - tank.reserve; }
  int miles_ = 0, doors_ = 4;
};
int trip(Car& car, Tank& tank) { return car.range(tank) + car.hours(tank); }
)";

TEST_CASE("methods that share a helper are suggested, applied and undone as one") {
  const Project project(Files{{"a.cpp", kGarage}});
  const Files before = project.snapshot();
  Json range;
  const Json report = project.json("suggest Car --all");
  for (const Json& one : report["suggestions"]) {
    if (one["method"] == "Car::range") range = one;
  }
  CHECK(range["apply"] == "automatic");
  CHECK(range["with"] == Json{"Car::hours", "Car::usable"});
  CHECK(hasSubstring(project.rehome("explain Car::range").out, "with: Car::hours, Car::usable"));

  const std::string apply = "apply " + range["id"].get<std::string>();
  CHECK(project.json(apply + " --alone --yes")["refusals"][0]["code"] == "private-state");
  CHECK(project.json(apply + " --yes")["written"] == true);
  CHECK(hasSubstring(project.read("a.cpp"), "return tank.range() + tank.hours();"));
  project.mustRun("rehome undo");
  CHECK(project.snapshot() == before);
}

TEST_CASE("a best-effort patch is marked, lists what is left, applies, and is never written") {
  const Project project(Files{{"a.cpp", R"(struct T { int n; };
class H {
  int total = 0;
 public:
  void f(const T& t) { total += t.n; }
};
void user(H& h) { h.f(T()); }
auto pointer = &H::f;
)"}});
  const Files before = project.snapshot();
  CHECK(project.rehome("move H::f --to T --diff").out.empty());
  const CommandResult result = project.rehome("move H::f --to T --diff --unverified");
  CHECK(result.status == 3);
  CHECK(result.out.starts_with("# UNVERIFIED"));
  CHECK(hasSubstring(result.out, "# a.cpp:5: the body uses the private H::total"));
  CHECK(hasSubstring(result.out, "# a.cpp:8: f is named without being called"));
  CHECK(hasSubstring(result.out, "+void user(H& h) { T().f(h); }"));
  CHECK(project.json("move H::f --to T --diff --unverified")["unverified"] == true);
  CHECK(project.rehome("move H::f --to T --unverified").status == 2);
  CHECK(project.rehome("move H::f --to T --diff --unverified --yes").status == 2);
  CHECK(project.snapshot() == before);
  project.write("../move.patch", result.out);
  project.mustRun("git apply --check ../move.patch");
}

TEST_CASE("what rests on the user's word is listed, and is never automatic") {
  const Project project(Files{{"a.cpp", R"(struct T { int n; };
struct H { int f(const T* t, bool b) { return b ? t->n : 0; } };
int user(H& h, T* t) { return h.f(t, true); }
)"}});
  const Json explained = project.json("explain H::f --to T");
  CHECK(explained["apply"] == "manual");
  CHECK(hasSubstring(explained["obstacles"].dump(), "--assume-nonnull"));
  const Json moved = project.json("move H::f --to T --assume-nonnull --diff");
  CHECK(moved["assumptions"] == Json{"`t` is never null when f is called"});
  CHECK(project.json("move H::f --to T --route static --diff")["assumptions"].empty());
}

TEST_CASE("flags of a move that make no sense are wrong usage") {
  const Project project(Files{{"a.cpp", kGarage}});
  for (const char* flags :
       {"--map miles_", "--map a=b+c", "--receiver 'tank('", "--receiver ''", "--access open",
        "--file none.cpp", "--receiver tank --via tank", "Car::hours --name far", "-p . -p ."})
    CHECK_MESSAGE(project.rehome(std::string("move Car::range --to Tank ") + flags).status == 2,
                  flags);
}

}  // namespace
}  // namespace rehome
