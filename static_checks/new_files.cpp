#include "static_checks/new_files.h"

#include <fmt/core.h>
#include <cctype>
#include <tuple>
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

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
  std::vector<std::string> words = wordsOf(name);
  if (styleOf(name) == NameStyle::Prefixed) words.erase(words.begin());
  if (words.empty()) words = {"shared"};
  const std::string_view neighbour = stemOf(sibling);
  const bool hasCapitals = std::isupper(static_cast<unsigned char>(neighbour.front())) != 0;
  std::string stem = inStyle(words, hasCapitals ? NameStyle::Pascal : NameStyle::Snake);
  // A class of several words shows best how the project names a class's file.
  for (const ClassOutline& known : evidence.catalogue.file(sibling)->outline.classes) {
    const std::string_view model = lastName(known.name);
    if (wordsOf(model).size() < 2) continue;
    if (neighbour == model && styleOf(name) != NameStyle::Prefixed) stem = name;
    if (neighbour == join(wordsOf(model), "")) stem = join(words, "");
    if (neighbour == join(wordsOf(model), "-")) stem = join(words, "-");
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
