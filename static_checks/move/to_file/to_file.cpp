#include "static_checks/move/to_file/to_file.h"
#include <fmt/core.h>
#include <algorithm>
#include <tuple>
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "static_checks/move/exports.h"
#include "static_checks/new_files.h"
#include "static_checks/surroundings/decorations.h"
#include "support/collections.h"

namespace rehome {
namespace {

Passage passageOf(const FunctionFacts& code, const Evidence& evidence) {
  const Symbol& symbol = evidence.symbol(code.symbol);
  return {&symbol, &code, {code.file, code.extent}, symbol.name};
}

/// `Order::~Order() = default;` is a definition, though it has no body.
const FunctionFacts* textOfDefinition(SymbolId function, const Evidence& evidence) {
  if (const FunctionFacts* definition = evidence.facts.definitionOf(function)) return definition;
  const auto* defaulted = findIf(evidence.facts.declarationsOf(function), [](const auto* one) {
    return one->owner != 0 && !one->traits.isInClass;
  });
  return defaulted != nullptr ? *defaulted : nullptr;
}

bool isDefaultedInClass(const Symbol& function, const Evidence& evidence) {
  const SourceText& text = evidence.text(function.file);
  const std::size_t end = endOfDeclaration(text, text.indexAt(function.offset));
  return isOneOf(text[end - 1].text, {"default", "delete"});
}

class SubjectFinder {
 public:
  SubjectFinder(const std::string& file, Definitions definitions, const Evidence& evidence,
                FileMove& move)
      : file_(file),
        definitions_(definitions),
        evidence_(evidence),
        facts_(evidence.facts),
        move_(move) {}

  void addFunction(const Symbol& function) {
    const FunctionFacts* definition = textOfDefinition(function.id, evidence_);
    if (definition == nullptr && isDefaultedInClass(function, evidence_))
      return refuse(function, "outside its class, `= default` or `= delete` means something else");
    if (definition == nullptr)
      return move_.refusals.push_back(
          refusalAt(RefusalCode::NoDefinition, function, function.qualifiedName()));
    if (definition->file == file_) return refuse(function, "it is there already");
    if (isHeader(file_) && isCppSource(definition->file) && leavesItsLibrary(function, evidence_)) {
      if (const std::string why = obstacleToPublishing(*definition, evidence_); !why.empty())
        return refuse(function, why);
    }
    Passage passage = passageOf(*definition, evidence_);
    const auto& declarations = facts_.declarationsOf(function.id);
    passage.leavesDeclaration =
        definition->traits.isInClass ||
        (isHeader(definition->file) && !isHeader(file_) && declarations.size() == 1);
    add(passage, file_);
    if (function.parent != 0) return;
    for (const FunctionFacts* other : declarations) {
      const bool isLocal = function.traits.isInternal || (isHeader(file_) && other->file != file_);
      if (other == definition || other->traits.isFriend || !isLocal) continue;
      const bool saysMore = anyOf(other->parameters, std::mem_fn(&Parameter::hasDefault)) ||
                            !decorationsOf(*other, evidence_).empty() ||
                            other->file == definition->file;
      if (saysMore) {
        add(passageOf(*other, evidence_), file_);
      } else {
        move_.droppedDeclarations.push_back(other);
      }
    }
  }

  /// The class goes to a header, and its definitions to that header's source. In a source, a class
  /// is out of other files' sight, so only its definitions go there unless nothing else needs it.
  void addClass(const Symbol& owner) {
    const ClassFacts* known = facts_.classFacts(owner.id);
    if (known == nullptr) return refuse(owner, "a macro or a specialisation defines it");
    const bool isNested = owner.parent != 0 && facts_.symbol(owner.parent).file == owner.file;
    const bool movesItself = owner.file != file_ && (isHeader(file_) || !isNeededElsewhere(owner));
    if (movesItself && isNested) return refuse(owner, "it is defined inside another class");
    const std::size_t before = added_;
    if (movesItself) add({&owner, nullptr, {owner.file, known->extent}, owner.name}, file_);
    for (const FunctionFacts* member : facts_.functions()) {
      if (!member->traits.isInClass && facts_.isInside(member->owner, owner.id))
        addMember(*member, movesItself);
    }
    if (added_ == before) {
      refuse(owner, owner.file == file_
                        ? "it is there already"
                        : "other files need the class, and it has no definition outside its body");
    } else if (!movesItself && owner.file != file_) {
      move_.notes.push_back(fmt::format("{} itself stays in {}, where other files need it.",
                                        owner.qualifiedName(), owner.file));
    }
  }

 private:
  void refuse(const Symbol& subject, const std::string& cause) {
    move_.refusals.push_back(
        refusalAt(RefusalCode::Destination, subject, fmt::format("{}, because {}", file_, cause)));
  }

  void add(const Passage& passage, const std::string& file) {
    auto& passages = deliveryTo(file, passage.extent.file, move_, evidence_).passages;
    if (!anyOf(passages, [&](const Passage& one) { return one.extent == passage.extent; }))
      passages.push_back(passage);
    ++added_;
  }

  bool isNeededElsewhere(const Symbol& owner) const {
    return isCppSource(owner.file)
               ? false
               : isInstalled(owner.file) ||
                     anyOf(evidence_.catalogue.filesMentioning(owner.name),
                           [&](const CatalogueFile* user) {
                             return user->path != owner.file && user->path != file_;
                           });
  }

  void addMember(const FunctionFacts& member, bool classMoves) {
    const Symbol& symbol = facts_.symbol(member.symbol);
    std::string file = file_;
    const bool mustBeSeen =
        isHeader(member.file) || symbol.traits.isTemplate || member.traits.isInline;
    if (isHeader(file_) && (!classMoves || !mustBeSeen))
      file = classMoves && definitions_ == Definitions::FollowClass ? partnerSource(member) : "";
    if (!isHeader(file_) && mustBeSeen && !classMoves) return;
    // A variable that is set by code keeps its place in the order of initialisation.
    const bool mayWait = symbol.kind == SymbolKind::Variable && !symbol.type.isScalar;
    const bool isConditional =
        conditionalDepthAt(directivesOf(evidence_.text(member.file)), member.nameOffset) > 0;
    const bool mayStay = isCppSource(member.file) && (isHeader(file_) || !classMoves);
    const bool isSetByCode =
        symbol.kind == SymbolKind::Variable &&
        anyOf(member.uses, [&](const Use& use) { return use.name.begin > member.nameOffset; });
    if (file.empty() || file == member.file ||
        (mayStay && (mayWait || isSetByCode || isConditional)))
      return;
    add(passageOf(member, evidence_), file);
  }

  std::string partnerSource(const FunctionFacts& member) const {
    if (evidence_.catalogue.file(file_) != nullptr)
      return sourceOfHeader(file_, evidence_.catalogue, evidence_.graph, evidence_.units);
    const std::string beside = sourcePathFor(file_, member.file);
    const bool staysInFolder = folderOf(facts_.symbol(member.owner).file) == folderOf(member.file);
    std::string path =
        staysInFolder ? Path(file_).replace_filename(fileNameOf(beside)).string() : beside;
    const auto* first =
        findIf(move_.deliveries, [](const Delivery& one) { return !isHeader(one.file); });
    if (first == nullptr) return path;
    return evidence_.units.areBuiltAlike(member.file, first->passages.front().extent.file)
               ? first->file
               : "";
  }

  const std::string& file_;
  Definitions definitions_;
  const Evidence& evidence_;
  const FactBase& facts_;
  FileMove& move_;
  std::size_t added_ = 0;
};

/// A file-local name can be given to every includer, if the program has no other of that name.
void decideLinkage(Delivery& header, const Evidence& evidence) {
  for (Passage& passage : header.passages) {
    const Symbol& symbol = *passage.symbol;
    const auto isRival = [&](const auto& other) {
      return other.file->path != passage.extent.file && other.name == symbol.qualifiedName();
    };
    passage.becomesExternal = symbol.traits.isInternal && isCppSource(passage.extent.file) &&
                              symbol.kind != SymbolKind::Variable &&
                              !anyOf(evidence.catalogue.functions(), isRival) &&
                              !anyOf(evidence.catalogue.classes(), isRival);
  }
}

/// A method's class would have to move to a header while the method is cut out of it.
void refuseNestedPassages(FileMove& move, const std::string& file) {
  std::vector<Passage> all;
  for (const Delivery& delivery : move.deliveries) append(all, delivery.passages);
  for (const Passage& method : all) {
    const Passage* around = findIf(all, [&](const Passage& one) {
      return one.symbol->id == method.symbol->parent && one.extent.contains(method.extent.start());
    });
    if (around != nullptr && method.leavesDeclaration)
      move.refusals.push_back(refusalAt(
          RefusalCode::Destination, *method.symbol,
          fmt::format("{}, because only this source knows {}; move that class to a header first",
                      file, around->name)));
  }
}

}  // namespace

std::vector<const FunctionFacts*> Passage::parts(const FactBase& facts) const {
  std::vector<const FunctionFacts*> inside = facts.functions();
  std::erase_if(inside, [&](const FunctionFacts* one) {
    return !extent.contains({one->file, one->nameOffset}) && one != code;
  });
  return inside;
}

Delivery& deliveryTo(const std::string& file, const std::string& origin, FileMove& move,
                     const Evidence& evidence) {
  if (Delivery* known =
          findIf(move.deliveries, [&](const Delivery& one) { return one.file == file; }))
    return *known;
  Delivery& delivery = move.deliveries.emplace_back(Delivery{file});
  if (evidence.catalogue.file(file) != nullptr) return delivery;
  const std::string model = isHeader(file)
                                ? modelHeaderFor(origin, evidence.catalogue, evidence.graph)
                                : evidence.units.homeOf(origin)->file;
  const bool isRelated =
      !isHeader(file) || stemOf(model) == stemOf(origin) || folderOf(model) == folderOf(file);
  delivery.sibling =
      isRelated && !model.empty() &&
              (isHeader(origin) || folderOf(model) == folderOf(origin) || !isHeader(file))
          ? model
          : origin;
  return delivery;
}

FileMove checkMoveToFile(const std::vector<SymbolId>& subjects, const std::string& file,
                         Definitions definitions, const Evidence& evidence) {
  FileMove move;
  SubjectFinder finder(file, definitions, evidence, move);
  for (const SymbolId id : subjects) {
    const Symbol& subject = evidence.symbol(id);
    subject.kind == SymbolKind::Class ? finder.addClass(subject) : finder.addFunction(subject);
  }
  if (!move.refusals.empty()) return move;
  addHelpers(move, evidence);
  refuseNestedPassages(move, file);
  if (!move.refusals.empty()) return move;
  std::ranges::stable_partition(move.deliveries,
                                [](const Delivery& one) { return isHeader(one.file); });
  for (Delivery& delivery : move.deliveries) {
    std::ranges::stable_sort(delivery.passages, {}, [](const Passage& one) {
      // A definition in an `-inl.h` follows its class.
      const bool isApart = one.symbol->parent != 0 && one.symbol->file != one.extent.file;
      return std::tuple(isCppSource(one.extent.file), isApart && isHeader(one.extent.file),
                        one.extent.file, one.extent.span.begin);
    });
    if (isHeader(delivery.file)) decideLinkage(delivery, evidence);
    checkDelivery(delivery, move, evidence, move.refusals);
  }
  return move;
}

}  // namespace rehome
