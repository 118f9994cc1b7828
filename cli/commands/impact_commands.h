#pragma once

#include "cli/command.h"
#include "cli/formats/metrics_output.h"

namespace rehome {

/// What the flags of `metrics` ask for. The chat takes the same.
MetricsRequest metricsRequestOf(const Arguments& arguments, Format format);
MetricsDetail metricsDetailOf(const Arguments& arguments);

Subcommand metricsCommand();
Subcommand measureCommand();

}  // namespace rehome
