#include "index/catalogue/borrowed_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "index/catalogue/project_papers.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using OwnFiles = std::vector<CatalogueFile*>;

/// What each file includes, by names alone, since the flags may be guessed.
class IncludesByName {
 public:
  explicit IncludesByName(const OwnFiles& files) {
    for (const CatalogueFile* file : files) byName_[fileNameOf(file->path)].push_back(file);
  }

  /// A header without classes or functions, such as config.h, does not count.
  std::vector<const CatalogueFile*> codeIncludedBy(const CatalogueFile& file) const {
    std::vector<const CatalogueFile*> found;
    for (const IncludeOutline& include : file.outline.includes) {
      const auto* namesakes = lookUp(byName_, fileNameOf(include.name));
      if (namesakes == nullptr) continue;
      const CatalogueFile* nearest = std::ranges::max(*namesakes, {}, [&](const auto* one) {
        return std::pair(one->path.ends_with(include.name), sharedFolders(one->path, file.path));
      });
      if (!nearest->outline.classes.empty() || !nearest->outline.functions.empty())
        found.push_back(nearest);
    }
    return found;
  }

 private:
  std::map<std::string_view, std::vector<const CatalogueFile*>> byName_;
};

/// The project's own holders and licence.
struct Ownership {
  std::vector<std::string> words;
  std::string licence;

  bool holds(const Notice& notice) const {
    return anyOf(notice.holders, [&](const std::string& holder) {
      return anyOf(tellingWordsOfHolder(holder),
                   [&](const std::string& word) { return contains(words, word); });
    });
  }
  bool hasOtherHolder(const Notice& notice) const {
    return !notice.holders.empty() && !holds(notice);
  }
  bool hasOtherLicence(const Notice& notice) const {
    return !licence.empty() && !notice.licence.empty() && notice.licence != licence;
  }
  bool hasSameLicence(const Notice& notice) const {
    return !licence.empty() && notice.licence == licence;
  }
};

std::string firstHolderOf(const CatalogueFile& file) {
  const auto& holders = file.outline.notice.holders;
  return holders.empty() ? "" : join(tellingWordsOfHolder(holders.front()), " ");
}

/// The notice that most files bear, where bearing none counts too. A bundled library may be the
/// larger part, so a holder loses to one that builds on it under another licence.
Notice usualNotice(const OwnFiles& files, const Ownership& stated, const IncludesByName& includes) {
  constexpr std::size_t kFilesForEachStray = 10;
  std::map<std::string, OwnFiles> byHolder;
  for (CatalogueFile* file : files) {
    if (!stated.hasOtherLicence(file->outline.notice))
      byHolder[firstHolderOf(*file)].push_back(file);
  }
  if (byHolder.empty()) return {};
  const auto& most =
      *std::ranges::max_element(byHolder, {}, [](const auto& one) { return one.second.size(); });
  const auto includesOthers = [&](const CatalogueFile* file) {
    return anyOf(includes.codeIncludedBy(*file), [&](const CatalogueFile* one) {
      return firstHolderOf(*one) != firstHolderOf(*file);
    });
  };
  const Notice& usual = most.second.front()->outline.notice;
  if (anyOf(most.second, includesOthers)) return usual;
  const bool isLargeMajority = 3 * most.second.size() > 2 * files.size();
  const auto* user = findIf(files, [&](const CatalogueFile* file) {
    const std::string& licence = file->outline.notice.licence;
    const bool areKnown = !licence.empty() && !usual.licence.empty();
    // One stray file, such as a contributed tool, does not speak for the project.
    const auto* alike = lookUp(byHolder, firstHolderOf(*file));
    const bool isMany = alike != nullptr && kFilesForEachStray * alike->size() >= files.size();
    return isMany && includesOthers(file) &&
           (areKnown ? licence != usual.licence : !isLargeMajority);
  });
  return user != nullptr ? (*user)->outline.notice : usual;
}

/// The holder that most files name, if its files lie in most top-level folders; else empty. A
/// bundled library may be the larger part of a project, but it keeps to a folder or two.
std::string holderThroughout(const OwnFiles& files) {
  constexpr std::size_t kFewestFolders = 3;
  std::map<std::string, std::size_t> counts;
  std::map<std::string, std::set<std::string_view>> foldersOfHolder;
  std::set<std::string_view> folders;
  for (const CatalogueFile* file : files) {
    const std::string_view top = folderOf(file->path).substr(0, file->path.find('/'));
    const std::string holder = firstHolderOf(*file);
    ++counts[holder];
    foldersOfHolder[holder].insert(top);
    folders.insert(top);
  }
  for (const auto& [holder, own] : foldersOfHolder) {
    if (2 * counts[holder] > files.size() && own.size() >= kFewestFolders &&
        2 * own.size() > folders.size())
      return holder;
  }
  return "";
}

Ownership ownershipOf(const OwnFiles& files, const ProjectPapers& papers,
                      const IncludesByName& includes) {
  Ownership own{.licence = papers.notice.licence};
  for (const std::string& holder : papers.notice.holders)
    append(own.words, tellingWordsOfHolder(holder));
  const Notice usual = usualNotice(files, own, includes);
  if (!usual.holders.empty() && (own.words.empty() || own.hasSameLicence(usual)))
    append(own.words, tellingWordsOfHolder(usual.holders.front()));
  if (own.licence.empty() && !own.hasOtherHolder(usual)) own.licence = usual.licence;
  append(own.words, tellingWordsOfHolder(papers.name));
  append(own.words, tellingWordsOfHolder(holderThroughout(files)));
  return own;
}

class BorrowedCodeFinder {
 public:
  BorrowedCodeFinder(OwnFiles files, const Path& root, const ProjectFiles& listed)
      : files_(std::move(files)),
        includes_(files_),
        papers_(papersByFolder(root, listed)),
        own_(ownershipOf(files_, papers_[""], includes_)) {}

  void mark() {
    std::vector<Part> parts = selfContained(suspects(/*trustsHolders=*/true));
    // Where many people put their names on their files, a name alone means nothing.
    const std::set<const CatalogueFile*> borrowed = filesIn(parts);
    const auto signedByOthers = std::ranges::count_if(files_, [&](const CatalogueFile* file) {
      return !borrowed.contains(file) && own_.hasOtherHolder(file->outline.notice);
    });
    if (3 * std::size_t(signedByOthers) > files_.size() - borrowed.size())
      parts = selfContained(suspects(/*trustsHolders=*/false));
    if (filesIn(parts).size() == files_.size()) return;
    for (const Part& part : parts) {
      for (CatalogueFile* file : part.files) {
        file->role = FileRole::Borrowed;
        file->whyNotOwn = part.reason;
      }
    }
  }

 private:
  /// Files that are left out or kept together.
  struct Part {
    OwnFiles files;
    std::string reason;
  };

  static std::set<const CatalogueFile*> filesIn(const std::vector<Part>& parts) {
    std::set<const CatalogueFile*> files;
    for (const Part& part : parts) files.insert(part.files.begin(), part.files.end());
    return files;
  }

  /// Empty if the notice may well be the project's.
  std::string whatIsForeignIn(const Notice& notice, bool trustsHolders) const {
    if (own_.holds(notice)) return "";
    if (own_.hasOtherHolder(notice) && (trustsHolders || own_.hasOtherLicence(notice)))
      return "copyright " + notice.holders.front();
    return own_.hasOtherLicence(notice) ? "another licence, " + notice.licence : "";
  }

  /// The outermost folder above the file that is a project of its own, and what shows that.
  std::pair<std::string_view, std::string> subProjectOf(const CatalogueFile& file) const {
    std::pair<std::string_view, std::string> found;
    for (auto folder = folderOf(file.path); !folder.empty(); folder = folderOf(folder)) {
      const ProjectPapers* papers = lookUp(papers_, folder);
      if (papers == nullptr || own_.holds(papers->notice)) continue;
      const bool hasOtherTerms = papers->hasLicenceFile && (own_.hasOtherHolder(papers->notice) ||
                                                            !own_.hasSameLicence(papers->notice));
      if (hasOtherTerms) found = {folder, "a licence file of its own"};
      if (papers->isReleasedApartFrom(papers_.at("")))
        found = {folder, "a project of its own, " + papers->name};
    }
    return found;
  }

  std::vector<Part> suspects(bool trustsHolders) const {
    std::map<std::string, Part> parts;
    std::map<std::string_view, OwnFiles> byFolder;
    for (CatalogueFile* file : files_) {
      const auto [folder, reason] = subProjectOf(*file);
      if (folder.empty() || own_.holds(file->outline.notice)) {
        byFolder[folderOf(file->path)].push_back(file);
      } else {
        parts.try_emplace(std::string(folder), Part{{}, reason})
            .first->second.files.push_back(file);
      }
    }
    for (const auto& [folder, files] : byFolder) addSuspects(folder, files, trustsHolders, parts);
    std::vector<Part> found;
    found.reserve(parts.size());
    for (auto& [key, part] : parts) found.push_back(std::move(part));
    return found;
  }

  /// The whole folder if most of its files look foreign, else each such header with its source.
  void addSuspects(std::string_view folder, const OwnFiles& files, bool trustsHolders,
                   std::map<std::string, Part>& parts) const {
    const auto reasonOf = [&](const CatalogueFile* file) {
      return whatIsForeignIn(file->outline.notice, trustsHolders);
    };
    OwnFiles foreign = files;
    std::erase_if(foreign, [&](const CatalogueFile* file) { return reasonOf(file).empty(); });
    const bool isWhole =
        !folder.empty() && 3 * foreign.size() >= 2 * files.size() &&
        !anyOf(files, [&](const CatalogueFile* file) { return own_.holds(file->outline.notice); });
    if (isWhole) {
      parts[fmt::format("{}/", folder)] = {files, reasonOf(foreign.front())};
      return;
    }
    for (CatalogueFile* file : foreign) {
      // Among the project's files and under its licence, it is a contributor's.
      if (own_.hasSameLicence(file->outline.notice)) continue;
      parts.try_emplace(fmt::format("{}/{}.", folder, stemOf(file->path)), Part{{}, reasonOf(file)})
          .first->second.files.push_back(file);
    }
  }

  /// Drops each part that needs the project's code, then those that need that part, and so on.
  std::vector<Part> selfContained(std::vector<Part> parts) const {
    // A bundled library may have been patched in a few places.
    constexpr std::size_t kFilesForEachPatch = 10;
    for (std::size_t dropped = 1; dropped > 0;) {
      const std::set<const CatalogueFile*> suspected = filesIn(parts);
      const auto needsProject = [&](const CatalogueFile* file) {
        return anyOf(includes_.codeIncludedBy(*file),
                     [&](const CatalogueFile* one) { return !suspected.contains(one); });
      };
      dropped = std::erase_if(parts, [&](const Part& part) {
        return std::size_t(std::ranges::count_if(part.files, needsProject)) >
               part.files.size() / kFilesForEachPatch;
      });
    }
    return parts;
  }

  OwnFiles files_;
  IncludesByName includes_;
  PapersByFolder papers_;
  Ownership own_;
};

}  // namespace

void markBorrowedCode(std::vector<CatalogueFile>& files, const Path& root,
                      const ProjectFiles& listed, const std::set<std::string>& claimed) {
  OwnFiles own;
  for (CatalogueFile& file : files) {
    if (file.role == FileRole::Own) own.push_back(&file);
  }
  BorrowedCodeFinder(own, root, listed).mark();
  for (CatalogueFile* file : own) {
    if (!claimed.contains(file->path)) continue;
    file->role = FileRole::Own;
    file->whyNotOwn.clear();
  }
}

}  // namespace rehome
