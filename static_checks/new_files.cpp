#include "static_checks/new_files.h"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <tuple>
#include <utility>
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// `b2`, `tax` and `table` for b2TaxTable.
std::vector<std::string> wordsWithDigits(std::string_view name) {
  std::vector<std::string> words;
  std::string_view rest = name;
  const std::string lower = toLower(name);
  for (std::string word : wordsOf(name)) {
    rest = name.substr(lower.find(word, name.size() - rest.size()) + word.size());
    for (; !rest.empty() && isDigit(rest.front()); rest.remove_prefix(1)) word += rest.front();
    words.push_back(std::move(word));
  }
  return words;
}

/// `b2_tax_table`, `b2-tax-table`, `b2taxtable` and `b2TaxTable`.
std::array<std::string, 4> stemsFor(std::string_view name) {
  const std::vector<std::string> words = wordsWithDigits(name);
  const bool isPlain = name.find_first_of("_-") == std::string_view::npos;
  return {join(words, "_"), join(words, "-"), join(words, ""),
          isPlain ? std::string(name) : inStyle(words, NameStyle::Pascal)};
}

/// How a project names the file of a class.
struct FileNaming {
  std::size_t form = 0;  ///< An index into stemsFor.
  std::string prefix;    ///< The `mu` of muParserBase.h, for ParserBase.

  auto operator<=>(const FileNaming&) const = default;
};

/// The sibling's own way, or else the commonest in its folder. Only a class of several words shows
/// it.
std::optional<FileNaming> namingBeside(const std::string& sibling, const Catalogue& catalogue) {
  constexpr std::size_t kLongestPrefix = 4;
  std::map<FileNaming, std::pair<bool, int>> votes;
  for (const CatalogueClass& known : catalogue.classes()) {
    const std::string& path = known.file->path;
    if (folderOf(path) != folderOf(sibling) || wordsOf(lastName(known.name)).size() < 2) continue;
    const std::string_view stem = stemOf(path);
    const auto stems = stemsFor(lastName(known.name));
    const std::string* match = findIf(stems, [&](const std::string& one) {
      return stem.ends_with(one) && stem.size() <= one.size() + kLongestPrefix;
    });
    if (match == nullptr) continue;
    auto& [isOwn, count] = votes[{std::size_t(match - stems.data()),
                                  std::string(stem.substr(0, stem.size() - match->size()))}];
    isOwn |= path == sibling;
    ++count;
  }
  // A prefix that only one file has, or that the sibling lacks, is a word of that file's name.
  std::erase_if(votes, [&](const auto& vote) {
    const std::string& prefix = vote.first.prefix;
    return !prefix.empty() && (vote.second.second < 2 || !stemOf(sibling).starts_with(prefix));
  });
  const auto best = std::ranges::max_element(votes, {}, [](const auto& one) { return one.second; });
  return best != votes.end() ? std::optional(best->first) : std::nullopt;
}

}  // namespace

std::string modelHeaderFor(const std::string& file, const Catalogue& catalogue,
                           const IncludeGraph& graph) {
  std::string best;
  const auto nearness = [&](const std::string& path) {
    return std::tuple(!path.empty(), stemOf(path) == stemOf(file), sharedFolders(path, file));
  };
  for (const CatalogueFile* one : graph.closureOf(*catalogue.file(file))) {
    if (isHeader(one->path) && one->outline.isGuarded && nearness(one->path) > nearness(best))
      best = one->path;
  }
  return best;
}

std::string headerPathFor(const std::string& name, const std::string& sibling,
                          const Evidence& evidence) {
  std::vector<std::string> words = wordsWithDigits(name);
  if (styleOf(name) == NameStyle::Prefixed) words.erase(words.begin());
  if (words.empty()) words = {"shared"};
  const std::string_view neighbour = stemOf(sibling);
  const bool hasCapitals = std::isupper(static_cast<unsigned char>(neighbour.front())) != 0;
  std::string stem = inStyle(words, hasCapitals ? NameStyle::Pascal : NameStyle::Snake);
  if (const auto naming = namingBeside(sibling, evidence.catalogue);
      naming && !wordsOf(name).empty()) {
    stem = stemsFor(styleOf(name) == NameStyle::Prefixed ? name.substr(1) : name)[naming->form];
    if (!stem.starts_with(naming->prefix)) stem.insert(0, naming->prefix);
  }
  const std::string model = modelHeaderFor(sibling, evidence.catalogue, evidence.graph);
  return Path(sibling).replace_filename(stem +
                                        (model.empty() ? ".h" : Path(model).extension().string()));
}

std::string sourceOfHeader(const std::string& header, const Catalogue& catalogue,
                           const IncludeGraph& graph, const Units& units) {
  std::string best;
  for (const CatalogueFile& file : catalogue.files()) {
    if (stemOf(file.path) != stemOf(header) || !isCppSource(file.path) ||
        !units.homeOf(file.path)->isListed || !graph.reaches(file.path, header))
      continue;
    if (best.empty() || sharedFolders(file.path, header) > sharedFolders(best, header))
      best = file.path;
  }
  return best;
}

std::string definitionsOfHeader(const std::string& header, const Catalogue& catalogue,
                                const IncludeGraph& graph) {
  const CatalogueFile* file = catalogue.file(header);
  if (file == nullptr) return "";
  const std::string_view own = stemOf(header);
  for (const IncludeGraph::Edge& edge : graph.includesOf(*file)) {
    const std::string_view stem = edge.to != nullptr ? stemOf(edge.to->path) : "";
    if (stem.starts_with(own) && edge.to != file &&
        isOneOf(stem.substr(own.size()), {"", "-inl", "_inl", "-impl", "_impl"}))
      return edge.to->path;
  }
  return "";
}

std::string sourcePathFor(const std::string& header, const std::string& sibling) {
  return Path(sibling).replace_filename(std::string(stemOf(header)) +
                                        Path(sibling).extension().string());
}

std::optional<Refusal> whyPathIsTaken(const std::string& path, const std::string& sibling,
                                      const Evidence& evidence) {
  const auto isNamesake = [&](const CatalogueFile& one) {
    return isHeader(path) ? toLower(fileNameOf(one.path)) == toLower(fileNameOf(path))
                          : toLower(one.path) == toLower(path);
  };
  const CatalogueFile* namesake = findIf(evidence.catalogue.files(), isNamesake);
  if (namesake == nullptr && !isFile(evidence.sources.root() / path)) return std::nullopt;
  return Refusal{RefusalCode::NameInUse, sibling, 1,
                 fmt::format("the edit needs a new {}, and there is a {} already", fileNameOf(path),
                             namesake != nullptr ? namesake->path : path)};
}

}  // namespace rehome
