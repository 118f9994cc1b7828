// Plain structs to bytes and back, for the cache and for the pipes to worker processes. The bytes
// follow the structs' fields and this machine's byte order, so nothing lasting is stored this way.
#pragma once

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

struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, class... Known>
consteval std::size_t fieldCount() {
  if constexpr (requires { T{Known{}..., AnyField{}}; }) {
    return fieldCount<T, Known..., AnyField>();
  } else {
    return sizeof...(Known);
  }
}

template <class... Fields>
void visitAll(auto& visitor, Fields&... fields) {
  (visitor(fields), ...);
}

template <class T>
void forEachField(T& value, auto& visitor) {
  constexpr std::size_t kCount = fieldCount<std::remove_const_t<T>>();
  static_assert(kCount >= 1 && kCount <= 20);
#define REHOME_FIELDS(count, ...)    \
  if constexpr (kCount == (count)) { \
    auto& [__VA_ARGS__] = value;     \
    visitAll(visitor, __VA_ARGS__);  \
  }
  REHOME_FIELDS(1, a)
  REHOME_FIELDS(2, a, b)
  REHOME_FIELDS(3, a, b, c)
  REHOME_FIELDS(4, a, b, c, d)
  REHOME_FIELDS(5, a, b, c, d, e)
  REHOME_FIELDS(6, a, b, c, d, e, f)
  REHOME_FIELDS(7, a, b, c, d, e, f, g)
  REHOME_FIELDS(8, a, b, c, d, e, f, g, h)
  REHOME_FIELDS(9, a, b, c, d, e, f, g, h, i)
  REHOME_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  REHOME_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  REHOME_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  REHOME_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  REHOME_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  REHOME_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  REHOME_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  REHOME_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  REHOME_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  REHOME_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  REHOME_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
#undef REHOME_FIELDS
}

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
      forEachField(value, *this);
    }
  }
};

struct Reader {
  std::string_view bytes;
  bool failed = false;

  bool holds(std::size_t size) {
    failed |= size > bytes.size();
    return !failed;
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (Scalar<T>) {
      if (!holds(sizeof value)) return;
      if constexpr (std::is_same_v<T, bool>) failed = std::uint8_t(bytes[0]) > 1;
      if (!failed) bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else if constexpr (Sequence<T>) {
      std::uint32_t size = 0;
      (*this)(size);
      if (!holds(size)) return;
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
      forEachField(value, *this);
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
