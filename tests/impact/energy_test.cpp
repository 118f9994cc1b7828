#include <doctest/doctest.h>
#include <poll.h>
#include <sys/inotify.h>

#include <chrono>

#include "impact/energy_meter.h"
#include "support/text.h"

namespace rehome {
namespace {

struct Powercap {
  void add(const std::string& zone, const std::string& name,
           std::uint64_t range = 9'000'000) const {
    writeScratchFile(folder.path() / zone / "name", name + "\n");
    writeScratchFile(folder.path() / zone / "max_energy_range_uj", std::to_string(range) + "\n");
    set(zone, 5);
  }
  void set(const std::string& zone, std::uint64_t joules) const {
    writeFileAtomically(folder.path() / zone / "energy_uj", std::to_string(joules) + "000000\n");
  }
  /// Returns once the meter has read the counter's present value.
  void awaitReading(const std::string& zone) const {
    constexpr int kPatienceMilliseconds = 60'000;
    const Descriptor events(inotify_init1(IN_CLOEXEC));
    inotify_add_watch(events.get(), (folder.path() / zone / "energy_uj").c_str(), IN_CLOSE_NOWRITE);
    pollfd request{.fd = events.get(), .events = POLLIN};
    REQUIRE(poll(&request, 1, kPatienceMilliseconds) == 1);
  }
  std::optional<EnergyMeter> open() {
    return EnergyMeter::open(folder.path(),
                             {.warn = [&](const std::string& text) { warning = text; }});
  }

  TemporaryFolder folder;
  std::string warning;
};

TEST_CASE_FIXTURE(Powercap,
                  "packages and their memory count once, and what overlaps them does not") {
  const std::vector<std::pair<std::string, std::string>> zones{
      {"intel-rapl:0", "package-0"},      {"intel-rapl:0:0", "core"},
      {"intel-rapl:0:1", "dram"},         {"intel-rapl:0/intel-rapl:0:1", "dram"},
      {"intel-rapl:1", "package-1"},      {"intel-rapl:2", "psys"},
      {"intel-rapl-mmio:0", "package-0"}, {"intel-rapl/intel-rapl:0", "package-0"}};
  for (const auto& [zone, name] : zones) add(zone, name);
  CHECK(open()->joulesDuring([&] {
    for (const auto& [zone, name] : zones) set(zone, 6);
  }) == 3);
}

TEST_CASE_FIXTURE(Powercap, "a counter may wrap, even twice, if it tells its range") {
  add("intel-rapl:0", "psys");
  CHECK(open()->joulesDuring([&] { set("intel-rapl:0", 2); }) == 6);
  const auto wrapTwice = [&] {
    set("intel-rapl:0", 1);
    awaitReading("intel-rapl:0");
    set("intel-rapl:0", 0);
  };
  CHECK(open()->joulesDuring(wrapTwice, std::chrono::milliseconds(1)) == 16);
  add("intel-rapl:0", "psys", 0);
  CHECK_FALSE(open()->joulesDuring([&] { set("intel-rapl:0", 2); }));
}

TEST_CASE_FIXTURE(Powercap, "there is no meter without zones, or if one cannot be read") {
  CHECK_FALSE(open());
  CHECK(warning == "");
  add("intel-rapl:0", "package-0");
  add("intel-rapl:1", "package-1");
  std::filesystem::remove(folder.path() / "intel-rapl:1/energy_uj");
  CHECK_FALSE(open());
  CHECK(hasSubstring(warning, "intel-rapl:1/energy_uj, so CPU time is measured"));
}

}  // namespace
}  // namespace rehome
