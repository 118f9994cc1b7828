#include "rewrite/move/captures.h"

#include "support/collections.h"

namespace rehome {

void rewriteCaptures(const Move& move, const FunctionFacts& part, Span lambda,
                     const MovedScopes& scopes, const FactBase& facts, Rewriter& rewriter) {
  const SourceText& text = rewriter.source();
  const std::size_t open = text.indexAt(lambda.begin);
  if (text[open] != "[") return;
  const std::size_t close = text.partner(open);
  const auto inside = [&](auto predicate) {
    return anyOf(part.uses, [&](const Use& use) {
      return Span{text[close].offset, lambda.end}.contains(use.name) && predicate(use);
    });
  };
  const auto calleeOf = [&](const Use& use) {
    return use.isOnThis() ? move.fellow(use.symbol) : nullptr;
  };
  const bool needsHost = inside([&](const Use& use) {
    const Move* callee = calleeOf(use);
    const auto isBorrowed = [&](const Use& one) { return one.name == use.name; };
    return move.usesHost(use, facts) ||
           (callee != nullptr && (callee->passesHost() || anyOf(move.borrowedUses, isBorrowed)));
  });
  const bool needsThis = (needsHost && move.holder != 0) || inside([&](const Use& use) {
                           const Move* callee = calleeOf(use);
                           return move.receiverAt(use) != nullptr ||
                                  move.equivalentOf(use) != nullptr ||
                                  (callee != nullptr && move.sharesThisWith(*callee));
                         });

  std::vector<Span> kept;
  bool changed = false;
  for (std::size_t i = open + 1, first = i; i <= close && close > open + 1; ++i) {
    if (i < close && isOneOf(text[i].text, {"(", "[", "{"})) i = text.partner(i);
    if (text[i] != "," && i != close) continue;
    const Token& last = text[i - 1];
    const bool simple = i - first == 1 || (i - first == 2 && text[first] == "&");
    const bool goes = simple && (last == "this" || (move.dropsParameter && last == move.route.via));
    if (!goes) kept.push_back({text[first].offset, last.end()});
    changed |= goes;
    first = i + 1;
  }
  const std::string_view byDefault =
      !kept.empty() && kept[0].size() == 1 && isOneOf(text.slice(kept[0]), {"=", "&"})
          ? text.slice(kept[0])
          : "";
  std::vector<std::string> added;
  if (needsThis && (byDefault.empty() || (byDefault == "=" && scopes.namesThisInCaptures)))
    added.emplace_back("this");
  if (needsHost && move.passesHost() && byDefault != "&") added.push_back("&" + move.hostParameter);
  if (!changed && added.empty()) return;
  const Span list{text[open].offset, text[close].end()};
  rewriter.replace(list, std::function([&rewriter, list, kept, added] {
                     Text captures;
                     for (const Span capture : kept)
                       captures += (captures.empty() ? "" : ", ") + rewriter.render(capture);
                     for (const std::string& capture : added)
                       captures += (captures.empty() ? "" : ", ") + capture;
                     return rewriter.copy({list.begin, list.begin + 1}) + captures +
                            rewriter.copy({list.end - 1, list.end});
                   }));
}

}  // namespace rehome
