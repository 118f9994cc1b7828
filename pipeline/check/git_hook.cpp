#include "pipeline/check/git_hook.h"

#include <fmt/core.h>

#include "pipeline/check/change_set.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/git/git_checkout.h"
#include "support/os/platform.h"
#include "support/text.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;
using Kind = HookOutcome::Kind;

constexpr std::string_view kBlockStart =
    "# >>> rehome: to remove this, run rehome hook uninstall\n";
constexpr std::string_view kBlockEnd = "# <<< rehome\n";
constexpr std::string_view kFormerSuffix = ".before-rehome";
constexpr std::string_view kOwnScript = R"(#!/bin/sh
# Made by rehome. A hook that stood here before has the name below.
if [ -x "$0.before-rehome" ]; then "$0.before-rehome" "$@" || exit; fi
)";

/// Only findings under --strict, which give status 1, may stop a commit.
std::string blockFor(const Path& root, const Path& top, const std::vector<std::string>& arguments) {
  std::string check = R"(exec "$rehome" check --staged)";
  for (const std::string& argument : arguments) check += " " + shellQuoted(argument);
  const std::string enter =
      root == top
          ? ""
          : fmt::format("  cd {} || exit 0\n", shellQuoted("./" + relativeIfUnder(root, top)));
  return fmt::format(R"({}(
  rehome={}
  [ -x "$rehome" ] || rehome=$(command -v rehome) || {{
    echo "rehome is not installed, so this commit was not checked." >&2
    exit 0
  }}
{}  {}
) || [ $? -ne 1 ] || exit 1
{})",
                     kBlockStart, shellQuoted(ownProgram().native()), enter, check, kBlockEnd);
}

bool isPresent(const Path& file) { return fs::exists(fs::symlink_status(file)); }

/// Empty for a link, whose target may be shared with other hooks or with other people.
std::string editableText(const Path& hook) {
  return isFile(hook) && !fs::is_symlink(hook) ? readFile(hook) : "";
}

/// Hook managers' scripts look at their own name, so a script that can take the block keeps it.
bool isLiveShellScript(const Path& hook, std::string_view text) {
  const std::size_t lineEnd = text.find('\n');
  if (!text.starts_with("#!") || lineEnd == std::string_view::npos) return false;
  const auto isShell = [](const std::string& word) {
    return isOneOf(Path(word).filename().native(), {"sh", "bash", "dash", "ksh", "zsh"});
  };
  return (fs::status(hook).permissions() & fs::perms::owner_exec) != fs::perms::none &&
         anyOf(shellWords(text.substr(2, lineEnd - 2)), isShell);
}

/// False if there is none.
bool eraseBlock(std::string& text, const Path& hook) {
  const std::size_t start = text.find(kBlockStart);
  if (start == std::string::npos) return false;
  const std::size_t end = text.find(kBlockEnd, start);
  if (end == std::string::npos) {
    throw Error(fmt::format("{} has lost the line '{}'", hook.string(), trim(kBlockEnd)),
                "Remove rehome's lines from it by hand.");
  }
  text.erase(start, end + kBlockEnd.size() - start);
  return true;
}

void writeScript(const Path& hook, std::string_view text) {
  constexpr auto kUsual = fs::perms(0755);
  const fs::perms permissions = isPresent(hook) ? fs::status(hook).permissions() : kUsual;
  writeFileAtomically(hook, text);
  fs::permissions(hook, permissions);
}

HookOutcome install(const Path& hook, const std::string& block) {
  std::string text = editableText(hook);
  const auto write = [&](Kind kind) {
    writeScript(hook, text.insert(text.find('\n') + 1, block));
    return HookOutcome{kind, hook};
  };
  if (eraseBlock(text, hook)) return write(Kind::Updated);
  if (isLiveShellScript(hook, text)) return write(Kind::Joined);
  text = kOwnScript;
  if (!isPresent(hook)) return write(Kind::Created);
  const Path former = Path(hook).concat(kFormerSuffix);
  if (isPresent(former)) {
    throw Error(fmt::format("{} is in the way", former.string()),
                fmt::format("Merge it with {}, or remove one of them.", hook.string()));
  }
  fs::rename(hook, former);
  try {
    return write(Kind::Chained);
  } catch (const std::exception&) {
    fs::rename(former, hook);
    throw;
  }
}

HookOutcome uninstall(const Path& hook) {
  std::string text = editableText(hook);
  if (!eraseBlock(text, hook)) return {Kind::Absent, hook};
  const Path former = Path(hook).concat(kFormerSuffix);
  if (text != kOwnScript) {
    writeScript(hook, text);
  } else if (isPresent(former)) {
    fs::rename(former, hook);
  } else {
    fs::remove(hook);
  }
  return {Kind::Removed, hook};
}

Path hookOf(const Path& top) { return Checkout(top).hooksFolder() / "pre-commit"; }

template <class Action>
HookOutcome withHookOf(const Path& top, Action action) {
  const Path hook = hookOf(top);
  try {
    if (isPresent(hook.parent_path()) && !isFolder(hook.parent_path()))
      throw fs::filesystem_error("", std::make_error_code(std::errc::not_a_directory));
    return action(hook);
  } catch (const fs::filesystem_error& failure) {
    throw Error(fmt::format("cannot change {}: {}", hook.string(), failure.code().message()),
                "Check the folder's permissions, and git's core.hooksPath.");
  }
}

}  // namespace

HookOutcome installHook(const Path& root, const std::vector<std::string>& arguments) {
  const Path top = requireWorkTree(root);
  return withHookOf(
      top, [&](const Path& hook) { return install(hook, blockFor(root, top, arguments)); });
}

HookOutcome uninstallHook(const Path& root) { return withHookOf(requireWorkTree(root), uninstall); }

std::optional<Path> installedHook(const Path& root) {
  const Path hook = hookOf(requireWorkTree(root));
  return hasSubstring(editableText(hook), kBlockStart) ? std::optional(hook) : std::nullopt;
}

}  // namespace rehome
