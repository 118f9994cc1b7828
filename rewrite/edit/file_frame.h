// The text around the declarations of a new file, and around declarations that leave their
// namespace's block.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

struct FileFrame {
  std::string opening;
  std::string closing;
};

/// The sibling's licence and, for a header, a guard like that of the sibling's own header.
FileFrame frameFor(const NewFile& file, const Evidence& evidence);

/// `namespace shop {` and its closing line, for each block around the place, as they are written
/// there. The named blocks that make up `outerScope` are left out.
std::vector<FileFrame> namespacesAround(const Place& model, std::string_view outerScope,
                                        const Evidence& evidence);

struct FramedText {
  Text lines;
  std::vector<FileFrame> namespaces;
};

/// The texts one under the other, each in its namespaces. Neighbours share the blocks that they
/// can.
Text inNamespaces(const std::vector<FramedText>& texts);

}  // namespace rehome
