// What each command of the chat does. All throw Error.
#pragma once

#include "cli/chat/state.h"

namespace rehome::steps {

// Those that only read, in reading_steps.cpp.
void suggest(const ChatRequest& request, ChatState& chat);
void listAgain(const ChatRequest& request, ChatState& chat);
void metrics(const ChatRequest& request, ChatState& chat);
void why(const ChatRequest& request, ChatState& chat);
void show(const ChatRequest& request, ChatState& chat);
void callers(const ChatRequest& request, ChatState& chat);

// In edit_steps.cpp.
/// For /diff, /apply, /move, /extract and /inline. False if the edit is refused or declined.
bool edit(ChatRequest request, ChatState& chat);
void undo(ChatState& chat);
void test(const ChatRequest& request, ChatState& chat);

// In feedback_steps.cpp.
void dismiss(const ChatRequest& request, ChatState& chat);
/// Such as "extract-method for Order::total".
std::string describeDismissal(const std::string& what, ChatState& chat);
void listDismissals(ChatState& chat);
void restore(const ChatRequest& request, ChatState& chat);
void rate(const ChatRequest& request, ChatState& chat);

}  // namespace rehome::steps
