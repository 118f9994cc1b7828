// The names of the files that an edit creates, in the manner of their neighbours.
#pragma once

#include <optional>
#include <string>
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// The file if it is a guarded header; else the nearest such header that it includes, or nothing.
std::string modelHeaderFor(const std::string& file, const Catalogue& catalogue,
                           const IncludeGraph& graph);

/// Beside the sibling: `tax_table.h` or `TaxTable.hpp` for `TaxTable`.
std::string headerPathFor(const std::string& name, const std::string& sibling,
                          const Evidence& evidence);

/// The source that belongs to a header: of those with its stem, the nearest that the build
/// compiles. Empty if there is none.
std::string sourceOfHeader(const std::string& header, const Catalogue& catalogue,
                           const IncludeGraph& graph, const Units& units);

/// `os-inl.h` or `os.ipp` for `os.h`, which includes it. Empty if there is none.
std::string definitionsOfHeader(const std::string& header, const Catalogue& catalogue,
                                const IncludeGraph& graph);

/// `src/tax_table.cpp`, for `include/tax_table.h` and the sibling `src/order.cpp`.
std::string sourcePathFor(const std::string& header, const std::string& sibling);

/// Why no file can be created there. A namesake in another folder could be found in its place.
std::optional<Refusal> whyPathIsTaken(const std::string& path, const std::string& sibling,
                                      const Evidence& evidence);

}  // namespace rehome
