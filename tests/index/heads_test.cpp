#include "index/syntax/heads.h"

#include <doctest/doctest.h>

#include <string>

#include "support/text.h"

namespace rehome {
namespace {

std::string namespaceOfHead(const std::string& head) {
  const SourceText text(head);
  const auto names = readNamespaceHead(text, TokenView(text).all());
  return names ? join(*names, "::") : "none";
}

std::string classOfHead(const std::string& head) {
  const SourceText text(head);
  const auto found = readClassHead(text, TokenView(text).all());
  if (!found) return "none";
  return std::string(found->name ? text[*found->name].text : "") + ":" + join(found->bases, ",");
}

std::string membersOfHead(const std::string& head) {
  const SourceText text(head);
  const MemberHead found = readMemberHead(text, TokenView(text).all());
  return join(found.names, ",") + (found.isMethod ? "()" : "");
}

TEST_CASE("a namespace's head gives the names that qualify its members") {
  CHECK(namespaceOfHead("namespace a::b") == "a::b");
  CHECK(namespaceOfHead("namespace a VISIBLE(default)") == "a");
  CHECK(namespaceOfHead("inline namespace v1") == "");
  CHECK(namespaceOfHead("extern \"C\"") == "");
  CHECK(namespaceOfHead("struct a") == "none");
}

TEST_CASE("a class's head gives its name and bases, among macros and attributes") {
  CHECK(classOfHead("class API shop::Order FINAL : public a::Base<int, int>, Other") ==
        "Order:Base,Other");
  CHECK(classOfHead("struct alignas(8) Order final") == "Order:");
  CHECK(classOfHead("union") == ":");
  CHECK(classOfHead("enum class Colour : int") == "none");
  CHECK(classOfHead("struct stat status()") == "none");
}

TEST_CASE("a member's head gives a method or some fields") {
  CHECK(membersOfHead("std::map<int, int> a = f(1, b), *c[2], d : 3") == "a,c,d");
  CHECK(membersOfHead("int size GUARDED_BY(mutex)") == "size");
  CHECK(membersOfHead("DEPRECATED(1) static int size(int a)") == "size()");
  CHECK(membersOfHead("bool operator<(Order)") == "operator()");
  for (const char* head : {"struct Part", "friend void f()", "DECLARE(Order)"})
    CHECK_MESSAGE(membersOfHead(head) == "", head);
}

}  // namespace
}  // namespace rehome
