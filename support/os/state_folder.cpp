#include "support/os/state_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "support/error.h"
#include "support/hash.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> userSecret() {
  const auto folder = userFolder("XDG_STATE_HOME", ".local/state");
  if (!folder) return std::nullopt;
  const Path file = *folder / "secret";
  if (auto secret = tryReadFile(file)) return secret;
  try {
    std::random_device random;
    const Path draft = *folder / fmt::format("secret.{}", getpid());
    writeFileAtomically(draft, fmt::format("{:x}{:x}{:x}\n", random(), random(), random()));
    std::error_code lostTheRace;  // A link never replaces, so all first runs agree on one secret.
    fs::create_hard_link(draft, file, lostTheRace);
    if (!isFile(file)) fs::rename(draft, file, lostTheRace);
    fs::remove(draft, lostTheRace);
  } catch (const Error&) {
    return std::nullopt;
  }
  return tryReadFile(file);
}

std::string stamp() {
  if (const auto secret = userSecret()) return toHex(hashOf(*secret));
  // Without a writable home, these are the hardest things for a stranger to guess.
  return toHex(hashOf(tryReadFile("/etc/machine-id").value_or(""), Hash(gethostid()) + getuid()));
}

}  // namespace

Path stateFolder(const Path& root, std::string_view purpose) {
  return root / ".rehome" / purpose / stamp();
}

Path makeStateFolder(const Path& root, std::string_view purpose) {
  Path folder = stateFolder(root, purpose);
  if (realPath(folder) != folder) {
    throw Error(fmt::format("{} leads through a symbolic link", folder.parent_path().string()),
                "Remove the link: rehome keeps its files under the project's root.");
  }
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) {
    throw Error(fmt::format("cannot create {}: {}", folder.string(), failure.message()),
                "Check the project's permissions and the free disk space.");
  }
  const Path ignoreFile = root / ".rehome/.gitignore";
  if (!isFile(ignoreFile)) writeFileAtomically(ignoreFile, "*\n");
  return folder;
}

}  // namespace rehome
