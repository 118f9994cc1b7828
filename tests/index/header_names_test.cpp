#include "index/syntax/header_names.h"

#include <doctest/doctest.h>

#include <string>
#include <vector>

namespace rehome {
namespace {

TEST_CASE("every way to name a header is read") {
  const SourceText text(
      "#include \"a.h\"\n#include_next <b/b.h>\n#import <c.h>\n#if __has_include(<d.h>)\n#endif\n"
      "%include \"e.h\"\n// #include \"no.h\"\n#define F \"f.h\"\n#define G g.h\n#include F\n");
  const HeaderNames found = headerNamesIn(text);
  std::string names;
  for (const HeaderName& header : found.names) names += header.name + " ";
  CHECK(names == "a.h b/b.h c.h d.h e.h f.h g.h ");
  CHECK(found.macros == std::vector<std::string>{"F"});
  CHECK_FALSE(found.isOpenEnded);
  CHECK_FALSE(computesMacro(text, "F"));
  CHECK(computesMacro(text, "G"));
}

TEST_CASE("a computed name and a module's import are open-ended") {
  CHECK(headerNamesIn(SourceText("#include PATH(a)\n")).isOpenEnded);
  CHECK(headerNamesIn(SourceText("export import shop;\n")).isOpenEnded);
  CHECK_FALSE(headerNamesIn(SourceText("import std;\nvoid import(int);\n")).isOpenEnded);
}

}  // namespace
}  // namespace rehome
