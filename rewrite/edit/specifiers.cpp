#include "rewrite/edit/specifiers.h"

#include <algorithm>
#include <set>

#include "rewrite/plan.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isNeededByStatements(const Decoration& decoration) {
  return decoration.hasAny({Trait::ShapesCode, Trait::Constexpr});
}

std::vector<Decoration> inheritedOf(const std::vector<Decoration>& decorations) {
  std::vector<Decoration> inherited;
  for (const Decoration& one : decorations) {
    if (one.has(Trait::Kernel)) {
      // What a CUDA kernel calls is a device function.
      inherited.push_back(
          {"device", replaceAll(one.text, "global", "device"), one.span, {Trait::ShapesCode}});
    } else if (!one.isPersonal() && (isNeededByStatements(one) || one.has(Trait::Inline))) {
      inherited.push_back(one);
    }
  }
  return inherited;
}

std::string specifiersFrom(std::vector<Decoration> decorations,
                           const InheritedSpecifiers::Keywords& keywords) {
  std::erase_if(decorations, [&](const Decoration& one) {
    return !isNeededByStatements(one) && !keywords.isLinkedLikeOrigin;
  });
  std::ranges::stable_partition(
      decorations, [](const Decoration& one) { return one.has(Trait::StandardAttribute); });
  const auto macroSays = [&](Trait trait) {
    return anyOf(decorations, [&](const Decoration& one) { return one.has(trait); });
  };
  std::string text;
  std::set<std::string> written;
  for (const Decoration& one : decorations) {
    if (written.insert(one.text).second) text += one.text + " ";
  }
  if (keywords.isStatic && !macroSays(Trait::Static)) text += "static ";
  if (keywords.isInline && !macroSays(Trait::Inline)) text += "inline ";
  return text + keywords.evaluation;
}

}  // namespace

InheritedSpecifiers::InheritedSpecifiers(const FunctionFacts& origin, Offset statements,
                                         const Evidence& evidence)
    : origin_(origin),
      evidence_(evidence),
      ofDefinition_(inheritedOf(decorationsOf(origin, evidence))) {
  for (const FunctionFacts* part : evidence.facts.declarationsOf(origin.symbol)) {
    if (!part->traits.isDefinition)
      append(ofDeclarations_, inheritedOf(decorationsOf(*part, evidence)));
  }
  for (const Span lambda : origin.lambdas) {
    if (!lambda.contains(statements)) continue;
    auto own = decorationsOfLambda({origin.file, lambda}, evidence);
    std::erase_if(own, [](const Decoration& one) { return !one.has(Trait::ShapesCode); });
    own = inheritedOf(own);
    append(ofDeclarations_, own);
    append(ofDefinition_, own);
  }
}

std::vector<Decoration> InheritedSpecifiers::all() const {
  std::vector<Decoration> both = ofDefinition_;
  for (const Decoration& one : ofDeclarations_) {
    if (isNeededByStatements(one)) both.push_back(one);
  }
  return both;
}

std::string InheritedSpecifiers::ofOnlyDeclaration(const Keywords& keywords) const {
  return specifiersFrom(all(), keywords);
}

std::string InheritedSpecifiers::ofDeclaration(const Keywords& keywords) const {
  const bool isDeclaredApart = evidence_.facts.declarationsOf(origin_.symbol).size() > 1;
  return specifiersFrom(isDeclaredApart ? ofDeclarations_ : ofDefinition_, keywords);
}

std::string InheritedSpecifiers::ofDefinition(const Keywords& keywords) const {
  return specifiersFrom(ofDefinition_, keywords);
}

bool InheritedSpecifiers::compilesLike(const InheritedSpecifiers& other) const {
  const auto needsOf = [](const InheritedSpecifiers& specifiers) {
    std::set<std::string> needs;
    for (const Decoration& one : specifiers.all()) {
      if (isNeededByStatements(one)) needs.insert(one.text);
    }
    for (std::string& pragma :
         pragmasAt({specifiers.origin_.file, specifiers.origin_.nameOffset}, specifiers.evidence_))
      needs.insert(std::move(pragma));
    return needs;
  };
  return needsOf(*this) == needsOf(other);
}

void checkSamePragmas(const FunctionFacts& origin, const Place& place, const Evidence& evidence) {
  if (pragmasAt({origin.file, origin.nameOffset}, evidence) == pragmasAt(place, evidence)) return;
  throw CannotEdit({RefusalCode::Attribute, origin.file, origin.line,
                    "other pragmas in force than its code would have in " + place.file});
}

}  // namespace rehome
