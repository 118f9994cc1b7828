#include "detect/duplicate_constant/literal_search.h"

#include <set>
#include <unordered_map>

#include "static_checks/duplicate_constant/duplicate_constant.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::vector<std::string> filesWithRepeatedLiterals(const HintSearch& search) {
  std::unordered_map<Hash, std::vector<const CatalogueFile*>> byText;
  for (const CatalogueFile& file : search.index.catalogue().files()) {
    if (!search.mayEdit(file)) continue;
    const std::string bytes = search.index.sources().read(file.path).value_or("");
    for (const Token& token : lex(bytes)) {
      const Rarity rarity = token.inDirective ? Rarity::Trivial : rarityOf(token);
      // A common value such as 16 is matched only between a source and its header.
      if (rarity != Rarity::Trivial)
        byText[hashOf(token.text, rarity == Rarity::Common ? hashOf(stemOf(file.path)) : 0)]
            .push_back(&file);
    }
  }
  std::set<std::string> files;
  for (const auto& [text, containing] : byText) {
    if (containing.size() < 2 ||
        !anyOf(containing, [&](const CatalogueFile* one) { return search.wants(one->path); }))
      continue;
    for (const CatalogueFile* file : containing) files.insert(file->path);
  }
  return {files.begin(), files.end()};
}

/// A function that is mostly literals lists data, each value of which stands for itself.
bool isTable(const FunctionBody& body) {
  constexpr std::size_t kFewestEntries = 12;
  constexpr std::size_t kMostTokensPerEntry = 12;
  const auto entries =
      std::size_t(std::ranges::count_if(body.facts.literals, [&](const Literal& literal) {
        return literal.role != LiteralRole::Printed &&
               rarityOf(body.text.tokenAt(literal.span.begin)) != Rarity::Trivial;
      }));
  return entries >= kFewestEntries &&
         body.text.tokensIn(body.function.extent).size() < entries * kMostTokensPerEntry;
}

/// As in `case 4: return 30;`.
bool isEntryOfSwitch(const Literal& literal, const SourceText& text) {
  const Token& before = text.tokenBefore(literal.span.begin);
  return before == "case" || (before == "return" && text.tokenBefore(before.offset) == ":");
}

/// A format or a pattern is read where it is used, and a word of C++ is its own best name.
bool isCodeOrPattern(const Literal& literal, std::string_view quoted) {
  const std::string_view text = quoted.substr(1, quoted.size() - 2);
  return text.find_first_of("%|") != std::string_view::npos ||
         isOneOf(literal.partner, {"pattern", "regex"}) || text.starts_with("std::") ||
         text.starts_with("__") || text.ends_with("_t") || allOf(split(text, " "), isKeyword);
}

std::string signBeside(const Literal& literal, const SourceText& text) {
  const auto isSign = [](const Token& token) {
    return isOneOf(token.text, {"<", "<=", ">", ">=", "==", "!=", "*", "*=", "/", "/=", "%",
                                "%=", "+", "+=", "-", "-="});
  };
  const Token& before = text.tokenBefore(literal.span.begin);
  const Token& after = text.tokenAt(text.tokenAt(literal.span.begin).end());
  if (isSign(before) || !isSign(after)) return std::string(before.text);
  // `5 < n` is `n > 5`.
  if (after.text.starts_with('<')) return ">";
  return after.text.starts_with('>') ? "<" : std::string(after.text);
}

void addLiterals(const FunctionBody& body, const Evidence& evidence, LiteralCensus& census) {
  const FunctionFacts& function = body.function;
  const Symbol& symbol = evidence.symbol(function.symbol);
  const CatalogueFile& file = *evidence.catalogue.file(function.file);
  for (const Literal& literal : body.facts.literals) {
    const Token& token = body.text.tokenAt(literal.span.begin);
    const Rarity rarity = rarityOf(token);
    const auto isNamed = [&](const Local& local) {
      return local.traits.isConstant && local.value.contains(literal.span);
    };
    if (rarity == Rarity::Trivial || anyOf(body.facts.locals, isNamed) || literal.isFormat ||
        literal.mustStay || literal.role == LiteralRole::Element ||
        literal.role == LiteralRole::Constant || isEntryOfSwitch(literal, body.text) ||
        (literal.isString() && isCodeOrPattern(literal, token.text)) ||
        file.suppresses(body.text.lineOf(token.offset)))
      continue;
    LiteralSite site{.file = function.file,
                     .literal = literal,
                     .text = std::string(token.text),
                     .rarity = rarity,
                     .function = symbol.qualifiedName(),
                     .owner = function.owner != 0 ? symbol.scope : function.file,
                     .header = symbol.file,
                     .sign = signBeside(literal, body.text),
                     .words = tellingWordsOf(literal.partner)};
    // A name such as `bufSize` has no telling word, but still links the sites that use the whole
    // name.
    const bool isAmount = anyOf(wordsOf(literal.partner), [](const std::string& word) {
      return isOneOf(word, {"size", "count", "length"});
    });
    if (site.words.empty() && isAmount &&
        (literal.role == LiteralRole::Compared || literal.role == LiteralRole::Operand))
      site.words = {join(wordsOf(literal.partner), " ")};
    // The purpose of an argument is its callee, and two arguments of one function need not mean the
    // same.
    if (literal.role != LiteralRole::Argument &&
        (site.words.empty() || literal.role == LiteralRole::Operand))
      append(site.words, tellingWordsOf(literal.purpose));
    sortUnique(site.words);
    census.byText[site.text].sites.push_back(std::move(site));
  }
}

}  // namespace

LiteralCensus takeLiteralCensus(const HintSearch& search) {
  const std::vector<std::string> files = filesWithRepeatedLiterals(search);
  LiteralCensus census;
  search.forEachUnit(files, [&](const Unit& unit, const Evidence& evidence) {
    std::vector<std::string> own = search.index.units().filesOf(unit);
    std::erase_if(
        own, [&](const std::string& file) { return !std::ranges::binary_search(files, file); });
    for (const FunctionBody& body : bodiesIn(evidence)) {
      if (contains(own, body.function.file) && search.mayChange(body, evidence) && !isTable(body))
        addLiterals(body, evidence, census);
    }
    for (const std::string& file : own) {
      for (const KnownConstant& constant : constantsIn(file, evidence)) {
        const std::string text(evidence.text(file).slice(constant.literal.span));
        census.byText[text].constants.push_back({constant.literal, constant.name});
        if (constant.symbol != nullptr &&
            (wordsOf(constant.name).size() > 1 || constant.name != toLower(constant.name)))
          census.stylesByFile[file].push_back(styleOf(constant.name));
      }
    }
  });
  for (auto& [text, value] : census.byText) {
    const auto placeOf = [](const LiteralSite& site) {
      return std::tie(site.file, site.literal.span);
    };
    std::ranges::stable_sort(value.sites, {}, placeOf);
    // A template is read once more for each explicit instantiation.
    value.sites.erase(std::ranges::unique(value.sites, {}, placeOf).begin(), value.sites.end());
    std::ranges::sort(value.constants, {}, &ConstantSite::literal);
  }
  return census;
}

}  // namespace rehome
