#pragma once

#include <optional>
#include <string>
#include <vector>

#include "impact/metrics.h"
#include "pipeline/session.h"
#include "rewrite/plan.h"

namespace rehome {

struct MetricsReport {
  Metrics project;                   ///< Its own code, whatever the scope.
  std::vector<GroupMetrics> groups;  ///< Those in the scope, the least maintainable first.
};

/// `scope` holds paths and classes; none stands for the whole project. Throws Error.
MetricsReport reportMetrics(Session& session, const std::vector<std::string>& scope);

struct MetricsChange {
  std::optional<Metrics> before;  ///< Nothing for a class that the change brings.
  Metrics after;
  bool isClass = true;
};

/// For each class, and each file's free functions, whose figures the change alters.
std::vector<MetricsChange> metricsOf(const Change& change, Session& session);

/// The size of all the project's own functions.
CodeSize projectSize(Session& session);

}  // namespace rehome
