#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

using Path = std::filesystem::path;

constexpr std::size_t kLargestRead = std::size_t{2} << 30;

/// Throws Error unless the path is a readable regular file.
std::string readFile(const Path& path);
/// Of a longer file, only the first `most` bytes.
std::optional<std::string> tryReadFile(const Path& path, std::size_t most = kLargestRead);

/// The file as `decodeText` gives it. Throws Error.
std::string readDecodedFile(const Path& path);
/// The same for a settings file or a database. A zero byte or a larger size is an Error too.
std::string readTextFile(const Path& path, std::size_t mebibytes = 16);

/// Creates or overwrites the file and flushes it to the disk. Never follows a link. Throws Error.
void writeFile(const Path& path, std::string_view bytes);

/// For a throw-away copy: creates missing folders, and does not wait for the disk. Throws Error.
void writeScratchFile(const Path& path, std::string_view bytes);

/// Readers see the old content or the new, never a part. Creates missing folders.
void writeFileAtomically(const Path& path, std::string_view bytes);

/// Absolute, with links resolved as far as the path exists.
Path realPath(const Path& path);

/// True for the folder itself too. Both are real paths, or both relative to the root, for which the
/// empty path stands.
bool liesUnder(std::string_view path, std::string_view folder);

/// The path relative to the root if it lies under it, else unchanged. Both must be real paths.
std::string relativeIfUnder(const Path& path, const Path& root);

bool isFile(const Path& path);
bool isFolder(const Path& path);
/// Sorted; none if the folder cannot be read.
std::vector<Path> entriesOf(const Path& folder);

/// Of "a/b/c.h": "a/b", "c.h" and "c".
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
std::string_view stemOf(std::string_view path);

/// True if the pattern, as the only line of a .gitignore, would ignore the file.
bool matchesGlob(std::string_view path, std::string_view pattern);

/// An environment variable that is set and not empty.
std::optional<std::string> environmentVariable(const std::string& name);

/// rehome's folder under an XDG base, such as ("XDG_CACHE_HOME", ".cache").
std::optional<Path> userFolder(const std::string& variable, std::string_view underHome);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  bool isOpen() const { return number_ >= 0; }

 private:
  int number_;
};

constexpr std::string_view kScratchPrefix = "rehome-scratch-";

/// A fresh folder that is removed with its content at the end of the scope. If the process is
/// killed first, the next one that makes such a folder removes it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Descriptor lock_;
  Path path_;
};

}  // namespace rehome
