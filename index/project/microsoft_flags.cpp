#include "index/project/microsoft_flags.h"

#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Respelling = std::pair<std::string_view, std::string_view>;

constexpr std::array kMicrosoftFlagsWithValue{Respelling{"external:I", "-isystem"},
                                              Respelling{"imsvc", "-isystem"},
                                              Respelling{"FI", "-include"},
                                              Respelling{"Fo", "-o"},
                                              Respelling{"I", "-I"},
                                              Respelling{"D", "-D"},
                                              Respelling{"U", "-U"}};

/// Empty for a flag that does not matter. Both `/GR-` and `-GR-` are cl's.
std::string respellSwitch(const std::string& word) {
  static const std::map<std::string_view, std::string> switches{{"std:c++latest", "-std=c++23"},
                                                                {"std:clatest", "-std=c2x"},
                                                                {"GR-", "-fno-rtti"},
                                                                {"J", "-funsigned-char"},
                                                                {"TP", "-xc++"},
                                                                {"MDd", "-D_DEBUG"},
                                                                {"MTd", "-D_DEBUG"},
                                                                {"Zc:char8_t", "-fchar8_t"},
                                                                {"Zc:char8_t-", "-fno-char8_t"},
                                                                {"arch:AVX", "-mavx"},
                                                                {"arch:AVX2", "-mavx2"},
                                                                {"arch:AVX512", "-mavx512f"}};
  const std::string flag = word.substr(1);
  if (const std::string* known = lookUp(switches, flag)) return *known;
  if (flag.starts_with("std:")) return "-std=" + replaceAll(flag.substr(4), "preview", "");
  if (flag.starts_with("openmp")) return "-fopenmp";
  if (flag.starts_with("clang:")) return flag.substr(6);
  // clang-cl also takes many of Clang's flags. These look like some, but mean something else.
  const bool isFalseFriend = isOneOf(flag, {"MT", "Wall", "WX", "W0", "W1", "W2", "W3", "W4"});
  return word.starts_with('-') && !isFalseFriend ? word : "";
}

}  // namespace

std::vector<std::string> fromMicrosoftSpelling(const std::vector<std::string>& words) {
  std::vector<std::string> respelled{"-fms-extensions"};
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string& word = words[i];
    // /Users/me/a.cpp undefines no macro.
    const bool isSource = (isCppSource(word) || isCSource(word)) && !hasSubstring(word, "=");
    if (isSource) continue;
    if (!word.starts_with('/') && !word.starts_with('-')) {
      respelled.push_back(word);
      continue;
    }
    const Respelling* flag = findIf(kMicrosoftFlagsWithValue, [&](const Respelling& one) {
      return word.substr(1).starts_with(one.first);
    });
    if (flag == nullptr) {
      respelled.push_back(respellSwitch(word));
      continue;
    }
    const std::string joined = word.substr(1 + flag->first.size());
    respelled.emplace_back(flag->second);
    respelled.push_back(joined.empty() && i + 1 < words.size() ? words[++i] : joined);
  }
  return respelled;
}

}  // namespace rehome
