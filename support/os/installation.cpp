#include "support/os/installation.h"

#include <dlfcn.h>

#include <array>

namespace rehome {

std::optional<Path> libraryDefining(const char* function) {
  // The function's plain address may be that of a stub in the program, which RTLD_NEXT skips.
  const void* address = dlsym(RTLD_NEXT, function);
  Dl_info library{};
  if (address == nullptr || dladdr(address, &library) == 0) return std::nullopt;
  return library.dli_fname;
}

std::optional<Path> systemCertificates() {
  constexpr std::array kBundles{
      "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
      "/etc/ssl/ca-bundle.pem",                             // openSUSE
      "/etc/ssl/cert.pem",
  };
  for (const char* bundle : kBundles) {
    if (isFile(bundle)) return bundle;
  }
  return std::nullopt;
}

}  // namespace rehome
