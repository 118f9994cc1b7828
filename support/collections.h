#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

namespace rehome {

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

inline bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return contains(words, word);
}

template <class Range, class Predicate>
bool anyOf(const Range& range, Predicate predicate) {
  return std::any_of(std::begin(range), std::end(range), std::move(predicate));
}

template <class Range, class Predicate>
bool allOf(const Range& range, Predicate predicate) {
  return std::all_of(std::begin(range), std::end(range), std::move(predicate));
}

/// The first element that satisfies the predicate, or null.
template <class Range, class Predicate>
auto* findIf(Range& range, Predicate predicate) {
  const auto found = std::find_if(std::begin(range), std::end(range), predicate);
  return found == std::end(range) ? nullptr : &*found;
}

/// The value under the key, or null.
template <class Map, class Key>
auto* lookUp(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// A copy of the value under the key, or a zero.
template <class Map, class Key>
typename Map::mapped_type valueAt(const Map& map, const Key& key) {
  const auto* found = lookUp(map, key);
  return found != nullptr ? *found : typename Map::mapped_type();
}

template <class T, class Range>
void append(std::vector<T>& to, const Range& from) {
  to.insert(to.end(), std::begin(from), std::end(from));
}

template <class T>
void sortUnique(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <class T>
void keepFirst(std::vector<T>& values, std::size_t count) {
  if (values.size() > count) values.erase(values.begin() + std::ptrdiff_t(count), values.end());
}

}  // namespace rehome
