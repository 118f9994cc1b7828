// Text that remembers where each byte came from, so that verification can ask of any name in the
// result what it meant before.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/source_text.h"
#include "support/place.h"

namespace rehome {

struct Piece {
  enum class Kind : std::uint8_t {
    Fresh,
    Copy,       ///< Byte for byte from `place` on.
    StandsFor,  ///< A new spelling of the name at `place`, which must mean the same.
    Names,      ///< A new name, which must refer to the declaration at `place`.
    Declares,   ///< A new declaration, which may take the place of the one at `place`.
  };

  std::string text;
  Kind kind = Kind::Fresh;
  Place place;
};

class Text {
 public:
  Text() = default;
  Text(std::string fresh) : Text(Piece{std::move(fresh)}) {}
  Text(const char* fresh) : Text(std::string(fresh)) {}
  explicit Text(Piece piece);

  static Text copy(const std::string& file, const SourceText& source, Span span);

  const std::vector<Piece>& pieces() const { return pieces_; }
  std::string str() const;
  Offset size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool holdsCopyOf(const Place& place) const;

  Text& operator+=(const Text& more);
  friend Text operator+(Text first, const Text& second) { return first += second; }
  Text slice(Span span) const;
  void replace(Span span, const Text& with);

  /// Replaces the indentation `from` at the start of each line after the first. Blank lines,
  /// directives and the insides of string literals stay.
  void reindent(std::string_view from, std::string_view to);
  void setLineEnds(std::string_view lineEnd);

 private:
  std::vector<Piece> pieces_;
  Offset size_ = 0;
};

}  // namespace rehome
