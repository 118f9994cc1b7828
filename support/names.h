// Qualified C++ names and the words inside identifiers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

/// "c" of "a::b::c".
std::string_view lastName(std::string_view qualified);

/// "a::b" of "a::b::c"; empty for a global name.
std::string_view scopeOf(std::string_view qualified);

std::string qualify(std::string_view scope, std::string_view name);

/// True if `inner` is `outer` or lies inside it. The global scope is "".
bool isWithinScope(std::string_view inner, std::string_view outer);

/// True if `written` is the qualified name with none or some of its leading scopes left out.
bool endsWithName(std::string_view qualified, std::string_view written);

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isIdentifierCharacter(char c);
bool isKeyword(std::string_view word);

/// __func__, __LINE__ and their like.
bool namesItsPlace(std::string_view word);

/// `vector::operator[]`, `basic_string::back` and their like.
bool isStandardElementAccess(std::string_view container, std::string_view method);
/// True for `malloc`, `Allocate`, `b2Free`, `operator delete` and their like.
bool namesAllocator(std::string_view function);
/// True for `format` and the other functions of fmt and of the standard that only print arguments.
bool namesFormatting(std::string_view function);
/// The same for spdlog's `info` and its like.
bool namesLogging(std::string_view function);

/// A name that a declaration could take.
bool isIdentifier(std::string_view word);

/// Lower-case words: "parseHTTPHeader_v2" gives parse, http, header, v.
std::vector<std::string> wordsOf(std::string_view identifier);

/// The namespace that encloses both.
std::string_view commonScope(std::string_view a, std::string_view b);

/// maxSize, MaxSize, max_size, MAX_SIZE and kMaxSize.
enum class NameStyle : std::uint8_t { Camel, Pascal, Snake, Capitals, Prefixed };

NameStyle styleOf(std::string_view identifier);
std::string inStyle(const std::vector<std::string>& words, NameStyle style);

}  // namespace rehome
