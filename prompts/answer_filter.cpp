#include "prompts/answer_filter.h"

#include <utility>

#include "prompts/prose.h"
#include "support/text.h"

namespace rehome {

void AnswerFilter::add(std::string_view piece) {
  for (const char c : piece) {
    pending_ += c;
    const bool opensThought = pending_.ends_with("<think>");
    if (opensThought || pending_.ends_with("</think>")) {
      isThinking_ = opensThought;
      pending_.clear();
    }
    const bool endsSentence =
        pending_.ends_with(". ") || pending_.ends_with("? ") || pending_.ends_with("! ");
    if (c == '\n' || (endsSentence && !inFence_)) take(std::exchange(pending_, ""));
  }
}

FilteredAnswer AnswerFilter::finish() {
  take(std::exchange(pending_, ""));
  answer_.call = trim(replaceAll(answer_.call, "`", ""));
  return answer_;
}

void AnswerFilter::take(std::string sentence) {
  constexpr std::string_view kAction = "ACTION:";
  if (isThinking_) return;
  sentence = printable(sentence);
  if (inCall_) {
    answer_.call += sentence;
    return;
  }
  if (trim(sentence).starts_with("```")) {
    inFence_ = !inFence_;
    return;
  }
  if (!inFence_) sentence = replaceAll(sentence, "**", "");
  if (const std::size_t mark = sentence.find(kAction); mark != std::string::npos) {
    inCall_ = true;
    answer_.call = sentence.substr(mark + kAction.size());
    sentence = replaceAll(sentence.substr(0, mark), "`", "") + '\n';
  }
  // The mark of a list's item must not hide that a sentence starts after it.
  const std::string words =
      oneLine(sentence.substr(std::min(sentence.find_first_not_of(" -*#"), sentence.size())));
  if (!isGrounded(inFence_ ? '`' + words : words, known_, {})) {
    ++answer_.dropped;
    sentence = sentence.ends_with('\n') ? "\n" : "";
  }
  if (trim(sentence).empty() && (answer_.text.empty() || answer_.text.ends_with("\n\n"))) return;
  answer_.text += sentence;
  show_(sentence);
}

}  // namespace rehome
