#include "rewrite/verify/encodings.h"

#include <algorithm>

#include "support/text.h"

namespace rehome {
namespace {

bool isBeyondAscii(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }
bool isInUtf8(std::string_view bytes) { return validUtf8(bytes) == bytes; }

}  // namespace

Refusals mixedEncodings(const Change& change, const Sources& sources) {
  for (const ChangedFile& file : change) {
    // Plain ASCII is in every encoding at once.
    if (std::ranges::none_of(file.before, isBeyondAscii)) continue;
    for (const Piece& piece : file.after.pieces()) {
      if (piece.kind != Piece::Kind::Copy || piece.place.file == file.path) continue;
      const auto letter = std::ranges::find_if(piece.text, isBeyondAscii);
      if (letter == piece.text.end() || isInUtf8(piece.text) == isInUtf8(file.before)) continue;
      const Offset offset = piece.place.offset + Offset(letter - piece.text.begin());
      return {{RefusalCode::MixedEncodings, piece.place.file,
               sources.text(piece.place.file).lineOf(offset), file.path}};
    }
  }
  return {};
}

}  // namespace rehome
