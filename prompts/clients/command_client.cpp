// Any tool that reads a prompt on its standard input and writes the reply to its standard output.
#include <fmt/core.h>
#include <unistd.h>

#include "prompts/clients/llm_client.h"
#include "support/collections.h"
#include "support/net/http.h"
#include "support/os/interruption.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome {
namespace {

using Outcome = Completion::Outcome;

constexpr std::size_t kOutputLimit = std::size_t{4} << 20;
constexpr std::size_t kLongestQuote = 300;
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;

/// We cannot know which key the tool uses, so this takes every NAME=VALUE that is named like one.
std::vector<std::string> secretsAround(const std::string& commandLine) {
  std::vector<std::string> settings = shellWords(commandLine);
  for (std::size_t i = settings.size(); i > 1; --i) {
    const std::string& option = settings[i - 2];
    if (option.starts_with("--")) settings.push_back(option + "=" + settings[i - 1]);
  }
  for (char** variable = environ; *variable != nullptr; ++variable)
    settings.emplace_back(*variable);

  std::vector<std::string> secrets;
  for (const std::string& setting : settings) {
    const auto equals = setting.find('=');
    const std::string name = toLower(setting.substr(0, equals));
    const bool isSecret = name.ends_with("key") || name.ends_with("token") ||
                          name.ends_with("secret") || name.ends_with("password");
    if (isSecret && equals != std::string::npos) secrets.push_back(setting.substr(equals + 1));
  }
  return secrets;
}

std::string textOf(const Prompt& prompt) {
  std::string text = prompt.instructions + "\n";
  for (const Exchange& past : prompt.earlier)
    text +=
        fmt::format("# Earlier question\n{}\n# Your answer\n{}\n\n", past.question, past.answer);
  return text + prompt.question;
}

class CommandClient : public LlmClient {
 public:
  CommandClient(const std::string& commandLine, std::chrono::seconds timeout)
      : commandLine_(commandLine), timeout_(timeout), secrets_(secretsAround(commandLine)) {}

  /// Only the program is named, since its arguments may hold a key.
  std::string description() const override {
    const std::vector<std::string> words = shellWords(commandLine_);
    const auto* program = findIf(words, [](const auto& word) { return !hasSubstring(word, "="); });
    return "command:" + (program == nullptr ? "sh" : oneLine(*program));
  }

  Completion complete(const Prompt& prompt, const Sampling& sampling) override {
    return stream(prompt, sampling, [](std::string_view) {});
  }

  Completion stream(const Prompt& prompt, const Sampling& /*sampling*/,
                    const TextSink& onText) override {
    WordRelay relay([this](std::string_view text) { return hidingSecrets(std::string(text)); },
                    onText);
    const CommandResult result = run({.words = inShell(commandLine_),
                                      .input = textOf(prompt),
                                      .timeout = timeout_,
                                      .outputLimit = kOutputLimit,
                                      .onOutput = [&](auto piece) { relay.add(piece); }});
    throwIfInterrupted();
    relay.finish();
    if (result.succeeded()) return {.text = hidingSecrets(result.out)};
    if (result.timedOut) {
      return {Outcome::Failed, fmt::format("it timed out after {} s. Raise --llm-timeout if it "
                                           "is merely slow.",
                                           timeout_.count())};
    }
    if (result.overflowed) {
      return {Outcome::Failed, "it wrote megabytes of output. Make it print the reply alone."};
    }
    std::string complaint = hidingSecrets(oneLine(result.err));
    complaint.erase(0, complaint.size() - std::min(complaint.size(), kLongestQuote));
    const bool cannotStart = result.status == kNotFound || result.status == kNotExecutable;
    return {cannotStart ? Outcome::Unavailable : Outcome::Failed,
            fmt::format("it exited with status {}{}. Try the command in a shell.", result.status,
                        complaint.empty() ? "" : " (" + validUtf8(complaint) + ")")};
  }

 private:
  std::string hidingSecrets(std::string text) const {
    for (const std::string& secret : secrets_) text = withoutSecret(text, secret);
    return text;
  }

  std::string commandLine_;
  std::chrono::seconds timeout_;
  std::vector<std::string> secrets_;
};

}  // namespace

std::unique_ptr<LlmClient> makeCommandClient(const std::string& commandLine,
                                             const LlmSettings& settings) {
  return std::make_unique<CommandClient>(commandLine, settings.timeout);
}

}  // namespace rehome
