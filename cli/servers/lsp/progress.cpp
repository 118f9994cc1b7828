#include "cli/servers/lsp/progress.h"

#include <cstdint>
#include <memory>
#include <utility>

namespace rehome {
namespace {

struct ProgressDisplay : std::enable_shared_from_this<ProgressDisplay> {
  enum class Stage : std::uint8_t { Unknown, Offered, Taken, Shown, Ended };

  ProgressDisplay(Rpc& rpc, std::string title, Json token, Stage stage)
      : rpc(rpc), title(std::move(title)), token(std::move(token)), stage(stage) {}

  void show(const Progress& step) {
    if (stage == Stage::Shown) send({{"kind", "report"}, {"message", step.message()}});
    if (stage == Stage::Taken) {
      send({{"kind", "begin"},
            {"title", title},
            {"message", step.message()},
            {"cancellable", true}});
      stage = Stage::Shown;
    }
    if (stage != Stage::Unknown) return;
    stage = Stage::Offered;
    rpc.request("window/workDoneProgress/create", {{"token", token}},
                [self = shared_from_this(), step](const Json& reply) {
                  if (self->stage != Stage::Offered || reply.contains("error")) return;
                  self->stage = Stage::Taken;
                  self->show(step);
                });
  }

  void end() {
    if (std::exchange(stage, Stage::Ended) == Stage::Shown) send({{"kind", "end"}});
  }

  void send(const Json& value) const {
    rpc.notify("$/progress", {{"token", token}, {"value", value}});
  }

  Rpc& rpc;
  std::string title;
  Json token;
  Stage stage;
};

}  // namespace

std::string progressKeyOf(const Json& token) { return "progress " + compactJson(token); }

Job withShownProgress(Job job, Rpc& rpc, const std::string& title, const Json& token,
                      TokenMaker maker) {
  using Stage = ProgressDisplay::Stage;
  const auto display = std::make_shared<ProgressDisplay>(
      rpc, title, token, maker == TokenMaker::Editor ? Stage::Taken : Stage::Unknown);
  const auto afterEnding = [display](const auto& ending) {
    return [display, ending](const auto&... outcome) {
      display->end();
      ending(outcome...);
    };
  };
  job.keys.push_back(progressKeyOf(token));
  job.onProgress = [display](const Progress& step) { display->show(step); };
  job.onResult = afterEnding(job.onResult);
  job.onError = afterEnding(job.onError);
  job.onCancel = afterEnding(job.onCancel);
  return job;
}

}  // namespace rehome
