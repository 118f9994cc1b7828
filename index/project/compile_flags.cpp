#include "index/project/compile_flags.h"

#include <array>
#include <optional>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

constexpr int kDeepestResponseFile = 8;
constexpr std::array<std::string_view, 4> kSearchFlags{"-isystem", "-iquote", "-idirafter", "-I"};

void expandResponseFiles(const Words& words, const Path& directory, int depth, Words& expanded) {
  for (const std::string& word : words) {
    if (word.starts_with("-Wp,")) {
      for (const std::string_view part : split(word, ",")) expanded.emplace_back(part);
    } else if (!word.starts_with('@')) {
      expanded.push_back(word);
    } else if (const Path file = directory / word.substr(1); depth > 0 && isFile(file)) {
      expandResponseFiles(shellWords(readTextFile(file)), directory, depth - 1, expanded);
    }
  }
}

/// cl and clang-cl spell the flags that matter with a slash.
std::string fromMicrosoftSpelling(const std::string& word) {
  if (!word.starts_with('/') && !word.starts_with('-')) return word;
  const std::string flag = word.substr(1);
  if (flag == "std:c++latest") return "-std=c++23";
  if (flag.starts_with("std:")) return "-std=" + flag.substr(4);
  if (flag.starts_with("external:I")) return "-isystem" + flag.substr(10);
  if (flag.starts_with("FI")) return "-include" + flag.substr(2);
  return flag.starts_with('I') || flag.starts_with('D') || flag.starts_with('U') ? "-" + flag
                                                                                 : word;
}

/// Options that change the language or its predefined macros.
bool isLanguageOption(std::string_view word) {
  if (word.starts_with("-fno-")) return isLanguageOption("-f" + std::string(word.substr(5)));
  if (word.starts_with("-mno-")) return isLanguageOption("-m" + std::string(word.substr(5)));
  const auto startsWord = [&](std::string_view start) { return word.starts_with(start); };
  static const auto prefixes = split(
      "-std= -stdlib= --target= -fvisibility= -ftemplate-depth= -fconstexpr-depth= -march= -msse "
      "-mssse -mavx -mbmi -fsanitize=address -fsanitize=thread",
      " ");
  static const auto flags = split(
      "-ansi -pthread -nostdinc -nostdinc++ -m32 -m64 -maes -mfma -mf16c -mpclmul -mpopcnt -mlzcnt "
      "-O -O0 -O1 -O2 -O3 -Os -Og -Oz -fPIC -fpic -fPIE -fpie -fexceptions -frtti -fchar8_t "
      "-fsigned-char -funsigned-char -fshort-wchar -fshort-enums -fms-extensions -faccess-control "
      "-foperator-names -fsized-deallocation -faligned-new -fcoroutines -ffreestanding -ffast-math "
      "-fopenmp -fblocks -fdeclspec",
      " ");
  return anyOf(prefixes, startsWord) || contains(flags, word);
}

/// With a comma, as in -Wl,ARG, it would be an argument for another program.
bool isWarningOption(std::string_view word) {
  return isOneOf(word, {"-w", "-pedantic"}) || (word.starts_with("-W") && !hasSubstring(word, ","));
}

/// Flags that are dropped together with the next word, which could pass for a flag.
bool takesDroppedValue(std::string_view word) {
  return isOneOf(word, {"-MF", "-MT", "-MQ", "-MJ", "-include-pch", "-Xlinker", "-Xassembler",
                        "-mllvm", "-arch", "-load", "-plugin", "-add-plugin", "--param"});
}

class CommandLineReader {
 public:
  CommandLineReader(Words words, Path directory)
      : words_(std::move(words)), directory_(std::move(directory)) {}

  CompileFlags read() {
    for (; at_ < words_.size(); ++at_) {
      if (takesDroppedValue(words_[at_])) {
        ++at_;
      } else if (isLanguageOption(words_[at_])) {
        flags_.options.push_back(words_[at_]);
      } else if (isWarningOption(words_[at_])) {
        flags_.warnings.push_back(words_[at_]);
      } else {
        readFlagWithValue();
      }
    }
    return flags_;
  }

 private:
  /// The flag's value, whether it is joined to the flag or follows it.
  std::optional<std::string> valueOf(std::string_view flag) {
    if (!words_[at_].starts_with(flag)) return std::nullopt;
    if (words_[at_].size() > flag.size()) return words_[at_].substr(flag.size());
    if (at_ + 1 == words_.size()) return std::nullopt;
    return words_[++at_];
  }

  std::string absolute(const std::string& path) const { return realPath(directory_ / path); }

  void readFlagWithValue() {
    for (const std::string_view flag : kSearchFlags) {
      if (const auto folder = valueOf(flag)) {
        flags_.searchPaths.push_back(std::string(flag) + absolute(*folder));
        return;
      }
    }
    for (const std::string flag : {"-D", "-U"}) {
      if (const auto macro = valueOf(flag)) return flags_.options.push_back(flag + *macro);
    }
    for (const std::string flag : {"-include", "-imacros"}) {
      if (const auto file = valueOf(flag)) {
        // Through -Xclang, because the driver would swap in a .gch or .pch found beside the file.
        append(flags_.options, Words{"-Xclang", flag, "-Xclang",
                                     isFile(directory_ / *file) ? absolute(*file) : *file});
        return;
      }
    }
    for (const char* flag : {"--sysroot=", "--sysroot", "-isysroot"}) {
      if (const auto folder = valueOf(flag))
        return flags_.options.push_back("--sysroot=" + absolute(*folder));
    }
    if (const auto target = valueOf("-target"))
      return flags_.options.push_back("--target=" + *target);
    if (const auto charset = valueOf("-finput-charset=")) {
      flags_.inputCharset = isOneOf(toLower(*charset), {"utf-8", "utf8"}) ? "" : *charset;
      return;
    }
    if (const auto language = valueOf("-x")) flags_.language = *language;
    if (const auto output = valueOf("-o")) flags_.output = *output;
  }

  Words words_;
  Path directory_;
  std::size_t at_ = 0;
  CompileFlags flags_;
};

}  // namespace

CompileFlags readCommandLine(const Words& words, const Path& directory) {
  Words expanded;
  expandResponseFiles(words, directory, kDeepestResponseFile, expanded);
  std::erase_if(expanded,
                [](const auto& word) { return word == "-Xclang" || word == "-Xpreprocessor"; });
  bool cppDriver = false;
  bool microsoft = contains(expanded, "--driver-mode=cl");
  for (const std::string& word : expanded) {
    if (word.starts_with('-')) break;
    const std::string program = toLower(word.substr(word.find_last_of("/\\") + 1));
    cppDriver |= hasSubstring(program, "++");
    microsoft |= isOneOf(program, {"cl", "cl.exe", "clang-cl", "clang-cl.exe"});
  }
  if (microsoft)
    std::transform(expanded.begin(), expanded.end(), expanded.begin(), fromMicrosoftSpelling);
  CompileFlags flags = CommandLineReader(std::move(expanded), directory).read();
  if (flags.language.empty() && cppDriver) flags.language = "c++";
  return flags;
}

Path searchFolder(const std::string& word) { return word.substr(word.find('/')); }

}  // namespace rehome
