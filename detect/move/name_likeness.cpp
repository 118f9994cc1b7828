#include "detect/move/name_likeness.h"

#include <algorithm>
#include <cmath>

#include "support/collections.h"

namespace rehome {
namespace {

NameWords distinctWordsOf(NameWords name) {
  sortUnique(name);
  return name;
}

}  // namespace

double likenessOf(const NameWords& a, const NameWords& b) {
  const auto shared =
      std::count_if(a.begin(), a.end(), [&](const std::string& word) { return contains(b, word); });
  return shared == 0 ? 0 : std::min(1.0, 2 * double(shared) / double(a.size() + b.size()));
}

void NameSet::add(const NameWords& name) {
  const NameWords words = distinctWordsOf(name);
  if (words.size() < name.size()) {
    ++repetitive_[name];
    return;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    byWord_[words[i]].insert(name);
    for (std::size_t k = i; k < words.size(); ++k) ++pairs_[{words[i], words[k]}][name.size()];
  }
}

/// The square of the number of shared words is the number of ordered pairs of shared words.
double NameSet::familyOf(const NameWords& name) const {
  const NameWords words = distinctWordsOf(name);
  double family = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::size_t k = i; k < words.size(); ++k) {
      for (const auto& [length, count] : valueAt(pairs_, std::pair(words[i], words[k])))
        family += (i == k ? 1 : 2) * count * std::pow(2 / double(length + name.size()), 2);
    }
  }
  for (const auto& [other, count] : repetitive_)
    family += count * std::pow(likenessOf(other, name), 2);
  return family;
}

double NameSet::nearestTo(const NameWords& name) const {
  double nearest = 0;
  const auto compare = [&](const NameWords& other) {
    if (other != name) nearest = std::max(nearest, likenessOf(other, name));
  };
  for (const auto& [other, count] : repetitive_) compare(other);
  std::vector<std::pair<const std::set<NameWords>*, std::string>> lists;
  for (const std::string& word : distinctWordsOf(name)) {
    if (const auto* holders = lookUp(byWord_, word)) lists.emplace_back(holders, word);
  }
  if (lists.empty()) return nearest;
  // A word such as `get` is in very many names. Those that share another word too are in that one's
  // list, and of the rest only the shortest matters.
  std::ranges::sort(lists, {}, [](const auto& one) { return one.first->size(); });
  const std::string commonest = lists.back().second;
  lists.pop_back();
  for (const auto& [holders, word] : lists) {
    for (const NameWords& other : *holders) compare(other);
  }
  const double itself = double(byWord_.at(commonest).contains(name));
  const CountsByLength& lengths = pairs_.at({commonest, commonest});
  for (const auto& [length, count] : lengths) {
    if (length == name.size() && count <= itself) continue;
    return std::max(nearest, 2 / double(length + name.size()));
  }
  return nearest;
}

}  // namespace rehome
