// The JSON library copies and compares by recursion, so a deeply nested value would overflow the
// stack. Text passes through here before it is parsed.
#pragma once

#include <string>
#include <string_view>

#include "support/os/files.h"

namespace rehome {

/// The text up to where it nests more than 100 deep, which no parser then accepts.
std::string_view withoutDeepNesting(std::string_view text);

/// Replaces with U+FFFD what a strict parser rejects in a string: bytes that are not UTF-8, and
/// half of a surrogate pair such as `\ud83d`.
std::string withValidCharacters(std::string_view text);

/// As readTextFile, for up to 1 GiB. Throws Error, naming the line, if it nests too deep.
std::string readJsonFile(const Path& path);

}  // namespace rehome
