// The format: the header's length in 8 bytes, a JSON header, and then the tensors' bytes.
#include "retrieval/embedders/safetensors.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/collections.h"
#include "support/json_text.h"

namespace rehome {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::uint64_t kLongestHeader = std::uint64_t{1} << 20;

template <class Number>
Number load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

template <class Number>
float fromPlain(const char* bytes) {
  return float(load<Number>(bytes));
}

float fromHalf(const char* bytes) {
  const std::uint32_t bits = load<std::uint16_t>(bytes);
  if ((bits & 0x7C00U) == 0x7C00U) return std::numeric_limits<float>::infinity();
  // In a float's bit positions, a half is off by the difference of the exponent biases, 127 - 15.
  return std::bit_cast<float>((bits & 0x8000U) << 16U | (bits & 0x7FFFU) << 13U) * 0x1p112F;
}

float fromBrainFloat(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16U);
}

struct NumberType {
  std::string_view name;
  std::size_t size;
  float (*read)(const char*);
};

constexpr std::array<NumberType, 7> kNumberTypes{{
    {"F64", 8, fromPlain<double>},
    {"F32", 4, fromPlain<float>},
    {"F16", 2, fromHalf},
    {"BF16", 2, fromBrainFloat},
    {"I64", 8, fromPlain<std::int64_t>},
    {"I32", 4, fromPlain<std::int32_t>},
    {"I8", 1, fromPlain<std::int8_t>},
}};

std::vector<std::size_t> sizesIn(const Json& list) {
  if (!allOf(list, [](const Json& size) { return size.is_number_unsigned(); })) {
    throw std::invalid_argument("a size in its header is not a natural number");
  }
  return list.get<std::vector<std::size_t>>();
}

/// Divides rather than multiplies, so that no shape can overflow into a match.
bool fillsExactly(const std::vector<std::size_t>& shape, std::size_t itemSize, std::size_t bytes) {
  for (const std::size_t extent : shape) {
    if (extent == 0 || bytes % extent != 0) return false;
    bytes /= extent;
  }
  return bytes == itemSize;
}

Tensor readTensor(const std::string& name, const Json& entry, std::string_view data) {
  const auto fault = [&](const char* what) {
    return std::invalid_argument("the tensor '" + name + "' " + what);
  };
  const auto typeName = entry.at("dtype").get<std::string>();
  const auto* type = findIf(kNumberTypes, [&](const auto& t) { return t.name == typeName; });
  if (type == nullptr) throw fault("has a number type that is not supported");

  const std::vector<std::size_t> range = sizesIn(entry.at("data_offsets"));
  if (range.size() != 2 || range[0] > range[1] || range[1] > data.size()) {
    throw fault("is cut short");
  }
  data = data.substr(range[0], range[1] - range[0]);
  Tensor tensor{.shape = sizesIn(entry.at("shape"))};
  if (!fillsExactly(tensor.shape, type->size, data.size())) throw fault("does not fit its shape");

  tensor.values.resize(data.size() / type->size);
  for (std::size_t i = 0; i < tensor.values.size(); ++i) {
    tensor.values[i] = type->read(&data[i * type->size]);
    if (!std::isfinite(tensor.values[i])) throw fault("holds a number that is not finite");
  }
  return tensor;
}

}  // namespace

std::map<std::string, Tensor> readTensors(std::string_view file,
                                          const std::vector<std::string>& wanted) try {
  if (file.size() < sizeof(std::uint64_t)) throw std::invalid_argument("it is cut short");
  const auto headerSize = load<std::uint64_t>(&file.front());
  file.remove_prefix(sizeof headerSize);
  if (headerSize > kLongestHeader) throw std::invalid_argument("it is not a safetensors file");
  if (headerSize > file.size()) throw std::invalid_argument("its header is cut short");

  const Json header = Json::parse(withoutDeepNesting(file.substr(0, headerSize)));
  std::map<std::string, Tensor> tensors;
  for (const std::string& name : wanted) {
    if (!header.contains(name)) continue;
    tensors[name] = readTensor(name, header.at(name), file.substr(headerSize));
  }
  return tensors;
} catch (const Json::exception&) {
  throw std::invalid_argument("its header is malformed");
}

}  // namespace rehome
