// The protocol has two eras. In the older one a session starts with `initialize`. In the present
// one each request names its version, and there is no session. Clients mix them, so each request is
// answered in its own era, and the server keeps no state.
#include "cli/servers/mcp_server.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/servers/rpc.h"
#include "cli/servers/server_settings.h"
#include "cli/tools/tool_arguments.h"
#include "cli/tools/tools.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::string_view kStatelessVersion = "2026-07-28";
constexpr std::array<std::string_view, 4> kHandshakeVersions{"2025-11-25", "2025-06-18",
                                                             "2025-03-26", "2024-11-05"};

Json supportedVersions() {
  Json versions = kHandshakeVersions;
  versions.insert(versions.begin(), kStatelessVersion);
  return versions;
}

Json serverInfo() { return {{"name", "rehome"}, {"version", REHOME_VERSION}}; }

const Json& metaOf(const RpcCall& call, const std::string& key) {
  return jsonAt(call.params, "/_meta/io.modelcontextprotocol~1" + key);
}

/// Throws RpcError if the request is of the present era, but not valid in it.
bool isStateless(const RpcCall& call) {
  const Json& version = metaOf(call, "protocolVersion");
  const Json& capabilities = metaOf(call, "clientCapabilities");
  if (version.is_null() && capabilities.is_null() && call.method != "server/discover") return false;
  if (version.is_string() && !contains(supportedVersions(), version)) {
    throw RpcError(RpcCode::UnsupportedVersion, "unsupported protocol version",
                   {{"supported", supportedVersions()}, {"requested", version}});
  }
  if (!version.is_string() || !capabilities.is_object())
    throw RpcError(RpcCode::InvalidParams, "_meta lacks the protocol version or the capabilities");
  return true;
}

Json describeTool(const Tool& tool) {
  return {{"name", tool.name},
          {"title", tool.title},
          {"description", tool.description},
          {"inputSchema", inputSchemaOf(tool)},
          {"outputSchema", outputSchemaOf(tool)},
          {"annotations",
           {{"title", tool.title},
            {"readOnlyHint", !tool.writes},
            {"destructiveHint", tool.writes},
            {"idempotentHint", !tool.writes},
            {"openWorldHint", false}}}};
}

/// Some clients show a model only the text, and some only the structure.
Json callResultOf(const ToolResult& result) {
  return {{"content", Json::array({{{"type", "text"}, {"text", compactJson(result.content)}}})},
          {"structuredContent", result.content},
          {"isError", result.isError}};
}

/// A call's tasks each count from zero, but its progress must always rise.
class RisingProgress {
 public:
  Json next(const Progress& step) {
    const bool goesOn = step.task == last_.task && step.done > last_.done;
    reached_ += goesOn ? step.done - last_.done : 1;
    last_ = step;
    return {{"progress", reached_},
            {"total", reached_ + std::max(step.total, step.done + 1) - step.done},
            {"message", step.message()}};
  }

 private:
  Progress last_;
  std::size_t reached_ = 0;
};

class McpServer {
 public:
  McpServer(Path root, FlagValues flags, Console& console)
      : root_(std::move(root)), flags_(std::move(flags)), console_(console) {}

  void run() {
    // Calls that were piped in before the end of the input are still answered.
    rpc_.serve([this](const RpcCall& call) { handle(call); }, [] {});
  }

 private:
  void handle(const RpcCall& call) {
    if (!call.isRequest()) {
      if (call.method == "notifications/cancelled")
        calls_.cancel(compactJson(jsonAt(call.params, "/requestId")));
      return;
    }
    if (call.method == "initialize") return rpc_.respond(call.id, greeting(call));
    const bool stateless = isStateless(call);
    if (call.method == "tools/call") return startCall(call, stateless);
    if (call.method == "ping") return respond(call.id, Json::object(), stateless);
    Json result;
    if (call.method == "tools/list") {
      for (const Tool& tool : tools()) result["tools"].push_back(describeTool(tool));
    } else if (call.method == "server/discover") {
      result = offer();
      result["supportedVersions"] = supportedVersions();
    } else {
      throw RpcError(RpcCode::MethodNotFound, "rehome has no method " + call.method);
    }
    constexpr int kHour = 3'600'000;
    if (stateless) result.update({{"ttlMs", kHour}, {"cacheScope", "public"}});
    respond(call.id, result, stateless);
  }

  static Json offer() {
    return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", toolInstructions()}};
  }

  static Json greeting(const RpcCall& call) {
    const Json& asked = jsonAt(call.params, "/protocolVersion");
    Json result = offer();
    result["protocolVersion"] =
        contains(Json(kHandshakeVersions), asked) ? asked : Json(kHandshakeVersions.front());
    result["serverInfo"] = serverInfo();
    return result;
  }

  void respond(const Json& id, Json result, bool stateless) {
    if (stateless) {
      result["resultType"] = "complete";
      result["_meta"]["io.modelcontextprotocol/serverInfo"] = serverInfo();
    }
    rpc_.respond(id, result);
  }

  void startCall(const RpcCall& call, bool stateless) {
    const std::string name = call.params.at("name");
    const Tool* tool = toolNamed(name);
    if (tool == nullptr) throw RpcError(RpcCode::InvalidParams, "rehome has no tool " + name);
    Json arguments = jsonAt(call.params, "/arguments");
    if (arguments.is_null()) arguments = Json::object();
    if (!arguments.is_object()) throw RpcError(RpcCode::InvalidParams, "arguments is no object");
    const auto answer = [this, id = call.id, stateless](const Json& result) {
      respond(id, result, stateless);
    };
    Job job{
        .keys = {compactJson(call.id)},
        .work = [=, this](const Reporter& reporter) { return work(*tool, arguments, reporter); },
        .timeLimit = tool->writes ? std::nullopt : timeBudget_,
        .onResult = answer,
        .onError = [answer](const Error& error) { answer(callResultOf(failureOf(error))); }};
    if (const Json& token = jsonAt(call.params, "/_meta/progressToken"); !token.is_null()) {
      job.onProgress = [this, token, rising = RisingProgress()](const Progress& step) mutable {
        Json params = rising.next(step);
        params["progressToken"] = token;
        rpc_.notify("notifications/progress", params);
      };
    }
    calls_.add(std::move(job));
  }

  Json work(const Tool& tool, const Json& arguments, const Reporter& ofJob) const {
    Reporter reporter = console_.reporter();
    reporter.progress = ofJob.progress;
    reporter.progress("Reading the project", 0, 1);
    return callResultOf(
        callTool(tool, arguments, {settingsForJob(root_, flags_, reporter), console_, reporter}));
  }

  Path root_;
  FlagValues flags_;
  Console& console_;
  std::optional<std::chrono::milliseconds> timeBudget_ = configureByFlags(flags_).timeBudget;
  Rpc rpc_{Framing::Lines, console_};
  JobQueue& calls_ = rpc_.newQueue();
};

}  // namespace

void serveMcp(const Path& root, const FlagValues& flags, Console& console) {
  McpServer server(root, withAbsolutePaths(flags), console);
  std::filesystem::current_path(root);
  server.run();
}

}  // namespace rehome
