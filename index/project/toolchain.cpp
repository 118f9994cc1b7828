#include "index/project/toolchain.h"

#include <array>
#include <optional>
#include <tuple>

#include "index/project/compile_flags.h"
#include "support/collections.h"
#include "support/os/platform.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr unsigned kFirstGccWithCpp20 = 16;

/// "arm-none-eabi" for arm-none-eabi-g++-12. Empty for g++-12 and afl-g++.
std::string targetInName(const std::string& name) {
  if (isOneOf(name, {"em++", "emcc"})) return "wasm32-unknown-emscripten";
  std::size_t end = std::string::npos;
  for (const char* driver : {"-g++", "-gcc", "-c++", "-cc", "-clang"})
    end = std::min(end, name.find(driver));
  if (end == std::string::npos) return "";
  const std::string target = name.substr(0, end);
  const auto namesSystem = [&](std::string_view system) { return hasSubstring(target, system); };
  static const auto systems =
      split("-elf -eabi -none -linux -mingw -windows -rtems -nto -freebsd -darwin -wasi", " ");
  return target == "avr" || anyOf(systems, namesSystem) ? target : "";
}

unsigned majorVersionOf(std::string_view version) {
  return wholeNumber(version.substr(0, version.find_first_of(".-"))).value_or(0);
}

/// 12 for g++-12, and 0 for g++.
unsigned versionInName(const std::string& name) {
  return majorVersionOf(name.substr(name.rfind('-') + 1));
}

/// Such as /usr/lib/gcc/arm-none-eabi/12.2.1, under the prefix /usr.
struct GccInstallation {
  Path prefix;
  Path folder;

  std::string target() const { return folder.parent_path().filename(); }
  std::string version() const { return folder.filename(); }
};

/// The wanted version if it is there, or else the newest.
std::optional<GccInstallation> findGccUnder(const Path& prefix, const std::string& target,
                                            unsigned wantedVersion) {
  // Outside the system's folders, a prefix holds one toolchain, whose names may differ a little.
  const std::string start = target.empty()            ? machineArchitecture()
                            : prefix == kSystemPrefix ? target
                                                      : target.substr(0, target.find('-'));
  std::optional<GccInstallation> best;
  const auto rank = [&](const GccInstallation& one) {
    const unsigned version = majorVersionOf(one.version());
    return std::tuple(one.target() == target, target.empty() && hasSubstring(one.target(), "linux"),
                      version == wantedVersion, version);
  };
  for (const char* libraries : {"lib/gcc", "lib64/gcc", "lib/gcc-cross"}) {
    for (const Path& ofTarget : entriesOf(prefix / libraries)) {
      if (!ofTarget.filename().native().starts_with(start)) continue;
      for (const Path& folder : entriesOf(ofTarget)) {
        const GccInstallation found{prefix, folder};
        if (isFolder(folder / "include") && (!best || rank(found) > rank(*best))) best = found;
      }
    }
  }
  return best;
}

/// The folders above the compiler's bin/. A database from elsewhere may name a path that does not
/// exist here, and a link may lead to ccache, so the name is also looked for on the PATH.
std::vector<Path> prefixesOf(const Path& compiler) {
  std::vector<Path> programs;
  if (compiler.is_absolute()) programs.push_back(compiler);
  if (const auto found = findProgram(compiler.filename())) programs.push_back(*found);
  std::vector<Path> prefixes;
  for (const Path& program : programs) {
    prefixes.push_back(realPath(program).parent_path().parent_path());
    prefixes.push_back(realPath(program.parent_path() / ".."));
  }
  prefixes.emplace_back(kSystemPrefix);
  return prefixes;
}

std::optional<GccInstallation> findGcc(const Path& compiler, const std::string& target) {
  const unsigned version =
      versionInName((isFile(compiler) ? realPath(compiler) : compiler).filename());
  for (const Path& prefix : prefixesOf(compiler)) {
    if (auto found = findGccUnder(prefix, target, version)) return found;
  }
  return std::nullopt;
}

std::optional<Path> firstFolderOf(const std::vector<Path>& candidates) {
  const Path* found = findIf(candidates, isFolder);
  return found != nullptr ? std::optional(realPath(*found)) : std::nullopt;
}

/// libstdc++ comes before Clang's own headers and the C library after them, as with GCC.
void addLibraries(const GccInstallation& gcc, Toolchain& toolchain) {
  const std::array homes{gcc.prefix / gcc.target(), gcc.prefix / "lib" / gcc.target()};
  for (const Path& home : homes) {
    if (const auto sysroot = firstFolderOf({home / "sysroot", home / "libc", home / "sys-root"}))
      toolchain.options.push_back("--sysroot=" + sysroot->native());
  }
  const auto cpp =
      firstFolderOf({homes[0] / "include/c++" / gcc.version(),
                     homes[1] / "include/c++" / gcc.version(), gcc.folder / "include/c++"});
  if (cpp) {
    toolchain.options.emplace_back("-nostdinc++");
    for (const Path& folder : {*cpp, *cpp / gcc.target(), *cpp / "backward"})
      toolchain.searchPaths.push_back("-isystem" + folder.native());
  }
  if (hasSubstring(toolchain.target, "-linux")) {
    toolchain.options.push_back("--gcc-install-dir=" + gcc.folder.native());
  } else if (const auto libc = firstFolderOf({homes[0] / "include", homes[1] / "include"})) {
    toolchain.searchPaths.push_back("-idirafter" + libc->native());
  }
}

/// Where GCC and Clang disagree on a bare-metal target, the build's compiler is right: for example,
/// `f(int32_t)` and `f(long)` are one function to it.
std::vector<std::string> bareMetalTypesOfGcc(const std::string& target) {
  const bool isArm = target.starts_with("arm");
  if (!isArm && !target.starts_with("riscv32") && !target.starts_with("xtensa")) return {};
  std::vector<std::string> options;
  if (isArm) options.emplace_back("-fshort-enums");
  for (const std::string type : {"INT32", "INT_LEAST32"}) {
    append(options,
           std::array{"-U__" + type + "_TYPE__", "-D__" + type + "_TYPE__=long int",
                      "-U__U" + type + "_TYPE__", "-D__U" + type + "_TYPE__=long unsigned int"});
  }
  return options;
}

std::vector<std::string> optionsForTarget(const std::string& target, bool isGcc) {
  std::vector<std::string> options{"--target=" + target};
  // Not every libclang knows Xtensa, whose types are those of 32-bit RISC-V.
  if (target.starts_with("xtensa"))
    options = {"--target=riscv32-unknown-elf", "-U__riscv", "-D__XTENSA__", "-D__xtensa__",
               "-D__XTENSA_EL__"};
  if (!isGcc || hasSubstring(target, "-linux")) return options;
  options.emplace_back("-nostdlibinc");
  if (target.ends_with("-elf") || hasSubstring(target, "-eabi"))
    append(options, bareMetalTypesOfGcc(target));
  return options;
}

bool isThisMachine(const std::string& target) {
  return target.starts_with(machineArchitecture()) && hasSubstring(target, "-linux") &&
         !hasSubstring(target, "android");
}

}  // namespace

Toolchain toolchainOf(const std::string& compiler) {
  if (isMicrosoftCompiler(compiler)) {
    const std::string target = "x86_64-pc-windows-msvc";
    // For that target Clang would leave the bodies of templates unparsed.
    return {target, {"--target=" + target, "-fno-delayed-template-parsing"}};
  }
  const std::string name = Path(compiler).filename();
  const bool isGcc = !name.empty() && !hasSubstring(name, "clang") && !name.starts_with("em");
  const std::string target = targetInName(name);
  const auto gcc = findGcc(compiler.empty() ? "c++" : compiler, target);
  const bool bringsLibraries = gcc && gcc->prefix != kSystemPrefix;
  Toolchain toolchain;
  if (!target.empty() && (!isThisMachine(target) || bringsLibraries)) {
    toolchain = {target, optionsForTarget(target, isGcc)};
    if (gcc) {
      addLibraries(*gcc, toolchain);
    } else if (const Path sysroot = prefixesOf(compiler).front() / "sysroot"; isFolder(sysroot)) {
      toolchain.options.push_back("--sysroot=" + sysroot.native());  // As in Android's NDK.
    }
  } else if (isGcc && bringsLibraries && isFolder(gcc->prefix / "include/c++" / gcc->version())) {
    toolchain.options.push_back("--gcc-install-dir=" + gcc->folder.native());
  }
  if (gcc) toolchain.gccHeaders = gcc->folder / "include";
  const unsigned version =
      versionInName(name) == 0 && gcc ? majorVersionOf(gcc->version()) : versionInName(name);
  if (isGcc && version >= kFirstGccWithCpp20) toolchain.defaultStandard = "-std=gnu++20";
  return toolchain;
}

}  // namespace rehome
