#include "index/catalogue/catalogue.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

template <class Entry>
std::pair<const CatalogueFile*, Offset> placeOfEntry(const Entry* entry) {
  return {entry->file, entry->outline->offset};
}

template <class Entry>
std::vector<const Entry*> sortedByPlace(const std::vector<Entry>& entries) {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries.size());
  for (const Entry& entry : entries) sorted.push_back(&entry);
  if (!std::ranges::is_sorted(sorted, {}, placeOfEntry<Entry>))
    std::ranges::stable_sort(sorted, {}, placeOfEntry<Entry>);
  return sorted;
}

template <class Entry>
const Entry* entryAt(const std::vector<const Entry*>& sorted, const CatalogueFile* file,
                     Offset offset) {
  const std::pair place(file, offset);
  const auto found = std::ranges::lower_bound(sorted, place, {}, placeOfEntry<Entry>);
  return found != sorted.end() && placeOfEntry(*found) == place ? *found : nullptr;
}

std::string_view nameOfMember(const MemberOutline* member) { return member->name; }

std::size_t sharedScopes(std::string_view a, std::string_view b) {
  while (!isWithinScope(b, a)) a = scopeOf(a);
  return a.size();
}

}  // namespace

bool CatalogueFile::mentions(std::string_view identifier) const {
  return std::binary_search(outline.identifiers.begin(), outline.identifiers.end(), identifier);
}

bool CatalogueFile::suppresses(std::uint32_t line) const {
  return anyOf(outline.suppressed,
               [&](LineRange range) { return range.first <= line && line <= range.last; });
}

const MemberOutline* CatalogueClass::member(std::string_view memberName) const {
  const auto named = membersNamed(memberName);
  return named.empty() ? nullptr : named.front();
}

std::span<const MemberOutline* const> CatalogueClass::membersNamed(
    std::string_view memberName) const {
  const auto [first, end] = std::ranges::equal_range(membersByName, memberName, {}, nameOfMember);
  return {first, end};
}

std::vector<const CatalogueClass*> CatalogueClass::ancestors() const {
  std::vector<const CatalogueClass*> found = bases;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const CatalogueClass* base : found[i]->bases) {
      if (base != this && !contains(found, base)) found.push_back(base);
    }
  }
  return found;
}

bool CatalogueClass::derivesFrom(const CatalogueClass& base) const {
  return contains(ancestors(), &base);
}

bool CatalogueClass::hasVirtual(std::string_view methodName) const {
  auto classes = ancestors();
  classes.push_back(this);
  return anyOf(classes, [&](const CatalogueClass* one) {
    return anyOf(one->membersNamed(methodName),
                 [](const MemberOutline* member) { return member->isVirtual; });
  });
}

Catalogue::Catalogue(std::vector<CatalogueFile> files, std::vector<std::string> skipped)
    : files_(std::move(files)), skipped_(std::move(skipped)) {
  for (const CatalogueFile& file : files_) {
    for (const auto& macro : file.outline.namespaceMacros)
      namespaceMacros_.emplace(macro.name, macro.scope);
  }
  for (const CatalogueFile& file : files_) {
    for (const ClassOutline& outline : file.outline.classes) {
      classes_.push_back(
          {&file, &outline, qualify(expandMacros(scopeOf(outline.name)), lastName(outline.name))});
    }
  }
  for (CatalogueClass& known : classes_) {
    classesByLastName_[lastName(known.name)].push_back(&known);
    known.paths = {known.file->path};
    for (const MemberOutline& member : known.outline->members)
      known.membersByName.push_back(&member);
    std::ranges::stable_sort(known.membersByName, {}, nameOfMember);
    const MemberOutline* previous = nullptr;
    for (const MemberOutline* member : known.membersByName) {
      if (previous == nullptr || previous->name != member->name) ++namesakes_[member->name];
      previous = member;
    }
  }
  for (CatalogueClass& derived : classes_) {
    for (const std::string& name : derived.outline->bases) {
      const CatalogueClass* base = nearestClass(name, derived.name, *derived.file);
      if (base != nullptr && base != &derived) derived.bases.push_back(base);
    }
  }
  for (const CatalogueFile& file : files_) addFunctionsOf(file);
  linkFunctions();
  classesByPlace_ = sortedByPlace(classes_);
  functionsByPlace_ = sortedByPlace(functions_);
}

void Catalogue::addFunctionsOf(const CatalogueFile& file) {
  std::map<std::string_view, std::string> scopes;
  for (const FunctionOutline& outline : file.outline.functions) {
    const auto [scope, isNew] = scopes.try_emplace(outline.scope);
    if (isNew) scope->second = expandMacros(outline.scope);
    const CatalogueClass* owner = ownerOf(scope->second, outline.name, file);
    functions_.push_back({&file, &outline, owner,
                          qualify(owner != nullptr ? owner->name : scope->second, outline.name)});
  }
}

void Catalogue::linkFunctions() {
  const CatalogueFile* file = nullptr;
  // A file's functions mention the same few identifiers, so each is looked up once.
  std::vector<std::vector<const CatalogueFunction*>*> lists;
  for (const CatalogueFunction& function : functions_) {
    if (function.owner == nullptr) {
      ++namesakes_[function.outline->name];
    } else {
      CatalogueClass& owner = classes_[function.owner - classes_.data()];
      owner.functions.push_back(&function);
      if (function.file != owner.file && owner.paths.back() != function.file->path)
        owner.paths.push_back(function.file->path);
    }
    if (std::exchange(file, function.file) != function.file)
      lists.assign(file->outline.identifiers.size(), nullptr);
    for (const Mention& mention : function.outline->mentions) {
      auto*& list = lists[mention.identifier];
      if (list == nullptr) list = &mentions_[file->outline.identifiers[mention.identifier]];
      list->push_back(&function);
    }
  }
}

Hash Catalogue::fingerprint() const {
  Hash hash = 0;
  for (const CatalogueFile& file : files_)
    hash = hashOf(file.path, hash + file.content + Hash(file.role));
  return hash;
}

std::size_t Catalogue::bytesOf(const std::vector<std::string>& paths) const {
  std::size_t bytes = 0;
  for (const std::string& path : paths) {
    if (const CatalogueFile* known = file(path)) bytes += known->size;
  }
  return bytes;
}

std::string Catalogue::expandMacros(std::string_view name) const {
  std::string expanded;
  for (const std::string_view part : split(name, "::")) {
    if (const std::string* scope = lookUp(namespaceMacros_, part)) {
      for (const std::string_view inner : split(*scope, "::")) {
        const std::string* alias = lookUp(namespaceMacros_, inner);
        expanded = qualify(expanded, alias != nullptr ? *alias : inner);
      }
    } else if (!looksLikeMacro(part) || !hasSubstring(part, "BEGIN")) {
      expanded = qualify(expanded, part);
    }
  }
  return expanded;
}

/// Of several classes that could be meant, the one nearest in scope, then in the file tree.
const CatalogueClass* Catalogue::nearestClass(std::string_view written, std::string_view scope,
                                              const CatalogueFile& from) const {
  const auto* candidates = lookUp(classesByLastName_, lastName(written));
  if (candidates == nullptr) return nullptr;
  const auto nearness = [&](const CatalogueClass* known) {
    return std::tuple(sharedScopes(scopeOf(known->name), scope), known->file == &from,
                      !isCppSource(known->file->path),
                      stemOf(known->file->path) == stemOf(from.path),
                      sharedFolders(known->file->path, from.path));
  };
  const CatalogueClass* nearest = nullptr;
  for (const CatalogueClass* known : *candidates) {
    if (!endsWithName(known->name, written)) continue;
    if (nearest == nullptr || nearness(known) > nearness(nearest)) nearest = known;
  }
  return nearest;
}

const CatalogueClass* Catalogue::ownerOf(const std::string& scope, std::string_view name,
                                         const CatalogueFile& from) const {
  if (scope.empty()) return nullptr;
  if (const CatalogueClass* exact = nearestClass("::" + scope, scope, from)) return exact;
  // After a using-directive only part of the scope is written. But the scope may also be a
  // namespace.
  const CatalogueClass* found = nearestClass(scope, scope, from);
  if (found == nullptr) found = nearestClass(lastName(scope), scope, from);
  return found != nullptr && found->member(name) != nullptr ? found : nullptr;
}

const CatalogueFile* Catalogue::file(std::string_view path) const {
  const auto found = std::partition_point(
      files_.begin(), files_.end(), [&](const CatalogueFile& known) { return known.path < path; });
  return found != files_.end() && found->path == path ? &*found : nullptr;
}

const CatalogueClass* Catalogue::classAt(std::string_view path, Offset offset) const {
  return entryAt(classesByPlace_, file(path), offset);
}

const CatalogueFunction* Catalogue::functionAt(std::string_view path, Offset offset) const {
  return entryAt(functionsByPlace_, file(path), offset);
}

std::vector<const CatalogueClass*> Catalogue::classesNamed(std::string_view written) const {
  std::vector<const CatalogueClass*> exact;
  std::vector<const CatalogueClass*> partial;
  if (const auto* candidates = lookUp(classesByLastName_, lastName(written))) {
    for (const CatalogueClass* known : *candidates) {
      if (endsWithName(known->name, written))
        (known->name == written ? exact : partial).push_back(known);
    }
  }
  return exact.empty() ? partial : exact;
}

std::vector<const CatalogueFile*> Catalogue::filesMentioning(std::string_view identifier) const {
  // A table of every word costs about as much as this many searches, and an edit needs only a few.
  constexpr std::size_t kSearchesForTable = 200;
  if (++searchesOfFiles_ == kSearchesForTable) {
    for (const CatalogueFile& known : files_) {
      for (const std::string& word : known.outline.identifiers)
        filesByWord_[word].push_back(&known);
    }
  }
  if (searchesOfFiles_ >= kSearchesForTable) return valueAt(filesByWord_, identifier);
  std::vector<const CatalogueFile*> found;
  for (const CatalogueFile& known : files_) {
    if (known.mentions(identifier)) found.push_back(&known);
  }
  return found;
}

const std::vector<const CatalogueFunction*>& Catalogue::functionsMentioning(
    std::string_view identifier) const {
  static const std::vector<const CatalogueFunction*> none;
  const auto* found = lookUp(mentions_, identifier);
  return found != nullptr ? *found : none;
}

const std::vector<const CatalogueFunction*>& Catalogue::outsidersMentioning(
    std::string_view identifier) const {
  const auto [entry, isNew] = outsiders_.try_emplace(std::string(identifier));
  if (!isNew) return entry->second;
  for (const CatalogueFunction* function : functionsMentioning(identifier)) {
    if (function->owner == nullptr || function->owner->member(identifier) == nullptr)
      entry->second.push_back(function);
  }
  return entry->second;
}

std::size_t Catalogue::namesakes(std::string_view identifier) const {
  const std::size_t* count = lookUp(namesakes_, identifier);
  return count != nullptr ? *count : 0;
}

}  // namespace rehome
