#include "rewrite/verify/rivals.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isStandardLibraryFile(const std::string& path) {
  return path.starts_with('/') && hasSubstring(path, "/include/") && hasSubstring(path, "/c++/");
}

/// True for the `Name` of `const Name* p`, `Name f();`, `list<Name>` and `Name::part`, which cannot
/// be a declaration of that name.
bool isPlainUseAt(const SourceText& text, std::size_t i) {
  const Token& before = text[i - 1];
  const Token& after = text[i + 1];
  if (text[i].inDirective || before.inDirective != after.inDirective) return false;
  if (isOneOf(before.text, {"<", ".", "->", "return", "new"})) return true;
  // In `int const Name UNUSED;` a macro follows a declarator.
  const bool leadsToDeclarator =
      after.isName() && !after.text.starts_with('_') && styleOf(after.text) != NameStyle::Capitals;
  return isOneOf(before.text, {";", "{", "}", "(", ",", ":", "=", "const", "static", "virtual",
                               "inline", "extern"}) &&
         (leadsToDeclarator || isOneOf(after.text, {"*", "&", "&&", "::"}));
}

}  // namespace

ReadParts readBefore(const Preprocessed& unit, std::size_t file) {
  const std::vector<OpenedFile>& opened = unit.opened;
  std::map<std::size_t, Offset> stillOpen;
  for (std::size_t i = file; i < opened.size() && opened[i].includer != i; i = opened[i].includer)
    stillOpen[opened[i].includer] = opened[i].directive;
  ReadParts parts;
  for (std::size_t i = 0; i < opened.size(); ++i) {
    if (i > file && (opened[i].includer < file || opened[i].includer == i)) break;
    const Offset* end = lookUp(stillOpen, i);
    ReadPart& part =
        parts.try_emplace(opened[i].path, ReadPart{0, opened[i].view, opened[i].isSystem})
            .first->second;
    part.end = std::max(part.end, end != nullptr ? *end : ReadPart::kWhole);
  }
  return parts;
}

std::string TokenSearch::oneBeyond(const ReadParts& parts, const ReadParts& wider) {
  learnMacrosOf(parts);
  for (const auto& [path, part] : parts) {
    const ReadPart* other = lookUp(wider, path);
    const bool isCovered = other != nullptr && other->end >= part.end &&
                           (other->view == part.view || isStandardLibraryFile(path));
    if (!isCovered && firstIn(path) < part.end)
      return fmt::format("{}:{}", path, sources_->text(path).lineOf(firstIn(path)));
  }
  return "";
}

std::vector<Offset> TokenSearch::allIn(const std::string& path, const ReadParts& parts) {
  learnMacrosOf(parts);
  const SourceText& text = sources_->text(path);
  std::vector<Offset> found;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (!text[i].inDirective && matches(path, text, i)) found.push_back(text[i].offset);
  }
  return found;
}

void TokenSearch::learnMacrosOf(const ReadParts& parts) {
  bool hasNews = false;
  for (const auto& [path, part] : parts) {
    if (isStandardLibraryFile(path) || definitions_.contains(path)) continue;
    std::vector<Directive>& lines = definitions_[path] = directivesOf(sources_->text(path));
    std::erase_if(lines, [](const Directive& line) { return line.macroBody().empty(); });
    hasNews = true;
  }
  while (std::exchange(hasNews, false)) {
    for (const auto& [path, lines] : definitions_) {
      const SourceText& text = sources_->text(path);
      const auto isMatch = [&](const Token& token) {
        return matches(path, text, std::size_t(&token - text.tokens().data()));
      };
      for (const Directive& line : lines) {
        if (macros_.contains(line.word(2)) || !anyOf(line.macroBody(), isMatch)) continue;
        macros_.emplace(line.word(2));
        firsts_.clear();
        hasNews = true;
      }
    }
  }
}

bool TokenSearch::matches(const std::string& path, const SourceText& text,
                          std::size_t index) const {
  return text[index].kind == TokenKind::Word &&
         (test_(path, text, index) || macros_.contains(text[index].text));
}

Offset TokenSearch::firstIn(const std::string& path) {
  const auto [entry, isNew] = firsts_.try_emplace(path, ReadPart::kWhole);
  if (!isNew) return entry->second;
  if (isStandardLibraryFile(path)) {
    const auto isThere = [&](const std::string& word) {
      return sources_->lineMentioning(path, word) != 0;
    };
    return entry->second = anyOf(libraryWords_, isThere) ? 0 : ReadPart::kWhole;
  }
  const SourceText& text = sources_->text(path);
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (matches(path, text, i)) return entry->second = text[i].offset;
  }
  return ReadPart::kWhole;
}

TokenSearch searchForRivals(const HeaderChange& change, bool warnsOfShadows,
                            const Sources& sources) {
  const auto mayRival = [&change, warnsOfShadows](const std::string& path, const SourceText& text,
                                                  std::size_t i) {
    const std::string_view word = text[i].text;
    if (word == "using") return isOneOf(text[i + 1].text, {"namespace", "enum"});
    if (word == "std")
      return change.allNames.contains(word) && text[i + 1] != "::" && !path.starts_with('/');
    if (word == "operator") return change.hasBodies;
    const bool isLookedUp =
        change.calledFunctions.contains(word) || change.otherNames.contains(word) ||
        (change.libraryNames.contains(word) && !path.starts_with('/')) ||
        (change.hasBodies && warnsOfShadows && text[i].isName() && change.allNames.contains(word));
    return isLookedUp && !isPlainUseAt(text, i);
  };
  return {sources, mayRival, change.calledFunctions};
}

}  // namespace rehome
