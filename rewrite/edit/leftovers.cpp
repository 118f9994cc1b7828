#include "rewrite/edit/leftovers.h"
#include <algorithm>
#include <set>
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "index/syntax/span_index.h"
#include "index/syntax/token_roles.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/edit/removals.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/header_contents.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/names.h"

namespace rehome {
namespace {

/// The words that stand under an #if, or in one, or in an assertion: all that a parse may not see.
std::set<std::string_view> doubtfulNamesIn(const SourceText& text) {
  std::set<std::string_view> names;
  const auto directives = directivesOf(text);
  Offset assertionEnd = 0;
  for (const Token& token : text.tokens()) {
    if (!token.isName()) continue;
    if (isDiagnosticMacro(token.text))
      assertionEnd = std::max(assertionEnd, argumentsAfter(text, token).end);
    if (token.offset < assertionEnd || conditionalDepthAt(directives, token.offset) > 0 ||
        (token.inDirective && text.tokenBefore(token.offset) != "#"))
      names.insert(token.text);
  }
  return names;
}

SpanIndex copiedPartsOf(const ChangedFile& file) {
  return SpanIndex::of(file.after.pieces(), [&](const Piece& piece) {
    const bool isCopy = piece.kind == Piece::Kind::Copy && piece.place.file == file.path;
    return Span{piece.place.offset, piece.place.offset + Offset(isCopy ? piece.text.size() : 0)};
  });
}

class Leftovers {
 public:
  Leftovers(const ChangedFile& file, const Evidence& evidence, Includes& includes)
      : file_(file),
        evidence_(evidence),
        includes_(includes),
        text_(evidence.text(file.path)),
        copied_(copiedPartsOf(file)) {
    for (const FunctionFacts* code : evidence.facts.functions()) {
      if (code->file != file.path) continue;
      code_.push_back(code);
      for (const Use& use : code->uses) {
        const Symbol& used = evidence.symbol(use.symbol);
        for (const SymbolId id : {use.symbol, use.objectClass, used.type.classId}) {
          if (id == use.symbol || stays(use.name.begin)) note(id, use.name.begin);
        }
      }
    }
    for (const MacroUse& macro : evidence.facts.file(file.path)->macros) {
      note(macro.symbol, macro.span.begin);
      if (stays(macro.span.begin))
        unresolved_.merge(
            otherExpansionsOf(evidence.symbol(macro.symbol), evidence.catalogue, evidence.sources)
                .names);
    }
    for (const Symbol* symbol : includes.neededIn(file.path)) staying_.insert(symbol);
    for (const BlindSpot& spot : evidence.facts.blindSpots(file.path)) {
      if (stays(spot.offset)) unresolved_.insert(text_.tokenAt(spot.offset).text);
    }
  }

  void addIncludes(std::vector<Span>& spans) const {
    const auto directives = directivesOf(text_);
    for (const Inclusion& inclusion : includes_.inclusionsOf(file_.path)) {
      const Directive* line = findIf(directives, [&](const Directive& one) {
        return one.name() == "include" && one.span().begin == inclusion.offset;
      });
      if (line == nullptr || !isPlainInclude(*line, inclusion) || !isLeftOver(inclusion)) continue;
      spans.push_back(line->span());
      includes_.handOver(inclusion);
    }
  }

  void addUsings(std::vector<Span>& spans) const {
    for (const UsingDirective& directive : evidence_.facts.file(file_.path)->usings) {
      const auto relies = [&](bool wantsStaying) {
        return anyOf(code_, [&](const FunctionFacts* code) {
          const auto counts = [&](Span name) {
            return !directive.span.contains(name) && stays(name.begin) == wantsStaying;
          };
          return anyOf(aliasesImportedBy(directive, *code, text_, evidence_.facts), counts) ||
                 anyOf(code->uses, [&](const Use& use) {
                   return counts(use.name) && reliesOn(directive, *code, use, evidence_);
                 });
        });
      };
      const bool isOneName =
          text_.tokenAt(text_.tokenAt(directive.span.begin).end()) != "namespace";
      const bool mayBeNeeded =
          isOneName ? unresolved_.contains(lastName(directive.name)) : !unresolved_.empty();
      const auto arrives = [&](const Symbol* symbol) { return isImportedBy(directive, *symbol); };
      if (!mayBeNeeded && stays(directive.span.begin) && relies(false) && !relies(true) &&
          !anyOf(includes_.neededIn(file_.path), arrives))
        spans.push_back(layoutOf(directive.span, text_).code);
    }
  }

  /// Such as `Teller teller;`, once `teller.convert(quote)` has become `quote.convert()`.
  void addVariables(std::vector<Span>& spans) const {
    for (const FunctionFacts* code : code_) {
      if (code->body.empty() || !stays(code->body.begin)) continue;
      for (const std::string& name : code->locals) {
        std::vector<Offset> places;
        for (const Token& token : text_.tokensIn(code->body)) {
          if (token == name) places.push_back(token.offset);
        }
        if (places.size() < 2 || !stays(places[0]) ||
            anyOf(std::span(places).subspan(1), [&](Offset use) { return stays(use); }))
          continue;
        if (const auto statement = quietDeclarationAt(places[0], *code))
          spans.push_back(*statement);
      }
    }
  }

 private:
  bool stays(Offset offset) const { return copied_.covers(offset); }

  void note(SymbolId id, Offset use) {
    const Symbol& symbol = evidence_.symbol(id);
    if (id != 0 && symbol.kind != SymbolKind::Namespace)
      (stays(use) ? staying_ : departing_).insert(&symbol);
  }

  /// Not the file's own header or its configuration, not one that a macro above may configure, and
  /// with no comment that may give a reason.
  bool isPlainInclude(const Directive& line, const Inclusion& inclusion) const {
    const CatalogueFile* header = evidence_.catalogue.file(inclusion.to);
    const bool isFirst = line.span().begin == text_[0].offset && isCppSource(file_.path);
    const auto above = text_.tokensIn({0, line.span().begin});
    const auto mayConfigure = [&](const Directive& other) {
      return other.name() == "define" && !other.isGuard && other.span().end < line.span().begin;
    };
    return line.depth == 0 && allOf(above, [](const Token& token) { return token.inDirective; }) &&
           !anyOf(directivesOf(text_), mayConfigure) &&
           text_.commentsIn({line.span().end, text_.nextLineStart(line.span().begin)}).empty() &&
           (inclusion.isSystem || (header != nullptr && header->outline.isGuarded && !isFirst &&
                                   stemOf(inclusion.to) != stemOf(file_.path)));
  }

  bool isLeftOver(const Inclusion& inclusion) const {
    const auto isProvided = [&](const Symbol* symbol) {
      return isHeaderFor(inclusion.to, *symbol);
    };
    if (!anyOf(departing_, isProvided) || anyOf(staying_, isProvided)) return false;
    const std::set<std::string> remaining = includes_.closureOf(file_.path, inclusion.to);
    std::set<std::string> lost = includes_.closureOf(inclusion.to);
    // Which library header brings another differs between libraries, so a name needs its own.
    const auto mayNeedIt = [&](const Symbol* symbol) {
      const auto isItsHeader = [&](const std::string& file) {
        return !file.starts_with('/') &&
               anyOf(includes_.inclusionsOf(file), [&](const Inclusion& one) {
                 return one.to != inclusion.to && isHeaderFor(one.to, *symbol);
               });
      };
      const bool isPortable = !inclusion.isSystem || symbol->parent != 0 || symbol->isOperator() ||
                              symbol->kind == SymbolKind::Alias || anyOf(remaining, isItsHeader);
      return lost.contains(symbol->file) && (!remaining.contains(symbol->file) || !isPortable);
    };
    if (anyOf(staying_, mayNeedIt)) return false;
    std::erase_if(lost, [&](const std::string& file) {
      return file != inclusion.to && remaining.contains(file);
    });
    return !mayDeclareAny(lost, unresolved_, evidence_) && !mayServeIncluders(lost) &&
           !mayDefineForOthers(lost, remaining) && !definesTestedMacro(lost, remaining);
  }

  /// A unit that loses a definition still compiles, and then fails to link or skips some work.
  bool mayDefineForOthers(const std::set<std::string>& lost,
                          const std::set<std::string>& remaining) const {
    const auto isNeeded = [&](const CatalogueFunction& function) {
      if (!lost.contains(function.file->path)) return false;
      if (function.owner != nullptr) return !lost.contains(function.owner->file->path);
      return anyOf(evidence_.catalogue.filesMentioning(function.outline->name),
                   [&](const CatalogueFile* user) {
                     return user->path != file_.path && remaining.contains(user->path);
                   });
    };
    return anyOf(lost,
                 [&](const std::string& file) { return mayEmitDefinitions(file, evidence_); }) ||
           anyOf(evidence_.catalogue.functions(), isNeeded);
  }

  bool definesTestedMacro(const std::set<std::string>& lost,
                          const std::set<std::string>& remaining) const {
    std::set<std::string_view> tested;
    for (const std::string& file : remaining) {
      if (evidence_.catalogue.file(file) == nullptr) continue;
      const SourceText& text = evidence_.text(file);
      for (const std::string_view name : macrosTestedAt(directivesOf(text), {0, text.size()}))
        tested.insert(name);
    }
    return !tested.empty() && anyOf(lost, [&](const std::string& file) {
      return anyOf(macrosDefinedBy(directivesOf(evidence_.text(file))),
                   [&](const std::string& name) { return tested.contains(name); });
    });
  }

  /// Verification shows what the includers need in this configuration, but not in others.
  bool mayServeIncluders(const std::set<std::string>& lost) const {
    if (isCppSource(file_.path)) return false;
    return anyOf(evidence_.reach().possibleIncludersOf(file_.path), [&](const std::string& user) {
      const Unit* home = evidence_.units.homeOf(user);
      if (home == nullptr || !home->isListed) return true;
      return user != file_.path &&
             mayDeclareAny(lost, doubtfulNamesIn(evidence_.text(user)), evidence_);
    });
  }

  /// The statement, if it declares only that variable, and making or destroying it does nothing.
  std::optional<Span> quietDeclarationAt(Offset name, const FunctionFacts& code) const {
    const Token& first = text_.tokenAt(text_.lineStart(name));
    const std::size_t last = endOfDeclaration(text_, text_.indexAt(name));
    const Span statement{first.offset, text_[last].end()};
    const auto tokens = text_.tokensIn(statement);
    const bool isIndirect = isOneOf(text_.tokenBefore(name).text, {"*", "&"});
    const auto isPlainToken = [&](const Token& token) {
      return stays(token.offset) && !token.inDirective &&
             macrosAround(file_.path, token.offset, evidence_.facts).empty() &&
             (token.kind != TokenKind::Punctuation ||
              isOneOf(token.text, {"=", "*", "&", "::", ".", "->", "(", ")", "{", "}", ";"})) &&
             (token.kind != TokenKind::Word || token.isName() ||
              isOneOf(token.text, {"const", "auto", "this"}));
    };
    const auto isQuiet = [&](const Use& use) {
      const Symbol& used = evidence_.symbol(use.symbol);
      const bool runs = used.isFunction() || used.kind == SymbolKind::Constructor;
      const Symbol& made =
          used.kind == SymbolKind::Class ? used : evidence_.symbol(used.type.classId);
      const bool isValue = used.type.holding == Holding::Value && (!isIndirect || runs);
      return !statement.contains(use.name.begin) ||
             ((!runs || (used.effect != Effect::Writes && !used.traits.isSystem)) &&
              (made.id == 0 || made.traits.isPlainData || !isValue) &&
              !(runs && mayRunOtherCode(used, evidence_)) &&
              !(isValue && mayRunOtherCode(made, evidence_)));
    };
    const bool isQuietStatement = isOneOf(text_.tokenBefore(first.offset).text, {";", "{", "}"}) &&
                                  text_[last] == ";" &&
                                  declaresLocalAt(text_, text_.indexAt(name)) &&
                                  std::count(tokens.begin(), tokens.end(), "=") <= 1 &&
                                  std::count(tokens.begin(), tokens.end(), ";") == 1 &&
                                  allOf(tokens, isPlainToken) && allOf(code.uses, isQuiet);
    return isQuietStatement ? std::optional(statement) : std::nullopt;
  }

  const ChangedFile& file_;
  const Evidence& evidence_;
  Includes& includes_;
  const SourceText& text_;
  SpanIndex copied_;
  std::vector<const FunctionFacts*> code_;
  std::set<const Symbol*> departing_;
  std::set<const Symbol*> staying_;
  std::set<std::string_view> unresolved_;  ///< Names that stay, and that no parse explains.
};

}  // namespace

std::vector<Edit> removeLeftovers(const Change& change, Tidying tidying, const Evidence& evidence,
                                  Includes& includes) {
  std::vector<Edit> edits;
  for (const ChangedFile& file : change) {
    if (file.isNew() || evidence.facts.file(file.path) == nullptr) continue;
    const Leftovers leftovers(file, evidence, includes);
    const bool isUnit =
        isCppSource(file.path) && evidence.reach().includersOf(file.path).size() == 1;
    std::vector<Span> spans;
    if (isUnit ||
        (tidying == Tidying::HeadersToo && isHeader(file.path) && !isInstalled(file.path)))
      leftovers.addIncludes(spans);
    if (isUnit) leftovers.addUsings(spans);
    leftovers.addVariables(spans);
    Removals removals(evidence);
    for (const Span span : spans) removals.add(file.path, span, 0);
    append(edits, removals.edits());
  }
  return edits;
}

}  // namespace rehome
