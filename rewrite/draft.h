#pragma once

#include <map>
#include <string>

#include <optional>
#include "rewrite/edit/includes.h"
#include "rewrite/edit/leftovers.h"
#include "rewrite/edit/removals.h"
#include "rewrite/rewriter.h"

namespace rehome {

/// A plan in the making. Includes, removals and nested replacements depend on each other, so they
/// are collected here and become edits at the end.
struct Draft {
  const Evidence& evidence;
  Includes includes;
  Removals removals;
  std::map<std::string, Rewriter> rewriters;  ///< For code that stays where it is.
  Plan plan;

  Draft(const Evidence& known, const Units& units)
      : evidence(known), includes(known, units), removals(known) {}

  /// The plan, with the collected edits added.
  Plan finish(std::optional<Tidying> tidying = std::nullopt) &&;

  Rewriter& rewriterOf(const std::string& file) {
    return rewriters.try_emplace(file, file, evidence.text(file)).first->second;
  }
};

}  // namespace rehome
