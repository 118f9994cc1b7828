// From a ranked run of statements to the suggestion that users see.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "detect/extract/extract.h"
#include "detect/extract/function_names.h"
#include "pipeline/suggestion.h"

namespace rehome {

constexpr std::string_view kExtractMethod = "extract-method";

/// `target` is null for the extraction alone.
std::string idOfFragment(const Fragment& fragment, const CatalogueClass* target,
                         const Evidence& evidence);

Suggestion suggestionOfFragment(const ExtractCandidate& candidate, const ProposedName& proposed,
                                const Evidence& evidence);

/// The same suggestion followed by a move, if the statements work on another class.
std::optional<Suggestion> withMove(Suggestion suggestion, const Extraction& extraction,
                                   const Evidence& evidence);

}  // namespace rehome
