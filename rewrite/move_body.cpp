#include "rewrite/move_body.h"

#include "rewrite/move_calls.h"
#include "support/collections.h"

namespace rehome {
namespace {

using Reach = HiddenMember::Reach;

class NameRewriter {
 public:
  NameRewriter(const Move& move, const FunctionFacts& part, const FunctionLayout& layout,
               MovedScopes scopes, const Evidence& evidence, Rewriter& rewriter, Plan& plan)
      : move_(move),
        part_(part),
        layout_(layout),
        scopes_(std::move(scopes)),
        facts_(evidence.facts),
        text_(rewriter.source()),
        rewriter_(rewriter),
        plan_(plan) {}

  void run() {
    for (const Use& use : part_.uses) {
      const bool opensNamespace =
          text_.tokenAt(use.name.end) == ";" && symbolOf(use).kind == SymbolKind::Namespace;
      if (use.role == Role::Import || opensNamespace)
        scopes_.rest.usings.push_back(symbolOf(use).qualifiedName());
    }
    if (part_.traits.isDefinition) {
      for (const Span assertion : move_.droppedAssertions)
        rewriter_.replace(removalOf(assertion, text_), Text());
    }
    for (const Span lambda : part_.lambdas) rewriteCaptures(lambda);
    for (const Use& use : part_.uses) {
      const bool inOwnQualifier =
          use.name.begin >= layout_.qualifier && use.name.begin < layout_.name.end;
      if (!use.traits.inMacroBody && !use.traits.isImplicit && !inOwnQualifier &&
          use.role != Role::Capture && use.symbol != move_.method->id) {
        rewrite(use);
      }
    }
  }

 private:
  const Symbol& symbolOf(const Use& use) const { return facts_.symbol(use.symbol); }

  void rewrite(const Use& use) {
    const HiddenMember* hidden = move_.hidden(use.symbol);
    if (move_.route.isReceiver(use, facts_)) return becomeThis(use);
    if (use.subject == Subject::This) return becomeHost(use);
    if (use.subject != Subject::Symbol) return;
    if (use.isOnThis()) return reachThroughHost(use, hidden);
    if (hidden != nullptr &&
        (hidden->reach == Reach::Getter || hidden->reach == Reach::NewAccessor)) {
      return rewriter_.replace(use.name, hidden->name + "()");
    }
    if (use.receiver == Receiver::None) requalify(use);
  }

  bool isShadowed(std::string_view name) const {
    const auto& parameters = part_.parameters;
    return contains(part_.locals, name) || name == move_.hostParameter ||
           anyOf(move_.passedValues(),
                 [&](const HiddenMember* passed) { return passed->name == name; }) ||
           anyOf(parameters, [&](const Parameter& one) {
             return one.name == name && !(move_.route.kind == RouteKind::Parameter &&
                                          &one == &parameters[move_.route.parameter]);
           });
  }

  /// Puts a unary expression where a name stood.
  void replaceByUnary(Span span, const std::string& unary) {
    const Token& before = text_.tokenBefore(span.begin);
    const bool joins = before.end() == span.begin && isOneOf(before.text, {"/", "&"});
    // A macro may put a dot after its argument.
    const bool inMacro = anyOf(part_.uses, [&](const Use& other) {
      return other.outer == span && other.role == Role::MemberAccess;
    });
    const bool binds = joins || inMacro ||
                       isOneOf(text_.tokenAt(span.end).text, {"[", "(", "++", "--", ".", "->"});
    rewriter_.replace(span, binds ? "(" + unary + ")" : unary);
  }

  void becomeThis(const Use& use) {
    const Span own{use.begin, use.traits.isCalled ? text_[text_.indexAt(use.name.end) + 1].end()
                                                  : use.name.end};
    const bool pointer = move_.route.type.isPointerLike();
    const Span outer = use.outer.contains(own) && !use.outer.empty() ? use.outer : own;
    const std::size_t dot = text_.indexAt(outer.end);
    if (use.role == Role::MemberAccess && isOneOf(text_[dot].text, {".", "->"})) {
      const Token& member = text_[dot + 1];
      const bool bare = member.isName() && !isShadowed(member.text) && text_[dot + 2] != "::" &&
                        !spellsOutThis(part_);
      plan_.rebound.push_back({part_.file, member.offset});
      const Span access{outer.begin, member.offset};
      return rewriter_.replace(access, rewriter_.lostComments(access, {}) + (bare ? "" : "this->"));
    }
    if (use.role == Role::RawPointer ||
        (use.role == Role::Address && text_.tokenAt(outer.begin) == "&"))
      return rewriter_.replace(outer, "this");
    if (use.role == Role::Dereference && text_.tokenAt(outer.begin) == "*")
      return rewriter_.replace(outer, "*this");
    if (pointer) return rewriter_.replace(own, "this");
    replaceByUnary(own, "*this");
  }

  void becomeHost(const Use& use) {
    if (use.role == Role::MemberAccess && isOneOf(text_.tokenAt(use.outer.end).text, {".", "->"}))
      return;  // The member's use does it.
    if (use.role == Role::Dereference && text_.tokenAt(use.outer.begin) == "*")
      return rewriter_.replace(use.outer, move_.hostParameter);
    replaceByUnary(use.name, "&" + move_.hostParameter);
  }

  void reachThroughHost(const Use& use, const HiddenMember* hidden) {
    const Symbol& member = symbolOf(use);
    std::size_t first = text_.indexAt(use.name.begin);
    while (text_[first - 1] == "::" || text_[first - 1] == "template" ||
           (text_[first] == "::" && text_[first - 1].isName()))
      --first;
    const Span whole{std::min(use.begin, text_[first].offset), use.name.end};
    const Text name = rewriter_.copy({text_[first].offset, use.name.end});
    plan_.rebound.push_back({part_.file, use.name.begin});
    if (!member.isInstanceMember()) {
      return rewriter_.replace(
          whole, qualifierFor(member, scopes_.rest, facts_) + rewriter_.copy(use.name));
    }
    if (hidden != nullptr && hidden->reach == Reach::Passed)
      return rewriter_.replace(whole, hidden->name);
    const bool throughAccessor = hidden != nullptr && (hidden->reach == Reach::Getter ||
                                                       hidden->reach == Reach::NewAccessor);
    rewriter_.replace(
        whole, move_.hostParameter + "." + (throughAccessor ? Text(hidden->name + "()") : name));
  }

  void requalify(const Use& use) {
    const std::size_t index = text_.indexAt(use.name.begin);
    const Symbol& symbol = symbolOf(use);
    // After a signature, an arrow brings the return type and no member.
    const bool isMember =
        text_[index - 1] == "->" &&
        (text_[index - 2].isName() || isOneOf(text_[index - 2].text, {"this", "]"}));
    if (isMember || isOneOf(text_[index - 1].text, {"::", ".", "~"}) ||
        symbol.kind == SymbolKind::Constructor || symbol.kind == SymbolKind::Field)
      return;
    NameScope scope = use.name.begin < layout_.qualifier ? scopes_.result : scopes_.rest;
    if (symbol.parent != move_.target->id) scope.hiding.push_back(move_.name);
    if (symbol.id == move_.target->id && scope.enclosingClass == symbol.id &&
        text_[index + 1] == "::" && isNeedless(index)) {
      return rewriter_.replace({use.name.begin, text_[index + 2].offset}, Text());
    }
    if (use.traits.foundByArguments) scope.usings.push_back(symbol.scope);
    const std::string qualifier = qualifierFor(symbol, scope, facts_);
    if (!qualifier.empty()) rewriter_.replace(use.name, qualifier + rewriter_.copy(use.name));
  }

  /// Whether `Target::` before a member may go, now that the code is the target's own.
  bool isNeedless(std::size_t qualifier) const {
    const Token& name = text_[qualifier + 2];
    const Use* member = findIf(part_.uses, [&](const Use& use) {
      return use.name == name.span() && !use.traits.isImplicit;
    });
    return member != nullptr && member->receiver == Receiver::None &&
           !symbolOf(*member).isInstanceMember() && !isShadowed(name.text) && name != move_.name &&
           text_[qualifier - 1] != "typename";
  }

  void rewriteCaptures(Span lambda) {
    const std::size_t open = text_.indexAt(lambda.begin);
    if (text_[open] != "[") return;
    const std::size_t close = text_.partner(open);
    const auto inside = [&](auto predicate) {
      return anyOf(part_.uses, [&](const Use& use) {
        return Span{text_[close].offset, lambda.end}.contains(use.name) && predicate(use);
      });
    };
    const bool recurses =
        inside([&](const Use& use) { return use.symbol == move_.method->id && use.isOnThis(); });
    const bool needsThis =
        inside([&](const Use& use) { return move_.route.isReceiver(use, facts_); }) ||
        (recurses && !move_.isStatic && move_.route.kind != RouteKind::Parameter);
    const bool needsHost =
        move_.passesHost() &&
        (recurses || inside([&](const Use& use) { return move_.usesHost(use, facts_); }));

    std::vector<Span> kept;
    bool changed = false;
    for (std::size_t i = open + 1, first = i; i <= close && close > open + 1; ++i) {
      if (i < close && isOneOf(text_[i].text, {"(", "[", "{"})) i = text_.partner(i);
      if (text_[i] != "," && i != close) continue;
      const Token& last = text_[i - 1];
      const bool simple = i - first == 1 || (i - first == 2 && text_[first] == "&");
      const bool goes =
          simple &&
          (last == "this" || (move_.route.kind == RouteKind::Parameter && last == move_.route.via));
      if (!goes) kept.push_back({text_[first].offset, last.end()});
      changed |= goes;
      first = i + 1;
    }
    const std::string_view byDefault =
        !kept.empty() && kept[0].size() == 1 && isOneOf(text_.slice(kept[0]), {"=", "&"})
            ? text_.slice(kept[0])
            : "";
    std::vector<std::string> added;
    if (needsThis && (byDefault.empty() || (byDefault == "=" && scopes_.namesThisInCaptures)))
      added.emplace_back("this");
    if (needsHost && byDefault != "&") added.push_back("&" + move_.hostParameter);
    if (!changed && added.empty()) return;
    const Span list{text_[open].offset, text_[close].end()};
    rewriter_.replace(list, std::function([&rewriter = rewriter_, list, kept, added] {
                        Text captures;
                        for (const Span capture : kept)
                          captures += (captures.empty() ? "" : ", ") + rewriter.render(capture);
                        for (const std::string& capture : added)
                          captures += (captures.empty() ? "" : ", ") + capture;
                        return rewriter.copy({list.begin, list.begin + 1}) + captures +
                               rewriter.copy({list.end - 1, list.end});
                      }));
  }

  const Move& move_;
  const FunctionFacts& part_;
  const FunctionLayout& layout_;
  MovedScopes scopes_;
  const FactBase& facts_;
  const SourceText& text_;
  Rewriter& rewriter_;
  Plan& plan_;
};

}  // namespace

void rewriteNames(const Move& move, const FunctionFacts& part, const FunctionLayout& layout,
                  const MovedScopes& scopes, const Evidence& evidence, Rewriter& rewriter,
                  Plan& plan) {
  NameRewriter(move, part, layout, scopes, evidence, rewriter, plan).run();
}

}  // namespace rehome
