// Plain structs to bytes and back, for the cache and for the pipes to worker processes. The bytes
// follow the structs' fields and this machine's byte order, so nothing lasting is stored this way.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstddef>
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

template <class T>
using FieldIndices = std::make_index_sequence<boost::pfr::tuple_size_v<T>>;

// What is not a template is in archive.cpp: inlined for every field, it is slow to compile.
struct Writer {
  std::string bytes;

  void writeBytes(const void* data, std::size_t size);
  void writeSize(std::size_t size);
  void write(const std::string& text);

  template <class T>
  void write(const T& value) {
    if constexpr (Scalar<T>) {
      writeBytes(&value, sizeof value);
    } else if constexpr (Sequence<T>) {
      writeSize(value.size());
      for (const auto& element : value) write(element);
    } else {
      writeFields(value, FieldIndices<T>());
    }
  }

  template <class T, std::size_t... index>
  void writeFields(const T& value, std::index_sequence<index...>) {
    (write(boost::pfr::get<index>(value)), ...);
  }
};

/// After a failure it reads nothing more.
struct Reader {
  std::string_view bytes;
  bool failed = false;

  void readBytes(void* data, std::size_t size);
  /// A size beyond the bytes that are left is a failure, and gives 0.
  std::size_t readSize();
  void read(bool& flag);
  void read(std::string& text);

  template <class T>
  void read(T& value) {
    if constexpr (Scalar<T>) {
      readBytes(&value, sizeof value);
    } else if constexpr (Sequence<T>) {
      value = T(readSize());
      for (auto& element : value) {
        if (!failed) read(element);
      }
    } else {
      readFields(value, FieldIndices<T>());
    }
  }

  template <class T, std::size_t... index>
  void readFields(T& value, std::index_sequence<index...>) {
    (read(boost::pfr::get<index>(value)), ...);
  }
};

}  // namespace archive

template <class T>
std::string encode(const T& value) {
  archive::Writer writer;
  writer.write(value);
  return std::move(writer.bytes);
}

/// Nothing if the bytes are too few or too many.
template <class T>
std::optional<T> decode(std::string_view bytes) {
  T value{};
  archive::Reader reader{bytes};
  reader.read(value);
  if (reader.failed || !reader.bytes.empty()) return std::nullopt;
  return value;
}

}  // namespace rehome
