// The literals that occur more than once, and the constants that have their values.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "detect/duplicate_constant/literal_meaning.h"
#include "detect/hint.h"
#include "support/names.h"

namespace rehome {

struct ConstantSite {
  Region literal;
  std::string name;
};

struct LiteralCensus {
  struct Value {
    std::vector<LiteralSite> sites;  ///< In the order of files and text.
    std::vector<ConstantSite> constants;
  };

  std::map<std::string, Value> byText;
  std::map<std::string, std::vector<NameStyle>> stylesByFile;  ///< Of the constants' names.
};

/// Leaves out trivial values, formats, tables and tests. Only files that share a literal with a
/// wanted file are parsed.
LiteralCensus takeLiteralCensus(const HintSearch& search);

}  // namespace rehome
