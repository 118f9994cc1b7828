#include "pipeline/live_session.h"

#include <utility>

namespace rehome {

LiveSession::LiveSession(std::function<Settings()> readSettings, Reporter reporter)
    : readSettings_(std::move(readSettings)), reporter_(std::move(reporter)) {}

Session& LiveSession::current() {
  return session_ ? *session_ : session_.emplace(readSettings_(), reporter_);
}

std::size_t LiveSession::refresh() {
  const std::size_t changed = session_ ? session_->snapshot().changedFiles().size() : 0;
  if (changed > 0) close();
  return changed;
}

void LiveSession::close() {
  earlierUsage_ = llmUsage();
  session_.reset();
}

LlmUsage LiveSession::llmUsage() {
  const bool asks = session_ && session_->advisor() != nullptr;
  return asks ? earlierUsage_ + session_->advisor()->usage() : earlierUsage_;
}

}  // namespace rehome
