// Where this system keeps what rehome needs at run time.
#pragma once

#include <optional>

#include "support/os/files.h"

namespace rehome {

/// The shared library that defines a C function, by the path under which it was loaded.
std::optional<Path> libraryDefining(const char* function);

/// The file of the certificate authorities that this system trusts.
std::optional<Path> systemCertificates();

}  // namespace rehome
