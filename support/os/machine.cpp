#include "support/os/machine.h"

#include <sys/utsname.h>

namespace rehome {

std::string machineArchitecture() {
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace rehome
