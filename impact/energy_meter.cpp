#include "impact/energy_meter.h"

#include <fmt/core.h>

#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>

#include "support/collections.h"

namespace rehome {
namespace {

/// Through a stream, since sysfs gives no true sizes.
template <class Value>
std::optional<Value> valueIn(const Path& file) {
  Value value{};
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

/// The zones that do not overlap: a package includes its cores, and intel-rapl-mmio repeats it.
std::vector<Path> zonesToAdd(const Path& powercap) {
  std::vector<Path> folders;
  for (const Path& entry : entriesOf(powercap)) {
    if (entry.filename() == "intel-rapl") append(folders, entriesOf(entry));
    folders.push_back(entry);
  }
  std::vector<Path> parts;
  std::vector<Path> platform;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const Path folder = folders[i];
    const auto isSame = [&](const Path& known) { return known.filename() == folder.filename(); };
    if (!fileNameOf(folder.native()).starts_with("intel-rapl:") || anyOf(parts, isSame) ||
        anyOf(platform, isSame))
      continue;
    const std::string name = valueIn<std::string>(folder / "name").value_or("");
    if (name == "psys") platform.push_back(folder);
    if (name == "dram" || name.starts_with("package")) parts.push_back(folder);
    if (name.starts_with("package")) append(folders, entriesOf(folder));
  }
  return parts.empty() ? platform : parts;
}

}  // namespace

std::optional<EnergyMeter> EnergyMeter::open(const Path& powercap, const Reporter& reporter) {
  EnergyMeter meter;
  for (const Path& folder : zonesToAdd(powercap)) {
    const Path counter = folder / "energy_uj";
    if (!valueIn<std::uint64_t>(counter)) {
      reporter.warn(fmt::format(
          "cannot read {}, so CPU time is measured and not energy. Linux keeps it for root: have "
          "it made readable for your user.",
          counter.string()));
      return std::nullopt;
    }
    meter.zones_.push_back(
        {counter, valueIn<std::uint64_t>(folder / "max_energy_range_uj").value_or(0)});
  }
  return meter.zones_.empty() ? std::nullopt : std::optional(std::move(meter));
}

std::optional<double> EnergyMeter::joulesDuring(const std::function<void()>& work,
                                                std::chrono::milliseconds interval) const {
  std::vector<std::optional<std::uint64_t>> last(zones_.size());
  std::uint64_t microjoules = 0;
  bool isKnown = true;
  const auto read = [&] {
    for (std::size_t i = 0; i < zones_.size(); ++i) {
      const auto now = valueIn<std::uint64_t>(zones_[i].counter);
      const bool wrapped = now && last[i] && *now < *last[i];
      isKnown &= now && (!wrapped || zones_[i].range >= *last[i]);
      if (now && last[i]) microjoules += *now + (wrapped ? zones_[i].range : 0) - *last[i];
      last[i] = now;
    }
  };
  read();
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      std::mutex unshared;
      std::unique_lock lock(unshared);
      std::condition_variable_any sleep;
      while (!sleep.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) read();
    });
    work();
  }
  read();
  return isKnown ? std::optional(double(microjoules) / 1e6) : std::nullopt;
}

}  // namespace rehome
