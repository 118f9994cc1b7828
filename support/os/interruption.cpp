#include "support/os/interruption.h"

#include <algorithm>
#include <thread>

namespace rehome {
namespace {

volatile std::sig_atomic_t requested = 0;

}  // namespace

InterruptionScope::InterruptionScope() {
  struct sigaction action = {};
  action.sa_handler = [](int) { requested = 1; };
  action.sa_flags = SA_RESTART;  // A write to the project is finished, never failed half-way.
  sigaction(SIGINT, &action, &former_);
}

InterruptionScope::~InterruptionScope() {
  sigaction(SIGINT, &former_, nullptr);
  forgetInterruption();
}

DeferredSignals::DeferredSignals() {
  sigset_t all = {};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &former_);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &former_, nullptr); }

bool isInterrupted() { return requested != 0; }

void throwIfInterrupted() {
  if (isInterrupted()) throw Interrupted();
}

void forgetInterruption() { requested = 0; }

void sleepFor(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds kSlice(100);
  for (; time.count() > 0; time -= kSlice) {
    std::this_thread::sleep_for(std::min(time, kSlice));
    throwIfInterrupted();
  }
}

}  // namespace rehome
