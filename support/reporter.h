#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace rehome {

/// How the lower layers speak to the user without printing.
struct Reporter {
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  /// Shown only with -v.
  std::function<void(const std::string&)> detail = [](const std::string&) {};
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> progress =
      [](std::string_view, std::size_t, std::size_t) {};
  /// A remark that is no warning.
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

}  // namespace rehome
