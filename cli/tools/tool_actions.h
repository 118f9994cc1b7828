// What each tool does. A result has the keys of its command's JSON. All throw Error.
#pragma once

#include "cli/tools/tools.h"

namespace rehome {

Json suggestTool(const Arguments& arguments, const ToolContext& context);
Json reviewTool(const Arguments& arguments, const ToolContext& context);
Json checkTool(const Arguments& arguments, const ToolContext& context);
Json explainTool(const Arguments& arguments, const ToolContext& context);
Json showTool(const Arguments& arguments, const ToolContext& context);
Json metricsTool(const Arguments& arguments, const ToolContext& context);
/// `move`, `extract` and `inline`.
Json previewTool(const Arguments& arguments, const ToolContext& context);
Json applyTool(const Arguments& arguments, const ToolContext& context);
Json undoTool(const Arguments& arguments, const ToolContext& context);

}  // namespace rehome
