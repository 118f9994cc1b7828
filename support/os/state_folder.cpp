#include "support/os/state_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <random>

#include "support/error.h"
#include "support/hash.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> userSecret() {
  const auto known = secretFile();
  if (!known) return std::nullopt;
  const Path& file = *known;
  if (auto secret = tryReadFile(file)) return secret;
  try {
    std::random_device random;
    const Path draft = file.parent_path() / fmt::format("secret.{}", getpid());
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

Descriptor lockWith(int operation, const Path& root, std::string_view purpose) {
  const Path file = makeStateFolder(root, purpose) / "lock";
  Descriptor held(open(file.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (held.isOpen() && flock(held.get(), operation) == 0) return held;
  if (errno == EWOULDBLOCK) return Descriptor();
  throw Error(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)),
              "Check its permissions and the free disk space.");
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

Descriptor lockStateFolder(const Path& root, std::string_view purpose) {
  return lockWith(LOCK_EX, root, purpose);
}

Descriptor tryLockStateFolder(const Path& root, std::string_view purpose) {
  return lockWith(LOCK_EX | LOCK_NB, root, purpose);
}

std::vector<Path> strandedStateFolders(const Path& root, std::string_view purpose) {
  const Path own = stateFolder(root, purpose);
  std::vector<Path> folders = entriesOf(own.parent_path());
  std::erase_if(folders, [&](const Path& folder) {
    struct stat status = {};
    return folder == own || realPath(folder) != folder || stat(folder.c_str(), &status) != 0 ||
           !S_ISDIR(status.st_mode) || status.st_uid != geteuid();
  });
  std::ranges::stable_sort(folders, std::greater(), [](const Path& folder) {
    std::error_code vanished;
    return fs::last_write_time(folder, vanished);
  });
  return folders;
}

std::optional<Path> secretFile() {
  const auto folder = userFolder("XDG_STATE_HOME", ".local/state");
  return folder ? std::optional(*folder / "secret") : std::nullopt;
}

}  // namespace rehome
