#include "rewrite/move/captures.h"

#include "index/syntax/capture_list.h"
#include "support/collections.h"

namespace rehome {

void rewriteCaptures(const Move& move, const FunctionFacts& part, Span lambda,
                     const MovedScopes& scopes, const FactBase& facts, Rewriter& rewriter) {
  const SourceText& text = rewriter.source();
  const std::size_t open = text.indexAt(lambda.begin);
  if (text[open] != "[") return;
  const WrittenCaptureList written = captureListAt(text, open);
  const auto inside = [&](auto predicate) {
    return anyOf(part.uses, [&](const Use& use) {
      return Span{written.whole.end, lambda.end}.contains(use.name) && predicate(use);
    });
  };
  const auto calleeOf = [&](const Use& use) {
    return use.isOnThis() ? move.moveOf(use.symbol) : nullptr;
  };
  const bool needsHost = inside([&](const Use& use) {
    const Move* callee = calleeOf(use);
    const auto isForThisCall = [&](const Use& one) { return one.name == use.name; };
    return move.usesHost(use, facts) ||
           (callee != nullptr &&
            (callee->passesHost() || anyOf(move.found.usesForCallees, isForThisCall)));
  });
  const bool needsThis =
      (needsHost && move.decided.backReference != 0) || inside([&](const Use& use) {
        const Move* callee = calleeOf(use);
        return move.receiverAt(use) != nullptr || move.equivalentOf(use) != nullptr ||
               (callee != nullptr && move.sharesThisWith(*callee));
      });

  std::vector<Span> kept;
  for (const WrittenCaptureList::Item& item : written.items) {
    const bool isReceiver =
        move.decided.dropsParameter && !item.name.empty() && item.name == move.decided.route.via;
    if (item.name != "this" && !isReceiver) kept.push_back(item.span);
  }
  const std::string_view byDefault = written.byDefault;
  std::vector<std::string> added;
  if (needsThis && (byDefault.empty() || (byDefault == "=" && scopes.namesThisInCaptures)))
    added.emplace_back("this");
  if (needsHost && move.passesHost() && byDefault != "&")
    added.push_back("&" + move.decided.hostParameter);
  if (kept.size() == written.items.size() && added.empty()) return;
  const Span list = written.whole;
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
