// Who owns a text and under what licence, by what it says of itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rehome {

struct Notice {
  std::vector<std::string> holders;  ///< "Acme Inc." for `Copyright (c) 2020 Acme Inc.`
  std::string licence;               ///< A family, such as "MIT" or "GPL"; empty if unknown.
};

/// Reads the comments at the top of a source, or a licence file.
Notice noticeIn(std::string_view text);

/// The words that tell one holder from another: "acme" of "Acme Software Inc.".
std::vector<std::string> tellingWordsOfHolder(std::string_view holder);

}  // namespace rehome
