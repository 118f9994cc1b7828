// The language model's jobs. It only orders what it is offered; the rest is discarded here.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/cache/store.h"
#include "support/reporter.h"

namespace rehome {

struct LlmSettings {
  std::string spec = "off";  ///< off, openai:MODEL, anthropic:MODEL, ollama:MODEL or command:CMD.
  std::string url;
  int samples = 1;  ///< Above 1, that many answers to shuffled questions vote.
  std::chrono::seconds timeout{120};
  std::size_t promptTokens = 7000;
  int run = 0;  ///< Each run of an evaluation draws its own samples.
};

/// A method or a class that the model may pick.
struct Offer {
  std::string name;  ///< Unique within its question.
  std::string evidence;
  /// Its source or summary in about that many tokens at most.
  std::function<std::string(std::size_t tokens)> describe;
};

/// Which of the host's methods belong elsewhere?
struct MethodQuestion {
  Offer host;
  std::vector<Offer> methods;
};

/// Which class should take the method?
struct TargetQuestion {
  Offer host;
  Offer method;
  std::vector<Offer> targets;
};

/// Which statements should be a function of their own, and under which name?
struct FragmentQuestion {
  Offer function;
  std::vector<Offer> fragments;
};

/// Which of these edits are worth making, and under which names?
struct HintQuestion {
  Offer file;
  std::vector<Offer> hints;
};

constexpr std::size_t kLongestProposedName = 48;

struct Pick {
  std::size_t offer = 0;
  std::string reason;  ///< The model's prose, cleaned; empty if it named code that does not exist.
  std::string name;    ///< For what is declared, if one was asked for. It is not checked yet.
};

/// Best first. Empty when the model answered "none".
using Opinion = std::vector<Pick>;

/// What exists in the project, to tell an invention from a wrong pick.
struct KnownNames {
  std::function<bool(std::string_view)> isClass;  ///< Qualified or not.
  std::function<bool(std::string_view)> isIdentifier;
};

struct LlmUsage {
  std::size_t answers = 0;  ///< Usable ones, cached or not.
  std::size_t requests = 0;
  std::size_t cachedReplies = 0;
  std::size_t promptTokens = 0;
  std::size_t replyTokens = 0;
  std::size_t unknownClasses = 0;     ///< H1
  std::size_t infeasibleTargets = 0;  ///< H2
  std::size_t invalidMethods = 0;     ///< H3
};

LlmUsage operator+(const LlmUsage& a, const LlmUsage& b);

class Advisor {
 public:
  /// Throws Error for a bad spec or a missing key. Contacts nothing. The spec is not "off".
  Advisor(const LlmSettings& settings, KnownNames names, Store& store, const Reporter& reporter);
  Advisor(const Advisor&) = delete;
  Advisor& operator=(const Advisor&) = delete;
  ~Advisor();

  /// Nothing, after a warning, if the model failed or its whole answer was discarded.
  std::optional<Opinion> rankMethods(const MethodQuestion& question);
  std::optional<Opinion> rankTargets(const TargetQuestion& question);
  std::optional<Opinion> rankFragments(const FragmentQuestion& question);
  std::optional<Opinion> rankHints(const HintQuestion& question);

  const LlmUsage& usage() const;
  /// The provider, the model and the endpoint, without any key.
  std::string description() const;

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace rehome
