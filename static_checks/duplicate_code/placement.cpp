// Where a function can stand so that every copy reaches it, and it reaches all that it uses.
#include "static_checks/duplicate_code/duplicate_code.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

class HomeChooser {
 public:
  HomeChooser(DuplicateCode& duplicate, const Evidence& evidence, const Units& units)
      : duplicate_(duplicate), copies_(duplicate.copies), evidence_(evidence), units_(units) {}

  void choose() {
    const bool needsClass = anyOf(copies_, [](const Extraction& one) { return one.needsClass; });
    const bool hasOneFile = allHave(&FunctionFacts::file);
    const Symbol* state =
        hasOneFile ? nullptr
                   : perUnitStateIn(first(), duplicate_.model().fragment.span(), evidence_);
    if (state != nullptr) return refuse("each of their units has its own `" + state->name + "`");
    const bool hasOneOwner = allHave(&FunctionFacts::owner) && first().owner != 0;
    const bool isMemberAnyway =
        anyOf(copies_, [](const Extraction& one) { return one.home != Home::FileLocal; });
    if (hasOneOwner && (isMemberAnyway || !hasOneFile)) return chooseOwner();
    if (needsClass) return chooseBase();
    if (!allHave(&FunctionFacts::symbol) && anyOf(copies_, [&](const Extraction& one) {
          return evidence_.symbol(one.body().function.owner).traits.isTemplate;
        }))
      return refuse("they lie in different templates");
    duplicate_.scope = namespaceAround(first());
    for (Extraction& copy : copies_) {
      duplicate_.scope =
          std::string(commonScope(duplicate_.scope, namespaceAround(copy.body().function)));
      copy.home = Home::FileLocal;
    }
    duplicate_.home = allHave(&FunctionFacts::symbol) ? FunctionHome::AsAlone : FunctionHome::File;
    if (!hasOneFile || (isHeader(first().file) && duplicate_.home == FunctionHome::File))
      chooseHeader();
  }

 private:
  const FunctionFacts& first() const { return duplicate_.model().body().function; }

  template <class Value>
  bool allHave(Value FunctionFacts::* field) const {
    return allOf(copies_, [&](const Extraction& one) {
      return one.body().function.*field == first().*field;
    });
  }

  std::string namespaceAround(const FunctionFacts& function) const {
    return function.traits.isFriend
               ? function.enclosingNamespace
               : namespaceOf(evidence_.symbol(function.symbol), evidence_.facts);
  }

  void refuse(std::string why) {
    const Fragment& last = copies_.back().fragment;
    duplicate_.refusals.push_back(
        last.refusal(RefusalCode::NoSharedPlace, last.span().begin, std::move(why)));
  }

  /// Makes the first copy that suits the model. False if none does.
  template <class Predicate>
  bool chooseModel(Predicate suits) {
    const auto found = std::ranges::find_if(
        copies_, [&](const Extraction& one) { return suits(one.body().function); });
    if (found == copies_.end()) return false;
    std::rotate(copies_.begin(), found, found + 1);
    return true;
  }

  bool allReach(const std::string& header) const {
    return isHeader(header) && allOf(copies_, [&](const Extraction& one) {
             return evidence_.graph.reaches(one.body().function.file, header);
           });
  }

  bool allLinkAgainst(const std::string& source) const {
    return isCppSource(source) && allOf(copies_, [&](const Extraction& one) {
             const std::string& file = one.body().function.file;
             return isCppSource(file) && units_.areBuiltAlike(file, source);
           });
  }

  void unifyMembers() {
    const bool needsObject =
        anyOf(copies_, [](const Extraction& one) { return one.home == Home::Member; });
    const bool isConst = anyOf(copies_, [](const Extraction& one) { return one.isConst; });
    for (Extraction& copy : copies_) {
      copy.home = needsObject ? Home::Member : Home::StaticMember;
      copy.isConst = needsObject && isConst;
    }
  }

  void chooseOwner() {
    unifyMembers();
    if (allHave(&FunctionFacts::file)) return;
    if (!chooseModel([&](const FunctionFacts& one) { return allReach(one.file); }) &&
        !allLinkAgainst(first().file))
      refuse("their files are not built into the same programs");
  }

  /// Chooses the nearest common base that has every member which the statements use.
  void chooseBase() {
    const Extraction& model = duplicate_.model();
    const ClassFacts* owner = evidence_.facts.classFacts(first().owner);
    const auto serves = [&](SymbolId base) {
      const auto derives = [&](const Extraction& one) {
        return evidence_.facts.isSameOrDerived(one.body().function.owner, base);
      };
      return allOf(copies_, derives) && allOf(first().uses, [&](const Use& use) {
               if (!model.fragment.text.contains(use.name.begin)) return true;
               const Symbol& member = evidence_.symbol(use.symbol);
               if (use.subject == Subject::This) return use.role == Role::MemberAccess;
               return use.isOnThis() ? evidence_.facts.isSameOrDerived(base, member.parent)
                                     : canAccess(member, base, use.objectClass, evidence_.facts);
             });
    };
    std::vector<SymbolId> bases{first().owner};
    if (owner != nullptr) append(bases, owner->ancestors);
    const SymbolId* base = findIf(bases, serves);
    const CatalogueClass* known =
        base != nullptr ? evidence_.catalogued(evidence_.symbol(*base)) : nullptr;
    if (known == nullptr || known->file->role != FileRole::Own || known->outline->isTemplate ||
        evidence_.facts.classFacts(*base) == nullptr)
      return refuse("they need the members of their classes, and no base class could take them");
    unifyMembers();
    duplicate_.home = FunctionHome::BaseClass;
    duplicate_.base = *base;
    // The definition goes to the base's source file if all copies link against it, else into the
    // class's body.
    duplicate_.file = known->file->path;
    for (const CatalogueFunction* function : known->functions) {
      const std::string& file = function->file->path;
      if (evidence_.facts.file(file) != nullptr && allLinkAgainst(file)) duplicate_.file = file;
    }
    if (!model.options.name.empty() && known->member(model.options.name) != nullptr)
      duplicate_.refusals.push_back(
          {RefusalCode::NameInUse, known->file->path, known->outline->line,
           "`" + model.options.name + "` is already a member of " + known->name});
  }

  void chooseHeader() {
    const auto declaringHeader = [&](const FunctionFacts& one) {
      return evidence_.symbol(one.symbol).file;
    };
    const auto isInternal = [&](const FunctionFacts& one) {
      const std::string header = declaringHeader(one);
      const CatalogueFile* file = evidence_.catalogue.file(header);
      return file != nullptr && file->role == FileRole::Own &&
             isInstalled(header) == isInstalled(one.file);
    };
    if (chooseModel([&](const FunctionFacts& one) { return allReach(one.file); })) {
      duplicate_.file = first().file;
    } else if (chooseModel([&](const FunctionFacts& one) {
                 return isInternal(one) && allReach(declaringHeader(one)) &&
                        allLinkAgainst(one.file);
               })) {
      duplicate_.home = FunctionHome::Declared;
      duplicate_.file = declaringHeader(first());
    } else {
      // An installed header must not need one that is not.
      chooseModel([](const FunctionFacts& one) { return isInstalled(one.file); });
      duplicate_.home = FunctionHome::NewHeader;
    }
    const std::string& name = duplicate_.model().options.name;
    if (name.empty()) return;
    if (auto refusal = whyHeaderCannotTake(name, duplicate_.file, evidence_))
      duplicate_.refusals.push_back(std::move(*refusal));
  }

  DuplicateCode& duplicate_;
  std::vector<Extraction>& copies_;
  const Evidence& evidence_;
  const Units& units_;
};

}  // namespace

void decideFunctionHome(DuplicateCode& duplicate, const Evidence& evidence, const Units& units) {
  HomeChooser(duplicate, evidence, units).choose();
}

}  // namespace rehome
