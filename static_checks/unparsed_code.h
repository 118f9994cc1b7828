#pragma once

#include "index/project/unparsed_files.h"
#include "static_checks/refusal.h"
#include "support/text.h"

namespace rehome {

/// The refusal for a possible caller that can be neither parsed nor rewritten.
inline Refusal refusalFor(const UnparsedMention& mention) {
  if (mention.line != 0)
    return {RefusalCode::CallerUnseen, mention.file, mention.line,
            "in a file that cannot be analysed"};
  return {RefusalCode::Unreadable, mention.file, 0, printablePath(mention.file)};
}

}  // namespace rehome
