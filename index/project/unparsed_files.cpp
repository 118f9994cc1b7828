#include "index/project/unparsed_files.h"

#include <utility>

#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/encoding.h"
#include "support/text.h"

namespace rehome {
namespace {

bool includesAHeader(const Path& path) {
  constexpr std::size_t kOpening = 1 << 16;
  auto text = searchableText(tryReadFile(path, kOpening).value_or(""));
  const bool isText = text && !hasSubstring(*text, std::string_view("\0", 1));
  // rehome's own output may be going to a file under the root.
  const bool isDiff = isText && hasSubstring(*text, "\n+++ ") && hasSubstring(*text, "\n@@ -");
  if (!isText || isDiff || (!hasSubstring(*text, "include") && !hasSubstring(*text, "extern from")))
    return false;
  return anyOf(headerNamesIn(SourceText(std::move(*text))).names,
               [](const HeaderName& header) { return hasHeaderSuffix(header.name); });
}

void addMentionsInCode(const std::string& path, std::string_view word, const Reach& reach,
                       std::vector<UnparsedMention>& found) {
  auto bytes = searchableText(reach.sources().read(path).value_or(""));
  if (!bytes || !hasSubstring(*bytes, word)) return;
  // Only C's comments and strings are known, and a huge file would have too many tokens.
  if (!isCFamily(path) || bytes->size() > kLargestFile) {
    if (const std::uint32_t line = lineWithWord(*bytes, word)) found.push_back({path, line});
    return;
  }
  const SourceText text(std::move(*bytes));
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (text[i] != word) continue;
    const WrittenName written = writtenNameAt(text, i);
    found.push_back({.file = path,
                     .line = text.lineOf(text[i].offset),
                     .followsObject = followsMemberAccess(text, i),
                     .isUnqualified = !written.access && !written.isQualified()});
  }
}

/// `backend.total()` in QML, or `<slot>total()</slot>` in a .ui file.
void addCallInForm(const std::string& path, const std::string& method, const Reach& reach,
                   std::vector<UnparsedMention>& found) {
  const std::string text = searchableText(reach.sources().read(path).value_or("")).value_or("");
  const std::string calls = replaceAll(replaceAll(text, method + " (", method + "("), "(", "_ ");
  if (const std::uint32_t line = lineWithWord(calls, method + "_"))
    found.push_back({path, line, true});
}

bool isVisibleToQt(const Symbol& symbol, const Catalogue& catalogue) {
  const CatalogueFile* file = catalogue.file(symbol.file);
  return symbol.parent != 0 && symbol.isFunction() && file != nullptr &&
         anyOf(split("Q_INVOKABLE Q_SLOT Q_SLOTS slots Q_SIGNAL Q_SIGNALS signals", " "),
               [&](std::string_view mark) { return file->mentions(mark); });
}

bool canSee(const std::string& path, const UnparsedFile& file, const std::string& header,
            const Reach& reach) {
  if (file.kind == UnparsedFile::Kind::Source) return reach.mayMeet(path, header);
  return reach.mayInclude(path, header) ||
         (!file.isThirdParty && reach.mayMeetUnparsed(path, header));
}

}  // namespace

std::vector<UnparsedMention> unparsedMentionsOf(const Symbol& symbol, const Reach& reach) {
  std::vector<UnparsedMention> found = unparsedMentionsOf(symbol.name, symbol.file, reach);
  // A file can declare an external function or variable for itself.
  const bool linksByName = symbol.parent == 0 && !symbol.traits.isInternal;
  const bool isCalledByName = isVisibleToQt(symbol, reach.catalogue());
  for (const auto& [path, file] : reach.unparsedFiles()) {
    const bool isLibraryHeader =
        file.isThirdParty && file.kind == UnparsedFile::Kind::Parsed && isHeader(path);
    if (file.kind == UnparsedFile::Kind::QtForm) {
      if (isCalledByName) addCallInForm(path, symbol.name, reach, found);
    } else if (linksByName && !isLibraryHeader && !canSee(path, file, symbol.file, reach)) {
      addMentionsInCode(path, symbol.name, reach, found);
    }
  }
  if (symbol.parent == 0)
    std::erase_if(found, [](const UnparsedMention& one) { return one.followsObject; });
  return found;
}

std::vector<UnparsedMention> unparsedMentionsOf(std::string_view word, const std::string& header,
                                                const Reach& reach) {
  std::vector<UnparsedMention> found;
  for (const auto& [path, file] : reach.unparsedFiles()) {
    if (file.kind == UnparsedFile::Kind::Unreadable) {
      found.push_back({path});
    } else if (canSee(path, file, header, reach)) {
      addMentionsInCode(path, word, reach, found);
    }
  }
  return found;
}

std::vector<std::string> listUnparsedFiles(const Path& root) {
  ProjectFiles files = listFiles(root, {});
  std::erase_if(files.others, [&](const std::string& path) {
    const bool isKnownCode = isCFamily(path) || isQtForm(path);
    return !isKnownCode && (isNoCode(path) || !includesAHeader(root / path));
  });
  append(files.others, files.unreadableFolders);
  return std::move(files.others);
}

std::optional<std::string> searchableText(std::string bytes) {
  if (!wideEncodingOf(bytes) && looksWide(bytes)) std::erase(bytes, '\0');
  return decodeText(std::move(bytes));
}

std::string withoutBulk(std::string text) {
  if (text.size() <= kLargestFile) return text;
  std::string directives;
  for (const std::string_view line : split(text, "\n")) {
    if (trim(line).starts_with('#')) directives.append(line).append("\n");
  }
  return directives;
}

}  // namespace rehome
