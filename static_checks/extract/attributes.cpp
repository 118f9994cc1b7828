// The attributes and pragmas of a function that a new function can neither be given nor do without.
#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "static_checks/extract/extract.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// Empty if it is clear whether a new function gets the decoration.
std::string_view troubleWith(const Decoration& one) {
  if (one.has(Trait::Unknown)) return "which a new function may or may not need";
  if (one.has(Trait::Kernel))
    return isOneOf(one.name, {"global", "__global__"})
               ? ""
               : "which makes it a kernel, and has no known counterpart for a helper";
  return one.isPersonal() && one.has(Trait::ShapesCode)
             ? "of which a new function needs one part and must not have another"
             : "";
}

/// Of the function's pragmas that would last if they stood alone.
struct LastingPragmas {
  bool exist = false;
};

/// It saves a long function a walk from its start for each of its fragments.
bool mayHaveLastingPragma(const FunctionBody& body, const Evidence& evidence) {
  const auto beginsOne = [&](const Token& token) {
    return (token.startsDirective || token.text.starts_with('_') || looksLikeMacro(token.text)) &&
           lastingPragmaIn({body.function.file, token.span()}, evidence);
  };
  const auto search = [&] {
    return LastingPragmas{anyOf(body.text.tokensIn(body.function.body), beginsOne)};
  };
  return evidence.facts.remembered<LastingPragmas>(&body.function, search).exist;
}

}  // namespace

void checkInheritedAttributes(Extraction& extraction, const Evidence& evidence) {
  const FunctionFacts& origin = extraction.body().function;
  const auto check = [&](const std::string& file, const std::vector<Decoration>& decorations) {
    for (const Decoration& one : decorations) {
      if (const std::string_view trouble = troubleWith(one); !trouble.empty())
        addOnce(extraction.refusals,
                refusalAt(RefusalCode::Attribute, {file, one.span.begin}, evidence.sources,
                          fmt::format("`{}`, {}", one.text, trouble)));
    }
  };
  check(origin.file, decorationsOf(origin, evidence));
  for (const FunctionFacts* part : evidence.facts.declarationsOf(origin.symbol)) {
    if (!part->traits.isDefinition) check(part->file, decorationsOf(*part, evidence));
  }
  for (const Span lambda : origin.lambdas) {
    if (!lambda.contains(extraction.fragment.text.begin)) continue;
    auto own = decorationsOfLambda({origin.file, lambda}, evidence);
    std::erase_if(own, [](const Decoration& one) {
      return !one.hasAny({Trait::ShapesCode, Trait::Unknown});
    });
    check(origin.file, own);
  }
  if (!mayHaveLastingPragma(extraction.body(), evidence)) return;
  const Span lines = extraction.fragment.text;
  for (const Span part : {Span{origin.body.begin, lines.begin}, lines}) {
    if (const auto pragma = lastingPragmaIn({origin.file, part}, evidence))
      extraction.refuse(RefusalCode::Attribute, *pragma,
                        "a pragma whose reach the extraction would change");
  }
}

}  // namespace rehome
