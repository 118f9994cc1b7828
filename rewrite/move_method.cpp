#include "rewrite/move_method.h"

#include <fmt/core.h>

#include <deque>

#include "rewrite/class_body.h"
#include "rewrite/move_calls.h"
#include "rewrite/move_destination.h"
#include "rewrite/move_function.h"
#include "rewrite/move_host.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Kind = Destination::Kind;

bool isCpp20(const Unit& unit) {
  bool modern = false;
  for (const std::string& option : unit.flags.options) {
    if (option.starts_with("-std=")) modern = option[option.size() - 2] == '2';
  }
  return modern;
}

class MovePlanner {
 public:
  MovePlanner(const Move& move, Strategy strategy, const Evidence& evidence, const Units& units)
      : move_(move),
        target_(*move.target),
        strategy_(strategy),
        evidence_(evidence),
        units_(units),
        includes_(evidence, units),
        destination_(chooseDestination(move, evidence, units, strategy == Strategy::Neat)) {}

  Plan plan() && {
    std::vector<Place>& names = plan_.redeclared.emplace_back();
    for (const FunctionFacts* part : evidence_.facts.declarationsOf(move_.method->id))
      names.push_back({part->file, part->nameOffset});
    if (move_.keepsForwarder()) plan_ += planForwarder(move_, evidence_, includes_);
    plan_ += planWidening(move_, evidence_, includes_);
    declare();
    if (destination_.kind != Kind::InClass) define();
    if (!move_.keepsForwarder()) removeOldDeclarations();
    rewriteCallers();
    // They go first, so that they precede anything else that is inserted at the same place.
    const auto includes = includes_.edits();
    plan_.edits.insert(plan_.edits.begin(), includes.begin(), includes.end());
    if (!destination_.whyItStays.empty()) {
      plan_.notes.push_back(fmt::format("The definition stays in {}, because {}.",
                                        destination_.file, destination_.whyItStays));
    }
    return std::move(plan_);
  }

 private:
  MovedScopes scopesAt(const std::string& file, Offset offset, bool inClass) const {
    MovedScopes scopes{scopeAt(file, offset, inClass ? target_.id : 0, evidence_),
                       scopeAt(file, offset, target_.id, evidence_), isCpp20(*units_.homeOf(file))};
    scopes.result.isCautious = scopes.rest.isCautious = strategy_ == Strategy::Cautious;
    return scopes;
  }

  /// The uses that the new text still has: not the old qualifier, nor the parameter that became
  /// `this`.
  std::vector<const Use*> survivingUses(const FunctionFacts& part) const {
    const Offset qualifier = part.symbol == move_.method->id
                                 ? layoutOf(part, evidence_.text(part.file)).qualifier
                                 : part.nameOffset;
    std::vector<const Use*> uses;
    for (const Use& use : part.uses) {
      const HiddenMember* hidden = move_.hidden(use.symbol);
      const bool gone = Span{qualifier, part.nameOffset}.contains(use.name) ||
                        use.symbol == move_.method->id ||
                        move_.route.isReceiver(use, evidence_.facts) ||
                        (hidden != nullptr && hidden->reach == HiddenMember::Reach::Passed);
      if (!gone && use.symbol != 0) uses.push_back(&use);
    }
    return uses;
  }

  /// Makes visible in the file what a span of the old text names.
  void provide(const std::string& file, const FunctionFacts& part, Span span, bool inClass) {
    const SourceText& text = evidence_.text(part.file);
    const auto need = [&](SymbolId id) {
      if (!evidence_.facts.isInside(id, target_.id))
        includes_.need(file, evidence_.symbol(id), part.file);
    };
    for (const Use* use : survivingUses(part)) {
      const Symbol& used = evidence_.symbol(use->symbol);
      if (!span.contains(use->name.begin) || evidence_.facts.isInside(used.id, target_.id))
        continue;
      const Token& next = text.tokenAt(use->name.end);
      const bool onlyNamed =
          used.kind == SymbolKind::Class && !use->traits.isImplicit &&
          (isOneOf(next.text, {"*", "&"}) || (span.end <= part.body.begin || part.body.empty()));
      if (onlyNamed && inClass && !isOneOf(next.text, {"::", "(", "{"})) {
        includes_.needDeclaration(target_, used, part.file);
        continue;
      }
      need(used.id);
      if (!use->isOnThis()) need(use->objectClass);
      if (used.isFunction() && used.type.holding == Holding::Value) need(used.type.classId);
    }
    for (const MacroUse& macro : evidence_.facts.file(part.file)->macros) {
      if (span.contains(macro.span) && !move_.isDropped(macro.span.begin)) need(macro.symbol);
    }
  }

  void declare() {
    const FunctionFacts& part = *move_.declaration;
    const bool withBody = destination_.kind == Kind::InClass;
    const ClassBody body(target_, evidence_);
    const FunctionLayout layout = layoutOf(part, evidence_.text(part.file));
    const PrintRequest request{withBody ? Printing::DefinitionInClass : Printing::Declaration,
                               scopesAt(target_.file, target_.offset, true), body.indentation()};
    Offset notBefore = 0;
    for (const Use* use : survivingUses(part)) {
      const Symbol& used = evidence_.symbol(use->symbol);
      if (use->name.end <= layout.headEnd && used.parent == target_.id)
        notBefore = std::max(notBefore, used.offset);
    }
    plan_.edits.push_back(
        body.insert(printMoved(move_, part, request, evidence_, plan_), move_.access, notBefore,
                    [&](std::size_t places) { return move_.placeAmong(places, "declaration"); }));
    append(plan_.edits, body.openUp());

    provide(target_.file, part, {layout.code.begin, withBody ? layout.code.end : layout.headEnd},
            true);
    if (move_.passesHost() && withBody) includes_.need(target_.file, *move_.host, part.file);
    if (move_.passesHost()) includes_.needDeclaration(target_, *move_.host, part.file);
    for (const HiddenMember* passed : move_.passedValues()) {
      for (const FunctionFacts* field : evidence_.facts.declarationsOf(passed->member)) {
        provide(target_.file, *field, {field->extent.begin, field->nameOffset}, true);
      }
    }
  }

  void define() {
    const FunctionFacts& part = *move_.definition;
    const SourceText& text = evidence_.text(part.file);
    const FunctionLayout layout = layoutOf(part, text);
    const std::string& file = destination_.file;
    const bool isOwnDeclaration = move_.declaration == move_.definition;
    const PrintRequest request{Printing::DefinitionOutside,
                               scopesAt(file, destination_.offset, false), destination_.indentation,
                               !isCppSource(file), !isOwnDeclaration};
    const Text definition = printMoved(move_, part, request, evidence_, plan_);
    if (destination_.kind == Kind::After) {
      plan_.edits.push_back(insertAfter(file, evidence_.text(file), destination_.offset, definition,
                                        destination_.blankLines));
    } else if (move_.keepsForwarder()) {
      plan_.edits.push_back(insertAfter(file, text, layout.commentEnd, definition, 1));
    } else {
      plan_.edits.push_back(
          {file, layout.whole(),
           definition.slice({Offset(destination_.indentation.size()), definition.size()})});
    }
    includes_.need(file, target_, part.file);
    if (move_.passesHost()) includes_.need(file, *move_.host, part.file);
    if (file != part.file) provide(file, part, layout.code, false);
  }

  /// The span, or the namespace blocks that hold nothing else.
  Span withEmptiedNamespaces(const std::string& file, Span span) const {
    const SourceText& text = evidence_.text(file);
    const auto blocks = blocksAround(file, span.begin, evidence_.facts);
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      const Offset close = block->extent.end - 1;
      const Offset open = text[text.partner(text.indexAt(close))].end();
      const bool receives =
          destination_.file == file && block->extent.contains(destination_.offset);
      if (receives || !trim(text.slice({std::min(open, span.begin), span.begin})).empty() ||
          !trim(text.slice({span.end, std::max(span.end, close)})).empty()) {
        break;
      }
      // Of `namespace a::b {`, only the outer block starts at the keyword.
      if (text.tokenAt(block->extent.begin) != "namespace") continue;
      const auto comments = text.commentsIn({close, text.nextLineStart(close)});
      span = {block->extent.begin, comments.empty() ? block->extent.end : comments.back().end()};
    }
    return span;
  }

  void removeOldDeclarations() {
    const bool widens = anyOf(move_.hiddenMembers, [](const HiddenMember& one) {
      return one.reach >= HiddenMember::Reach::NewAccessor;
    });
    for (const FunctionFacts* part : evidence_.facts.declarationsOf(move_.method->id)) {
      if (part == move_.definition && destination_.kind == Kind::InPlace) continue;
      const SourceText& text = evidence_.text(part->file);
      const FunctionLayout layout = layoutOf(*part, text);
      // Only the comments of the declaration and the definition travel.
      const Span span = contains(move_.parts(), part) ? layout.whole() : layout.code;
      const bool inHost = part->traits.isInClass && !part->traits.isFriend;
      plan_.edits.push_back(
          inHost ? ClassBody(*move_.host, evidence_).remove(span, widens)
                 : Edit{part->file, removalOf(withEmptiedNamespaces(part->file, span), text)});
    }
  }

  void rewriteCallers() {
    std::map<std::string, Rewriter> rewriters;
    std::deque<CallWriter> writers;
    for (const CallSite& site : move_.sites) {
      const FunctionFacts& caller = *site.reference.from;
      if (caller.symbol == move_.method->id) continue;
      NameScope scope = scopeAt(caller.file, site.reference.use->name.begin,
                                caller.traits.isFriend ? 0 : caller.owner, evidence_);
      scope.hiding = caller.locals;
      scope.isCautious = strategy_ == Strategy::Cautious;
      Rewriter& rewriter =
          rewriters.try_emplace(caller.file, caller.file, evidence_.text(caller.file))
              .first->second;
      writers.emplace_back(move_, caller, std::move(scope), evidence_)
          .rewrite(site, rewriter, plan_);
      if (site.reference.use->role != Role::Import)
        includes_.need(caller.file, target_, caller.file);
    }
    for (const auto& [file, rewriter] : rewriters) append(plan_.edits, rewriter.edits());
  }

  const Move& move_;
  const Symbol& target_;
  Strategy strategy_;
  const Evidence& evidence_;
  const Units& units_;
  Includes includes_;
  Destination destination_;
  Plan plan_;
};

}  // namespace

Plan planMove(const Move& move, Strategy strategy, const Evidence& evidence, const Units& units) {
  return MovePlanner(move, strategy, evidence, units).plan();
}

}  // namespace rehome
