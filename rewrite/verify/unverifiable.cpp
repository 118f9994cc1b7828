#include "rewrite/verify/unverifiable.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "index/project/unparsed_files.h"
#include "rewrite/verify/dialects.h"
#include "rewrite/verify/type_sizes.h"
#include "static_checks/unparsed_code.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// In Shift-JIS, Big5 and GBK a character may end in the byte of a backslash. Clang takes that for
/// an escape, or joins the next line to a comment.
void checkCharset(const ChangedFile& file, const Index& index, Refusals& refusals) {
  const auto endsInBackslash = [](char lead, char trail) {
    return static_cast<unsigned char>(lead) >= 0x80 && trail == '\\';
  };
  const auto found = std::ranges::adjacent_find(file.before, endsInBackslash);
  if (found == file.before.end()) return;
  const std::string& charset = index.units().homeOf(file.path)->flags.inputCharset;
  if (charset.empty()) return;
  refusals.push_back({RefusalCode::NotEditable, file.path,
                      index.sources().text(file.path).lineOf(Offset(found - file.before.begin())),
                      fmt::format("{} holds {} text that Clang misreads", file.path, charset),
                      "Convert the sources to UTF-8."});
}

void checkFlagsAreKnown(const ChangedFile& file, const Units& units, Refusals& refusals) {
  for (const Unit* unit : units.including(file.path)) {
    if (unit->flags.missingFile.empty()) continue;
    return refusals.push_back(
        {RefusalCode::ParseErrors, unit->file, 0,
         fmt::format("its flags in {} are missing", unit->flags.missingFile)});
  }
}

/// A parse gives the new text to both names of the file, but a write gives it to only one.
void checkHardLinks(const ChangedFile& file, const Reach& reach, Refusals& refusals) {
  for (const std::string& link : reach.hardLinksOf(file.path)) {
    refusals.push_back({RefusalCode::NotEditable, file.path, 0,
                        fmt::format("{} and {} are hard links to one file", file.path, link),
                        "Make one of them a symbolic link."});
  }
}

/// The names that no parsed file had before the edit.
std::set<std::string> namesCoinedIn(const ChangedFile& file, const Catalogue& catalogue) {
  const SourceText text(file.after.str());
  std::set<std::string> names;
  for (const Span span : file.edited) {
    for (const Token& token : text.tokensIn(span)) {
      if (token.isName() && !token.inDirective) names.emplace(token.text);
    }
  }
  std::erase_if(names, [&](const auto& name) { return !catalogue.filesMentioning(name).empty(); });
  return names;
}

void checkHeader(const ChangedFile& header, const Reach& reach, Refusals& refusals) {
  for (const auto& [path, file] : reach.unparsedFiles()) {
    if (file.kind == UnparsedFile::Kind::Unreadable) addOnce(refusals, refusalFor({path}));
  }
  for (const std::string& name : namesCoinedIn(header, reach.catalogue())) {
    for (const UnparsedMention& use : unparsedMentionsOf(name, header.path, reach)) {
      if (use.line == 0 || use.followsObject) continue;
      addOnce(refusals, {RefusalCode::NameInUse, use.file, use.line,
                         fmt::format("`{}` is already used here", name)});
    }
  }
}

}  // namespace

Refusals unverifiableParts(const Change& change, const Index& index) {
  Refusals refusals = dependenceOnTypeSizes(change, index.units());
  append(refusals, changesOfDialect(change, index));
  for (const ChangedFile& file : change) {
    if (file.isNew()) continue;
    checkFlagsAreKnown(file, index.units(), refusals);
    checkCharset(file, index, refusals);
    checkHardLinks(file, index.reach(), refusals);
    if (isHeader(file.path)) checkHeader(file, index.reach(), refusals);
  }
  return refusals;
}

}  // namespace rehome
