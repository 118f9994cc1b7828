// The editor at the other end: its buffers, and the ways of speaking to its user.
#pragma once

#include <cstdint>
#include <string>

#include "cli/servers/lsp/workspace.h"
#include "cli/servers/rpc.h"

namespace rehome {

enum class MessageType : std::uint8_t { Error = 1, Warning = 2, Info = 3 };

class Editor {
 public:
  Editor(FlagValues flags, Console& console)
      : rpc(Framing::Headers, console), workspace(std::move(flags)), console(console) {}

  void tell(MessageType type, const std::string& message);
  /// Fails the request, and tells the user too, since some editors drop a request's error.
  void refuse(const Json& id, const std::string& message);
  void publishDiagnostics(const Buffer& buffer);

  /// A job that answers the request if it fails or is cancelled.
  Job jobFor(const RpcCall& request);
  /// The same job with its progress shown, if the editor can. It may have brought its own token.
  Job shown(Job job, const std::string& title, const Json& token = {});
  /// For a job's own process. Warnings go to stderr, which editors keep as the server's log.
  Reporter reporterFor(const Reporter& ofJob);

  Rpc rpc;
  Workspace workspace;
  Console& console;

 private:
  std::uint64_t tokensMade_ = 0;
};

/// The cause and the remedy.
std::string sentencesOf(const Error& error);

}  // namespace rehome
