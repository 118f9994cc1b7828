#include "index/catalogue/project_papers.h"

#include <algorithm>
#include <vector>

#include "support/collections.h"
#include "support/encoding.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kOpeningOfPaper = 1 << 13;

void readProjectCommand(std::string_view script, ProjectPapers& papers) {
  const std::string lower = replaceAll("\n" + toLower(script), "\nproject (", "\nproject(");
  const std::size_t start = lower.find("\nproject(");
  if (start == std::string::npos) return;
  const std::size_t open = lower.find('(', start) + 1;
  const std::vector<std::string> words =
      shellWords(oneLine(lower.substr(open, lower.find(')', open) - open)));
  if (words.empty() || words.front().starts_with('$')) return;
  papers.name = words.front();
  const auto keyword = std::ranges::find(words, "version");
  if (words.end() - keyword > 1 && !keyword[1].starts_with('$')) papers.version = keyword[1];
}

}  // namespace

bool ProjectPapers::isReleasedApartFrom(const ProjectPapers& root) const {
  return !name.empty() && !root.name.empty() && !hasSubstring(name, root.name) &&
         !hasSubstring(root.name, name) &&
         (hasChangelog || (!version.empty() && version != root.version));
}

PapersByFolder papersByFolder(const Path& root, const ProjectFiles& listed) {
  PapersByFolder byFolder;
  for (const std::string& path : listed.others) {
    const std::string name = toLower(fileNameOf(path));
    const std::string_view stem = std::string_view(name).substr(0, name.find_first_of(".-_"));
    const auto papers = [&]() -> ProjectPapers& { return byFolder[std::string(folderOf(path))]; };
    const auto text = [&] {
      return decodeText(tryReadFile(root / path, kOpeningOfPaper).value_or("")).value_or("");
    };
    if (name == "cmakelists.txt") {
      readProjectCommand(text(), papers());
    } else if (isOneOf(stem, {"changelog", "changes", "news"})) {
      papers().hasChangelog = true;
    } else if (isOneOf(stem, {"license", "licence", "copying", "copyright", "unlicense"}) &&
               (stem == name || stem == "copying" || isNoCode(name) || !hasSubstring(name, "."))) {
      const Notice notice = noticeIn(text());
      papers().hasLicenceFile = true;
      append(papers().notice.holders, notice.holders);
      if (papers().notice.licence.empty()) papers().notice.licence = notice.licence;
    }
  }
  return byFolder;
}

}  // namespace rehome
