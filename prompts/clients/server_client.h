// What the clients of all model servers share: requests, streams, and learning from complaints.
#pragma once

#include <functional>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "prompts/clients/llm_client.h"
#include "support/net/http.h"
#include "support/text.h"

namespace rehome {

using ServerJson = nlohmann::ordered_json;  // The order of a schema's properties matters.

// Servers differ in which fields they leave out or set to null, so these three never throw.
std::string textAt(const ServerJson& json, const char* place);
/// Some servers give a text as a list of parts, of which some are reasoning.
std::string contentAt(const ServerJson& json, const char* place);
std::size_t countAt(const ServerJson& json, const char* place);

bool mentions(std::string_view complaint, std::initializer_list<std::string_view> phrases);

/// Keeps the counts, because a refusal is billed too.
Completion asRefusal(Completion completion, std::string_view why);

/// What one event of a stream adds to a completion.
struct StreamEvent {
  std::string text;
  std::string ending;  ///< The provider's word for why it stopped.
  std::size_t promptTokens = 0;
  std::size_t replyTokens = 0;
  std::string refusal;  ///< Its words for why it does not answer.
};

class ServerClient : public LlmClient {
 public:
  ServerClient(const LlmSettings& settings, std::string model, Endpoint endpoint)
      : spec_(oneLine(settings.spec)),
        model_(std::move(model)),
        endpoint_(std::move(endpoint)),
        effort_(settings.effort) {
    endpoint_.timeout = settings.timeout;
  }

  std::string description() const override { return spec_ + " at " + endpoint_.url.shown(); }

  bool isHosted() const override { return endpoint_.url.text().starts_with("https:"); }

  Completion complete(const Prompt& prompt, const Sampling& sampling) override;
  Completion stream(const Prompt& prompt, const Sampling& sampling,
                    const TextSink& onText) override;

 protected:
  virtual void askForStream(ServerJson& request) const { request["stream"] = true; }

  /// Empty if none is to be sent.
  const std::string& effort() const { return effort_; }
  bool giveUpEffort() { return !std::exchange(effort_, "").empty(); }

 private:
  // Every model that takes a limit at all takes this one.
  static constexpr std::size_t kModestReplyTokens = 4096;

  virtual ServerJson requestFor(const Prompt& prompt, const Sampling& sampling) const = 0;
  /// Nothing if the reply is not of this API.
  virtual std::optional<Completion> completionIn(const ServerJson& reply,
                                                 const Prompt& prompt) const = 0;
  virtual StreamEvent readEvent(const ServerJson& event) const = 0;
  /// Leaves out, from now on, an option that the server rejects. False if there is none to drop.
  virtual bool giveUpOptionNamedIn(std::string_view complaint) = 0;
  /// Changes, from now on, an option that may have left a reply empty. False if there is none.
  virtual bool adaptToSilence() { return false; }

  Completion persist(const Sampling& sampling, const std::function<Completion()>& attempt);
  /// Nothing if a changed request may succeed.
  std::optional<Completion> afterRejection(const HttpError& error, const Sampling& sampling);
  ServerJson request(const Prompt& prompt, Sampling sampling) const;
  Completion readStream(const std::string& request, const Prompt& prompt,
                        const TextSink& onText) const;
  Completion completionOf(const std::string& body, const Prompt& prompt) const;

  std::string spec_;
  std::string model_;
  Endpoint endpoint_;
  std::string effort_;
  bool takesLongReplies_ = true;
};

}  // namespace rehome
