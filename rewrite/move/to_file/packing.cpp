#include "rewrite/move/to_file/packing.h"
#include <fmt/core.h>
#include "index/syntax/directives.h"
#include "rewrite/edit/layout.h"
#include "static_checks/surroundings/pragmas.h"

namespace rehome {
namespace {

/// Packing concerns only the classes that are defined under it, a lambda's among them.
bool mayDefineClass(const Passage& passage, const Evidence& evidence) {
  return passage.code == nullptr || !passage.code->lambdas.empty() ||
         anyOf(evidence.text(passage.extent.file).tokensIn(passage.extent.span),
               [](const Token& token) {
                 return isOneOf(token.text, {"struct", "class", "union"}) ||
                        looksLikeMacro(token.text);
               });
}

void removeEmptiedPair(const Region& extent, Draft& draft) {
  const SourceText& text = draft.evidence.text(extent.file);
  const Span code = layoutOf(extent, draft.evidence).code;
  const auto directives = directivesOf(text);
  const Directive* push = findIf(directives, [&](const Directive& line) {
    return line.word(2) == "pack" && line.word(4) == "push" &&
           line.span().end == text.tokenBefore(code.begin).end();
  });
  const Directive* pop = findIf(directives, [&](const Directive& line) {
    return line.word(2) == "pack" && line.word(4) == "pop" && line.word(5) == ")" &&
           line.span().begin == text.tokenAt(code.end).offset;
  });
  if (push == nullptr || pop == nullptr) return;
  draft.removals.add(extent.file, push->span(), 0);
  draft.removals.add(extent.file, pop->span(), 0);
}

}  // namespace

Text underOwnPragmas(const Text& lines, const Passage& passage, const Place& place, Draft& draft) {
  const Evidence& evidence = draft.evidence;
  const Place old = passage.extent.start();
  if (pragmasAt(old, evidence) == pragmasAt(place, evidence)) return lines;
  const auto packing = plainPackingAt(old, evidence);
  if (!packing || plainPackingAt(place, evidence) != "")
    throw CannotEdit(refusalAt(RefusalCode::Destination, old, evidence.sources,
                               place.file + ", because other pragmas are in force there"));
  if (packing->empty() || passage.symbol->id == 0 || !mayDefineClass(passage, evidence))
    return lines;
  removeEmptiedPair(passage.extent, draft);
  return fmt::format("#pragma pack(push, {})\n", *packing) + lines + "\n#pragma pack(pop)";
}

}  // namespace rehome
