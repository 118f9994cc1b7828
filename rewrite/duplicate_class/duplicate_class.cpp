// A base class that takes the members which several classes have alike.
#include "rewrite/duplicate_class/duplicate_class.h"

#include <optional>
#include <set>
#include <utility>

#include "rewrite/duplicate_class/base_constructors.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/hint_planner.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class CommonBasePlanner {
 public:
  CommonBasePlanner(const CommonBase& base, const Units& units, Draft& draft)
      : base_(base),
        model_(base.model()),
        evidence_(draft.evidence),
        draft_(draft),
        text_(evidence_.text(model_.symbol->file)),
        body_(*model_.symbol, evidence_),
        standard_(units.standardOf(model_.symbol->file)),
        placement_(choosePlacement()),
        moved_(model_.symbol->file, text_) {}

  void plan() {
    for (const auto& [index, value] : base_.defaults) {
      const Offset end = text_.tokenAt(model_.shared[index].symbol->offset).end();
      moved_.replace({end, end}, " = " + value);
      if (value == "NULL") draft_.includes.needStandardHeader(placement_.file(), "cstddef");
    }
    placement_.insert(definition(), draft_);
    for (std::size_t i = 0; i < model_.shared.size(); ++i) mergeMember(i);
    for (const TwinClass& twin : base_.classes) {
      derive(twin);
      for (const TwinConstructor& constructor : twin.constructors)
        callBaseConstructor(constructor, base_.name, draft_);
    }
  }

 private:
  Placement choosePlacement() const {
    std::vector<std::string> files;
    files.reserve(base_.classes.size());
    for (const TwinClass& twin : base_.classes) files.push_back(twin.symbol->file);
    if (!base_.hasOneFile()) {
      const std::string* installed = findIf(files, isInstalled);
      return Placement::inNewHeader(base_.name, installed != nullptr ? *installed : files.front(),
                                    base_.scope, files, draft_);
    }
    const bool isExternal =
        !allOf(base_.classes, [](const TwinClass& twin) { return twin.symbol->traits.isInternal; });
    return Placement::above({files.front(), model_.symbol->offset},
                            {base_.scope, true, isExternal, base_.classes.back().symbol->offset},
                            evidence_);
  }

  Text baseName(Piece::Kind kind) const {
    return Text({base_.name, kind, {model_.symbol->file, model_.body.begin}});
  }

  /// An indentation of the model, as it must be at the base's place.
  std::string shifted(std::string_view indentation) const {
    const std::size_t own = text_.indentationAt(model_.symbol->offset).size();
    return placement_.indentation() +
           std::string(indentation.substr(std::min(own, indentation.size())));
  }

  Text parent() const {
    if (model_.bases.empty()) return {};
    const Symbol& direct = evidence_.symbol(model_.facts->ancestors.front());
    provideSymbol(direct.id, placement_.place(), model_.symbol->file, draft_);
    const bool staysInScope =
        placement_.file() == model_.symbol->file && base_.scope == model_.symbol->scope;
    const Offset name = text_.tokenAt(model_.bases.begin) == "public"
                            ? text_[text_.indexAt(model_.bases.begin) + 1].offset
                            : model_.bases.begin;
    return staysInScope || direct.traits.isTemplate
               ? moved_.copy({name, model_.bases.end})
               : spell(direct, placement_.scope(), evidence_.facts);
  }

  /// A class with virtual functions wants a destructor, which must not cost it its moves.
  bool needsDestructor() const {
    const auto hasOneAndNoMove = [&](const TwinClass& twin) {
      const auto tokens = evidence_.text(twin.symbol->file).tokensIn(twin.body);
      return !contains(tokens, "&&") && anyOf(twin.facts->members, [&](SymbolId id) {
        return evidence_.symbol(id).kind == SymbolKind::Destructor;
      });
    };
    return model_.bases.empty() && allOf(base_.classes, hasOneAndNoMove) &&
           anyOf(model_.shared, [](const TwinMember& one) { return one.symbol->traits.isVirtual; });
  }

  /// The comments that only the other classes have on that member, each on a line.
  Text otherComments(std::size_t index) {
    Text comments;
    for (const TwinClass& twin : base_.classes) {
      for (const FunctionFacts* part : twin.shared[index].parts()) {
        const SourceText& text = evidence_.text(part->file);
        for (const Token& comment : text.commentsIn(layoutOf(part->extent, text).whole())) {
          if (!keptComments_.insert(oneLine(comment.text)).second || &twin == &model_) continue;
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
    const DeclarationLayout layout = layoutOf(declaration.extent, text_);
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
    Text text =
        placement_.indentation() + (isStruct ? "struct " : "class ") +
        baseName(Piece::Kind::Declares) +
        (inherited.empty() ? Text() : (isStruct ? " : " : " : public ") + inherited) +
        (text_.startsLine(model_.body.begin) ? "\n" + placement_.indentation() + "{" : " {");
    std::optional<Access> access = isStruct ? std::optional(Access::Public) : std::nullopt;
    bool isEmpty = true;
    const auto add = [&](const Text& member, Access wanted, bool isSpaced) {
      const bool isLabelled = access != wanted;
      if (!isEmpty && (isSpaced || isLabelled)) text += "\n";
      if (isLabelled) text += "\n" + shifted(body_.label(wanted));
      text += "\n" + indentation + member;
      access = wanted;
      isEmpty = false;
    };
    std::vector<Text> special = baseConstructors(base_, placement_.file(), standard_, draft_);
    if (base_.inheritsConstructors)
      special.insert(special.begin(),
                     "using " + inherited.str() +
                         "::" + evidence_.symbol(model_.facts->ancestors.front()).name + ";");
    if (needsDestructor())
      special.emplace_back("~" + base_.name + (standard_ >= 11 ? "() = default;" : "() {}"));
    bool followsSpecial = false;
    const auto addSpecial = [&] {
      followsSpecial = !special.empty();
      for (const Text& line : std::exchange(special, {})) add(line, Access::Protected, false);
    };
    Offset done = 0;
    for (std::size_t i = 0; i < model_.shared.size(); ++i) {
      const DeclarationLayout layout = layoutOf(model_.shared[i].declaration->extent, text_);
      // One declaration may hold several fields.
      if (std::exchange(done, layout.code.end) == layout.code.end) continue;
      followsSpecial = false;
      if (base_.access[i] != Access::Public) addSpecial();
      add(memberText(i), base_.access[i],
          followsSpecial || isBlankLine(text_, text_.lineOf(layout.commentBegin) - 1));
    }
    addSpecial();
    return text + "\n" + placement_.indentation() + "};";
  }

  /// The model's definition outside its class becomes the base's, where it stands.
  void mergeMember(std::size_t index) {
    const TwinMember& kept = model_.shared[index];
    const auto codeOf = [](const FunctionFacts& part) {
      return Region{part.file,
                    {part.traits.isInClass ? part.extent.begin : part.nameOffset, part.extent.end}};
    };
    std::vector<Place> places;
    for (const TwinClass& twin : base_.classes) {
      const auto parts = twin.shared[index].parts();
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const FunctionFacts& part = *parts[i];
        const SourceText& text = evidence_.text(part.file);
        places.push_back({part.file, part.nameOffset});
        draft_.plan.inherited.push_back({part.file, part.extent});
        if (&twin != &model_)
          mergeTokens(codeOf(*kept.parts()[i]), codeOf(part), evidence_.sources, draft_.plan);
        if (&part != kept.definition) {
          draft_.removals.add(part.file, layoutOf(part.extent, text).whole(),
                              part.traits.isInClass ? twin.symbol->id : 0);
          continue;
        }
        draft_.rewriterOf(part.file).replace(text[text.indexAt(part.nameOffset) - 2].span(),
                                             baseName(Piece::Kind::Names));
        draft_.plan.rehomed.push_back({part.file, part.extent});
      }
    }
    draft_.plan.redeclared.push_back(std::move(places));
  }

  void derive(const TwinClass& twin) {
    Rewriter& rewriter = draft_.rewriterOf(twin.symbol->file);
    const Text base =
        (twin.symbol->traits.isStruct ? "" : "public ") + baseName(Piece::Kind::Names);
    const Offset headEnd = rewriter.source().tokenBefore(twin.body.begin).end();
    if (twin.bases.empty()) return rewriter.replace({headEnd, headEnd}, " : " + base);
    rewriter.replace(twin.bases, base);
  }

  const CommonBase& base_;
  const TwinClass& model_;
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
  const CommonBase base = checkCommonBase(smell, evidence, units);
  throwIfAny(base.refusals);
  Draft draft(evidence, units);
  CommonBasePlanner(base, units, draft).plan();
  return std::move(draft).finish();
}

}  // namespace rehome
