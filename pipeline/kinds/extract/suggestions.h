// From a ranked run of statements to the suggestion that users see.
#pragma once

#include <string>
#include <string_view>

#include "detect/extract/envy.h"
#include "detect/extract/function_names.h"
#include "detect/extract/worth.h"
#include "pipeline/suggestion.h"

namespace rehome {

constexpr std::string_view kExtractMethod = "extract-method";

/// `target` is null for the extraction alone.
std::string idOfFragment(const Fragment& fragment, const CatalogueClass* target,
                         const Evidence& evidence);

Suggestion suggestionOfFragment(const ExtractCandidate& candidate, const Worth& worth,
                                const ProposedName& proposed, const Evidence& evidence);

/// The same suggestion followed by a move to the class that the statements work on.
Suggestion withMove(Suggestion suggestion, const Fragment& fragment, const Envy& envy,
                    const Evidence& evidence);

}  // namespace rehome
