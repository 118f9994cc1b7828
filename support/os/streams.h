// Pipes and the standard streams, below the C library's buffers.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"

namespace rehome {

/// False if the other end has gone.
bool writeAll(int descriptor, std::string_view bytes);

/// Appends what one read gives. False at the end of the input.
bool readAvailable(int descriptor, std::string& bytes);

/// Waits until one can be read, the time is up or a signal comes, and tells which can be. A
/// negative descriptor never can.
std::vector<bool> waitForInput(const std::vector<int>& descriptors,
                               std::optional<std::chrono::milliseconds> time);

struct ProtocolStreams {
  Descriptor input;
  Descriptor output;
};

/// Takes stdin and stdout for a protocol. From then on, whatever else reads stdin finds it empty,
/// and whatever prints to stdout reaches stderr.
ProtocolStreams takeStandardStreams();

}  // namespace rehome
