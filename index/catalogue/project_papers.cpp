#include "index/catalogue/project_papers.h"

#include <algorithm>
#include <span>
#include <vector>

#include "support/collections.h"
#include "support/encoding.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kOpeningOfPaper = 1 << 13;
constexpr std::size_t kHeadOfLicence = 400;

/// True for LICENSE-MIT and COPYING.txt. LICENSE-icons.txt is about something else.
bool isLicenceOfFolder(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  const auto isAboutTerms = [](std::string_view word) {
    return isOneOf(word,
                   {"txt", "md", "rst", "mit", "apache", "bsd", "gpl", "lgpl", "lesser", "lib"});
  };
  return !words.empty() &&
         isOneOf(words.front(), {"license", "licence", "copying", "copyright", "unlicense"}) &&
         allOf(std::span(words).subspan(1), isAboutTerms);
}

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
    } else if (isLicenceOfFolder(name)) {
      Notice notice = noticeIn(text());
      // Further down, a licence file may list what the project bundles.
      const std::size_t leading = noticeIn(text().substr(0, kHeadOfLicence)).holders.size();
      keepFirst(notice.holders, std::max<std::size_t>(leading, 1));
      papers().hasLicenceFile = true;
      append(papers().notice.holders, notice.holders);
      if (papers().notice.licence.empty()) papers().notice.licence = notice.licence;
    }
  }
  return byFolder;
}

}  // namespace rehome
