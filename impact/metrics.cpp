#include "impact/metrics.h"

#include <bit>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "index/syntax/token_roles.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

using Names = std::set<std::string_view>;

/// The names that can only mean a member: unqualified and not hidden, or after `this->`.
Names namesOnThis(const CatalogueFunction& function, const SourceText& text) {
  Names names;
  Names locals;
  const FunctionOutline& outline = *function.outline;
  const std::size_t parameters = text.indexAt(outline.offset) + 1;
  const std::size_t body = text.partner(parameters);
  const std::size_t end = text.indexAt(outline.body.end);
  for (std::size_t i = parameters; i < end; ++i) {
    const Token& token = text[i];
    if (!token.isName() || token.inDirective) continue;
    if (const auto selector = selectorOf(text, i)) {
      if (isOneOf(*selector, {"this", lastName(function.owner->name)})) names.insert(token.text);
    } else if ((body != SourceText::kNone && i < body) || declaresLocalAt(text, i)) {
      locals.insert(token.text);
    } else if (!locals.contains(token.text)) {
      names.insert(token.text);
    }
  }
  return names;
}

/// A bit for each method.
class MethodSet {
 public:
  explicit MethodSet(std::size_t methods) : words_((methods / kBits) + 1) {}

  void add(std::size_t method) { words_[method / kBits] |= bitOf(method); }
  /// False if it had them all already.
  bool addAll(const MethodSet& other) {
    std::uint64_t added = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }
  std::size_t countWithout(std::size_t method) const {
    std::size_t count = 0;
    for (const std::uint64_t word : words_) count += std::size_t(std::popcount(word));
    return count - std::size_t((words_[method / kBits] & bitOf(method)) != 0);
  }

 private:
  static constexpr std::size_t kBits = 64;
  static std::uint64_t bitOf(std::size_t method) { return std::uint64_t{1} << (method % kBits); }

  std::vector<std::uint64_t> words_;
};

/// For each node, those that it leads to.
using Arrows = std::vector<std::vector<std::size_t>>;

/// Each node after those that it leads to, but for cycles.
std::vector<std::size_t> targetsFirst(const Arrows& arrows) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> followed(arrows.size());
  std::vector<bool> seen(arrows.size());
  std::vector<std::size_t> path;
  const auto enter = [&](std::size_t node) {
    if (!seen[node]) path.push_back(node);
    seen[node] = true;
  };
  for (std::size_t start = 0; start < arrows.size(); ++start) {
    for (enter(start); !path.empty();) {
      const std::size_t node = path.back();
      if (followed[node] < arrows[node].size()) {
        enter(arrows[node][followed[node]++]);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  return order;
}

/// Adds to each node's set those of all the nodes that it leads to, directly or not.
void gatherAlong(const Arrows& arrows, std::vector<MethodSet>& sets) {
  const std::vector<std::size_t> order = targetsFirst(arrows);
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const std::size_t node : order) {
      for (const std::size_t target : arrows[node]) hasGrown |= sets[node].addAll(sets[target]);
    }
  }
}

/// For each method, those of the `counted` ones with which it has an instance field in common. A
/// method has the fields that it uses itself or through other methods of its class.
std::vector<MethodSet> partnersOf(const std::vector<const CatalogueFunction*>& methods,
                                  const std::vector<Names>& names,
                                  const std::vector<std::size_t>& counted,
                                  const CatalogueClass& owner) {
  // The nodes are the methods, and then the fields.
  std::multimap<std::string_view, std::size_t> byName;
  for (std::size_t i = 0; i < methods.size(); ++i) byName.emplace(methods[i]->outline->name, i);
  for (const MemberOutline& member : owner.outline->members) {
    if (!member.isMethod && !member.isStatic) byName.emplace(member.name, byName.size());
  }
  Arrows uses(byName.size());
  Arrows users(byName.size());
  for (std::size_t i = 0; i < methods.size(); ++i) {
    for (const std::string_view name : names[i]) {
      for (auto [used, end] = byName.equal_range(name); used != end; ++used) {
        uses[i].push_back(used->second);
        users[used->second].push_back(i);
      }
    }
  }
  std::vector sets(byName.size(), MethodSet(methods.size()));
  for (const std::size_t i : counted) sets[i].add(i);
  gatherAlong(users, sets);
  // Each field now has the methods that reach it, and hands them on to all of those.
  for (std::size_t i = 0; i < methods.size(); ++i) sets[i] = MethodSet(methods.size());
  gatherAlong(uses, sets);
  return sets;
}

/// Constructors and destructors touch every field, and static methods none.
bool countsForCohesion(const CatalogueFunction& method) {
  const MemberOutline* declared = method.owner->member(method.outline->name);
  return method.outline->name != lastName(method.owner->name) && declared != nullptr &&
         !declared->isStatic;
}

/// Tight class cohesion: the share of pairs of methods that have a field in common.
void addCohesion(const std::vector<const CatalogueFunction*>& methods,
                 const std::vector<Names>& names, const CatalogueClass& owner,
                 GroupMetrics& group) {
  std::vector<std::size_t> counted;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (countsForCohesion(*methods[i])) counted.push_back(i);
  }
  if (counted.size() < 2) return;
  const std::vector<MethodSet> partners = partnersOf(methods, names, counted, owner);
  double sum = 0;
  for (const std::size_t one : counted) {
    const std::size_t others = partners[one].countWithout(one);
    sum += group.functions[one].cohesion.emplace(double(others) / double(counted.size() - 1));
  }
  group.whole.cohesion = sum / double(counted.size());
}

double countOfOthers(Classes classes, const CatalogueClass* owner) {
  sortUnique(classes);
  std::erase(classes, nullptr);
  std::erase(classes, owner);
  return double(classes.size());
}

}  // namespace

GroupMetrics MetricsReader::of(const CatalogueClass& known) const {
  GroupMetrics group = measure(known.functions, &known);
  group.whole.name = known.name;
  group.whole.file = known.file->path;
  group.whole.line = known.outline->line;
  return group;
}

GroupMetrics MetricsReader::ofFreeFunctions(const CatalogueFile& file) const {
  std::vector<const CatalogueFunction*> functions;
  for (const FunctionOutline& outline : file.outline.functions) {
    const CatalogueFunction* function = catalogue_.functionAt(file.path, outline.offset);
    if (function->owner == nullptr) functions.push_back(function);
  }
  GroupMetrics group = measure(functions, nullptr);
  group.whole.name = group.whole.file = file.path;
  group.whole.line = 1;
  group.isClass = false;
  return group;
}

GroupMetrics MetricsReader::measure(const std::vector<const CatalogueFunction*>& functions,
                                    const CatalogueClass* owner) const {
  GroupMetrics group;
  std::vector<Names> names;
  Classes all;
  for (const CatalogueFunction* function : functions) {
    const CatalogueFile& file = *function->file;
    const SourceText& text = sources_.text(file.path);
    Classes needed;
    for (const Mention& mention : function->outline->mentions)
      needed.push_back(classes_.resolve(file.outline.identifiers[mention.identifier], file));
    names.push_back(owner != nullptr ? namesOnThis(*function, text) : Names());
    for (const std::string_view name : names.back()) {
      const MemberOutline* field = owner->member(name);
      if (field != nullptr && !field->isMethod)
        addClassesIn(field->declaration, *owner->file, needed);
    }
    group.functions.push_back({function->name, file.path, function->outline->line,
                               sizeOf(*function->outline, text), std::nullopt,
                               countOfOthers(needed, owner)});
    group.whole.size += group.functions.back().size;
    append(all, needed);
  }
  if (owner != nullptr) {
    append(all, owner->bases);
    for (const MemberOutline& member : owner->outline->members)
      addClassesIn(member.declaration, *owner->file, all);
    addCohesion(functions, names, *owner, group);
  }
  group.whole.coupling = countOfOthers(std::move(all), owner);
  return group;
}

void MetricsReader::addClassesIn(std::string_view declaration, const CatalogueFile& file,
                                 Classes& found) const {
  for (const Token& token : lex(declaration)) found.push_back(classes_.resolve(token.text, file));
}

Metrics totalOf(const std::vector<GroupMetrics>& groups) {
  Metrics total;
  double classes = 0;
  double withCohesion = 0;
  double cohesion = 0;
  for (const GroupMetrics& group : groups) {
    total.size += group.whole.size;
    if (!group.isClass) continue;
    ++classes;
    total.coupling += group.whole.coupling;
    withCohesion += double(group.whole.cohesion.has_value());
    cohesion += group.whole.cohesion.value_or(0);
  }
  total.coupling /= std::max(classes, 1.0);
  if (withCohesion > 0) total.cohesion = cohesion / withCohesion;
  return total;
}

}  // namespace rehome
