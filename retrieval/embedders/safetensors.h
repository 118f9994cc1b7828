#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;  ///< Row by row, and all finite.
};

/// Those of the wanted tensors that a safetensors file holds. Throws std::invalid_argument, with
/// what is wrong, for a file that is damaged.
std::map<std::string, Tensor> readTensors(std::string_view file,
                                          const std::vector<std::string>& wanted);

}  // namespace rehome
