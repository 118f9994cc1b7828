#include "retrieval/class_graph.h"

#include <algorithm>
#include <tuple>

#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

std::string_view withoutExtension(std::string_view path) { return path.substr(0, path.rfind('.')); }

const Classes& classesAt(const auto& map, const auto& key) {
  static const Classes none;
  const Classes* found = lookUp(map, key);
  return found != nullptr ? *found : none;
}

}  // namespace

ClassGraph::ClassGraph(const Catalogue& catalogue, const IncludeGraph& includes)
    : catalogue_(catalogue), includes_(includes) {
  for (const CatalogueClass& known : catalogue.classes()) {
    if (known.file->role != FileRole::Own) continue;
    named_[lastName(known.name)].push_back(&known);
    byStem_[withoutExtension(known.file->path)].push_back(&known);
    for (const MemberOutline& member : known.outline->members) {
      Classes& classes = declaring_[member.name];
      if (classes.empty() || classes.back() != &known) classes.push_back(&known);
    }
  }
  for (const CatalogueClass& owner : catalogue.classes()) {
    for (const MemberOutline& member : owner.outline->members) {
      if (member.isMethod || owner.file->role != FileRole::Own) continue;
      const std::vector<Token> tokens = lex(member.declaration);
      for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const CatalogueClass* held =
            isScopeAt(tokens, i) ? nullptr : resolve(tokens[i].text, *owner.file);
        if (held == nullptr || held == &owner || contains(held_[&owner], held)) continue;
        held_[&owner].push_back(held);
        owners_[held].push_back(&owner);
      }
    }
  }
}

const CatalogueClass* ClassGraph::resolve(std::string_view name, const CatalogueFile& from) const {
  const Classes& candidates = classesAt(named_, name);
  if (candidates.size() <= 1) return candidates.empty() ? nullptr : candidates.front();
  return std::ranges::max(candidates, {}, [&](const CatalogueClass* known) {
    return std::tuple(known->file == &from,
                      withoutExtension(known->file->path) == withoutExtension(from.path),
                      includes_.reaches(from.path, known->file->path),
                      sharedFolders(known->file->path, from.path));
  });
}

const Classes& ClassGraph::heldBy(const CatalogueClass& owner) const {
  return classesAt(held_, &owner);
}

const Classes& ClassGraph::ownersOf(const CatalogueClass& held) const {
  return classesAt(owners_, &held);
}

const Classes& ClassGraph::declaring(std::string_view member) const {
  return classesAt(declaring_, member);
}

bool ClassGraph::declares(const CatalogueClass* known, std::string_view member) const {
  return std::ranges::binary_search(declaring(member), known);
}

const Classes& ClassGraph::inFilesOf(const CatalogueFile& file) const {
  return classesAt(byStem_, withoutExtension(file.path));
}

bool ClassGraph::knows(const CatalogueClass& known, const CatalogueClass& other) const {
  MentionCache& asked = mentions_[&known];
  if (asked.files.empty()) {
    for (const std::string& path : known.files()) asked.files.push_back(catalogue_.file(path));
  }
  const auto [answer, isNew] = asked.answers.try_emplace(&other, true);
  if (!isNew || &other == &known) return answer->second;
  return answer->second = anyOf(asked.files, [&](const CatalogueFile* file) {
           return file->mentions(lastName(other.name));
         });
}

}  // namespace rehome
