#include "rewrite/move/to_file/to_file.h"
#include <fmt/core.h>
#include <map>
#include <utility>
#include "index/project/unparsed_files.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "rewrite/draft.h"
#include "rewrite/edit/definition_order.h"
#include "rewrite/edit/file_frame.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/leftovers.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/prelude.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/move/to_file/packing.h"
#include "rewrite/move/to_file/passage.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class FileMovePlanner {
 public:
  FileMovePlanner(const FileMove& move, IncludeChoice choice, const Evidence& evidence)
      : move_(move),
        choice_(choice),
        evidence_(evidence),
        facts_(evidence.facts),
        draft_(evidence, evidence.units) {}

  Plan plan() && {
    for (const Delivery& delivery : move_.deliveries) {
      if (!delivery.sibling.empty()) draft_.includes.expect({delivery.file, delivery.sibling});
    }
    for (const Delivery& delivery : move_.deliveries) deliver(delivery);
    for (const FunctionFacts* dropped : move_.droppedDeclarations)
      draft_.removals.add(dropped->file, outerLayoutOf(*dropped, evidence_).whole(), 0);
    for (const Delivery& delivery : move_.deliveries) {
      if (!isHeader(delivery.file)) continue;
      for (const Passage& passage : delivery.passages) serveUsersOf(passage, delivery.file);
    }
    addNotes();
    return std::move(draft_).finish(Tidying::HeadersToo);
  }

 private:
  void deliver(const Delivery& delivery) {
    Placement placement = delivery.sibling.empty() ? placeIn(delivery) : create(delivery);
    if (!isHeader(delivery.file)) {
      std::vector<const FunctionFacts*> code;
      for (const Passage& passage : delivery.passages) append(code, passage.parts(facts_));
      placement.copyUsingsFor(code, evidence_);
    }
    std::vector<FramedText> texts;
    for (const Passage& passage : delivery.passages) {
      const Place old = passage.extent.start();
      std::vector<FileFrame> namespaces =
          namespacesAround(old, placement.scope().enclosingNamespace, evidence_);
      if (isCppSource(old.file) && (isHeader(delivery.file) || isMemberOfSharedClass(passage)))
        std::erase_if(namespaces, [](const FileFrame& one) {
          return isAnonymousNamespaceAt(lex(one.opening), 0);
        });
      PassageSetting setting{delivery.file, placement.scope(), move_.droppedDeclarations};
      if (!namespaces.empty())
        setting.scope.enclosingNamespace =
            scopeAt(old.file, old.offset, 0, evidence_).enclosingNamespace;
      texts.push_back({underOwnPragmas(cutPassage(passage, setting, draft_), passage,
                                       placement.place(), draft_),
                       std::move(namespaces)});
      provideFor(passage, delivery);
    }
    const Symbol* user = lookUp(standIns_, delivery.file);
    if (const Passage& first = delivery.passages.front();
        user != nullptr && !delivery.sibling.empty() && user->scope == first.symbol->scope) {
      const std::string indentation(
          evidence_.text(first.extent.file).indentationAt(first.extent.span.begin));
      texts.front().lines =
          draft_.includes.takeDeclarationsFor(*user, indentation) + texts.front().lines;
    }
    placement.insert(inNamespaces(texts), draft_);
  }

  const Delivery* deliveryOf(const Place& place) const {
    return findIf(move_.deliveries, [&](const Delivery& delivery) {
      return anyOf(delivery.passages, [&](const Passage& one) {
        return !one.leavesDeclaration && one.extent.contains(place);
      });
    });
  }

  bool isMemberOfSharedClass(const Passage& passage) const {
    const Symbol& owner = facts_.symbol(passage.symbol->parent);
    const Delivery* home = deliveryOf({owner.file, owner.offset});
    return home != nullptr && isHeader(home->file);
  }

  /// Among the other definitions of its class, or else at the end, unless the file's own code uses
  /// what arrives.
  Placement placeIn(const Delivery& delivery) const {
    std::string scope = namespaceOf(*delivery.passages.back().symbol, facts_);
    for (const Passage& passage : delivery.passages) {
      if (passage.symbol->id != 0) scope = commonScope(scope, namespaceOf(*passage.symbol, facts_));
      // `int lib::total()` may not stand inside `lib`.
      if (passage.code != nullptr && passage.symbol->kind == SymbolKind::Function)
        scope = commonScope(scope, passage.code->enclosingNamespace);
    }
    const auto isArriving = [&](const Token& token) {
      return !token.inDirective && anyOf(delivery.passages, [&](const Passage& one) {
        const bool isDeclaredApart =
            isHeader(one.symbol->file) && one.code != nullptr &&
            (!isHeader(delivery.file) || one.symbol->file == delivery.file);
        return token == one.name && one.symbol->parent == 0 && !isDeclaredApart;
      });
    };
    const SourceText& text = evidence_.text(delivery.file);
    const Token* use = findIf(text.tokens(), [&](const Token& token) {
      return isArriving(token) && forwardDeclarationAt(text, text.indexAt(token.offset)).empty();
    });
    const Placement::Wish wish{.scope = scope, .isExternal = true};
    if (use != nullptr) return Placement::above({delivery.file, use->offset}, wish, evidence_);
    const Symbol& method = *delivery.passages.back().symbol;
    const auto isOfSameClass = [&](const Passage& one) {
      return one.isHelper || (one.code != nullptr && one.symbol->parent == method.parent);
    };
    const FunctionFacts* neighbour =
        choice_ == IncludeChoice::Exact && allOf(delivery.passages, isOfSameClass)
            ? definitionToFollow(method.parent, method.offset, delivery.file, evidence_)
            : nullptr;
    return neighbour != nullptr
               ? Placement::below({delivery.file, neighbour->nameOffset}, wish, evidence_)
               : Placement::atEnd(delivery.file, wish, evidence_);
  }

  /// A header that does not compile alone needs those that its source includes before it.
  std::string includesInOldOrder(const Delivery& delivery) {
    const std::string& origin = delivery.passages.front().extent.file;
    if (choice_ != IncludeChoice::LikeOrigin || !isCppSource(origin)) return "";
    std::string lines;
    for (const IncludeGraph::Edge& edge :
         evidence_.graph.includesOf(*evidence_.catalogue.file(origin))) {
      if (edge.to != nullptr && !edge.include->isConditional && edge.to->outline.isGuarded)
        lines += draft_.includes.includeFirst(delivery.file, edge.to->path);
    }
    return lines.empty() ? "" : lines + "\n";
  }

  Placement create(const Delivery& delivery) {
    if (isHeader(delivery.file))
      return Placement::inNewFile({delivery.file, delivery.sibling}, std::nullopt,
                                  includesInOldOrder(delivery), draft_);
    const Passage& first = *findIf(delivery.passages, [&](const Passage& one) {
      return !one.isHelper || &one == &delivery.passages.back();
    });
    const Symbol& owner =
        first.symbol->parent != 0 ? facts_.symbol(first.symbol->parent) : *first.symbol;
    const Delivery* moved = deliveryOf({owner.file, owner.offset});
    const std::string& header = moved != nullptr ? moved->file : owner.file;
    const std::string prelude =
        preludeOfSource(delivery.file, delivery.sibling, isHeader(header) ? header : "", draft_);
    return Placement::inNewFile({delivery.file, delivery.sibling}, std::nullopt, prelude, draft_);
  }

  void provideFor(const Passage& passage, const Delivery& delivery) {
    const std::string& origin = passage.extent.file;
    const SourceText& text = evidence_.text(origin);
    const auto need = [&](SymbolId id) { provide(facts_.symbol(id), delivery.file, origin); };
    if (passage.code != nullptr)
      need(passage.symbol->parent != 0 ? passage.symbol->parent : passage.symbol->id);
    if (const ClassFacts* owner = facts_.classFacts(passage.symbol->parent);
        owner != nullptr && !passage.symbol->isFunction()) {
      // A constructor or a destructor needs what the smart pointers among the fields hold.
      for (const SymbolId id : owner->members) {
        const Symbol& field = facts_.symbol(id);
        if (field.kind == SymbolKind::Field && field.type.holding == Holding::SmartPointer)
          need(field.type.classId);
      }
    }
    if (const ClassFacts* known = facts_.classFacts(passage.symbol->id)) {
      for (const SymbolId base : known->ancestors) need(base);
    }
    for (const FunctionFacts* part : passage.parts(facts_)) {
      for (const Use& use : part->uses) {
        const Symbol& used = facts_.symbol(use.symbol);
        if (use.traits.isImplicit && used.traits.isSystem) continue;
        const bool isOnlyNamed = isOneOf(text.tokenAt(use.name.end).text, {"*", "&"}) &&
                                 isHeader(delivery.file) && isHeader(origin) &&
                                 (evidence_.graph.reaches(used.file, origin) ||
                                  !evidence_.graph.reaches(origin, used.file)) &&
                                 deliveryOf({used.file, used.offset}) == nullptr;
        if (isOnlyNamed && canForwardDeclare(used, *passage.symbol)) {
          draft_.includes.needDeclaration(standInFor(passage, delivery), used, origin);
          continue;
        }
        need(used.id);
        if (!use.isOnThis()) need(use.objectClass);
        if (text.tokenBefore(use.begin) == "delete") need(used.type.classId);
        if (used.isFunction() && used.type.holding == Holding::Value) need(used.type.classId);
      }
      provideUnresolvedNames(*part, part->extent, delivery.file, draft_);
    }
    for (const MacroUse& macro : facts_.file(origin)->macros) {
      if (passage.extent.span.contains(macro.span)) need(macro.symbol);
    }
    for (const BlindSpot& spot : facts_.blindSpots(origin)) {
      if (passage.extent.span.contains(spot.offset))
        provideByName(text.tokenAt(spot.offset).text, delivery.file);
    }
    for (const Inclusion& inclusion : draft_.includes.inclusionsOf(origin)) {
      if (choice_ == IncludeChoice::LikeOrigin &&
          evidence_.text(origin).tokenAt(inclusion.offset) == "#")
        draft_.includes.needLike(delivery.file, inclusion);
    }
    checkConditionalIncludes(passage, delivery.file);
  }

  /// The passage as a user of forward declarations, at the top of its new file.
  const Symbol& standInFor(const Passage& passage, const Delivery& delivery) {
    const SourceText& text = evidence_.text(delivery.file);
    const Token* code =
        findIf(text.tokens(), [](const Token& token) { return !token.inDirective; });
    const Symbol standIn{.id = hashOf(delivery.file),
                         .scope = passage.symbol->scope,
                         .file = delivery.file,
                         .offset = code != nullptr ? code->offset : 0};
    return standIns_.try_emplace(delivery.file, standIn).first->second;
  }

  void provide(const Symbol& symbol, const std::string& file, const std::string& origin) {
    const Delivery* moved = deliveryOf({symbol.file, symbol.offset});
    const FunctionFacts* body = facts_.definitionOf(symbol.id);
    const Delivery* defined =
        body != nullptr ? deliveryOf({body->file, body->nameOffset}) : nullptr;
    if (defined != nullptr && isHeader(defined->file)) {
      draft_.includes.needHeader(file, defined->file);
      if (symbol.parent == 0) return;
    }
    if (moved == nullptr && isHeader(file) && symbol.kind != SymbolKind::Namespace)
      firstNeedFrom_.try_emplace(symbol.file, symbol.name);
    if (moved == nullptr) return draft_.includes.need(file, symbol, origin);
    if (isHeader(moved->file)) draft_.includes.needHeader(file, moved->file);
  }

  void provideByName(std::string_view name, const std::string& file) {
    for (const Delivery& delivery : move_.deliveries) {
      if (isHeader(delivery.file) &&
          anyOf(delivery.passages, [&](const Passage& one) { return one.name == name; }))
        draft_.includes.needHeader(file, delivery.file);
    }
  }

  /// Code of another configuration may rely on a header that only that configuration includes.
  void checkConditionalIncludes(const Passage& passage, const std::string& file) const {
    const auto directives = directivesOf(evidence_.text(passage.extent.file));
    const auto theirs = directivesOf(evidence_.text(file));
    const auto ours = macrosTestedAt(directives, passage.extent.span);
    for (const Directive& line : directives) {
      const auto isSame = [&](const Directive& other) { return other.word(2) == line.word(2); };
      if (line.name() != "include" || line.depth == 0 || ours.empty() || anyOf(theirs, isSame))
        continue;
      throw CannotEdit(refusalAt(
          RefusalCode::Destination, {passage.extent.file, line.span().begin}, evidence_.sources,
          fmt::format("{}, because its #if may need this conditional #include", file)));
    }
  }

  /// Every file that may use what has gone to a header must see that header.
  void serveUsersOf(const Passage& passage, const std::string& header) {
    const Symbol& symbol = *passage.symbol;
    const std::string declared = symbol.id != 0 ? symbol.file : passage.extent.file;
    if (isCppSource(declared) && (passage.isHelper || symbol.traits.isInternal))
      return draft_.includes.needHeader(declared, header);
    if (declared == header || (symbol.parent != 0 && isMemberOfSharedClass(passage))) return;
    std::vector<std::string> users;
    const bool isApi = isInstalled(declared) || symbol.traits.isExported;
    const CatalogueClass* known = evidence_.catalogued(symbol);
    const bool staysABase = anyOf(evidence_.catalogue.classes(), [&](const CatalogueClass& other) {
      return other.file->path == declared && contains(other.bases, known) &&
             deliveryOf({declared, other.outline->offset}) == nullptr;
    });
    bool needsOldHeader = symbol.isOperator() || staysABase || staysAFieldsType(symbol) ||
                          !unparsedMentionsOf(symbol.name, declared, evidence_.reach()).empty();
    for (const CatalogueFile* user : evidence_.catalogue.filesMentioning(symbol.name)) {
      if (user->path == header || !mayUse(*user, symbol)) continue;
      needsOldHeader |= !isEditable(user->role) || facts_.file(user->path) == nullptr;
      users.push_back(user->path);
    }
    const bool wouldCycle = draft_.includes.closureOf(header).contains(declared);
    const bool isOpenToOthers = needsOldHeader || (isApi && !(move_.breaksApi && wouldCycle));
    if (isHeader(declared) && (isOpenToOthers || choice_ != IncludeChoice::Exact)) {
      if (wouldCycle && isOpenToOthers) {
        Refusal refusal = refusalAt(
            RefusalCode::Destination, symbol,
            fmt::format("{0}, because the two files would include each other: {1} must still "
                        "provide {2}, and {0} needs {3}",
                        header, declared, symbol.name, whatIsNeededFrom(declared)));
        if (!needsOldHeader) refusal.advice = "Pass --break-api to have them include the new one.";
        throw CannotEdit(refusal);
      }
      draft_.includes.needHeader(declared, header);
    }
    for (const std::string& user : users) {
      if (user == declared && wouldCycle && symbol.kind == SymbolKind::Class)
        leaveForwardDeclaration(passage);
      if (facts_.file(user) != nullptr) draft_.includes.needHeader(user, header);
    }
  }

  /// Whether a field that stays in the class's header holds one of its objects.
  bool staysAFieldsType(const Symbol& symbol) const {
    return anyOf(facts_.referencesTo(symbol.id), [&](const Reference& one) {
      const Symbol& user = facts_.symbol(one.from->symbol);
      return user.kind == SymbolKind::Field && user.file == symbol.file &&
             user.type.holding == Holding::Value && user.type.classId == symbol.id &&
             deliveryOf({user.file, user.offset}) == nullptr;
    });
  }

  std::string whatIsNeededFrom(const std::string& header) const {
    const std::string* name = lookUp(firstNeedFrom_, header);
    return name != nullptr ? *name + " from there" : "that file";
  }

  /// A source may declare an external function for itself, in code that this build leaves out.
  bool mayRedeclare(const CatalogueFile& file, const Symbol& symbol) const {
    const auto isNamesake = [&](const FunctionOutline& one) { return one.name == symbol.name; };
    return symbol.kind == SymbolKind::Function && !symbol.traits.isInternal &&
           isCppSource(file.path) && facts_.file(file.path) != nullptr &&
           !anyOf(file.outline.functions, isNamesake) &&
           anyOf(facts_.blindSpots(file.path), [&](const BlindSpot& spot) {
             return spot.cause == Blindness::Inactive &&
                    evidence_.text(file.path).tokenAt(spot.offset) == symbol.name;
           });
  }

  bool mayUse(const CatalogueFile& file, const Symbol& symbol) const {
    const auto seesIt = [&](const FunctionFacts* one) {
      return evidence_.reach().mayInclude(file.path, one->file);
    };
    const auto stays = [&](Offset offset) { return deliveryOf({file.path, offset}) == nullptr; };
    if (anyOf(facts_.referencesTo(symbol.id), [&](const Reference& one) {
          return one.from->file == file.path && stays(one.use->name.begin);
        }))
      return true;
    if (!evidence_.reach().mayInclude(file.path, symbol.file) &&
        !anyOf(facts_.declarationsOf(symbol.id), seesIt) && !mayRedeclare(file, symbol))
      return false;
    const SourceText& text = evidence_.text(file.path);
    return facts_.file(file.path) == nullptr ||
           anyOf(facts_.blindSpots(file.path), [&](const BlindSpot& spot) {
             return text.tokenAt(spot.offset) == symbol.name && stays(spot.offset);
           });
  }

  void leaveForwardDeclaration(const Passage& passage) {
    const SourceText& text = evidence_.text(passage.extent.file);
    const DeclarationLayout layout = layoutOf(passage.extent, evidence_);
    draft_.removals.keepAround(passage.extent.start());
    draft_.plan.edits.push_back(
        insertAfter(passage.extent.file, text, layout.commentEnd,
                    fmt::format("{}{} {};", text.indentationAt(layout.code.begin),
                                passage.symbol->traits.isStruct ? "struct" : "class", passage.name),
                    1));
  }

  void addNotes() {
    draft_.plan.notes = move_.notes;
    for (const Delivery& delivery : move_.deliveries) {
      std::vector<std::string> helpers;
      for (const Passage& passage : delivery.passages) {
        if (passage.isHelper && passage.symbol->parent == 0 && !contains(helpers, passage.name))
          helpers.push_back(passage.name);
      }
      if (!helpers.empty())
        draft_.plan.notes.push_back(
            fmt::format("Also moved to {}: {}.", delivery.file, join(helpers, ", ")));
    }
  }

  const FileMove& move_;
  IncludeChoice choice_;
  const Evidence& evidence_;
  const FactBase& facts_;
  Draft draft_;
  std::map<std::string, Symbol> standIns_;
  std::map<std::string, std::string> firstNeedFrom_;  ///< For each file, a name that stays in it.
};

}  // namespace

Plan planMoveToFile(const FileMove& move, IncludeChoice choice, const Evidence& evidence) {
  return FileMovePlanner(move, choice, evidence).plan();
}

}  // namespace rehome
