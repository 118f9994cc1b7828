#include "support/os/platform.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

namespace rehome {

std::string machineArchitecture() {
  utsname system{};
  uname(&system);
  return system.machine;
}

Path ownProgram() { return realPath("/proc/self/exe"); }

unsigned availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void adoptOrphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void growHeapInHugePages() {
  constexpr int kStep = 512 << 20;  // Address space only.
  constexpr int kLargestFromHeap = 32 << 20;
  mallopt(M_TOP_PAD, kStep);
  mallopt(M_MMAP_THRESHOLD, kLargestFromHeap);
  auto* end = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(kLargestFromHeap / 2);
  std::free(growth);
  char* page = end - (reinterpret_cast<std::uintptr_t>(end) % getpagesize());
  madvise(page, static_cast<char*>(sbrk(0)) - page, MADV_HUGEPAGE);
}

std::optional<FileStamp> stampOf(const Path& file) {
  struct stat status = {};
  if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileStamp{.statusChanged = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec},
                   .modified = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                   .size = status.st_size};
}

}  // namespace rehome
