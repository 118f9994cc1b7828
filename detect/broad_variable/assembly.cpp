#include "detect/broad_variable/assembly.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "index/project/project_files.h"
#include "index/project/unparsed_files.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// What is in the parentheses of `asm volatile (...)` or `alias(...)`.
std::span<const Token> assemblyAfter(const SourceText& text, const Token& keyword) {
  const Token* last = &keyword;
  while (text.tokenAt(last->end()).kind == TokenKind::Word) last = &text.tokenAt(last->end());
  return text.tokensIn(argumentsAfter(text, *last));
}

/// The tokens that follow the keywords, and the macros that wrap one, such as `#define ASM asm`.
std::vector<Token> writtenAssembly(const Catalogue& catalogue, const Sources& sources) {
  std::vector<std::string_view> keywords{"asm",       "__asm",         "__asm__",     "alias",
                                         "__alias__", "weakref",       "__weakref__", "dlsym",
                                         "dlvsym",    "GetProcAddress"};
  std::vector<Token> tokens;
  for (std::size_t next = 0; next < keywords.size(); ++next) {
    const std::string_view keyword = keywords[next];
    for (const CatalogueFile* file : catalogue.filesMentioning(keyword)) {
      const SourceText& text = sources.text(file->path);
      const std::vector<Directive> directives = directivesOf(text);
      for (const Token& token : text.tokens()) {
        if (token != keyword) continue;
        const auto assembly = assemblyAfter(text, token);
        tokens.insert(tokens.end(), assembly.begin(), assembly.end());
        // A macro with a fixed text, such as `asm("int3")`, passes nothing on to the assembler.
        if (!assembly.empty() && std::ranges::none_of(assembly, &Token::isName)) continue;
        for (const Directive& line : directives) {
          if (line.name() == "define" && line.span().contains(token.offset) &&
              !contains(keywords, line.word(2)))
            keywords.push_back(line.word(2));
        }
      }
    }
  }
  return tokens;
}

/// By any of its suffixes, so that a template such as `link.ld.in` counts too.
bool isForAssemblerOrLinker(const std::string& path) {
  static const auto suffixes = split(
      "s sx asm nasm yasm masm ld lds ldscript x icf sct lcf def exp ver sym symbols map", " ");
  const std::string name = toLower(Path(path).filename().string());
  const auto parts = split(name, ".");
  return anyOf(std::span(parts).subspan(1),
               [](std::string_view suffix) { return contains(suffixes, suffix); });
}

}  // namespace

AssemblyText::AssemblyText(const Catalogue& catalogue, const Sources& sources) {
  for (const std::string& path : listFiles(sources.root(), {}).others) {
    if (isForAssemblerOrLinker(path))
      files_ += searchableText(sources.read(path).value_or("")).value_or("") + "\n";
  }
  for (std::vector<Token> pending = writtenAssembly(catalogue, sources); !pending.empty();) {
    const Token token = pending.back();
    pending.pop_back();
    if (token.kind == TokenKind::Quoted) strings_ += token.text;
    if (!token.isName() || !words_.emplace(token.text).second) continue;
    for (const CatalogueFile& file : catalogue.files()) {
      if (!std::ranges::binary_search(file.outline.macros, token.text)) continue;
      for (const Directive& line : directivesOf(sources.text(file.path))) {
        if (line.word(2) == token.text)
          pending.insert(pending.end(), line.macroBody().begin(), line.macroBody().end());
      }
    }
  }
}

bool AssemblyText::mayLinkAgainst(const std::string& variable) const {
  return lineWithWord(files_, variable) != 0 || lineWithWord(files_, "_" + variable) != 0 ||
         hasSubstring(files_, std::to_string(variable.size()) + variable);
}

bool AssemblyText::mayName(const std::string& variable) const {
  return words_.contains(variable) || hasSubstring(strings_, variable);
}

}  // namespace rehome
