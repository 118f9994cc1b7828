#include "rewrite/journal/journal_entry.h"

#include <fmt/core.h>

#include <charconv>

#include "support/collections.h"
#include "support/error.h"
#include "support/hash.h"

namespace rehome {
namespace {

constexpr std::string_view kSignature = "rehome-undo ";
constexpr std::string_view kHeader = "rehome-undo 1\n";
constexpr std::string_view kHeaderWithNewFiles = "rehome-undo 2\n";
constexpr std::string_view kAbsent = "-\n";
constexpr std::size_t kChecksumSize = 17;

std::string field(const Content& bytes) {
  return bytes ? fmt::format("{}\n{}\n", bytes->size(), *bytes) : std::string(kAbsent);
}

}  // namespace

std::string bytesOf(const JournalEntry& entry) {
  const bool creates = anyOf(entry.files, [](const JournalFile& file) { return !file.before; });
  std::string bytes =
      std::string(creates ? kHeaderWithNewFiles : kHeader) + field(entry.description);
  for (const JournalFile& file : entry.files)
    bytes += field(file.path) + field(file.before) + field(file.after);
  return bytes + toHex(hashOf(bytes)) + '\n';
}

JournalEntry readJournalEntry(const Path& file) {
  const std::string bytes = readFile(file);
  if (bytes.starts_with(kSignature) && bytes.size() > kHeader.size() &&
      !bytes.starts_with(kHeader) && !bytes.starts_with(kHeaderWithNewFiles)) {
    throw Error(file.string() + " was written by a newer rehome",
                "Undo that edit with the version that made it.");
  }
  const auto damaged = [&] {
    return Error(file.string() + " is damaged",
                 "That edit cannot be undone. Delete the file to go on.");
  };
  if (bytes.size() < kHeader.size() + kChecksumSize) throw damaged();
  std::string_view rest = std::string_view(bytes).substr(0, bytes.size() - kChecksumSize);
  if (bytes.substr(rest.size()) != toHex(hashOf(rest)) + '\n') throw damaged();
  rest.remove_prefix(kHeader.size());
  const auto nextField = [&] {
    std::size_t size = 0;
    const auto parsed = std::from_chars(rest.data(), rest.data() + rest.size(), size);
    const auto start = std::size_t(parsed.ptr - rest.data()) + 1;
    if (parsed.ec != std::errc() || start > rest.size() || size >= rest.size() - start)
      throw damaged();
    std::string value(rest.substr(start, size));
    rest.remove_prefix(start + size + 1);
    return value;
  };
  const auto nextContent = [&]() -> Content {
    if (!rest.starts_with(kAbsent)) return nextField();
    rest.remove_prefix(kAbsent.size());
    return std::nullopt;
  };
  JournalEntry entry{nextField()};
  while (!rest.empty()) entry.files.push_back({nextField(), nextContent(), nextField()});
  return entry;
}

}  // namespace rehome
