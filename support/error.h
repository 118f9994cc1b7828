#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace rehome {

/// Wrong usage or a broken environment. The message names the cause and the place.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, std::string remedy)
      : std::runtime_error(message), remedy_(std::move(remedy)) {}

  const std::string& remedy() const { return remedy_; }

 private:
  std::string remedy_;
};

}  // namespace rehome
