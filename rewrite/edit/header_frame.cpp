#include "rewrite/edit/header_frame.h"

#include <fmt/core.h>

#include <cctype>

#include "index/syntax/directives.h"
#include "rewrite/plan.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The file if it is a header; else the nearest header that it includes.
std::string modelHeaderFor(const std::string& file, const Evidence& evidence) {
  std::string best;
  const auto nearness = [&](const std::string& path) {
    return std::tuple(!path.empty(), stemOf(path) == stemOf(file), sharedFolders(path, file));
  };
  for (const CatalogueFile* one : evidence.graph.closureOf(*evidence.catalogue.file(file))) {
    if (isHeader(one->path) && one->outline.isGuarded && nearness(one->path) > nearness(best))
      best = one->path;
  }
  return best;
}

/// The comments at the top as far as they go on without a blank line, if they speak of rights.
std::string licenceOf(const SourceText& text) {
  Span span;
  for (const Token& comment : text.commentsIn({0, text[0].offset})) {
    if (span.empty()) span = comment.span();
    if (text.lineOf(comment.offset) > text.lineOf(span.end) + 1) break;
    span.end = comment.end();
  }
  const std::string words = toLower(text.slice(span));
  const bool isLicence = hasSubstring(words, "copyright") || hasSubstring(words, "licen");
  return isLicence ? std::string(trim(text.slice(span))) + "\n\n" : "";
}

}  // namespace

HeaderFrame frameFor(const std::string& name, const std::string& sibling,
                     const Evidence& evidence) {
  std::vector<std::string> words = wordsOf(name);
  if (styleOf(name) == NameStyle::Prefixed) words.erase(words.begin());
  if (words.empty()) words = {"shared"};
  const bool hasCapitals = std::isupper(static_cast<unsigned char>(stemOf(sibling).front())) != 0;
  const std::string model = modelHeaderFor(sibling, evidence);
  HeaderFrame frame{Path(sibling).replace_filename(
                        inStyle(words, hasCapitals ? NameStyle::Pascal : NameStyle::Snake) +
                        (model.empty() ? ".h" : Path(model).extension().string())),
                    licenceOf(evidence.text(sibling))};
  // A namesake elsewhere might be found in its place.
  const auto isNamesake = [&](const CatalogueFile& one) {
    return toLower(fileNameOf(one.path)) == toLower(fileNameOf(frame.path));
  };
  if (isFile(evidence.sources.root() / frame.path) || anyOf(evidence.catalogue.files(), isNamesake))
    throw CannotEdit({RefusalCode::NameInUse, sibling, 1,
                      fmt::format("`{}` needs a header, and there is a {} already", name,
                                  fileNameOf(frame.path))});

  const auto directives =
      model.empty() ? std::vector<Directive>() : directivesOf(evidence.text(model));
  const Directive* guard = findIf(
      directives, [](const Directive& line) { return line.isGuard && line.name() == "define"; });
  if (guard == nullptr) {
    frame.opening += "#pragma once\n\n";
    return frame;
  }
  const std::string old(guard->word(2));
  const std::string oldStem = inStyle(wordsOf(stemOf(model)), NameStyle::Capitals);
  const std::string stem = inStyle(words, NameStyle::Capitals);
  const std::size_t at = oldStem.empty() ? std::string::npos : old.rfind(oldStem);
  std::string macro = at != std::string::npos && folderOf(model) == folderOf(sibling)
                          ? std::string(old).replace(at, oldStem.size(), stem)
                          : stem + "_H";
  while (!evidence.catalogue.filesMentioning(macro).empty()) macro += "_INCLUDED";
  frame.opening += fmt::format("#ifndef {0}\n#define {0}\n\n", macro);
  frame.closing = "\n\n#endif  // " + macro;
  return frame;
}

}  // namespace rehome
