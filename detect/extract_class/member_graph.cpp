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

/// Adds the cosine of each two members' features, of which the rare ones count most.
void addLikeness(const std::vector<const Features*>& features, float weight,
                 Affinities& affinities) {
  std::map<std::string_view, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (const std::string& feature : *features[i]) holders[feature].push_back(i);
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
    for (const CatalogueFunction* function : owner_.functions)
      ++definitions_[function->outline->name];
    for (const MemberOutline& member : owner_.outline->members) addMember(member);
    for (const CatalogueFunction* function : owner_.functions) readBody(*function);
    for (GraphMember& member : graph_.members) {
      sortUnique(member.uses);
      member.usedNames.insert(member.name);
      for (const std::size_t used : member.uses) member.usedNames.insert(graph_.members[used].name);
      for (const std::string& word : wordsOf(plainName(member.name))) {
        if (!isOneOf(word, {"get", "set", "is", "has"})) member.nameWords.insert(word);
      }
      member.callers = callersOf(member.name);
    }
    return std::move(graph_);
  }

 private:
  void addMember(const MemberOutline& member) {
    if (member.name == lastName(owner_.name) || !isIdentifier(member.name) ||
        (member.isStatic && !member.isMethod))
      return;
    const auto [entry, isNew] = indices_.try_emplace(member.name, graph_.members.size());
    if (isNew) graph_.members.push_back({member.name, !member.isMethod});
    graph_.members[entry->second].canMove &= !member.isMethod || mayLeave(member);
    for (const Token& token : lex(member.declaration)) {
      holdsOwnKind_ |= !member.isMethod && token == lastName(owner_.name);
      if (token.isName() && token != member.name)
        graph_.members[entry->second].identifiers.emplace(token.text);
    }
  }

  /// Not a virtual method, nor one with variable arguments, nor one of which a definition is
  /// missing.
  bool mayLeave(const MemberOutline& method) const {
    return !owner_.hasVirtual(method.name) && !hasSubstring(method.declaration, "...") &&
           owner_.membersNamed(method.name).size() <= valueAt(definitions_, method.name);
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
        method.identifiers.emplace(text[i].text);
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
  std::map<std::string_view, std::size_t> definitions_;  ///< How many each name has.
  bool holdsOwnKind_ = false;  ///< A field leads to another object of the class.
};

}  // namespace

MemberGraph graphOf(const CatalogueClass& owner, const Catalogue& catalogue,
                    const Sources& sources) {
  return GraphReader(owner, catalogue, sources).read();
}

Affinities affinitiesAmong(std::span<const std::size_t> members, const MemberGraph& graph) {
  Affinities affinities(members.size(), std::vector<float>(members.size()));
  const auto add = [&](Features GraphMember::* sort, float weight) {
    std::vector<const Features*> features;
    features.reserve(members.size());
    for (const std::size_t i : members) features.push_back(&(graph.members[i].*sort));
    addLikeness(features, weight, affinities);
  };
  add(&GraphMember::usedNames, kSharedUses);
  add(&GraphMember::callers, kSharedCallers);
  add(&GraphMember::nameWords, kSharedNameWords);
  add(&GraphMember::identifiers, kSharedIdentifiers);
  return affinities;
}

std::vector<std::vector<std::size_t>> sectionsOf(const MemberGraph& graph, std::size_t most) {
  struct Tie {
    std::size_t user = 0;
    std::size_t used = 0;
  };
  const std::size_t count = graph.members.size();
  std::vector<Tie> ties;
  std::vector<std::size_t> users(count);
  std::vector<std::vector<std::size_t>> groups(count);
  std::vector<std::size_t> groupOf(count);
  for (std::size_t i = 0; i < count; ++i) {
    groups[i] = {i};
    groupOf[i] = i;
    for (const std::size_t used : graph.members[i].uses) {
      ties.push_back({i, used});
      ++users[used];
    }
  }
  // The use of what few others use is the strongest tie.
  std::ranges::stable_sort(ties, {}, [&](const Tie& tie) { return users[tie.used]; });
  for (const Tie& tie : ties) {
    std::size_t small = groupOf[tie.user];
    std::size_t large = groupOf[tie.used];
    if (small == large || groups[small].size() + groups[large].size() > most) continue;
    if (groups[small].size() > groups[large].size()) std::swap(small, large);
    for (const std::size_t member : groups[small]) groupOf[member] = large;
    append(groups[large], std::exchange(groups[small], {}));
  }
  std::vector<std::vector<std::size_t>> sections(1);
  for (const std::vector<std::size_t>& group : groups) {
    if (sections.back().size() + group.size() > most) sections.emplace_back();
    append(sections.back(), group);
  }
  for (std::vector<std::size_t>& section : sections) std::ranges::sort(section);
  return sections;
}

}  // namespace rehome
