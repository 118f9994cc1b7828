// An HTTP server on a free loopback port, which plays a model's server or the hub.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace rehome {

struct MockRequest {
  std::string method;
  std::string target;                          ///< The path and the query.
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;

  /// Empty if it is absent.
  std::string header(const std::string& name) const;
  /// The value at a JSON pointer into the body: a string as it is, anything else as compact JSON,
  /// and "" if it is absent.
  std::string at(const std::string& pointer) const;
  /// The candidates in the schema of an OpenAI-style chat request, in the prompt's order.
  std::vector<std::string> offeredNames() const;
  /// True for the made-up briefing by which a model is screened.
  bool isScreening() const;
};

struct MockReply {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
  bool stalls = false;     ///< Sends nothing for as long as the server lives.
  bool breaksOff = false;  ///< Closes the connection half-way through the body.
};

class MockServer {
 public:
  /// The handler runs on another thread, for one request at a time.
  explicit MockServer(std::function<MockReply(const MockRequest&)> handler);
  /// Gives these replies in order, and then the last one for ever.
  explicit MockServer(std::vector<MockReply> replies);
  MockServer(const MockServer&) = delete;
  MockServer& operator=(const MockServer&) = delete;
  ~MockServer();

  /// Such as "http://127.0.0.1:40001".
  std::string url() const;
  std::vector<MockRequest> requests() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct MockPick {
  std::string candidate;
  std::string target;  ///< A move's class, or another edit's name.
  double accept = 0.9;
  std::string reason;
};

/// What a model writes to pick these moves.
std::string moving(const std::vector<MockPick>& picks);
/// The same for extractions and hints.
std::string editing(const std::vector<MockPick>& picks);
/// The right answer to the screening question.
std::string passingScreening();

/// An OpenAI-style chat completion that counts 100 prompt tokens and 10 reply tokens.
MockReply chatReply(const std::string& content, const std::string& finishReason = "stop");

/// The output file of an OpenAI batch, for its input file.
std::string batchReplies(const std::string& requests,
                         const std::function<MockReply(const MockRequest&)>& handler);

/// An OpenAI-style error. It asks to be retried at once, which keeps tests quick.
MockReply errorReply(int status, const std::string& message);

}  // namespace rehome
