// The list of code actions. An editor may ask at each move of the cursor, so listing reads only the
// buffer and what earlier jobs have left there.
//
// An action that edits holds an *order*: the call of a tool, and where it was listed.
//
//   {"uri": ..., "version": 7, "title": "Move ...", "tool": "move", "arguments": {...}}
//
// Its `origin` is the title of the action that the user first chose. If that is refused, the same
// order with each remedy is listed behind it.
#pragma once

#include <string_view>

#include "cli/servers/lsp/workspace.h"
#include "pipeline/session.h"

namespace rehome {

constexpr std::string_view kEditCommand = "rehome.edit";
/// Asks for the class that the order lacks.
constexpr std::string_view kChooseCommand = "rehome.chooseClass";
constexpr std::string_view kUnchosenClass = "another class...";
constexpr std::string_view kDismissCommand = "rehome.dismiss";

/// `params` are those of the request.
Json listActions(const Buffer& buffer, const Json& params, const EditorAbilities& editor);

/// True if the cursor is in a function that is newer than the buffer's menus.
bool lacksMenu(const Buffer& buffer, const Json& params, const EditorAbilities& editor);

/// In a job: Buffer::menus. It parses nothing.
Json findMenus(const Buffer& buffer, Session& session);

}  // namespace rehome
