// The results of the parses that an edit rests on. Unlike a unit's facts for ranking, such a result
// is given back only while every byte that the parse read is the same, the system's headers too,
// and no folder in which it looked for a header has gained or lost a name.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/cache/store.h"
#include "index/facts.h"
#include "index/project/compile_database.h"
#include "index/project/include_graph.h"
#include "index/sources.h"

namespace rehome {

class ParseCache {
 public:
  /// `overlay` has all the texts that stand in for files in these parses.
  ParseCache(Store& store, const Sources& sources, const Catalogue& catalogue,
             const IncludeGraph& graph, const std::map<std::string, std::string>& overlay)
      : store_(store), sources_(sources), catalogue_(catalogue), graph_(graph), overlay_(overlay) {}

  /// `question` tells apart the different things that are asked of one unit.
  std::optional<std::string> find(const Unit& unit, const std::string& question);
  /// `inputs` are all the files that the parse read.
  void keep(const Unit& unit, const std::string& question, const std::vector<Dependency>& inputs,
            std::string answer);

 private:
  std::string keyOf(const Unit& unit, const std::string& question);
  Hash contentOf(const std::string& spelledPath);
  Hash listingOf(const std::string& folder);
  Hash surroundingsOf(const Unit& unit, const std::vector<Dependency>& inputs);

  Store& store_;
  const Sources& sources_;
  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  const std::map<std::string, std::string>& overlay_;
  std::map<std::string, Hash> contents_;
  std::map<std::string, Hash> listings_;
};

}  // namespace rehome
