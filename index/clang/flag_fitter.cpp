#include "index/clang/flag_fitter.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <utility>

#include "index/clang/parsing.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool comesWithClang(std::string_view header) {
  return header.starts_with("arm_") || header.ends_with("intrin.h") ||
         isOneOf(header, {"stdint.h", "stddef.h", "stdbool.h", "stdarg.h", "stdalign.h", "limits.h",
                          "float.h", "iso646.h"});
}

bool choosesPlatform(std::string_view option) {
  return option.starts_with("--target=") || option.starts_with("--sysroot=") ||
         option.starts_with("--gcc-");
}

/// Most builds have no such option, and so need no trial.
bool mayBeRejected(std::string_view option) {
  if (isStandardOption(option)) {
    return !isOneOf(option.substr(option.find_last_of("+=cu") + 1),
                    {"89", "98", "99", "03", "11", "14", "17", "20"});
  }
  const bool hasValue = option.starts_with("-f") && hasSubstring(option, "=");
  return hasValue || choosesPlatform(option) || option.starts_with("-m") ||
         option.starts_with("-stdlib=");
}

/// Without macros and forced includes, which are not on trial.
std::vector<std::string> languageOptionsOf(const CompileFlags& flags) {
  std::vector<std::string> options = flags.options;
  std::erase_if(options, [](const std::string& option) {
    return option.starts_with("-D") || option.starts_with("-U") || isForcedHeader(option) ||
           isOneOf(option, {"-Xclang", "-include", "-imacros"});
  });
  return options;
}

/// The last --target wins, so one from the command or from --extra-arg replaces the toolchain's.
void addToolchain(const Toolchain& toolchain, CompileFlags& flags) {
  flags.options.insert(flags.options.begin(), toolchain.options.begin(), toolchain.options.end());
  if (!contains(flags.options, "-nostdinc")) append(flags.searchPaths, toolchain.searchPaths);
}

/// Keeps as many options as go together. Some need another that comes later, hence two rounds.
std::vector<std::string> rejectedOptions(Unit unit) {
  if (probe("", unit).empty()) return {};
  std::vector<std::string> rejected = std::exchange(unit.flags.options, {});
  std::ranges::stable_partition(rejected, choosesPlatform);
  const auto isAccepted = [&](const std::string& option) {
    unit.flags.options.push_back(option);
    if (probe("", unit).empty()) return true;
    unit.flags.options.pop_back();
    return false;
  };
  // If even no flags fail, the fault lies elsewhere, and the real parse will report it.
  if (!probe("", unit).empty()) return {};
  std::erase_if(rejected, isAccepted);
  std::erase_if(rejected, isAccepted);
  return rejected;
}

void removeOptions(const std::vector<std::string>& unwanted, CompileFlags& flags) {
  std::erase_if(flags.options, [&](const std::string& one) { return contains(unwanted, one); });
}

std::string lastTargetIn(const std::vector<std::string>& options) {
  std::string target;
  for (const std::string& option : options) {
    if (option.starts_with("--target=")) target = option;
  }
  return target;
}

void removePlatform(CompileFlags& flags) {
  std::erase_if(flags.options, [](const std::string& option) {
    return choosesPlatform(option) || option.starts_with("-m") || option.starts_with("-stdlib=") ||
           option.starts_with("-fms-compatibility");
  });
}

bool findsHeader(const std::string& name, const Unit& unit) {
  return !hasSubstring(probe(fmt::format("#include <{}>\n", name), unit), "file not found");
}

/// They come last, since Clang has its own versions of most. <omp.h> gives arguments to an
/// attribute that has none in Clang.
void addGccHeaders(const std::string& folder, CompileFlags& flags) {
  if (folder.empty()) return;
  flags.searchPaths.push_back("-idirafter" + folder);
  flags.options.emplace_back("-D__malloc__(...)=");
}

}  // namespace

FlagFitter::FlagFitter(const Catalogue& catalogue, const IncludeGraph& graph) {
  for (const CatalogueFile& file : catalogue.files()) {
    for (const IncludeGraph::Edge& edge : graph.includesOf(file)) {
      if (edge.to != nullptr) continue;
      const std::string& name = edge.include->name;
      needsLibrary_ |= edge.include->isAngled && !comesWithClang(name);
      needsGccHeaders_ |= isOneOf(name, {"omp.h", "quadmath.h", "openacc.h", "backtrace.h",
                                         "gcov.h", "boost/multiprecision/float128.hpp"});
    }
  }
}

void FlagFitter::fit(Unit& unit) {
  CompileFlags& flags = unit.flags;
  const Toolchain& toolchain = toolchainFor(flags.compiler);
  const Trial& trial = trialOf(unit, toolchain);
  if (trial.missesTarget) {
    const std::string given = lastTargetIn(flags.options);
    unit.missedTarget = !given.empty()             ? given.substr(given.find('=') + 1)
                        : toolchain.target.empty() ? "another sysroot"
                                                   : toolchain.target;
    removePlatform(flags);
  } else {
    addToolchain(toolchain, flags);
  }
  removeOptions(trial.rejected, flags);
  unit.ignoredFlags = trial.rejected;
  if (!unit.isC && !anyOf(flags.options, isStandardOption)) {
    // A standard that libclang does not know is one that is newer than it.
    const std::string standard =
        anyOf(trial.rejected, isStandardOption) ? "-std=gnu++2c" : toolchain.defaultStandard;
    if (!standard.empty()) flags.options.push_back(standard);
  }
  if (needsGccHeaders_ || contains(flags.options, kOpenMpMacro))
    addGccHeaders(toolchainFor(trial.missesTarget ? "" : flags.compiler).gccHeaders, flags);
}

const Toolchain& FlagFitter::toolchainFor(const std::string& compiler) {
  const auto [entry, isNew] = toolchains_.try_emplace(compiler);
  if (isNew) entry->second = toolchainOf(compiler);
  return entry->second;
}

const FlagFitter::Trial& FlagFitter::trialOf(const Unit& unit, const Toolchain& toolchain) {
  const std::vector<std::string> options = languageOptionsOf(unit.flags);
  std::vector<std::string> key = options;
  append(key, std::array<std::string, 2>{unit.flags.compiler, unit.isC ? "c" : "c++"});
  const auto [entry, isNew] = trials_.try_emplace(std::move(key));
  Trial& trial = entry->second;
  if (!isNew || (toolchain.options.empty() && !anyOf(options, mayBeRejected))) return trial;

  Unit native{.flags = {options, unit.flags.searchPaths}, .isC = unit.isC};
  Unit faithful = native;
  addToolchain(toolchain, faithful.flags);
  trial.rejected = rejectedOptions(faithful);
  if (!anyOf(faithful.flags.options, choosesPlatform)) return trial;

  const bool isUnknown = contains(trial.rejected, lastTargetIn(faithful.flags.options));
  removeOptions(trial.rejected, faithful.flags);
  removePlatform(native.flags);
  // Clang's <stdint.h> passes on to the C library's, if it finds one.
  const std::string header = needsLibrary_ ? "stdlib.h" : "stdint.h";
  if (isUnknown || (!findsHeader(header, faithful) && findsHeader(header, native)))
    trial = {rejectedOptions(native), true};
  return trial;
}

std::vector<std::string> describeCompromises(const std::deque<Unit>& units) {
  std::set<std::string> ignored;
  std::set<std::string> targets;
  std::string missingFile;
  for (const Unit& unit : units) {
    if (!unit.isListed) continue;
    if (missingFile.empty()) missingFile = unit.flags.missingFile;
    ignored.insert(unit.ignoredFlags.begin(), unit.ignoredFlags.end());
    if (!unit.missedTarget.empty()) targets.insert(unit.missedTarget);
  }
  std::vector<std::string> sentences;
  if (!missingFile.empty()) {
    sentences.push_back(fmt::format(
        "the build takes flags from {}, which does not exist, so the code is parsed without them. "
        "Build once, or generate the database again.",
        printablePath(missingFile)));
  }
  if (!targets.empty()) {
    sentences.push_back(fmt::format(
        "the build is for {}, which libclang does not know or finds no C library for. The code is "
        "parsed for this machine instead, where types may have other sizes. Put the build's "
        "compiler on the PATH, or give --extra-arg=--sysroot=DIR or --extra-arg=--target=TARGET.",
        join(targets, " and ")));
  }
  if (!ignored.empty()) {
    sentences.push_back(fmt::format(
        "libclang rejects {}, so the code is parsed without. If it tests a macro that the build's "
        "compiler defines for that, give --extra-arg=-DNAME.",
        join(ignored, " ")));
  }
  return sentences;
}

}  // namespace rehome
