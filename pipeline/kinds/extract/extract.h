#pragma once

#include "pipeline/kinds/kinds.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

extern const SuggestionKind kExtractMethodKind;

/// The functions of the hosts that may get a suggestion, one unit's at a time.
void forEachBody(const Search& search, Session& session, SuggestResult& counts,
                 const std::function<void(const FunctionBody&, const Evidence&)>& visit);

}  // namespace rehome
