#include "detect/extract_class/member_graph.h"
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/token_roles.h"
#include "retrieval/targets.h"
#include "static_checks/move/member_names.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

// What each kind of tie counts, beside a direct use. bench/merged_classes.py measures them.
constexpr float kSharedUses = 1.0F;
constexpr float kSharedCallers = 0.1F;
constexpr float kSharedNameWords = 0.1F;
constexpr float kSharedIdentifiers = 0.15F;

using Features = std::set<std::string>;

/// Adds the cosine of each two members' features, of which the rare ones count most.
void addLikeness(const std::vector<Features>& features, float weight, Affinities& affinities) {
  std::map<std::string_view, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (const std::string& feature : features[i]) holders[feature].push_back(i);
  }
  const auto rarity = [&](const std::vector<std::size_t>& some) {
    return std::pow(std::log(float(features.size() + 1) / float(some.size())), 2.0F);
  };
  std::vector<float> norms(features.size());
  for (const auto& [feature, some] : holders) {
    for (const std::size_t i : some) norms[i] += rarity(some);
  }
  for (const auto& [feature, some] : holders) {
    const float share = weight * rarity(some);
    for (const std::size_t i : some) {
      for (const std::size_t j : some)
        affinities[i][j] += i != j ? share / std::sqrt(norms[i] * norms[j]) : 0;
    }
  }
}

class GraphReader {
 public:
  GraphReader(const CatalogueClass& owner, const Catalogue& catalogue, const Sources& sources)
      : owner_(owner), catalogue_(catalogue), sources_(sources) {}

  MemberGraph read() && {
    for (const MemberOutline& member : owner_.outline->members) addMember(member);
    const std::size_t count = graph_.members.size();
    graph_.affinities.assign(count, std::vector<float>(count));
    for (const CatalogueFunction* function : owner_.functions) readBody(*function);
    std::vector<Features> uses(count);
    std::vector<Features> words(count);
    std::vector<Features> callers(count);
    for (std::size_t i = 0; i < count; ++i) {
      GraphMember& member = graph_.members[i];
      sortUnique(member.uses);
      uses[i].insert(member.name);
      for (const std::size_t used : member.uses) uses[i].insert(graph_.members[used].name);
      for (const std::string& word : wordsOf(plainName(member.name))) {
        if (!isOneOf(word, {"get", "set", "is", "has"})) words[i].insert(word);
      }
      callers[i] = callersOf(member.name);
    }
    addLikeness(uses, kSharedUses, graph_.affinities);
    addLikeness(callers, kSharedCallers, graph_.affinities);
    addLikeness(words, kSharedNameWords, graph_.affinities);
    addLikeness(identifiers_, kSharedIdentifiers, graph_.affinities);
    return std::move(graph_);
  }

 private:
  void addMember(const MemberOutline& member) {
    if (member.name == lastName(owner_.name) || !isIdentifier(member.name) ||
        (member.isStatic && !member.isMethod))
      return;
    const auto [entry, isNew] = indices_.try_emplace(member.name, graph_.members.size());
    if (isNew) {
      graph_.members.push_back({member.name, !member.isMethod});
      identifiers_.emplace_back();
    }
    graph_.members[entry->second].canMove &= !member.isMethod || mayLeave(member);
    for (const Token& token : lex(member.declaration)) {
      holdsOwnKind_ |= !member.isMethod && token == lastName(owner_.name);
      if (token.isName() && token != member.name) identifiers_[entry->second].emplace(token.text);
    }
  }

  /// Not a virtual method, nor one with variable arguments, nor one of which a definition is
  /// missing.
  bool mayLeave(const MemberOutline& method) const {
    return !owner_.hasVirtual(method.name) && !hasSubstring(method.declaration, "...") &&
           std::ranges::count(owner_.outline->members, method.name, &MemberOutline::name) <=
               std::ranges::count(owner_.functions, method.name,
                                  [](const auto* one) { return one->outline->name; });
  }

  void readBody(const CatalogueFunction& function) {
    const std::size_t* index = lookUp(indices_, function.outline->name);
    if (index == nullptr) return;
    const SourceText& text = sources_.text(function.file->path);
    const Span body = function.outline->body;
    GraphMember& method = graph_.members[*index];
    method.lines += text.lineOf(body.end) - function.outline->line + 1;
    const bool mayMeetOthers =
        holdsOwnKind_ ||
        contains(text.tokensIn({function.outline->offset, body.end}), lastName(owner_.name));
    std::set<std::string_view> locals;
    for (std::size_t i = text.indexAt(function.outline->offset) + 1; i < text.indexAt(body.end);
         ++i) {
      if (!text[i].isName()) continue;
      if (declaresLocalAt(text, i)) locals.insert(text[i].text);
      const std::size_t* used = lookUp(indices_, text[i].text);
      const bool isOwn = followsThisArrow(text, i) ||
                         (!isMemberOrQualifiedAt(text, i) && !locals.contains(text[i].text));
      if (used != nullptr && isOwn && used != index) {
        method.uses.push_back(*used);
      } else {
        if (used != nullptr && graph_.members[*used].isField && isMemberOrQualifiedAt(text, i) &&
            mayMeetOthers)
          method.usesOnOthers.push_back(*used);
        identifiers_[*index].emplace(text[i].text);
      }
    }
  }

  /// A name that several classes have says nothing of who calls this one's.
  Features callersOf(const std::string& name) const {
    Features callers;
    if (catalogue_.namesakes(name) > 1) return callers;
    for (const CatalogueFunction* caller : catalogue_.functionsMentioning(name)) {
      if (caller->owner != &owner_) callers.insert({caller->name, caller->file->path});
    }
    return callers;
  }

  const CatalogueClass& owner_;
  const Catalogue& catalogue_;
  const Sources& sources_;
  MemberGraph graph_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  std::vector<Features> identifiers_;
  bool holdsOwnKind_ = false;  ///< A field leads to another object of the class.
};

}  // namespace

MemberGraph graphOf(const CatalogueClass& owner, const Catalogue& catalogue,
                    const Sources& sources) {
  return GraphReader(owner, catalogue, sources).read();
}

}  // namespace rehome
