#include "index/project/compile_flags.h"

#include <array>
#include <optional>

#include "index/project/microsoft_flags.h"
#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

constexpr int kDeepestResponseFile = 8;

struct SearchFlag {
  std::string_view written;
  std::string_view kept;
};

/// A flag comes before those that are its beginning.
constexpr std::array<SearchFlag, 10> kSearchFlags{{{"-isystem-after", "-idirafter"},
                                                   {"-isystem", "-isystem"},
                                                   {"-cxx-isystem", "-isystem"},
                                                   {"-stdlib++-isystem", "-isystem"},
                                                   {"-imsvc", "-isystem"},
                                                   {"-iquote", "-iquote"},
                                                   {"-idirafter", "-idirafter"},
                                                   {"--include-directory-after", "-idirafter"},
                                                   {"--include-directory", "-I"},
                                                   {"-I", "-I"}}};

/// The folder in which a command ran.
struct CommandFolder {
  const Path& directory;
  const Relocation& relocate;

  Path find(const std::string& path) const {
    return realPath(relocate(resolveIn(directory, path)));
  }
};

struct ExpandedCommand {
  Words words;
  std::string missingFile;
};

/// Empty unless the word names a file of further flags.
std::string responseFileIn(const std::string& word) {
  if (word.starts_with("--config=")) return word.substr(word.find('=') + 1);
  return word.starts_with('@') ? word.substr(1) : "";
}

void expandResponseFiles(const Words& words, const CommandFolder& folder, int depth,
                         ExpandedCommand& expanded) {
  for (const std::string& word : words) {
    const std::string name = responseFileIn(word);
    if (word.starts_with("-Wp,")) {
      for (const std::string_view part : split(word, ",")) expanded.words.emplace_back(part);
    } else if (name.empty()) {
      expanded.words.push_back(word);
    } else if (const Path file = folder.find(name); isFile(file)) {
      if (depth > 0)
        expandResponseFiles(shellWords(readTextFile(file)), folder, depth - 1, expanded);
    } else if (word.starts_with('@') && file.extension() != ".modmap") {
      // CMake writes a .modmap only as it builds, and it names nothing but modules.
      expanded.missingFile = file;
    }
  }
}

std::string programName(std::string_view word) {
  return toLower(word.substr(word.find_last_of("/\\") + 1));
}

/// Wrappers such as ccache stand before it, and perhaps a source file after it.
std::string compilerAmong(const Words& words) {
  for (const std::string& word : words) {
    if (word.starts_with('-') && word != "-E") break;  // As in `cmake -E env`.
    if (hasSubstring(word, "=")) continue;
    const std::string name = replaceAll(programName(word), ".exe", "");
    const bool isCompiler = anyOf(split(name, "-"), [](std::string_view part) {
      return hasSubstring(part, "++") || isOneOf(part, {"cc", "gcc", "clang", "cl", "emcc"});
    });
    if (isCompiler) return word;
  }
  return "";
}

/// Options that change the language or its predefined macros.
bool isLanguageOption(std::string_view word) {
  if (word.starts_with("-fno-")) return isLanguageOption("-f" + std::string(word.substr(5)));
  if (word.starts_with("-mno-")) return isLanguageOption("-m" + std::string(word.substr(5)));
  const auto startsWord = [&](std::string_view start) { return word.starts_with(start); };
  static const auto prefixes = split(
      "-std= -stdlib= --target= -fvisibility= -ftemplate-depth= -ftemplate-depth- "
      "-fconstexpr-depth= -fconstexpr-steps= -fbracket-depth= -fms-compatibility-version= "
      "-fpack-struct= -march= -mcpu= -mmcu= -mfpu= -mfloat-abi= -mabi= -mavx512 -mavx10 -mamx-",
      " ");
  static const auto flags = split(
      "-ansi -pthread -nostdinc -nostdinc++ -nostdlibinc -m32 -m64 -mx32 -mthumb -marm -mcmse "
      "-mbig-endian -mlittle-endian -mmmx -msse -msse2 -msse3 -mssse3 -msse4 -msse4a -msse4.1 "
      "-msse4.2 -mavx -mavx2 -mavxvnni -mbmi -mbmi2 -maes -mvaes -mfma -mf16c -mpclmul "
      "-mvpclmulqdq "
      "-mpopcnt -mlzcnt -msha -mgfni -madx -mcrc32 -mcx16 -mmovbe -mrdrnd -mrdseed -mrtm -mxsave "
      "-maltivec -mvsx -msimd128 -O -O0 -O1 -O2 -O3 -Os -Og -Oz -Ofast -fPIC -fpic -fPIE -fpie "
      "-fexceptions -frtti -fchar8_t -fsigned-char -funsigned-char -fshort-wchar -fshort-enums "
      "-fpack-struct -fms-extensions -fms-compatibility -faccess-control -foperator-names "
      "-fsized-deallocation -faligned-new -ffreestanding -ffast-math -fblocks "
      "-fdeclspec -fgnu-keywords -fexperimental-library",
      " ");
  return anyOf(prefixes, startsWord) || contains(flags, word);
}

/// False for the flags that are known to concern only messages, debugging, linking or speed, and
/// for those that decide only whether code compiles.
bool changesWhatCodeDoes(std::string_view word) {
  if (word.starts_with("-fno-")) return changesWhatCodeDoes("-f" + std::string(word.substr(5)));
  static const auto harmless = split(
      "-fPI -fpi -fvisibility -fexceptions -fcxx-exceptions -frtti -fdiagnostics -fcolor -fmessage "
      "-fshow -fmax-errors -ferror-limit -fdebug -fmacro -ffile-prefix -fstandalone-debug -fvar- "
      "-fomit-frame -momit-leaf -mno-omit-leaf -fstack -fcf-protection -fasynchronous -funwind "
      "-flto -ffat-lto -fuse- -fplt -fsemantic -ffunction-sections -fdata-sections -fprofile "
      "-ftest-coverage -fcoverage -finline -funroll -ftree -fvectorize -mtune= -fbuiltin -fpch "
      "-ftemplate -fconstexpr -fbracket -faccess -fpermissive -fmodule -fdeps -frandom-seed",
      " ");
  const auto startsWord = [&](std::string_view start) { return word.starts_with(start); };
  return (startsWord("-f") || startsWord("-m") || startsWord("--target=") || word == "-Ofast") &&
         !anyOf(harmless, startsWord);
}

/// Clang's words for a flag that it spells otherwise, or of which only a part matters.
Words respelled(const std::string& word) {
  if (word.starts_with("--std=")) return {word.substr(1)};
  if (word == "-fopenmp" || word.starts_with("-fopenmp=")) return {std::string(kOpenMpMacro)};
  if (word == "-municode") return {"-DUNICODE"};
  if (word.starts_with("-fconstexpr-ops-limit=")) return {"-fconstexpr-steps=2147483647"};
  Words words;
  if (word.starts_with("-fsanitize=")) {
    for (const std::string_view name : split(std::string_view(word).substr(11), ",")) {
      if (isOneOf(name, {"address", "thread"})) words.push_back("-fsanitize=" + std::string(name));
    }
  }
  return words;
}

/// GCC gives concepts and coroutines to C++17 on request. Clang has them only in C++20.
void raiseStandardForExtensions(const Words& words, CompileFlags& flags) {
  const auto needsIt = [](const std::string& word) {
    return isOneOf(word, {"-fconcepts", "-fconcepts-ts", "-fcoroutines"});
  };
  if (!anyOf(words, needsIt)) return;
  const auto isRecent = [](const std::string& option) {
    return isStandardOption(option) && hasSubstring(option, "++2");
  };
  flags.needsNewerStandard = !anyOf(flags.options, isRecent);
  if (flags.needsNewerStandard) flags.options.emplace_back("-std=gnu++20");
}

void addSanitizerMacrosOfGcc(CompileFlags& flags) {
  if (contains(flags.options, "-fsanitize=address"))
    flags.options.emplace_back("-D__SANITIZE_ADDRESS__");
  if (contains(flags.options, "-fsanitize=thread"))
    flags.options.emplace_back("-D__SANITIZE_THREAD__");
}

/// With a comma, as in -Wl,ARG, it would be an argument for another program.
bool isWarningOption(std::string_view word) {
  return isOneOf(word, {"-w", "-pedantic"}) || (word.starts_with("-W") && !hasSubstring(word, ","));
}

/// Flags that are dropped together with the next word, which could pass for a flag.
bool takesDroppedValue(std::string_view word) {
  return isOneOf(word, {"-MF", "-MT", "-MQ", "-MJ", "-Xlinker", "-Xassembler", "-mllvm", "-arch",
                        "-load", "-plugin", "-add-plugin", "--param"});
}

class CommandLineReader {
 public:
  CommandLineReader(Words words, const CommandFolder& folder)
      : words_(std::move(words)), folder_(folder) {}

  CompileFlags read() {
    for (; at_ < words_.size(); ++at_) {
      if (changesWhatCodeDoes(words_[at_])) flags_.dialect.push_back(words_[at_]);
      if (takesDroppedValue(words_[at_])) {
        ++at_;
      } else if (isLanguageOption(words_[at_])) {
        flags_.options.push_back(words_[at_]);
      } else if (const Words options = respelled(words_[at_]); !options.empty()) {
        append(flags_.options, options);
      } else if (isWarningOption(words_[at_])) {
        flags_.warnings.push_back(words_[at_]);
      } else if (!readSearchPath() && !readForcedInclude()) {
        readFlagWithValue();
      }
    }
    raiseStandardForExtensions(words_, flags_);
    sortUnique(flags_.dialect);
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

  /// The same for a flag that may be written with `=`.
  std::optional<std::string> settingOf(std::string_view flag) {
    const auto value = valueOf(flag);
    return value && value->starts_with('=') ? value->substr(1) : value;
  }

  /// To GCC, `-I=/inc` lies in the sysroot. To nvcc, the `=` only separates.
  Path searchedFolder(const std::string& written) const {
    if (!written.starts_with('=')) return folder_.find(written);
    const auto sysroot = std::ranges::find_if(
        words_, [](const std::string& word) { return word.starts_with("--sysroot="); });
    const std::string start = sysroot != words_.end() ? sysroot->substr(10) + "/" : "";
    return folder_.find(start + written.substr(1));
  }

  bool readSearchPath() {
    const auto add = [&](std::string_view flag, const Path& folder) {
      flags_.searchPaths.push_back(std::string(flag) + folder.native());
      return true;
    };
    for (const auto& [written, kept] : kSearchFlags) {
      if (const auto folder = written.starts_with("--") ? settingOf(written) : valueOf(written))
        return add(kept, searchedFolder(*folder));
    }
    if (const auto rest = valueOf("-iwithprefixbefore"))
      return add("-I", folder_.find(includePrefix_ + *rest));
    if (const auto rest = valueOf("-iwithprefix"))
      return add("-idirafter", folder_.find(includePrefix_ + *rest));
    return false;
  }

  bool readForcedInclude() {
    if (const auto file = valueOf("-include-pch")) {
      flags_.precompiled = *file;
    } else if (const auto header = valueOf("-include")) {
      force(*header);
    } else if (const auto longForm = settingOf("--include")) {
      force(*longForm);
    } else if (const auto macros = valueOf("-imacros")) {
      append(flags_.options, Words{"-Xclang", "-imacros", "-Xclang", headerNamed(*macros)});
    } else {
      return false;
    }
    return true;
  }

  /// A name that leads nowhere from the command's folder is left to the search paths.
  std::string headerNamed(const std::string& name) const {
    const Path file = folder_.find(name);
    return isFile(file) || name.starts_with('-') ? file.native() : name;
  }

  /// CMake's list of headers to precompile calls itself a system header, which would make them all
  /// system headers. So they are forced one by one.
  void force(const std::string& name) {
    const Path header = headerNamed(name);
    if (!header.filename().native().starts_with("cmake_pch.") || !isFile(header))
      return append(flags_.options, forcedInclude(header));
    const SourceText text(readTextFile(header));
    for (const IncludeOutline& include : includesOf(directivesOf(text))) {
      const bool isSought = include.isAngled && !include.name.starts_with('-');
      append(flags_.options, forcedInclude(isSought ? include.name : headerNamed(include.name)));
    }
  }

  void readFlagWithValue() {
    for (const std::string flag : {"-D", "-U"}) {
      if (const auto macro = valueOf(flag)) return flags_.options.push_back(flag + *macro);
    }
    if (const auto macro = settingOf("--define-macro"))
      return flags_.options.push_back("-D" + *macro);
    if (const auto macro = settingOf("--undefine-macro"))
      return flags_.options.push_back("-U" + *macro);
    for (const char* flag : {"--sysroot", "-isysroot"}) {
      if (const auto folder = settingOf(flag))
        return flags_.options.push_back("--sysroot=" + folder_.find(*folder).native());
    }
    for (const std::string flag : {"--gcc-toolchain=", "--gcc-install-dir="}) {
      if (const auto folder = valueOf(flag))
        return flags_.options.push_back(flag + folder_.find(*folder).native());
    }
    if (const auto target = valueOf("-target"))
      return flags_.options.push_back("--target=" + *target);
    if (const auto standard = valueOf("--std"))
      return flags_.options.push_back("-std=" + *standard);
    if (const auto charset = valueOf("-finput-charset=")) {
      flags_.inputCharset = isOneOf(toLower(*charset), {"utf-8", "utf8"}) ? "" : *charset;
    } else if (const auto prefix = valueOf("-iprefix")) {
      includePrefix_ = *prefix;
    } else if (const auto language = valueOf("-x")) {
      flags_.language = *language;
    } else if (const auto output = valueOf("-o")) {
      flags_.output = *output;
    }
  }

  Words words_;
  const CommandFolder& folder_;
  std::size_t at_ = 0;
  std::string includePrefix_;
  CompileFlags flags_;
};

}  // namespace

CompileFlags readCommandLine(const Words& words, const Path& directory,
                             const Relocation& relocate) {
  const CommandFolder folder{directory, relocate};
  ExpandedCommand command;
  expandResponseFiles(words, folder, kDeepestResponseFile, command);
  Words& expanded = command.words;
  std::erase_if(expanded,
                [](const auto& word) { return word == "-Xclang" || word == "-Xpreprocessor"; });
  const std::string compiler =
      contains(expanded, "--driver-mode=cl") ? "clang-cl" : compilerAmong(expanded);
  if (isMicrosoftCompiler(compiler)) {
    std::erase(expanded, compiler);
    expanded = fromMicrosoftSpelling(expanded);
  }
  CompileFlags flags = CommandLineReader(std::move(expanded), folder).read();
  flags.missingFile = command.missingFile;
  if (!hasSubstring(programName(compiler), "clang")) addSanitizerMacrosOfGcc(flags);
  const bool isPath = compiler.find_first_of("/\\") != std::string::npos;
  flags.compiler = isPath ? relocate(resolveIn(directory, compiler)).native() : compiler;
  if (flags.language.empty() && hasSubstring(programName(compiler), "++")) flags.language = "c++";
  return flags;
}

// Through -Xclang, because the driver would swap in a .gch or .pch found beside the file.
Words forcedInclude(const std::string& header) {
  return {"-Xclang", "-include", "-Xclang", header};
}

bool isMicrosoftCompiler(std::string_view program) {
  const std::string name = programName(program);
  return isOneOf(name, {"cl", "cl.exe"}) || name.starts_with("clang-cl");
}

Path searchFolder(const std::string& word) { return word.substr(word.find('/')); }

}  // namespace rehome
