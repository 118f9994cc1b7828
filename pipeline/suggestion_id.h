// A suggestion's id follows from its code alone, so it outlives the cache and works on another
// machine. It also says where to look, so that finding it again parses only a few files.
//
//   69a7db 1 f5b 6d 7f
//   |      | |   |  check digits, by which a mistyped id fails at once
//   |      | |   tells apart suggestions whose first six digits agree
//   |      | its file
//   |      its kind
//   the short id, which is accepted too; release 0.1.0 printed only six digits
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/hash.h"

namespace rehome {

struct IdSource {
  std::string_view kind;
  std::string_view file;        ///< A search of this file finds the suggestion.
  Hash digest = 0;              ///< Of the code that it concerns. Stored ids rest on its value.
  std::string_view targetFile;  ///< Several files may each have a class of the target's name.
  std::size_t ordinal = 0;      ///< How many earlier suggestions have the same digest and file.
};

std::string makeId(const IdSource& source);
std::string shortIdOf(std::string_view id);

/// True for six or fourteen hexadecimal digits, whatever the check digits say.
bool looksLikeId(std::string_view word);

/// An id as somebody typed it. A short one may be of any kind, and lie in any file.
class SoughtId {
 public:
  /// Throws Error unless it has the form of an id, and the right check digits.
  explicit SoughtId(std::string_view typed);

  const std::string& text() const { return text_; }
  bool isShort() const;
  bool mayBeOfKind(std::string_view kind) const;
  bool mayLieIn(std::string_view file) const;
  bool matches(std::string_view id) const { return id.starts_with(text_); }

 private:
  std::string text_;
};

}  // namespace rehome
