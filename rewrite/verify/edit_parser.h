#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "index/clang/meanings.h"
#include "index/clang/preprocessing.h"
#include "index/index.h"
#include "rewrite/plan.h"
#include "rewrite/verify/shortcuts.h"

namespace rehome {

/// Runs the parses that an edit rests on, on all cores, with a change in memory. With shortcuts, it
/// does not repeat one whose inputs are the same (index/cache/parse_cache.h).
class EditParser {
 public:
  enum class Next : std::uint8_t { GoOn, Stop };
  using Done = std::function<Next(std::size_t request, ThoroughParse)>;
  using Texts = std::map<std::string, std::string>;

  EditParser(Index& index, Shortcuts shortcuts) : index_(index), shortcuts_(shortcuts) {}

  /// Calls `done` in the order of the requests. Throws Error if a parse fails.
  void parse(std::string_view task, const std::vector<ThoroughRequest>& requests,
             const Change& change, const Done& done);
  /// A unit for which this fails counts as unreliable.
  std::vector<Preprocessed> preprocess(const std::vector<const Unit*>& units,
                                       const PreprocessRequest& model, const Change& change);
  /// All the texts that stand in for files.
  Texts overlayOf(const Change& change) const;

 private:
  Index& index_;
  Shortcuts shortcuts_;
};

}  // namespace rehome
