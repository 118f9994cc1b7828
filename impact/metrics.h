// Metrics of classes and their methods. They come from the catalogue and the text, so they need no
// parse, and can be taken of an edit that is only planned.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "impact/code_size.h"
#include "index/sources.h"
#include "retrieval/class_graph.h"

namespace rehome {

struct Metrics {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  CodeSize size;
  std::optional<double> cohesion;  ///< From 0 to 1; nothing where there are not two methods.
  double coupling = 0;             ///< How many other classes of the project it depends on.
};

struct GroupMetrics {
  Metrics whole;
  std::vector<Metrics> functions;
  bool isClass = true;  ///< Else it is the free functions of one file, and is named after that.
};

class MetricsReader {
 public:
  MetricsReader(const Catalogue& catalogue, const IncludeGraph& includes, const Sources& sources)
      : catalogue_(catalogue), classes_(catalogue, includes), sources_(sources) {}

  GroupMetrics of(const CatalogueClass& known) const;
  GroupMetrics ofFreeFunctions(const CatalogueFile& file) const;

 private:
  GroupMetrics measure(const std::vector<const CatalogueFunction*>& functions,
                       const CatalogueClass* owner) const;
  void addClassesIn(std::string_view declaration, const CatalogueFile& file, Classes& found) const;

  const Catalogue& catalogue_;
  ClassGraph classes_;
  const Sources& sources_;
};

/// Sizes add up. Cohesion and coupling are means over the classes.
Metrics totalOf(const std::vector<GroupMetrics>& groups);

}  // namespace rehome
