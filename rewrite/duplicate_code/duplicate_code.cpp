// One function in the place of several copies of some statements.
#include "rewrite/duplicate_code/duplicate_code.h"

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/specifiers.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/extract/extract.h"
#include "rewrite/extract/extracted_text.h"
#include "rewrite/hint_planner.h"
#include "static_checks/duplicate_code/duplicate_code.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

class DuplicateCodePlanner {
 public:
  DuplicateCodePlanner(const DuplicateCode& duplicate, Draft& draft)
      : duplicate_(duplicate),
        model_(duplicate.model()),
        origin_(model_.body().function),
        evidence_(draft.evidence),
        draft_(draft),
        parts_(model_, model_, evidence_),
        inherited_(origin_, model_.fragment.text.begin, evidence_) {}

  void plan() {
    for (const Extraction& copy : duplicate_.copies) {
      const std::string& file = copy.body().function.file;
      const ExtractedText parts(copy, model_, evidence_);
      parts.replaceFragment(draft_.plan);
      if (parts.evaluation() != parts_.evaluation())
        throw CannotEdit(copy.fragment.refusal(RefusalCode::UnlikeCopies,
                                               copy.fragment.span().begin,
                                               "only some of their functions are constexpr"));
      if (!inherited_.compilesLike({copy.body().function, copy.fragment.text.begin, evidence_}))
        throw CannotEdit(
            copy.fragment.refusal(RefusalCode::UnlikeCopies, copy.fragment.span().begin,
                                  "their functions have different attributes or pragmas"));
      if (&copy != &model_)
        mergeTokens({origin_.file, model_.fragment.span()}, {file, copy.fragment.span()},
                    evidence_.sources, draft_.plan);
      files_.push_back(file);
    }
    switch (duplicate_.home) {
      case FunctionHome::AsAlone: return addExtractedFunction(model_, draft_);
      case FunctionHome::BaseClass: return addToBase();
      case FunctionHome::File: return addToFile();
      case FunctionHome::Declared: return addWithDeclaration();
      case FunctionHome::NewHeader:
        return define(Placement::inNewHeader(model_.options.name, origin_.file, duplicate_.scope,
                                             files_, draft_),
                      Linkage::Inline);
    }
  }

 private:
  enum class Linkage : std::uint8_t { Plain, Static, Inline };

  ExtractedText::Setting settingAt(const Placement& placement) const {
    return {.file = placement.file(),
            .resultScope = placement.scope(),
            .scope = placement.scope(),
            .indentation = placement.indentation()};
  }

  void provideSignature(const Place& to) {
    for (const SpelledType* type : parts_.types()) {
      for (const SymbolId id : type->named) provideSymbol(id, to, origin_.file, draft_);
    }
    for (const std::string& header : parts_.standardHeaders())
      draft_.includes.needStandardHeader(to.file, header);
  }

  void provideStatements(const Place& to, const std::vector<SymbolId>& atHand) {
    provideNames(origin_, model_.fragment.span(), to, atHand, draft_);
    for (const SharedDeclaration& one : model_.copiedIn)
      provideNames(origin_, one.statement, to, atHand, draft_);
  }

  void define(const Placement& placement, Linkage linkage) {
    ExtractedText::Setting setting = settingAt(placement);
    checkSamePragmas(origin_, placement.place(), evidence_);
    setting.specifiers = inherited_.ofOnlyDeclaration({.isStatic = linkage == Linkage::Static,
                                                       .isInline = linkage == Linkage::Inline &&
                                                                   parts_.evaluation().empty() &&
                                                                   !parts_.isTemplate(),
                                                       .evaluation = parts_.evaluation()});
    parts_.leaveFor(placement.scope());
    provideSignature(placement.place());
    provideStatements(placement.place(), {});
    placement.insert(setting.indentation + parts_.definition(setting, draft_.plan), draft_);
  }

  void addToFile() {
    Placement::Wish wish{duplicate_.scope};
    if (isHeader(origin_.file)) {
      wish.needsScope = true;
      wish.isExternal =
          anyOf(files_, [&](const std::string& file) { return file != origin_.file; });
      return define(Placement::above({origin_.file, origin_.nameOffset}, wish, evidence_),
                    Linkage::Inline);
    }
    wish.lastUse = duplicate_.copies.back().fragment.span().begin;
    const Placement placement =
        Placement::above({origin_.file, origin_.nameOffset}, wish, evidence_);
    define(placement, placement.isAnonymous() ? Linkage::Plain : Linkage::Static);
  }

  void addWithDeclaration() {
    const Placement::Wish wish{.scope = duplicate_.scope, .needsScope = true, .isExternal = true};
    const Placement header = Placement::below(
        {duplicate_.file, evidence_.symbol(origin_.symbol).offset}, wish, evidence_);
    ExtractedText::Setting setting = settingAt(header);
    setting.isDefinition = false;
    setting.specifiers = inherited_.ofOnlyDeclaration({.evaluation = parts_.evaluation()});
    provideSignature(header.place());
    header.insert(setting.indentation + parts_.signature(setting, ";"), draft_);
    define(Placement::above({origin_.file, origin_.nameOffset}, wish, evidence_), Linkage::Plain);
  }

  void addToBase() {
    const Symbol& base = evidence_.symbol(duplicate_.base);
    const NameScope inClass = scopeAt(base.file, base.offset, base.id, evidence_);
    const std::string specifiers = inherited_.ofOnlyDeclaration(
        {.isStatic = model_.home == Home::StaticMember, .evaluation = parts_.evaluation()});
    ExtractedText::Setting setting{.file = base.file,
                                   .resultScope = inClass,
                                   .scope = inClass,
                                   .specifiers = specifiers,
                                   .indentation = ClassBody(base, evidence_).indentation(),
                                   .isDefinition = duplicate_.file == base.file};
    parts_.leaveFor(inClass);
    draft_.plan.inherited.push_back({origin_.file, model_.fragment.text});
    if (setting.isDefinition) {
      const Place end{base.file, evidence_.facts.classFacts(base.id)->extent.end};
      checkSamePragmas(origin_, end, evidence_);
      provideSignature(end);
      provideStatements(end, {base.id});
      return parts_.addTo(base, parts_.definition(setting, draft_.plan), Access::Protected,
                          draft_.plan);
    }
    parts_.addTo(base, parts_.signature(setting, ";"), Access::Protected, draft_.plan);
    parts_.provideTypes(base, draft_.includes);
    for (const std::string& header : parts_.standardHeaders())
      draft_.includes.needStandardHeader(base.file, header);

    Offset last = 0;
    for (const CatalogueFunction* method : evidence_.catalogued(base)->functions) {
      if (method->file->path == duplicate_.file) last = std::max(last, method->outline->offset);
    }
    const Placement placement = Placement::below(
        {duplicate_.file, last}, {.scope = namespaceOf(base, evidence_.facts), .isExternal = true},
        evidence_);
    checkSamePragmas(origin_, placement.place(), evidence_);
    setting = settingAt(placement);
    setting.specifiers = inherited_.ofOnlyDeclaration({.evaluation = parts_.evaluation()});
    setting.scope = scopeAt(duplicate_.file, last, base.id, evidence_);
    setting.qualifier = spell(base, placement.scope(), evidence_.facts) + "::";
    provideSignature(placement.place());
    provideStatements(placement.place(), {base.id});
    placement.insert(setting.indentation + parts_.definition(setting, draft_.plan), draft_);
  }

  const DuplicateCode& duplicate_;
  const Extraction& model_;
  const FunctionFacts& origin_;
  const Evidence& evidence_;
  Draft& draft_;
  ExtractedText parts_;
  InheritedSpecifiers inherited_;
  std::vector<std::string> files_;
};

}  // namespace

Plan planDuplicateCode(const Smell& smell, const Evidence& evidence, const Units& units) {
  std::deque<FunctionBody> bodies;
  const std::vector<Fragment> fragments = fragmentsAt(smell.sites, bodies, evidence);
  if (fragments.empty()) throw smellIsGone(smell, evidence);
  const DuplicateCode duplicate = checkDuplicateCode(fragments, smell.name, evidence, units);
  throwIfAny(duplicate.refusals);
  Draft draft(evidence, units);
  DuplicateCodePlanner(duplicate, draft).plan();
  return std::move(draft).finish();
}

}  // namespace rehome
