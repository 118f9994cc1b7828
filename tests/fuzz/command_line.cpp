// What people and build systems type: shell words, compiler flags, signatures and globs.
#include "index/project/compile_flags.h"
#include "pipeline/lookup/signature.h"
#include "support/shard.h"
#include "support/text.h"
#include "tests/fuzz/fuzz.h"

void rehome::fuzz(std::string_view input) {
  require(shellWords(shellQuoted(input)) == std::vector{std::string(input)});
  const std::string clean = printable(input);
  require(validUtf8(clean) == clean && !hasSubstring(clean, "\x1b"));
  readSignature(std::string(input));
  matchesGlob("a/b/c/d.cpp", input);
  if (const auto shard = readShard(input)) require(shard->index < shard->count);
  if (hasSubstring(input, "@")) return;  // A response file would be read from this machine.
  const CompileFlags flags = readCommandLine(shellWords(input), "/nowhere");
  for (const std::string& word : flags.searchPaths) require(searchFolder(word).is_absolute());
  for (std::size_t i = 0; i < flags.options.size(); ++i) {
    if (flags.options[i] != "-Xclang") continue;
    require(flags.options.at(i + 1) == "-include" || flags.options.at(i + 1) == "-imacros");
    i += 3;
  }
}
