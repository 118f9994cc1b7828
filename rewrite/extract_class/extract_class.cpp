#include "rewrite/extract_class/extract_class.h"
#include <fmt/core.h>
#include <functional>
#include <map>
#include <utility>
#include "rewrite/draft.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/leftovers.h"
#include "rewrite/edit/prelude.h"
#include "rewrite/extract_class/state.h"
#include "rewrite/move/dependencies.h"
#include "rewrite/move/destination.h"
#include "rewrite/move/needs.h"
#include "rewrite/move/steps.h"
#include "static_checks/move/linking.h"
#include "static_checks/new_files.h"
#include "static_checks/surroundings/decorations.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class ClassPlanner {
 public:
  ClassPlanner(const ExtractedClass& extracted, Strategy strategy, const Evidence& evidence)
      : extracted_(extracted),
        group_(extracted.group),
        symbol_(*extracted.symbol),
        host_(extracted.host()),
        strategy_(strategy),
        evidence_(evidence),
        draft_(evidence, evidence.units),
        steps_(group_, strategy, draft_),
        body_(host_, evidence),
        state_(extracted, body_.indentation(), draft_) {}

  Plan plan() && {
    const std::optional<Placement> header = placeClass();
    if (extracted_.home == ClassHome::OwnHeader) {
      if (isUsedByHostsFile()) draft_.includes.needHeader(host_.file, symbol_.file);
      provideExportMacro(host_, symbol_.file, evidence_, draft_.includes);
    }
    steps_.chooseDestinations(
        [&](const Move& move, const auto& travelling) { return destinationOf(move, travelling); });
    steps_.changeHosts();
    Text text = classText();
    defineOutside();
    const std::string outer(evidence_.text(host_.file).indentationAt(host_.offset));
    const std::string indentation = header ? header->indentation() : body_.indentation();
    text.reindent(outer, indentation);
    if (header)
      header->insert(draft_.includes.takeDeclarationsFor(symbol_, indentation) + indentation + text,
                     draft_);
    if (extracted_.member != nullptr)
      state_.changeHost(header ? Text() : text + "\n\n" + indentation);
    if (!header && extracted_.member == nullptr)
      draft_.plan.edits.push_back(body_.insert(indentation + text, symbol_.access, symbol_.offset));
    rewriteStaticUses();
    steps_.finish();
    draft_.plan.keepsSizes = extracted_.mustKeepSize;
    addNotes();
    return std::move(draft_).finish(Tidying::HeadersToo);
  }

 private:
  /// Of a class of static methods, only the callers need the header, and each gets it anyway.
  bool isUsedByHostsFile() const {
    return extracted_.member != nullptr || strategy_ != Strategy::Neat ||
           anyOf(group_.dependencies, std::mem_fn(&MovedDependency::isMember));
  }

  /// Nothing for a class inside its host.
  std::optional<Placement> placeClass() {
    const Placement::Wish wish{.scope = symbol_.scope,
                               .needsScope = true,
                               .isExternal = !symbol_.traits.isInternal,
                               .lastUse = host_.offset};
    if (extracted_.home == ClassHome::InsideHost) return std::nullopt;
    if (extracted_.home == ClassHome::AboveHost)
      return Placement::above({host_.file, host_.offset}, wish, evidence_);
    if (evidence_.catalogue.file(symbol_.file) != nullptr)
      return Placement::atEnd(symbol_.file, wish, evidence_);
    const Place model{host_.file, body_.outermostLayout().code.begin};
    const bool isAlike = symbol_.scope == namespaceOf(host_, evidence_.facts);
    Placement placement = Placement::inNewFile(
        {symbol_.file, host_.file}, isAlike ? std::optional(model) : std::nullopt, "", draft_);
    if (!isAlike) placement.open(symbol_.scope, host_.file, evidence_);
    return placement;
  }

  /// The definitions in sources, in the order of the text. The first is the model for the new one.
  std::vector<const FunctionFacts*> definitionsInSources() const {
    std::vector<const FunctionFacts*> code;
    for (const Move* move : steps_.moves()) code.push_back(move->found.definition);
    for (const Construction* one : state_.constructors()) code.push_back(one->constructor);
    for (const SymbolId id :
         code.empty() ? std::vector<SymbolId>() : evidence_.facts.classFacts(host_.id)->members) {
      const FunctionFacts* other = evidence_.facts.definitionOf(id);
      if (other != nullptr &&
          !anyOf(code, [](const FunctionFacts* one) { return isCppSource(one->file); }))
        code.push_back(other);
    }
    std::erase_if(code, [](const FunctionFacts* one) { return !isCppSource(one->file); });
    return code;
  }

  /// Where the class's own source would take a definition. A new one is made only in `draft`.
  std::optional<Placement> placeInSource(Draft& draft) const {
    const std::vector<const FunctionFacts*> code = definitionsInSources();
    if (extracted_.home != ClassHome::OwnHeader || code.empty()) return std::nullopt;
    const std::string& sibling = code.front()->file;
    if (evidence_.catalogue.file(symbol_.file) != nullptr) {
      const std::string source =
          sourceOfHeader(symbol_.file, evidence_.catalogue, evidence_.graph, evidence_.units);
      const bool serves =
          evidence_.facts.file(source) != nullptr && evidence_.units.areBuiltAlike(source, sibling);
      return serves ? std::optional(Placement::atEnd(source, {.scope = symbol_.scope}, evidence_))
                    : std::nullopt;
    }
    const NewFile file{sourcePathFor(symbol_.file, sibling), sibling};
    if (whyPathIsTaken(file.path, sibling, evidence_) || !evidence_.units.homeOf(sibling)->isListed)
      return std::nullopt;
    draft.includes.expect({symbol_.file, host_.file});
    const std::string prelude = preludeOfSource(file.path, sibling, symbol_.file, draft);
    const bool isAlike = isWithinScope(symbol_.scope, code.front()->enclosingNamespace);
    const Place model{sibling, code.front()->extent.begin};
    Placement placement =
        Placement::inNewFile(file, isAlike ? std::optional(model) : std::nullopt, prelude, draft);
    placement.copyUsingsFor(code, evidence_);
    return placement;
  }

  const std::optional<Placement>& source() {
    if (!source_) {
      Draft trial(evidence_, evidence_.units);
      source_ = placeInSource(trial);
    }
    return *source_;
  }

  Destination destinationOf(const Move& move, const MoveSteps::Dependencies& travelling) {
    const FunctionFacts& definition = *move.found.definition;
    Destination inClass{Destination::Kind::InClass, symbol_.file, symbol_.offset};
    const bool staysInline =
        move.found.declaration == &definition ||
        (isHeader(definition.file) &&
         !anyOf(move.found.declaration->parameters, std::mem_fn(&Parameter::hasDefault)));
    if (staysInline && obstacleToDefining(move, inClass, {}, evidence_).empty()) return inClass;
    std::string obstacle;
    if (strategy_ == Strategy::Neat && source()) {
      const std::string& sibling = definitionsInSources().front()->file;
      obstacle = obstacleToLinking(*move.asked.method, definition.file, sibling, evidence_);
      if (obstacle.empty())
        obstacle = obstacleToDefining(move, destinationAt(*source()), travelling, evidence_);
      if (obstacle.empty()) return destinationAt(*source());
    }
    Destination staying = chooseDestination(move, travelling, evidence_, evidence_.units, false);
    staying.whyItStays = obstacle;
    return staying;
  }

  /// A constructor joins the methods in the class's source, or else stands above the host's own.
  void defineOutside() {
    const auto goesToSource = [&](const Move* move) {
      return steps_.destinationOf(*move).placement.has_value();
    };
    const bool hasSource = anyOf(steps_.moves(), goesToSource);
    if (hasSource) placeInSource(draft_);
    std::map<std::string, Text> leading;
    for (const Construction* one : state_.constructors()) {
      const FunctionFacts& code = *one->constructor;
      if (one->initialisers.empty() || code.traits.isInClass || !isCppSource(code.file)) continue;
      const auto isLocal = [&](const Use& use) {
        return use.name.begin < code.body.begin && isCppSource(evidence_.symbol(use.symbol).file);
      };
      if (hasSource && !anyOf(code.uses, isLocal) &&
          evidence_.catalogue.file(code.file)->outline.macros.empty()) {
        Text& lines = leading[source()->file()];
        lines += (lines.empty() ? "" : "\n\n") + state_.constructorOutside(*one, *source());
      } else {
        const Placement above =
            Placement::above({code.file, code.nameOffset},
                             {.scope = namespaceOf(symbol_, evidence_.facts)}, evidence_);
        above.insert(state_.constructorOutside(*one, above), draft_);
      }
    }
    steps_.define(leading);
  }

  void rewriteStaticUses() {
    for (const auto& [code, use, call] : extracted_.staticUses) {
      Rewriter& rewriter = draft_.rewriterOf(code->file);
      const NameScope scope = scopeAt(code->file, use->name.begin, code->owner, evidence_);
      rewriter.replace({use->begin, use->name.end},
                       spell(symbol_, scope, evidence_.facts) + "::" + rewriter.copy(use->name));
      draft_.plan.reshaped.push_back({code->file, {use->begin, use->name.end}});
    }
  }

  /// Without the indentation of its first line.
  Text classText() {
    std::map<Access, std::vector<Text>> sections;
    const auto addGroup = [&](Access access, const std::vector<Text>& members) {
      if (!members.empty()) sections[access].push_back(stacked(members));
    };
    const std::vector<Text> dependencies =
        moveMemberDependencies(group_, body_.indentation(), draft_);
    addGroup(areDependenciesPublic() ? Access::Public : Access::Private, dependencies);
    std::vector<Text> constructors;
    for (const Construction* one : state_.constructors())
      constructors.push_back(state_.constructorInClass(*one));
    addGroup(Access::Public, constructors);
    for (const auto& [access, methods] :
         steps_.declarations({symbol_.file, symbol_.offset}, body_.indentation()))
      addGroup(access, {methods});
    addGroup(Access::Public, state_.accessors());

    if (anyOf(extracted_.fields, std::mem_fn(&FieldAccess::isForFriend))) {
      addGroup(Access::Private,
               {Text(fmt::format("{}friend {} {};", body_.indentation(),
                                 host_.traits.isStruct ? "struct" : "class", host_.name))});
    }

    // The order of the fields is that of their initialisation, so the labels follow it.
    std::vector<std::pair<Access, std::vector<Text>>> runs;
    for (const auto& [access, field] : state_.cutFields()) {
      if (runs.empty() || runs.back().first != access)
        runs.emplace_back(access, std::vector<Text>());
      runs.back().second.push_back(field);
    }
    if (!runs.empty() && runs.front().first == Access::Public &&
        (dependencies.empty() || areDependenciesPublic())) {
      addGroup(Access::Public, runs.front().second);
      runs.erase(runs.begin());
    }
    std::vector<std::pair<Access, Text>> groups;
    for (const auto& [access, texts] : sections) {
      for (const Text& text : texts) groups.emplace_back(access, text);
    }
    for (const auto& [access, fields] : runs) groups.emplace_back(access, stacked(fields));
    return framed(groups);
  }

  Text framed(const std::vector<std::pair<Access, Text>>& groups) const {
    const SourceText& model = evidence_.text(host_.file);
    const std::string outer(model.indentationAt(host_.offset));
    const Offset brace =
        model[model.partner(model.indexAt(evidence_.facts.classFacts(host_.id)->extent.end) - 1)]
            .offset;
    Text text = (symbol_.traits.isStruct ? "struct " : "class ") +
                (extracted_.home == ClassHome::InsideHost ? "" : exportMacroOf(host_, evidence_)) +
                symbol_.name + (model.startsLine(brace) ? "\n" + outer + "{" : " {");
    std::optional<Access> current;
    for (const auto& [access, members] : groups) {
      text += current ? "\n\n" : "\n";
      if (!current && symbol_.traits.isStruct) current = Access::Public;
      if (std::exchange(current, access) != access) text += body_.label(access) + "\n";
      text += members;
    }
    return text + "\n" + outer + "};";
  }

  /// A type that comes along must be declared before any signature that names it.
  bool areDependenciesPublic() const {
    const Move& first = group_.moves.front();
    const auto namesOne = [&](const FunctionFacts& code) {
      return anyOf(code.uses, [&](const Use& use) {
        const Symbol& used = evidence_.symbol(use.symbol);
        return !code.body.contains(use.name) && used.kind != SymbolKind::Field &&
               first.carries(used);
      });
    };
    return !extracted_.staticUses.empty() || anyOf(group_.moves, [&](const Move& move) {
      return move.decided.access == Access::Public && namesOne(*move.found.declaration);
    }) || anyOf(extracted_.fields, [&](const FieldAccess& one) {
      return !one.uses.empty() && namesOne(*one.field->declaration);
    });
  }

  void addNotes() {
    std::vector<std::string> open;
    for (const FieldAccess& access : extracted_.fields) {
      if (access.isPublic() && access.field->symbol->access != Access::Public)
        open.push_back(access.field->symbol->name);
    }
    auto& notes = draft_.plan.notes;
    if (!open.empty())
      notes.push_back(
          fmt::format("Public in {}, so that the code which stays in {} can use them: {}.",
                      symbol_.name, host_.name, join(open, ", ")));
    if (extracted_.home != ClassHome::OwnHeader && isHeader(host_.file))
      notes.push_back(fmt::format(
          "{} is defined {} {}, where it sees the declarations that it needs.", symbol_.name,
          extracted_.home == ClassHome::AboveHost ? "above" : "inside", host_.name));
  }

  const ExtractedClass& extracted_;
  const MoveGroup& group_;
  const Symbol& symbol_;
  const Symbol& host_;
  Strategy strategy_;
  const Evidence& evidence_;
  Draft draft_;
  MoveSteps steps_;
  ClassBody body_;
  StateWriter state_;
  std::optional<std::optional<Placement>> source_;  ///< Empty until it is first asked for.
};

}  // namespace

Plan planClassExtraction(const ExtractedClass& extracted, Strategy strategy,
                         const Evidence& evidence) {
  return ClassPlanner(extracted, strategy, evidence.with(*extracted.facts)).plan();
}

}  // namespace rehome
