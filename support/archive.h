// Plain structs to bytes and back, for the cache and for the pipes to worker processes. The bytes
// follow the structs' fields and this machine's byte order, so nothing lasting is stored this way.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace rehome {
namespace archive {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept Sequence = requires(std::remove_const_t<T> values) { values.resize(0); };

struct Writer {
  std::string bytes;

  template <class T>
  void operator()(const T& value) {
    if constexpr (Scalar<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      (*this)(std::uint32_t(value.size()));
      bytes += value;
    } else if constexpr (Sequence<T>) {
      (*this)(std::uint32_t(value.size()));
      for (const auto& element : value) (*this)(element);
    } else {
      boost::pfr::for_each_field(value, [this](const auto& field) { (*this)(field); });
    }
  }
};

struct Reader {
  std::string_view bytes;
  bool failed = false;

  bool hasBytes(std::size_t size) {
    failed |= size > bytes.size();
    return !failed;
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (Scalar<T>) {
      if (!hasBytes(sizeof value)) return;
      if constexpr (std::is_same_v<T, bool>) failed = std::uint8_t(bytes[0]) > 1;
      if (!failed) bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else if constexpr (Sequence<T>) {
      std::uint32_t size = 0;
      (*this)(size);
      if (!hasBytes(size)) return;
      if constexpr (std::is_same_v<T, std::string>) {
        value = bytes.substr(0, size);
        bytes.remove_prefix(size);
      } else {
        value.resize(size);
        for (auto& element : value) {
          if (!failed) (*this)(element);
        }
      }
    } else {
      boost::pfr::for_each_field(value, [this](auto& field) { (*this)(field); });
    }
  }
};

}  // namespace archive

template <class T>
std::string encode(const T& value) {
  archive::Writer writer;
  writer(value);
  return std::move(writer.bytes);
}

/// Nothing if the bytes are too few or too many.
template <class T>
std::optional<T> decode(std::string_view bytes) {
  T value{};
  archive::Reader reader{bytes};
  reader(value);
  if (reader.failed || !reader.bytes.empty()) return std::nullopt;
  return value;
}

}  // namespace rehome
