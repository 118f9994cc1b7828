// Prints types, declarations and lists in the style of the file that takes them.
#pragma once

#include <string>
#include <vector>

#include "index/body_facts.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/text.h"

namespace rehome {

std::string withConst(const std::string& type);
std::string withoutConst(const std::string& type);

/// The type's text with each name qualified as lookup in that scope needs.
std::string respell(const SpelledType& type, const NameScope& scope, const FactBase& facts);

class DeclaratorStyle {
 public:
  explicit DeclaratorStyle(const SourceText& model);

  /// Such as `int (&name)[4]`. `reference` is "", "&" or "&&".
  Text declare(const std::string& type, std::string_view reference, const Text& name) const;
  /// `head(a, b)tail`, over several lines if the file's lines are never that long.
  Text list(const Text& head, const std::vector<Text>& items, const Text& tail,
            const std::string& indentation) const;

 private:
  bool bindsToName_;
  bool putsConstLast_;
  std::string padding_;  ///< Inside parentheses.
  std::size_t width_;
  std::string step_;
};

}  // namespace rehome
