// All that a parse depended on, outside its flags.
#pragma once

#include <string>
#include <vector>

#include "index/facts.h"

namespace rehome {

namespace clang {
class TranslationUnit;
}

struct ParseInputs {
  /// Under the paths by which it found them, with links not resolved.
  std::vector<Dependency> files;
  /// The headers that it looked for, by `#include` or `__has_include`. One in quotes is there with
  /// the folder of its includer too.
  std::vector<std::string> sought;
  std::vector<std::string> folders;  ///< Those in which it found a header.
  bool areKnown = true;              ///< False if a macro hides what `__has_include` seeks.
};

ParseInputs inputsOf(clang::TranslationUnit& unit);

}  // namespace rehome
