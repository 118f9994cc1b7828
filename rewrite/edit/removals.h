// Takes declarations out of the text, with the labels and namespaces that they leave empty.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

class Removals {
 public:
  explicit Removals(const Evidence& evidence) : evidence_(evidence) {}

  /// `owner` is the class in whose body the span lies, or 0.
  void add(const std::string& file, Span span, SymbolId owner) {
    spans_[{file, owner}].push_back(span);
  }
  /// Something is inserted there, so what lies around it is not left empty.
  void keepAround(Place place) { kept_.push_back(std::move(place)); }
  /// Keeps the class's emptied labels of that access, since new members may go under them.
  void keepLabelsOf(SymbolId owner, Access access) { growing_[owner].insert(access); }

  std::vector<Edit> edits() const;

 private:
  Span withEmptiedNamespaces(const std::string& file, Span span) const;

  const Evidence& evidence_;
  std::map<std::pair<std::string, SymbolId>, std::vector<Span>> spans_;
  std::vector<Place> kept_;
  std::map<SymbolId, std::set<Access>> growing_;
};

}  // namespace rehome
