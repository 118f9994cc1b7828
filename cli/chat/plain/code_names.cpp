#include "cli/chat/plain/code_names.h"

#include "pipeline/lookup/hosts.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

CodeName pathNamed(std::string word, const Catalogue& catalogue) {
  if (word.ends_with('/')) word.pop_back();
  if (word.empty()) return {};
  Words paths;
  for (const CatalogueFile& file : catalogue.files()) {
    if (liesUnder(file.path, word)) return {Cue::Path, word};
    if (file.path.ends_with('/' + word)) paths.push_back(file.path);
  }
  if (paths.size() == 1) return {Cue::Path, paths.front()};
  return isFolder(word) ? CodeName{Cue::Path, word} : CodeName{};
}

CodeName memberNamed(const std::string& word, const Catalogue& catalogue) {
  const std::string name = word.substr(0, word.find('('));
  std::vector<const CatalogueFunction*> functions;
  for (const CatalogueFunction& function : catalogue.functions()) {
    if (endsWithName(function.name, name)) functions.push_back(&function);
  }
  // People write f() for any function. Only among overloads does it say "without parameters".
  if (functions.size() == 1)
    return {Cue::Function, word.ends_with("()") ? name : word, functions.front()->file->path};
  const bool isMember = anyOf(catalogue.classes(), [&](const CatalogueClass& known) {
    return known.member(lastName(name)) != nullptr &&
           (scopeOf(name).empty() || endsWithName(known.name, scopeOf(name)));
  });
  return isMember || !functions.empty() ? CodeName{Cue::Function, word} : CodeName{};
}

bool namesNamespace(const std::string& word, const Catalogue& catalogue) {
  const auto isInside = [&](const auto& one) { return endsWithName(scopeOf(one.name), word); };
  return word == "::" || anyOf(catalogue.classes(), isInside) ||
         anyOf(catalogue.functions(), isInside);
}

CodeName namedInAnyCase(const std::string& word, const Catalogue& catalogue) {
  const std::string lower = toLower(word);
  const auto spellingIn = [&](const std::string& name) {
    return endsWithName(toLower(name), lower) ? name.substr(name.size() - word.size()) : "";
  };
  for (const CatalogueClass& known : catalogue.classes()) {
    if (!spellingIn(known.name).empty()) return {Cue::Class, spellingIn(known.name)};
  }
  for (const CatalogueFunction& function : catalogue.functions()) {
    // A single word such as "next" is more likely English than the method Next.
    const std::string spelling = spellingIn(function.name);
    if (wordsOf(spelling).size() > 1) return {Cue::Function, spelling, function.file->path};
  }
  return {};
}

}  // namespace

CodeName codeNamed(const std::string& word, const Catalogue& catalogue) {
  if (!catalogue.classesNamed(word).empty() && !isFolder(word)) return {Cue::Class, word};
  if (CodeName path = pathNamed(word, catalogue); path.kind != Cue::Unknown) return path;
  const std::string name = hasSubstring(word, "(...") ? word : replaceAll(word, ".", "::");
  if (CodeName member = memberNamed(name, catalogue); member.kind != Cue::Unknown) return member;
  if (namesNamespace(word, catalogue)) return {Cue::Namespace, word};
  return namedInAnyCase(name, catalogue);
}

}  // namespace rehome::plain
