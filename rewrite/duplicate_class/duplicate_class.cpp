// A base class that takes the members which several classes have alike.
#include "rewrite/duplicate_class/duplicate_class.h"

#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "index/syntax/declarations.h"
#include "rewrite/duplicate_class/base_constructors.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/hint_planner.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class DuplicateClassPlanner {
 public:
  DuplicateClassPlanner(const DuplicateClass& duplicate, const Units& units, Draft& draft)
      : duplicate_(duplicate),
        model_(duplicate.model()),
        evidence_(draft.evidence),
        draft_(draft),
        text_(evidence_.text(model_.symbol->file)),
        body_(*model_.symbol, evidence_),
        standard_(units.standardOf(model_.symbol->file)),
        placement_(choosePlacement()),
        moved_(model_.symbol->file, text_) {}

  void plan() {
    for (const auto& [index, value] : duplicate_.defaults) {
      const Offset end = text_.tokenAt(model_.shared[index].symbol->offset).end();
      moved_.replace({end, end}, " = " + value);
      if (value == "NULL") draft_.includes.needStandardHeader(placement_.file(), "cstddef");
    }
    placement_.insert(definition(), draft_);
    for (std::size_t i = 0; i < model_.shared.size(); ++i) mergeMember(i);
    for (const SimilarClass& similar : duplicate_.classes) {
      derive(similar);
      for (const SimilarConstructor& constructor : similar.constructors)
        callBaseConstructor(constructor, duplicate_.name, draft_);
    }
  }

 private:
  Placement choosePlacement() const {
    std::vector<std::string> files;
    files.reserve(duplicate_.classes.size());
    for (const SimilarClass& similar : duplicate_.classes) files.push_back(similar.symbol->file);
    if (!duplicate_.hasOneFile()) {
      const std::string* installed = findIf(files, isInstalled);
      return Placement::inNewHeader(duplicate_.name,
                                    installed != nullptr ? *installed : files.front(),
                                    duplicate_.scope, files, draft_);
    }
    const bool isExternal = !allOf(duplicate_.classes, [](const SimilarClass& similar) {
      return similar.symbol->traits.isInternal;
    });
    return Placement::above({files.front(), model_.symbol->offset},
                            {.scope = duplicate_.scope,
                             .needsScope = true,
                             .isExternal = isExternal,
                             .lastUse = duplicate_.classes.back().symbol->offset},
                            evidence_);
  }

  Text baseName(Piece::Kind kind) const {
    return Text({duplicate_.name, kind, {model_.symbol->file, model_.body.begin}});
  }

  /// An indentation of the model, as it must be at the base's place.
  std::string shifted(std::string_view indentation) const {
    const std::size_t own = text_.indentationAt(model_.symbol->offset).size();
    return placement_.indentation() +
           std::string(indentation.substr(std::min(own, indentation.size())));
  }

  /// The base that the classes have, from which the new one derives. Empty if they have none.
  Text parent() const {
    if (model_.bases.empty()) return {};
    const Symbol& direct = evidence_.symbol(model_.facts->ancestors.front());
    provideSymbol(direct.id, placement_.place(), model_.symbol->file, draft_);
    const bool staysInScope =
        placement_.file() == model_.symbol->file && duplicate_.scope == model_.symbol->scope;
    const TokenRange type = basesIn(text_, rangeOf(model_.bases, text_)).front().type;
    return staysInScope || direct.traits.isTemplate
               ? moved_.copy(TokenView(text_).spanOf(type))
               : spell(direct, placement_.scope(), evidence_.facts);
  }

  /// A base with virtual functions should have a protected destructor. That suppresses its implicit
  /// moves, so it gets one only if no class has moves to lose.
  bool needsDestructor() const {
    const auto hasOneAndNoMove = [&](const SimilarClass& similar) {
      const auto tokens = evidence_.text(similar.symbol->file).tokensIn(similar.body);
      return !contains(tokens, "&&") && anyOf(similar.facts->members, [&](SymbolId id) {
        return evidence_.symbol(id).kind == SymbolKind::Destructor;
      });
    };
    return model_.bases.empty() && allOf(duplicate_.classes, hasOneAndNoMove) &&
           anyOf(model_.shared,
                 [](const SimilarMember& one) { return one.symbol->traits.isVirtual; });
  }

  /// The comments that only the other classes have on that member, each on a line.
  Text otherComments(std::size_t index) {
    Text comments;
    for (const SimilarClass& similar : duplicate_.classes) {
      for (const FunctionFacts* part : similar.shared[index].parts()) {
        const SourceText& text = evidence_.text(part->file);
        for (const Token& comment : text.commentsIn(layoutOf(part->extent, text).whole())) {
          if (!keptComments_.insert(oneLine(comment.text)).second || &similar == &model_) continue;
          Text own = std::string(trim(comment.text));
          own.reindent(text.indentationAt(comment.offset), shifted(body_.indentation()));
          comments += own + "\n" + shifted(body_.indentation());
        }
      }
    }
    return comments;
  }

  Text memberText(std::size_t index) {
    const FunctionFacts& declaration = *model_.shared[index].declaration;
    const DeclarationLayout layout = layoutOf({declaration.file, declaration.extent}, evidence_);
    provideNames(declaration, layout.code, placement_.place(), {model_.symbol->id}, draft_);
    requalifyNames(declaration, layout.code, placement_.scope(), evidence_.facts, moved_);
    draft_.plan.rehomed.push_back({declaration.file, layout.code});
    Text text = moved_.render(layout.whole());
    text.reindent(text_.indentationAt(layout.code.begin), shifted(body_.indentation()));
    return otherComments(index) + text;
  }

  Text definition() {
    const bool isStruct = model_.symbol->traits.isStruct;
    const std::string indentation = shifted(body_.indentation());
    const Text inherited = parent();
    const std::string colon = isStruct ? " : " : " : public ";
    Text text =
        placement_.indentation() + (isStruct ? "struct " : "class ") +
        baseName(Piece::Kind::Declares) + (inherited.empty() ? Text() : colon + inherited) +
        (text_.startsLine(model_.body.begin) ? "\n" + placement_.indentation() + "{" : " {");
    std::optional<Access> access = isStruct ? std::optional(Access::Public) : std::nullopt;
    bool isEmpty = true;
    enum class Gap : std::uint8_t { None, BlankLine };
    const auto add = [&](const Text& member, Access wanted, Gap gap) {
      const bool isLabelled = access != wanted;
      if (!isEmpty && (gap == Gap::BlankLine || isLabelled)) text += "\n";
      if (isLabelled) text += "\n" + shifted(body_.label(wanted));
      text += "\n" + indentation + member;
      access = wanted;
      isEmpty = false;
    };
    std::vector<Text> special = baseConstructors(duplicate_, placement_.file(), standard_, draft_);
    if (duplicate_.inheritsConstructors)
      special.insert(special.begin(),
                     "using " + inherited.str() +
                         "::" + evidence_.symbol(model_.facts->ancestors.front()).name + ";");
    if (needsDestructor())
      special.emplace_back("~" + duplicate_.name + (standard_ >= 11 ? "() = default;" : "() {}"));
    bool followsSpecial = false;
    const auto addSpecial = [&] {
      followsSpecial = !special.empty();
      for (const Text& line : std::exchange(special, {})) add(line, Access::Protected, Gap::None);
    };
    Offset done = 0;
    for (std::size_t i = 0; i < model_.shared.size(); ++i) {
      const DeclarationLayout layout = layoutOf(model_.shared[i].declaration->extent, text_);
      // One declaration may hold several fields.
      if (std::exchange(done, layout.code.end) == layout.code.end) continue;
      followsSpecial = false;
      if (duplicate_.access[i] != Access::Public) addSpecial();
      const bool isSpaced =
          followsSpecial || isBlankLine(text_, text_.lineOf(layout.commentBegin) - 1);
      add(memberText(i), duplicate_.access[i], isSpaced ? Gap::BlankLine : Gap::None);
    }
    addSpecial();
    return text + "\n" + placement_.indentation() + "};";
  }

  /// The model's definition outside its class becomes the base's, where it stands.
  void mergeMember(std::size_t index) {
    const SimilarMember& kept = model_.shared[index];
    const auto codeOf = [](const FunctionFacts& part) {
      return Region{part.file,
                    {part.traits.isInClass ? part.extent.begin : part.nameOffset, part.extent.end}};
    };
    std::vector<Place> places;
    for (const SimilarClass& similar : duplicate_.classes) {
      const auto parts = similar.shared[index].parts();
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const FunctionFacts& part = *parts[i];
        const SourceText& text = evidence_.text(part.file);
        places.push_back({part.file, part.nameOffset});
        draft_.plan.inherited.push_back({part.file, part.extent});
        if (&similar != &model_)
          mergeTokens(codeOf(*kept.parts()[i]), codeOf(part), evidence_.sources, draft_.plan);
        if (&part != kept.definition) {
          draft_.removals.add(part.file, layoutOf({part.file, part.extent}, evidence_).whole(),
                              part.traits.isInClass ? similar.symbol->id : 0);
          continue;
        }
        const Token& className = text[innermostScopeOf(text.indexAt(part.nameOffset))];
        draft_.rewriterOf(part.file).replace(className.span(), baseName(Piece::Kind::Names));
        draft_.plan.rehomed.push_back({part.file, part.extent});
      }
    }
    draft_.plan.redeclared.push_back(std::move(places));
  }

  void derive(const SimilarClass& similar) {
    Rewriter& rewriter = draft_.rewriterOf(similar.symbol->file);
    const Text specifier =
        (similar.symbol->traits.isStruct ? "" : "public ") + baseName(Piece::Kind::Names);
    const Offset headEnd = rewriter.source().tokenBefore(similar.body.begin).end();
    if (similar.bases.empty()) return rewriter.replace({headEnd, headEnd}, " : " + specifier);
    rewriter.replace(similar.bases, specifier);
  }

  const DuplicateClass& duplicate_;
  const SimilarClass& model_;
  const Evidence& evidence_;
  Draft& draft_;
  const SourceText& text_;
  ClassBody body_;
  int standard_;
  Placement placement_;
  Rewriter moved_;
  std::set<std::string> keptComments_;
};

}  // namespace

Plan planDuplicateClass(const Smell& smell, const Evidence& evidence, const Units& units) {
  const DuplicateClass duplicate = checkDuplicateClass(smell, evidence, units);
  throwIfAny(duplicate.refusals);
  Draft draft(evidence, units);
  DuplicateClassPlanner(duplicate, units, draft).plan();
  return std::move(draft).finish();
}

}  // namespace rehome
