#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impact/metrics.h"
#include "pipeline/session.h"
#include "rewrite/plan.h"

namespace rehome {

/// A figure by which code can be ranked.
struct MetricsColumn {
  std::string_view name;
  std::string_view worst;  ///< Such as "least cohesive".
  /// Higher for worse code. Nothing where the figure does not apply.
  std::optional<double> (*badness)(const Metrics&);
};

/// The default comes first.
std::span<const MetricsColumn> metricsColumns();

struct MetricsRequest {
  std::vector<std::string> scope;  ///< Paths and classes; none stands for the whole project.
  /// Without one, classes go by the default, and their methods stay in the order of the text.
  const MetricsColumn* order = nullptr;
  bool ranksFunctions = false;
  std::size_t limit = 0;  ///< 0 for none.
  /// False for a format that has no row for a file's free functions.
  bool limitCountsFiles = true;
};

struct RankedFunction {
  Metrics metrics;
  std::string owner;  ///< Empty for a free function.
};

struct MetricsReport {
  Metrics project;  ///< Its own code, whatever the scope.
  // One of these two holds what is in the scope, the worst first.
  std::vector<GroupMetrics> groups;
  std::vector<RankedFunction> functions;
  const MetricsColumn* order = nullptr;
  std::size_t total = 0;  ///< How many there are without the limit.
};

/// Throws Error.
MetricsReport reportMetrics(Session& session, const MetricsRequest& request);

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
