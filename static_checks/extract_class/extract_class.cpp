#include "static_checks/extract_class/extract_class.h"
#include <fmt/core.h>
#include <utility>
#include "index/syntax/directives.h"
#include "static_checks/move/feasibility.h"
#include "static_checks/move/member_names.h"
#include "static_checks/move/remedies.h"
#include "static_checks/new_files.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isSpecialMember(const Symbol& function) {
  return function.kind == SymbolKind::Constructor || function.kind == SymbolKind::Destructor;
}

/// The methods, with the private ones that only they call.
std::vector<SymbolId> withPrivateHelpers(std::vector<SymbolId> methods, const ClassFacts& host,
                                         const FactBase& facts) {
  for (std::size_t known = 0; std::exchange(known, methods.size()) != methods.size();) {
    for (const SymbolId id : host.members) {
      const Symbol& member = facts.symbol(id);
      if (!member.isFunction() || member.access != Access::Private || member.traits.isVirtual ||
          contains(methods, id))
        continue;
      const auto calls = facts.referencesTo(id);
      if (!calls.empty() &&
          allOf(calls, [&](const Reference& one) { return contains(methods, one.from->symbol); }))
        methods.push_back(id);
    }
  }
  return methods;
}

/// The hidden fields that serve only these methods, once the host is made and until it is
/// destroyed.
std::vector<std::string> fieldsOwnedBy(const std::vector<SymbolId>& asked, const Symbol& host,
                                       const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const ClassFacts& known = *facts.classFacts(host.id);
  const std::vector<SymbolId> methods = withPrivateHelpers(asked, known, facts);
  std::vector<std::string> names;
  for (const SymbolId id : known.members) {
    const Symbol& field = facts.symbol(id);
    if (field.kind != SymbolKind::Field || field.access == Access::Public) continue;
    const auto uses = facts.referencesTo(id);
    const auto isMoved = [&](const Reference& one) { return contains(methods, one.from->symbol); };
    const auto isOwn = [&](const Reference& one) {
      const Symbol& user = facts.symbol(one.from->symbol);
      return isMoved(one) || (user.parent == host.id &&
                              (isSpecialMember(user) || one.from->shape == Shape::Accessor));
    };
    if (anyOf(uses, isMoved) && allOf(uses, isOwn)) names.push_back(field.name);
  }
  return names;
}

/// The hidden fields that these methods change.
std::vector<std::string> fieldsChangedBy(const std::vector<SymbolId>& asked, const Symbol& host,
                                         const FactBase& facts) {
  const ClassFacts& known = *facts.classFacts(host.id);
  const std::vector<SymbolId> methods = withPrivateHelpers(asked, known, facts);
  std::vector<std::string> names;
  for (const SymbolId id : known.members) {
    const Symbol& field = facts.symbol(id);
    const auto changesIt = [&](const Reference& one) {
      return one.use->traits.mutates && contains(methods, one.from->symbol);
    };
    if (field.kind == SymbolKind::Field && field.access != Access::Public &&
        anyOf(facts.referencesTo(id), changesIt))
      names.push_back(field.name);
  }
  return names;
}

/// `phone_`, `m_phone` or `mPhone`, as the host's fields are called.
std::string memberNameFor(const std::string& name, const Symbol& model, const Symbol& host,
                          const Evidence& evidence) {
  std::vector<std::string> words = wordsOf(name);
  // The `b2` of b2MoveBuffer marks the library.
  if (words.size() > 1 && words.front().size() <= 2 && host.name.starts_with(words.front()))
    words.erase(words.begin());
  std::vector<std::string> own = words;
  std::erase_if(own, [&](const std::string& word) { return contains(wordsOf(host.name), word); });
  int snakeLead = 0;
  for (const SymbolId id : evidence.facts.classFacts(host.id)->members) {
    const Symbol& field = evidence.symbol(id);
    if (field.kind == SymbolKind::Field && wordsOf(plainName(field.name)).size() > 1)
      snakeLead += hasSubstring(plainName(field.name), "_") ? 1 : -1;
  }
  const bool isSnake = snakeLead > 0;
  const std::string plain = plainName(model.name);
  const std::size_t start = toLower(model.name).rfind(toLower(plain));
  const bool isCapital = model.name[start] != toLower(model.name)[start];
  const auto styled = [&](const std::vector<std::string>& some) {
    return model.name.substr(0, start) +
           inStyle(some, isCapital ? NameStyle::Pascal
                         : isSnake ? NameStyle::Snake
                                   : NameStyle::Camel) +
           model.name.substr(start + plain.size());
  };
  const auto isFree = [&](const std::string& candidate) {
    const auto files = evidence.catalogued(host)->files();
    return isIdentifier(candidate) && candidate != name &&
           !anyOf(files, [&](const std::string& file) {
             return evidence.catalogue.file(file)->mentions(candidate);
           });
  };
  if (!own.empty() && isFree(styled(own))) return styled(own);
  if (!isFree(styled(words)) && words.size() > 1 && isFree(styled({words.back()})))
    return styled({words.back()});
  while (!isFree(styled(words))) words.emplace_back("part");
  return styled(words);
}

class ClassDescriber {
 public:
  ClassDescriber(const ClassRequest& request, const Evidence& evidence)
      : request_(request),
        evidence_(evidence),
        host_(evidence.symbol(evidence.symbol(request.methods.front()).parent)) {}

  /// Fields that nobody named come along only if they bring no obstacle of their own. One that
  /// other code uses too comes only if the methods change it, and cannot move without it.
  ExtractedClass run() const {
    MoveOptions options = request_.options;
    options.createsTarget = true;
    MoveOptions generous = options;
    for (const std::string& field : options.alone
                                        ? std::vector<std::string>()
                                        : fieldsOwnedBy(request_.methods, host_, evidence_)) {
      if (!contains(generous.fields, field)) generous.fields.push_back(field);
    }
    ExtractedClass best = inBestHome(generous);
    if (best.group.refusals().empty()) return best;
    MoveOptions whole = generous;
    if (options.fields.empty() && !options.alone) {
      for (const std::string& field : fieldsChangedBy(request_.methods, host_, evidence_.facts)) {
        if (!contains(whole.fields, field)) whole.fields.push_back(field);
      }
    }
    for (const MoveOptions& other : {options, whole}) {
      if (other.fields == generous.fields) continue;
      if (ExtractedClass tried = inBestHome(other); tried.group.refusals().empty()) return tried;
    }
    return best;
  }

 private:
  ExtractedClass inBestHome(MoveOptions options) const {
    const bool isNested =
        scopeOf(request_.name) == host_.name || scopeOf(request_.name) == host_.qualifiedName();
    // What a host under an #if needs may exist only there.
    const bool isConditional =
        conditionalDepthAt(directivesOf(evidence_.text(host_.file)), host_.offset) > 0;
    const bool hasOwnHeader =
        options.file.empty() ? isHeader(host_.file) && !isConditional : options.file != host_.file;
    const ClassHome home = std::max(request_.bestHome, isNested       ? ClassHome::InsideHost
                                                       : hasOwnHeader ? ClassHome::OwnHeader
                                                                      : ClassHome::AboveHost);
    ExtractedClass extracted = describe(home, options);
    const ClassHome needed = options.file.empty() ? homeNeededBy(extracted) : home;
    for (const Move& move : extracted.group.moves) {
      if (anyOf(move.verdict.refusals, isCuredByForwarder))
        options.forwarded.push_back(move.asked.method->id);
    }
    if (needed > home || !options.forwarded.empty())
      extracted = describe(std::max(home, needed), options);
    if (!extracted.group.hasRoutes()) return extracted;
    const Evidence evidence = evidence_.with(*extracted.facts);
    checkName(extracted);
    checkStaticFields(extracted, options, evidence);
    extracted.group.namedFields = request_.options.fields;
    append(extracted.group.namedFields, options.staticFields);
    if (isConditional && hasOwnHeader)
      extracted.group.refuse(
          refusalAt(RefusalCode::Directive, host_, "an #if that the new header is not under"));
    if (extracted.member == nullptr) return extracted;
    decideConstructions(extracted, evidence);
    decideFieldAccess(extracted, options.widening, evidence);
    checkMovedState(extracted, options, evidence);
    return extracted;
  }

  ExtractedClass describe(ClassHome home, MoveOptions options) const {
    ClassFacts host = *evidence_.facts.classFacts(host_.id);
    const auto* first = findIf(host.members, [&](SymbolId id) {
      return evidence_.symbol(id).kind == SymbolKind::Field &&
             contains(options.fields, evidence_.symbol(id).name);
    });
    const Symbol* model = first != nullptr ? &evidence_.symbol(*first) : nullptr;
    const Symbol symbol = classIn(home, model);
    UnitFacts added{.symbols = {symbol}};
    const SymbolId member = hashOf("member", symbol.id);
    if (model != nullptr) {
      // Verification knows a new declaration by a place in the old text: here, the host's last
      // brace.
      added.symbols.push_back({.id = member,
                               .kind = SymbolKind::Field,
                               .name = options.via.empty()
                                           ? memberNameFor(symbol.name, *model, host_, evidence_)
                                           : options.via,
                               .scope = host_.qualifiedName(),
                               .parent = host_.id,
                               .access = model->access,
                               .file = host_.file,
                               .offset = host.extent.end - 1,
                               .line = model->line,
                               .type = {.spelling = symbol.name, .classId = symbol.id}});
      host.members.push_back(member);
    }
    added.classes = {host, {symbol.id}};
    ExtractedClass extracted;
    extracted.facts = std::make_shared<const FactBase>(evidence_.facts.with(added));
    extracted.home = home;
    extracted.symbol = &extracted.facts->symbol(symbol.id);
    extracted.member = model != nullptr ? &extracted.facts->symbol(member) : nullptr;
    options.withFields = !options.fields.empty();
    options.file = options.via = "";
    if (model == nullptr) options.route = RouteKind::Static;
    extracted.group =
        checkMoves(request_.methods, symbol.id, options, evidence_.with(*extracted.facts));
    return extracted;
  }

  Symbol classIn(ClassHome home, const Symbol* firstField) const {
    const std::string_view written = scopeOf(request_.name);
    Symbol symbol{.id = hashOf(request_.name, host_.id),
                  .kind = SymbolKind::Class,
                  .name = std::string(lastName(request_.name)),
                  .scope = namespaceOf(host_, evidence_.facts),
                  .file = host_.file,
                  .line = host_.line,
                  .traits = {.isInternal = host_.traits.isInternal && home != ClassHome::OwnHeader,
                             .isComplete = true,
                             .isStruct = host_.traits.isStruct,
                             .isExported = host_.traits.isExported}};
    const Symbol* outermost = &host_;
    while (outermost->parent != 0) outermost = &evidence_.symbol(outermost->parent);
    if (home == ClassHome::InsideHost) {
      symbol.parent = host_.id;
      symbol.scope = host_.qualifiedName();
      const Symbol& neighbour =
          firstField != nullptr ? *firstField : evidence_.symbol(request_.methods.front());
      symbol.access = neighbour.access;
      symbol.offset = neighbour.offset;
      return symbol;
    }
    if (request_.name.starts_with("::") ||
        (!written.empty() && !endsWithName(symbol.scope, written)))
      symbol.scope = written.starts_with("::") ? written.substr(2) : written;
    if (home == ClassHome::AboveHost) {
      symbol.offset = evidence_.facts.classFacts(outermost->id)->extent.begin;
    } else {
      const std::string& file = request_.options.file;
      symbol.file = file.empty() ? headerPathFor(symbol.name, host_.file, evidence_) : file;
      symbol.offset = evidence_.text(symbol.file).size();
    }
    return symbol;
  }

  /// By what the class's body names: the fields, their initialisers and the methods' signatures.
  ClassHome homeNeededBy(const ExtractedClass& extracted) const {
    const FactBase& facts = *extracted.facts;
    ClassHome home = ClassHome::OwnHeader;
    const auto consider = [&](const Use& use, const FunctionFacts& code, const Move& move,
                              bool declarationWillDo) {
      const Symbol& used = facts.symbol(use.symbol);
      const Token& next = evidence_.text(code.file).tokenAt(use.name.end);
      if (used.id == 0 || used.kind == SymbolKind::Namespace || use.isOnThis() ||
          move.isReplaced(use, facts))
        return;
      if (used.parent != 0 && facts.isInside(used.parent, host_.id)) home = ClassHome::InsideHost;
      const bool isOnlyNamed =
          isOneOf(next.text, {"*", "&"}) || (declarationWillDo && next != "::");
      const bool isOutOfReach =
          evidence_.graph.reaches(used.file, host_.file) || isCppSource(used.file);
      if (isOutOfReach && !(isOnlyNamed && canForwardDeclare(used, *extracted.symbol)))
        home = std::max(home, ClassHome::AboveHost);
    };
    for (const Move& move : extracted.group.moves) {
      const FunctionFacts* declaration = move.found.declaration;
      for (const Use& use :
           move.decided.hasRoute ? std::span(declaration->uses) : std::span<const Use>()) {
        if (!declaration->body.contains(use.name)) consider(use, *declaration, move, true);
      }
    }
    const Move& first = extracted.group.moves.front();
    for (const MovedField& field : extracted.group.fields) {
      for (const Use& use : field.declaration->uses)
        consider(use, *field.declaration, first, false);
      for (const FieldInitialiser& initialiser : field.initialisers) {
        for (const Use* use : initialiser.uses()) {
          const Symbol& used = facts.symbol(use->symbol);
          if (use->receiver == Receiver::None &&
              (isHeader(initialiser.constructor->file) || used.access != Access::Public))
            consider(*use, *initialiser.constructor, first, false);
        }
      }
    }
    for (const MovedDependency& dependency : extracted.group.dependencies) {
      for (const FunctionFacts* code :
           dependency.isMember() ? dependency.code(facts) : std::vector<const FunctionFacts*>()) {
        for (const Use& use : code->uses) consider(use, *code, first, false);
      }
    }
    return home;
  }

  void checkName(ExtractedClass& extracted) const {
    const Symbol& symbol = *extracted.symbol;
    const auto refuse = [&](const std::optional<Refusal>& refusal) {
      if (refusal) extracted.group.refuse(*refusal);
    };
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(symbol.name)) {
      if (evidence_.reach().mayMeet(file->path, host_.file))
        return refuse(Refusal{RefusalCode::NameInUse, file->path,
                              evidence_.sources.lineMentioning(file->path, symbol.name),
                              fmt::format("`{}` is already used here", symbol.name)});
    }
    for (const CatalogueClass* namesake :
         evidence_.catalogue.classesNamed("::" + symbol.qualifiedName()))
      refuse(Refusal{RefusalCode::NameInUse, namesake->file->path, namesake->outline->line,
                     "there is a class " + namesake->name + " already"});
    if (evidence_.catalogue.file(symbol.file) == nullptr)
      refuse(whyPathIsTaken(symbol.file, host_.file, evidence_));
  }

  const ClassRequest& request_;
  const Evidence& evidence_;
  const Symbol& host_;
};

}  // namespace

void ExtractedClass::refuseField(const Symbol& field, const Place& place, const std::string& cause,
                                 const Evidence& evidence) {
  stayingFields.insert(field.name);
  group.refuse(refusalAt(RefusalCode::FieldStays, place, evidence.sources,
                         fmt::format("{} cannot move, because {}", field.qualifiedName(), cause)));
}

ExtractedClass checkClassExtraction(const ClassRequest& request, const Evidence& evidence) {
  const Symbol& host = evidence.symbol(evidence.symbol(request.methods.front()).parent);
  if (!host.traits.isTemplate && evidence.facts.classFacts(host.id) != nullptr &&
      evidence.catalogued(host) != nullptr)
    return ClassDescriber(request, evidence).run();
  ExtractedClass refused;
  refused.group = MoveGroup::refusedFor(refusalAt(
      RefusalCode::Template, host, host.qualifiedName() + " is a template, or a macro writes it"));
  return refused;
}

}  // namespace rehome
