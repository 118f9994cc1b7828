#include "cli/chat/line_reader.h"

#include <fmt/core.h>
#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <iostream>

#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kHistoryLines = 1000;

std::string commonStart(const std::vector<std::string>& words) {
  std::string start = words.front();
  for (const std::string& word : words)
    start.erase(std::mismatch(start.begin(), start.end(), word.begin(), word.end()).first,
                start.end());
  return validUtf8(start) == start ? start : "";
}

std::string inColumns(const std::vector<std::string>& words) {
  constexpr std::size_t kMostShown = 60;
  const auto shown = std::span(words).first(std::min(kMostShown, words.size()));
  std::size_t width = 0;
  for (const std::string& word : shown) width = std::max(width, word.size() + 2);
  const std::size_t columns = std::max<std::size_t>(1, terminalWidth() / width);
  std::string text;
  for (std::size_t i = 0; i < shown.size(); ++i)
    text += fmt::format("{}{:<{}}", i % columns == 0 ? "\n" : "", printable(shown[i]), width);
  if (shown.size() < words.size())
    text += fmt::format("\nand {} more", words.size() - shown.size());
  return text + '\n';
}

}  // namespace

class LineReader::Editor {
 public:
  explicit Editor(Completer complete) : complete_(std::move(complete)) {
    if (const auto folder = userFolder("XDG_STATE_HOME", ".local/state")) {
      std::error_code ignored;
      std::filesystem::create_directories(*folder, ignored);
      historyFile_ = *folder / "chat-history";
    }
    changeHistory(H_SETSIZE, kHistoryLines);
    changeHistory(H_SETUNIQUE, 1);
    changeHistory(H_LOAD, historyFile_.c_str());
    set(EL_CLIENTDATA, this);
    set(EL_EDITOR, "emacs");
    set(EL_SIGNAL, 1);
    set(EL_PROMPT, +[](EditLine* line) { return ownerOf(line).prompt_.data(); });
    set(EL_HIST, history, history_.get());
    // The wide-character call, because the narrow one leaks its copies of the two strings.
    el_wset(
        line_.get(), EL_ADDFN, L"rehome-complete", L"Complete a word",
        +[](EditLine* line, int) -> unsigned char { return ownerOf(line).completeWord(); });
    for (const auto& [key, action] : {std::pair("^I", "rehome-complete"),
                                      {"^R", "em-inc-search-prev"},
                                      {"^W", "ed-delete-prev-word"},
                                      {"\\e[3~", "ed-delete-next-char"}}) {
      set(EL_BIND, key, action, nullptr);
    }
    el_source(line_.get(), nullptr);
  }

  std::optional<std::string> read(const std::string& prompt) {
    prompt_ = prompt;
    int count = 0;
    const char* text = el_gets(line_.get(), &count);
    if (text == nullptr) std::fputc('\n', stdout);
    throwIfInterrupted();
    return text != nullptr ? std::optional(std::string(trim(text))) : std::nullopt;
  }

  void remember(const std::string& text) {
    changeHistory(H_ENTER, text.c_str());
    changeHistory(H_SAVE, historyFile_.c_str());
  }

 private:
  static EditLine* start() {
    // libedit decodes by the locale, and all of rehome's text is UTF-8.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    return el_init("rehome", stdin, stdout, stderr);
  }

  static Editor& ownerOf(EditLine* line) {
    void* owner = nullptr;
    el_get(line, EL_CLIENTDATA, &owner);
    return *static_cast<Editor*>(owner);
  }

  template <class... Values>
  void set(int what, Values... values) {
    el_set(line_.get(), what, values...);
  }

  template <class Value>
  void changeHistory(int what, Value value) {
    HistEvent event{};
    history(history_.get(), &event, what, value);
  }

  unsigned char completeWord() noexcept {
    const LineInfo* info = el_line(line_.get());
    const std::string line(info->buffer, info->cursor);
    const std::size_t typed = line.size() - (line.rfind(' ') + 1);
    std::vector<std::string> words;
    try {
      words = complete_(line);
    } catch (const std::exception&) {
      return CC_ERROR;  // The next command meets the same fault, and reports it.
    }
    if (words.empty()) return CC_ERROR;
    const std::string start = commonStart(words);
    const bool isWhole = start == words.back() && !start.ends_with("::") && !start.ends_with('/');
    if (start.size() > typed || isWhole) {
      el_insertstr(line_.get(), (start.substr(typed) + (isWhole ? " " : "")).c_str());
      return CC_REFRESH;
    }
    std::fputs(inColumns(words).c_str(), stdout);
    return CC_REDISPLAY;
  }

  Completer complete_;
  std::string prompt_;
  Path historyFile_;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> line_{start(), el_end};
};

LineReader::LineReader(Console& console, Completer complete) : console_(console) {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0)
    editor_ = std::make_unique<Editor>(std::move(complete));
}

LineReader::~LineReader() = default;

std::optional<std::string> LineReader::read(const std::string& prompt) {
  if (editor_) {
    console_.print("");  // Clears a progress bar.
    return editor_->read(prompt);
  }
  console_.print(prompt);
  std::string text;
  const bool hasLine = bool(std::getline(std::cin, text));
  const std::string line(trim(withoutByteOrderMark(text)));
  console_.print(printable(line) + '\n');
  return hasLine ? std::optional(line) : std::nullopt;
}

void LineReader::remember(const std::string& line) {
  if (editor_) editor_->remember(line);
}

}  // namespace rehome
