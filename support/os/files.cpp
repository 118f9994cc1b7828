#include "support/os/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "support/encoding.h"
#include "support/error.h"
#include "support/ignore_rules.h"
#include "support/text.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

Error cannotWrite(const Path& path, std::string_view cause) {
  return {fmt::format("cannot write {}: {}", path.string(), cause),
          "Check the folder's permissions and the free disk space."};
}

Descriptor createWith(const Path& path, std::string_view bytes) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!file.isOpen()) throw cannotWrite(path, std::strerror(errno));
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) throw cannotWrite(path, std::strerror(errno));
    bytes.remove_prefix(written);
  }
  return file;
}

// A scratch folder is locked while it is in use, and gets its content only once it is locked.
constexpr std::string_view kScratchContent = "rehome-files";

/// Not open unless the folder is this user's, and nobody holds its lock.
Descriptor lockedFolder(const Path& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status = {};
  const bool locked = fstat(folder.get(), &status) == 0 && status.st_uid == getuid() &&
                      flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
  return locked ? std::move(folder) : Descriptor();
}

void removeAbandonedScratch(const Path& parent) {
  for (const Path& folder : entriesOf(parent)) {
    if (!fileNameOf(folder.native()).starts_with(kScratchPrefix) ||
        !isFolder(folder / kScratchContent))
      continue;
    std::error_code ignored;
    if (const Descriptor lock = lockedFolder(folder); lock.isOpen())
      fs::remove_all(folder, ignored);
  }
}

}  // namespace

std::optional<std::string> tryReadFile(const Path& path, std::size_t most) {
  // O_NONBLOCK keeps a named pipe from hanging the open.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status = {};
  if (!file.isOpen() || fstat(file.get(), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return std::nullopt;
  }
  std::string bytes(std::min<std::size_t>(status.st_size, most), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t got = read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (got < 0) return std::nullopt;
    if (got == 0) break;
    filled += got;
  }
  bytes.resize(filled);
  return bytes;
}

std::string readFile(const Path& path) {
  if (auto bytes = tryReadFile(path)) return std::move(*bytes);
  throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)),
              "Check the path and its permissions.");
}

std::string readDecodedFile(const Path& path) {
  if (auto text = decodeText(readFile(path))) return std::move(*text);
  throw Error(path.string() + " is not in the encoding that its byte order mark names",
              "Save it as UTF-8.");
}

std::string readTextFile(const Path& path, std::size_t mebibytes) {
  std::error_code reportedByTheRead;
  if (isFile(path) && fs::file_size(path, reportedByTheRead) > mebibytes << 20U) {
    throw Error(fmt::format("{} is larger than {} MiB", path.string(), mebibytes),
                "Check that it is the right file.");
  }
  std::string text = readDecodedFile(path);
  const std::size_t zero = text.find('\0');
  if (zero == std::string::npos) return text;
  throw Error(fmt::format("{}:{}: it holds a zero byte, so it is not UTF-8 text", path.string(),
                          lineNumberAt(text, zero)),
              "Save it as UTF-8.");
}

void writeScratchFile(const Path& path, std::string_view bytes) {
  std::error_code reportedByTheWrite;
  fs::create_directories(path.parent_path(), reportedByTheWrite);
  createWith(path, bytes);
}

void writeFile(const Path& path, std::string_view bytes) {
  const Descriptor file = createWith(path, bytes);
  if (fsync(file.get()) != 0 && errno != EINVAL) throw cannotWrite(path, std::strerror(errno));
}

void writeFileAtomically(const Path& path, std::string_view bytes) {
  std::error_code failure;
  fs::create_directories(path.parent_path(), failure);
  const Path staged = fmt::format("{}.{}.tmp", path.string(), getpid());
  try {
    writeFile(staged, bytes);
    fs::rename(staged, path, failure);
    if (failure) throw cannotWrite(path, failure.message());
  } catch (const Error&) {
    fs::remove(staged, failure);
    throw;
  }
}

Path realPath(const Path& path) {
  std::error_code failure;
  const Path absolute = fs::absolute(path, failure);
  Path real = fs::weakly_canonical(absolute, failure);
  if (failure) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool liesUnder(std::string_view path, std::string_view folder) {
  if (folder.empty() || path == folder) return true;
  return path.starts_with(folder) && (folder.ends_with('/') || path[folder.size()] == '/');
}

std::string relativeIfUnder(const Path& path, const Path& root) {
  const std::string prefix = (root / "").string();
  if (path == root) return "";
  return path.native().starts_with(prefix) ? path.native().substr(prefix.size()) : path.native();
}

bool isFile(const Path& path) {
  std::error_code failure;
  return fs::is_regular_file(path, failure);
}

bool isFolder(const Path& path) {
  std::error_code failure;
  return fs::is_directory(path, failure);
}

std::vector<Path> entriesOf(const Path& folder) {
  std::vector<Path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::string_view folderOf(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view fileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stemOf(std::string_view path) {
  const std::string_view name = fileNameOf(path);
  return name.substr(0, name.rfind('.'));
}

bool matchesGlob(std::string_view path, std::string_view pattern) {
  return IgnoreRules({std::string(pattern)}).ignores(path);
}

std::optional<std::string> environmentVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<Path> userFolder(const std::string& variable, std::string_view underHome) {
  if (const auto base = environmentVariable(variable)) return Path(*base) / "rehome";
  if (const auto home = environmentVariable("HOME")) return Path(*home) / underHome / "rehome";
  return std::nullopt;
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (isOpen()) close(number_);
}

TemporaryFolder::TemporaryFolder() {
  const Path parent = environmentVariable("TMPDIR").value_or("/tmp");
  removeAbandonedScratch(parent);
  std::string name = parent / fmt::format("{}XXXXXX", kScratchPrefix);
  if (mkdtemp(name.data()) == nullptr) throw cannotWrite(name, std::strerror(errno));
  lock_ = lockedFolder(name);
  path_ = realPath(name) / kScratchContent;
  if (mkdir(path_.c_str(), ACCESSPERMS) != 0) throw cannotWrite(path_, std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_.parent_path(), ignored);
}

}  // namespace rehome
