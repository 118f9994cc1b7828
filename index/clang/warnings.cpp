#include "index/clang/warnings.h"

#include <string_view>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool makesWarningsErrors(const CompileFlags& flags) {
  bool areErrors = false;
  for (const std::string& word : flags.warnings)
    areErrors = word == "-Werror" || (areErrors && word != "-Wno-error");
  return areErrors;
}

/// These would also hide errors, such as a `return` without its value, so Clang never gets them.
bool silencesAll(std::string_view word) { return isOneOf(word, {"-w", "-Wno-everything"}); }

}  // namespace

std::vector<std::string> warningArgumentsFor(const CompileFlags& flags) {
  std::vector<std::string> arguments;
  for (const std::string& word : flags.warnings) {
    if (word != "-Werror" && word != "-Wfatal-errors" && !silencesAll(word))
      arguments.push_back(replaceAll(word, "-Werror=", "-W"));
  }
  append(arguments, std::vector{"-Wreturn-mismatch", "-Wdelete-incomplete", "-Wmacro-redefined",
                                "-Wundefined-internal"});
  if (!makesWarningsErrors(flags)) {
    append(arguments, std::vector{"-Wunused-variable", "-Wunused-but-set-variable",
                                  "-Wunused-parameter", "-Wunused-private-field"});
  }
  return arguments;
}

void addWarnings(const std::vector<Problem>& warnings, const CompileFlags& flags,
                 CompilerWarnings& sorted) {
  const bool isSilent = anyOf(flags.warnings, silencesAll);
  const bool areErrors = !isSilent && makesWarningsErrors(flags);
  for (const Problem& warning : warnings) {
    const bool isUnused =
        warning.message.starts_with("unused ") || warning.message.ends_with(" not used");
    const auto isAlike = [&](const Problem& other) { return other.option == warning.option; };
    if (isOneOf(warning.option,
                {"-Wdelete-incomplete", "-Wmacro-redefined", "-Wundefined-internal"})) {
      sorted.hazards.push_back(warning);
    } else if (isUnused && !areErrors) {
      sorted.unusedNames.push_back(warning);
    } else if (!isSilent && !warning.option.empty() && !anyOf(sorted.others, isAlike)) {
      sorted.others.push_back(warning);
    }
  }
}

}  // namespace rehome
