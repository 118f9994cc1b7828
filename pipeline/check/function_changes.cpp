#include "pipeline/check/function_changes.h"

#include <iterator>

#include "index/catalogue/outline.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

// Under another name, a function is still the same one if it is at least this alike.
constexpr double kRenamedLikeness = 0.5;

}  // namespace

FunctionChanges::FunctionChanges(const std::vector<std::string>& files, const Sources& before,
                                 const Sources& after)
    : gone_(definitionsIn(files, before)), fresh_(definitionsIn(files, after)) {
  const auto tokensOf = [](const std::vector<Definition>& definitions) {
    std::set<Hash> hashes;
    for (const Definition& definition : definitions) hashes.insert(definition.tokens);
    return hashes;
  };
  const std::set<Hash> earlier = tokensOf(gone_);
  const std::set<Hash> present = tokensOf(fresh_);
  std::erase_if(gone_, [&](const Definition& one) { return present.contains(one.tokens); });
  std::erase_if(fresh_, [&](const Definition& one) { return earlier.contains(one.tokens); });
}

std::set<Place> FunctionChanges::edited() const {
  std::set<Place> places;
  for (const Definition& definition : fresh_) places.insert(definition.place);
  return places;
}

std::optional<Place> FunctionChanges::formerly(const Place& place) const {
  const Definition* now = findIf(fresh_, [&](const Definition& one) { return one.place == place; });
  if (now == nullptr) return std::nullopt;
  const auto keepsItsName = [&](const Definition& earlier) {
    return anyOf(fresh_, [&](const Definition& one) { return one.name == earlier.name; });
  };
  std::optional<Place> former;
  std::pair best(false, kRenamedLikeness);
  for (const Definition& earlier : gone_) {
    const std::pair match(earlier.name == now->name, likeness(earlier, *now));
    if (match < best || (!match.first && keepsItsName(earlier))) continue;
    best = match;
    former = earlier.place;
  }
  return former;
}

std::vector<FunctionChanges::Definition> FunctionChanges::definitionsIn(
    const std::vector<std::string>& files, const Sources& sources) {
  std::vector<Definition> definitions;
  for (const std::string& file : files) {
    if (sources.overlay().absent.contains(file)) continue;
    const SourceText& text = sources.text(file);
    for (const FunctionOutline& outline : outlineOf(text).functions) {
      Definition definition{
          {file, outline.offset}, qualify(outline.scope, outline.name), hashOf(outline.scope)};
      for (const Token& token : text.tokensIn({outline.offset, outline.body.end})) {
        definition.tokens = hashOf(token.text, definition.tokens);
        definition.skeleton = hashOf(token.isName() ? "name" : token.text, definition.skeleton);
        if (token.isName()) definition.identifiers.emplace_back(token.text);
      }
      sortUnique(definition.identifiers);
      definitions.push_back(std::move(definition));
    }
  }
  return definitions;
}

/// The share of their identifiers that both have. If they differ in nothing but names, that alone
/// makes them alike.
double FunctionChanges::likeness(const Definition& a, const Definition& b) {
  std::vector<std::string> common;
  std::set_intersection(a.identifiers.begin(), a.identifiers.end(), b.identifiers.begin(),
                        b.identifiers.end(), std::back_inserter(common));
  const std::size_t all = a.identifiers.size() + b.identifiers.size() - common.size();
  return (all == 0 ? 0 : double(common.size()) / double(all)) + (a.skeleton == b.skeleton ? 1 : 0);
}

}  // namespace rehome
