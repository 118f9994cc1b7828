#include "rewrite/move/body.h"

#include <utility>
#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/move/captures.h"
#include "rewrite/move/spelling.h"
#include "static_checks/move/assertions.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "support/collections.h"

namespace rehome {
namespace {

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
        plan_(plan),
        spelling_(move, part, evidence.facts) {}

  void run() {
    for (const Use& use : part_.uses) {
      const bool opensNamespace =
          text_.tokenAt(use.name.end) == ";" && symbolOf(use).kind == SymbolKind::Namespace;
      if (use.role == Role::Import || opensNamespace)
        scopes_.rest.usings.push_back(symbolOf(use).qualifiedName());
    }
    if (part_.traits.isDefinition) {
      for (const Span statement : move_.decided.droppedStatements)
        rewriter_.replace(removalOf(statement, text_), Text());
      for (const FoldedTest& test : move_.decided.foldedTests)
        rewriter_.replace(test.span, test.value);
    }
    for (const Span lambda : part_.lambdas) {
      if (!move_.staysInHierarchy())
        rewriteCaptures(move_, part_, lambda, scopes_, facts_, rewriter_);
    }
    for (const Use& use : part_.uses) {
      const bool inOwnQualifier =
          use.name.begin >= layout_.qualifier && use.name.begin < layout_.name.end;
      if (!use.traits.inMacroBody && !use.traits.isImplicit && !inOwnQualifier &&
          use.role != Role::Capture && move_.moveOf(use.symbol) == nullptr) {
        rewrite(use);
      }
    }
  }

  void rewriteAsserted(const AssertedName& name) {
    if (!name.isReceiver) return reachThroughHost(name.use, move_.hidden(name.use.symbol));
    becomeThis({&name.use, name.use.name, move_.decided.route.type.isPointerLike()});
  }

 private:
  const Symbol& symbolOf(const Use& use) const { return facts_.symbol(use.symbol); }

  void rewrite(const Use& use) {
    const HiddenMember* hidden = move_.hidden(use.symbol);
    if (const ReceiverUse* receiver = move_.receiverAt(use)) return becomeThis(*receiver);
    if (const Equivalent* equivalent = move_.equivalentOf(use)) return becomeOwn(use, *equivalent);
    if (use.subject == Subject::This) return becomeHost(use);
    if (use.subject != Subject::Symbol) return;
    if (move_.carries(symbolOf(use))) return requalifyCarried(use);
    if (move_.isReplaced(use, facts_)) return;
    if (use.isOnThis()) return reachThroughHost(use, hidden);
    if (hidden != nullptr && (hidden->way == HiddenMember::Way::Getter ||
                              hidden->way == HiddenMember::Way::NewAccessor)) {
      return rewriter_.replace(use.name, hidden->name + "()");
    }
    if (use.receiver == Receiver::None) requalify(use);
  }

  bool isShadowed(std::string_view name) const { return spelling_.isShadowed(name); }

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

  void becomeThis(const ReceiverUse& receiver) {
    const Use& use = *receiver.use;
    const Span own = receiver.span;
    const Span outer = use.outer.contains(own) && !use.outer.empty() ? use.outer : own;
    const auto dot = memberAccessAt(text_, outer.end);
    if (dot && (use.role == Role::MemberAccess ||
                (use.role == Role::Other && dot->isArrow == receiver.isPointer))) {
      const Token& member = text_[dot->member];
      const bool bare = member.isName() && !isShadowed(member.text) &&
                        !isScopeAt(text_, dot->member) && !spellsOutThis(part_);
      plan_.rebound.push_back({part_.file, member.offset});
      const Span access{outer.begin, member.offset};
      return rewriter_.replace(access, rewriter_.lostComments(access, {}) + (bare ? "" : "this->"));
    }
    if (use.role == Role::RawPointer ||
        (use.role == Role::Address && text_.tokenAt(outer.begin) == "&"))
      return rewriter_.replace(outer, "this");
    if (use.role == Role::Dereference && text_.tokenAt(outer.begin) == "*")
      return rewriter_.replace(outer, "*this");
    if (receiver.isPointer) return rewriter_.replace(own, "this");
    replaceByUnary(own, "*this");
  }

  /// Replaces a member of the host by its equivalent, adapting `.`, `->`, `*` and `&` where only
  /// one of the two is a pointer.
  void becomeOwn(const Use& use, const Equivalent& equivalent) {
    const Symbol& member = symbolOf(use);
    const Symbol& own = facts_.symbol(equivalent.own);
    const Span whole{startOf(use), spanOfUse(use, text_).end};
    if (own.id == 0) return becomeThis({&use, whole, member.type.isPointerLike()});
    plan_.rebound.push_back({part_.file, use.name.begin});
    if (equivalent.reason == Equivalent::Reason::MovesAlong) return;
    if (!member.parameterTypes.empty())
      return rewriter_.replace({whole.begin, use.name.end},
                               spelling_.ownName(own, equivalent.reason));
    const Text value = spelling_.ownName(own, equivalent.reason) + (own.isFunction() ? "()" : "");
    const bool isPointer = own.type.isPointerLike();
    const Token& next = text_.tokenAt(whole.end);
    if (member.type.isPointerLike() == isPointer || own.type.classId == 0) {
      const bool unwraps = member.type.holding == Holding::Pointer &&
                           own.type.holding == Holding::SmartPointer && use.role == Role::Other;
      rewriter_.replace(whole, unwraps ? value + ".get()" : value);
    } else if (next == (isPointer ? "." : "->")) {
      rewriter_.replace({whole.begin, next.end()}, value + (isPointer ? "->" : "."));
    } else if (!isPointer && text_.tokenBefore(whole.begin) == "*" &&
               use.outer.begin < whole.begin) {
      rewriter_.replace(use.outer, value);
    } else {
      replaceByUnary(whole, (isPointer ? "*" : "&") + value.str());
    }
  }

  void becomeHost(const Use& use) {
    if (move_.staysInHierarchy()) return;
    if (use.role == Role::MemberAccess && memberAccessAt(text_, use.outer.end))
      return;  // `this->x` is rewritten with the use of `x`.
    const Expression host = spelling_.host();
    const bool dereferences =
        use.role == Role::Dereference && text_.tokenAt(use.outer.begin) == "*";
    if (dereferences && !host.isPointer) return rewriter_.replace(use.outer, host.text);
    if (!host.isPointer) return replaceByUnary(use.name, "&" + host.text.str());
    const bool isSmart =
        facts_.symbol(move_.decided.backReference).type.holding == Holding::SmartPointer;
    rewriter_.replace(use.name, isSmart && !dereferences ? host.text + ".get()" : host.text);
  }

  Offset startOf(const Use& use) const {
    return std::min(use.begin, startOfMemberName(text_, use.name.begin));
  }

  void reachThroughHost(const Use& use, const HiddenMember* hidden) {
    const Symbol& member = symbolOf(use);
    const Span whole{startOf(use), use.name.end};
    plan_.rebound.push_back({part_.file, use.name.begin});
    if (move_.staysInHierarchy()) {
      if (hidden != nullptr && hidden->way <= HiddenMember::Way::NewAccessor)
        rewriter_.replace(use.name, hidden->name + "()");
      return;
    }
    if (!member.isInstanceMember()) {
      return rewriter_.replace(
          whole, qualifierFor(member, scopes_.rest, facts_) + rewriter_.copy(use.name));
    }
    if (hidden != nullptr && hidden->way <= HiddenMember::Way::NewAccessor)
      return rewriter_.replace({whole.begin, spanOfUse(use, text_).end},
                               spelling_.hostMember(member));
    rewriter_.replace(whole,
                      spelling_.hostAccess() +
                          rewriter_.copy({startOfMemberName(text_, use.name.begin), use.name.end}));
  }

  /// A member that comes along loses its `Host::`, and gains `Target::` where that is needed.
  void requalifyCarried(const Use& use) {
    const WrittenName name = writtenNameAtOffset(text_, use.name.begin);
    const bool namesOtherScope =
        name.isQualified() && (name.scopes.empty() || name.scopes.back() != move_.asked.host->name);
    if (symbolOf(use).parent != move_.asked.host->id || use.receiver == Receiver::Object ||
        namesOtherScope)
      return;
    const NameScope& scope = use.name.begin < layout_.qualifier ? scopes_.result : scopes_.rest;
    const bool isFound =
        scope.enclosingClass == move_.asked.target->id && !isShadowed(symbolOf(use).name);
    plan_.rebound.push_back({part_.file, use.name.begin});
    rewriter_.replace({startOf(use), use.name.end},
                      (isFound ? "" : qualifierInTarget(move_, symbolOf(use).name, scope, facts_)) +
                          rewriter_.copy(use.name));
  }

  void requalify(const Use& use) {
    const std::size_t index = text_.indexAt(use.name.begin);
    const Symbol& symbol = symbolOf(use);
    if (!isLookedUp(use, text_, facts_)) return;
    NameScope scope = use.name.begin < layout_.qualifier ? scopes_.result : scopes_.rest;
    if (contains(scopes_.travelling, symbol.id)) return;
    if (symbol.parent != move_.asked.target->id) {
      scope.hiding.push_back(move_.asked.name);
      for (const Move& other : move_.group->moves) scope.hiding.push_back(other.asked.name);
    }
    if (symbol.id == move_.asked.target->id && scope.enclosingClass == symbol.id &&
        isScopeAt(text_, index)) {
      const Token& member = nameAfterScope(text_, index);
      if (needsNoQualifier(member) && text_.tokenBefore(use.name.begin) != "typename")
        return rewriter_.replace({use.name.begin, member.offset}, Text());
    }
    if (use.traits.foundByArguments) scope.usings.push_back(symbol.scope);
    const std::string qualifier = qualifierFor(symbol, scope, facts_);
    if (!qualifier.empty()) rewriter_.replace(use.name, qualifier + rewriter_.copy(use.name));
  }

  /// True if the `Target::` before this name may go, because the code is in the target.
  bool needsNoQualifier(const Token& name) const {
    const Use* member = findIf(part_.uses, [&](const Use& use) {
      return use.name == name.span() && !use.traits.isImplicit;
    });
    return member != nullptr && member->receiver == Receiver::None &&
           !symbolOf(*member).isInstanceMember() && !isShadowed(name.text) &&
           name != move_.asked.name;
  }

  const Move& move_;
  const FunctionFacts& part_;
  const FunctionLayout& layout_;
  MovedScopes scopes_;
  const FactBase& facts_;
  const SourceText& text_;
  Rewriter& rewriter_;
  Plan& plan_;
  MovedSpelling spelling_;
};

}  // namespace

void rewriteNames(const Move& move, const FunctionFacts& part, const FunctionLayout& layout,
                  const MovedScopes& scopes, const Evidence& evidence, Rewriter& rewriter,
                  Plan& plan) {
  NameRewriter names(move, part, layout, scopes, evidence, rewriter, plan);
  names.run();
  for (const AssertedName& name : assertedNamesIn(move, part, evidence))
    names.rewriteAsserted(name);
}

}  // namespace rehome
