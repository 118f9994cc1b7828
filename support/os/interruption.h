// Ctrl-C as a request to give up the present step. Whatever waits for long looks for it.
#pragma once

#include <chrono>
#include <csignal>
#include <exception>

namespace rehome {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// While one lives, SIGINT makes a request instead of ending the process.
class InterruptionScope {
 public:
  InterruptionScope();
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

 private:
  struct sigaction former_ = {};
};

/// While one lives, a signal that would end the process waits. Only SIGKILL does not.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

 private:
  sigset_t former_ = {};
};

bool isInterrupted();
void throwIfInterrupted();
void forgetInterruption();

/// Throws Interrupted.
void sleepFor(std::chrono::milliseconds time);

}  // namespace rehome
