// How strongly a class's methods are drawn to other classes: the evidence behind a picture.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pipeline/lookup/hosts.h"

namespace rehome {

struct MethodPull {
  struct Toward {
    std::string neighbour;
    std::size_t members = 0;
  };

  std::string name;
  std::string signature;
  std::string file;
  std::size_t ownMembers = 0;
  std::vector<Toward> toward;  ///< The classes whose members it uses.
};

struct ClassPull {
  std::string name;                 ///< For free functions, their file's.
  std::vector<MethodPull> methods;  ///< The worst placed first.
};

ClassPull pullOf(const Host& host, const std::vector<Candidate>& candidates);

}  // namespace rehome
