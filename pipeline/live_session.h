#pragma once

#include <functional>
#include <optional>

#include "pipeline/session.h"

namespace rehome {

/// A session that lasts while its project changes. It stays in memory until a source, the settings
/// or the compile commands change; the next one finds in the cache whatever still holds.
class LiveSession {
 public:
  LiveSession(std::function<Settings()> readSettings, Reporter reporter);

  /// Opens one if there is none. It lives until the next `refresh` or `close`. Throws Error.
  Session& current();
  /// Closes the session if files have changed since it was opened, and tells how many.
  std::size_t refresh();
  void close();

  /// Of all its sessions together.
  LlmUsage llmUsage();

 private:
  std::function<Settings()> readSettings_;
  Reporter reporter_;
  std::optional<Session> session_;
  LlmUsage earlierUsage_;
};

}  // namespace rehome
