#pragma once

#include <string>

namespace rehome {

/// Where the system's own compilers are installed.
constexpr const char* kSystemPrefix = "/usr";

/// As a compiler's target begins, such as "x86_64" or "aarch64".
std::string machineArchitecture();

}  // namespace rehome
