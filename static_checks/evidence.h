#pragma once

#include <string>
#include "index/catalogue/catalogue.h"
#include "index/fact_base.h"
#include "index/project/include_graph.h"
#include "index/project/units.h"
#include "index/sources.h"

namespace rehome {

/// All that the checks may read. They parse nothing and write nothing.
struct Evidence {
  const FactBase& facts;
  const Catalogue& catalogue;
  const IncludeGraph& graph;
  const Sources& sources;
  const Units& units;

  Evidence with(const FactBase& others) const { return {others, catalogue, graph, sources, units}; }
  const Reach& reach() const { return units.reach(); }
  const Symbol& symbol(SymbolId id) const { return facts.symbol(id); }
  const SourceText& text(const std::string& file) const { return sources.text(file); }
  /// Null for a class that the catalogue lacks, such as a system header's.
  const CatalogueClass* catalogued(const Symbol& known) const {
    return catalogue.classAt(known.file, known.offset);
  }
};

}  // namespace rehome
