#include "detect/duplicate_code/copy_search.h"

#include <set>

#include "detect/duplicate_code/repeats.h"
#include "index/syntax/declarations.h"
#include "static_checks/duplicate_code/code_shape.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A hash that is equal for tokens which may correspond in two copies. Without a parse, any plain
/// name may be a local one.
Hash roughHashAt(std::span<const Token> tokens, std::size_t index) {
  constexpr Hash kAnyLiteral = 1;
  constexpr Hash kAnyLocal = 2;
  const Token& token = tokens[index];
  if (token.kind == TokenKind::Number || token.kind == TokenKind::Quoted ||
      isOneOf(token.text, {"true", "false"}))
    return kAnyLiteral;
  if (!token.isName()) return hashOf(token.text);
  const Token& before = tokens[index - 1];
  const bool isCalled = isCalledAt(tokens, index) &&
                        (before.kind != TokenKind::Word || before == "return") &&
                        !isOneOf(before.text, {">", "*", "&"});
  return isCalled || isMemberOrQualifiedAt(tokens, index) ? hashOf(token.text) : kAnyLocal;
}

bool mayPrecedeStatement(const Token& token) {
  return token.inDirective || isOneOf(token.text, {";", "{", "}", ")", ":", "else", "do"});
}

/// A hash of the first tokens of whatever may be a statement.
std::vector<Hash> openingsIn(const CatalogueFile& file, const Sources& sources) {
  const SourceText text(sources.read(file.path).value_or(""));
  std::vector<Hash> openings;
  for (const FunctionOutline& function : file.outline.functions) {
    const auto tokens = text.tokensIn({function.body.begin - 1, function.body.end});
    std::vector<Hash> hashes(tokens.size());
    for (std::size_t i = 1; i < tokens.size(); ++i) hashes[i] = roughHashAt(tokens, i);
    for (std::size_t i = 1; i + kFewestCopyTokens <= tokens.size(); ++i) {
      if (!mayPrecedeStatement(tokens[i - 1])) continue;
      Hash window = 0;
      for (const Hash hash : std::span(hashes).subspan(i, kFewestCopyTokens))
        window = (window * 1099511628211U) ^ hash;
      openings.push_back(window);
    }
  }
  return openings;
}

std::vector<std::string> filesWithLikelyCopies(const HintSearch& search) {
  std::vector<std::pair<Hash, const CatalogueFile*>> openings;
  for (const CatalogueFile& file : search.index.catalogue().files()) {
    if (file.outline.functions.empty() || !search.mayEdit(file)) continue;
    for (const Hash opening : openingsIn(file, search.index.sources()))
      openings.emplace_back(opening, &file);
  }
  std::ranges::sort(openings);
  std::set<std::string> files;
  for (auto first = openings.begin(); first != openings.end();) {
    const std::span same(first, std::find_if(first, openings.end(), [&](const auto& one) {
                           return one.first != first->first;
                         }));
    if (same.size() > 1 &&
        anyOf(same, [&](const auto& one) { return search.wants(one.second->path); })) {
      for (const auto& [opening, file] : same) files.insert(file->path);
    }
    first += std::ssize(same);
  }
  return {files.begin(), files.end()};
}

/// What is kept of a block once its unit's facts are gone.
struct BlockSketch {
  std::string file;
  std::string header;  ///< The file that declares its function.
  Offset function = 0;
  std::vector<Span> statements;
  std::vector<Hash> shapes;
  std::vector<std::uint32_t> tokensBefore;  ///< For each statement, and for the end.
};

void sketchBlocks(const FunctionBody& body, const Evidence& evidence,
                  std::vector<BlockSketch>& sketches) {
  const CodeShape shape(body, evidence);
  const FunctionFacts& function = body.function;
  const CatalogueFile& file = *evidence.catalogue.file(function.file);
  for (const Block& block : body.facts.blocks) {
    BlockSketch sketch{.file = function.file,
                       .header = evidence.symbol(function.symbol).file,
                       .function = function.nameOffset,
                       .tokensBefore = {0}};
    for (const Statement& statement : block.statements) {
      const bool breaksRun = statement.kind == StatementKind::Label ||
                             file.suppresses(body.text.lineOf(statement.span.begin));
      sketch.statements.push_back(statement.span);
      sketch.shapes.push_back(breaksRun ? hashOf(function.file, statement.span.begin)
                                        : shape.of(statement.span));
      sketch.tokensBefore.push_back(sketch.tokensBefore.back() +
                                    std::uint32_t(body.text.tokensIn(statement.span).size()));
    }
    if (sketch.tokensBefore.back() >= kFewestCopyTokens) sketches.push_back(std::move(sketch));
  }
}

/// The files whose facts the check needs: those of the blocks, of their classes, and of any common
/// base, which may take the function.
std::vector<std::string> filesAround(const std::vector<const BlockSketch*>& blocks,
                                     const Catalogue& catalogue) {
  std::vector<std::string> files;
  std::vector<const CatalogueClass*> owners;
  for (const BlockSketch* block : blocks) {
    files.push_back(block->file);
    if (catalogue.file(block->header) != nullptr) files.push_back(block->header);
    const CatalogueFunction* function = catalogue.functionAt(block->file, block->function);
    if (function != nullptr && function->owner != nullptr) owners.push_back(function->owner);
  }
  sortUnique(owners);
  for (const CatalogueClass* owner : owners) files.push_back(owner->file->path);
  if (owners.size() > 1) {
    auto bases = owners.front()->ancestors();
    bases.push_back(owners.front());
    for (const CatalogueClass* base : bases) {
      if (!allOf(owners,
                 [&](const CatalogueClass* one) { return one == base || one->derivesFrom(*base); }))
        continue;
      auto own = base->files();
      keepFirst(own, 2);
      append(files, own);
    }
  }
  sortUnique(files);
  return files;
}

}  // namespace

std::vector<CopyGroup> findCopyGroups(const HintSearch& search) {
  constexpr std::uint32_t kLongestOverlapping = 100;
  const std::vector<std::string> files = filesWithLikelyCopies(search);
  std::vector<BlockSketch> sketches;
  search.forEachUnit(files, [&](const Unit& unit, const Evidence& evidence) {
    for (const FunctionBody& body : bodiesIn(evidence)) {
      if (std::ranges::binary_search(files, body.function.file) &&
          search.index.units().homeOf(body.function.file) == &unit &&
          search.mayChange(body, evidence))
        sketchBlocks(body, evidence, sketches);
    }
  });
  std::vector<std::vector<Hash>> sequences;
  sequences.reserve(sketches.size());
  for (BlockSketch& sketch : sketches) sequences.push_back(std::move(sketch.shapes));

  std::vector<CopyGroup> groups;
  for (const Repeat& repeat : findRepeats(sequences, kLongestOverlapping)) {
    const auto& tokensBefore = sketches[repeat.starts.front().sequence].tokensBefore;
    const std::uint32_t first = repeat.starts.front().index;
    CopyGroup group{.tokens = tokensBefore[first + repeat.length] - tokensBefore[first]};
    if (group.tokens < kFewestCopyTokens) continue;
    std::vector<const BlockSketch*> blocks;
    for (const auto [sequence, index] : repeat.starts) {
      const BlockSketch& block = *blocks.emplace_back(&sketches[sequence]);
      group.sites.push_back(
          {block.file,
           {block.statements[index].begin, block.statements[index + repeat.length - 1].end}});
    }
    sortUnique(group.sites);
    if (!anyOf(group.sites, [&](const Region& site) { return search.wants(site.file); })) continue;
    group.files = filesAround(blocks, search.index.catalogue());
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace rehome
