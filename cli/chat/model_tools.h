// The tools of the MCP server as the chat's model gets them. A call is one line of text:
//
//   move {"methods": ["Order::tax"], "to": "Address"}
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "cli/tools/tools.h"
#include "prompts/conversation.h"

namespace rehome {

struct ChatState;

/// For the model's instructions.
std::string describeChatTools();

class ChatTools {
 public:
  explicit ChatTools(ChatState& chat) : chat_(chat) {}

  /// A write is shown first, and needs the user's yes. A wrong call gives a result that says so.
  ToolStep call(const std::string& text, std::size_t resultTokens);
  bool wasDeclined() const { return wasDeclined_; }

 private:
  ToolResult run(const std::string& name, Json arguments, std::size_t resultTokens);
  ToolResult dismiss(const Json& arguments);
  bool confirmEdit(const VerifiedEdit& edit);
  bool confirmUndo();
  bool confirm(const std::string& question);
  void announce(const std::string& call, const ToolResult& result);

  ChatState& chat_;
  std::map<std::string, std::vector<std::string>> notesByEdit_;  ///< Under its description.
  bool wasDeclined_ = false;
};

}  // namespace rehome
