// String literals by which a program could look a function up at run time.
#pragma once

#include <string>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// The name that a literal consists of: `Cart::add` for "Cart::add", "Cart::add(int)" and the
/// mangled "_ZN4Cart3addEi". That counts in assembly too, and without quotes, which a macro may
/// add. Empty for any other token.
std::string nameQuotedBy(const Token& token);

/// The last parts, such as `add`, of all such names. Sorted.
std::vector<std::string> quotedNamesIn(TokenView tokens);

}  // namespace rehome
