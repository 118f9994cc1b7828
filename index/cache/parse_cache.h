// The results of the parses that an edit rests on. Unlike a unit's facts for ranking, such a result
// is given back only while every byte that the parse read is the same, the system's headers too,
// and no header has appeared or vanished where it looked for one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "index/cache/store.h"
#include "index/clang/inputs.h"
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
  void keep(const Unit& unit, const std::string& question, const ParseInputs& inputs,
            std::string answer);

 private:
  std::string keyOf(const Unit& unit, const std::string& question);
  Hash contentOf(const std::string& spelledPath);
  const std::string& resolved(const std::string& spelledPath);
  bool exists(const std::string& path);
  Hash surroundingsOf(const Unit& unit, const ParseInputs& inputs);

  Store& store_;
  const Sources& sources_;
  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  const std::map<std::string, std::string>& overlay_;
  std::unordered_map<std::string, std::string> resolved_;
  std::unordered_map<std::string, bool> existing_;
};

}  // namespace rehome
