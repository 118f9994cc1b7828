// Callers that the plain text of the C++ sources does not lead to.
#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "support/text.h"
#include "tests/harness/project.h"

namespace rehome {
namespace {

/// Each script may use $CALL, a function that calls Till::total; `lines`, which writes a file; and
/// `list`, which writes a compilation database.
struct Layout {
  std::string what;
  std::string script;
  std::string file;  ///< The one with the call.
};

Files tillFiles() {
  return {{"shop.h",
           "#pragma once\n"
           "struct Item {\n  int price = 4, count = 3;\n};\n"
           "struct Till {\n  int total(const Item& i) const { return i.price * i.count; }\n};\n"},
          {"a.cpp", "#include \"shop.h\"\nint main() { return Till().total(Item()); }\n"}};
}

void layOut(const Project& project, const std::string& script) {
  project.mustRun(R"sh(
CALL='inline int other(Till t, Item i) { return t.total(i); }'
list() {
  for file; do
    printf '{"directory": "%s", "file": "%s", "command": "cc -I. -c %s"}\n' "$PWD" "${file%% *}" "$file"
  done | paste -sd, | sed 's/.*/[&]/' >compile_commands.json
}
lines() { file=$1; shift; mkdir -p "$(dirname "$file")"; printf '%s\n' "$@" >"$file"; }
)sh" + script);
}

constexpr const char* kMoveTotal = "move Till::total --to Item --yes";

TEST_CASE("a caller is rewritten however it includes the class") {
  const std::vector<Layout> layouts{
      {"a linked folder",
       R"(mkdir inc; ln -s .. inc/lib; lines b.cpp '#include <lib/shop.h>' "$CALL"
          list a.cpp 'b.cpp -Iinc')",
       "b.cpp"},
      {"a linked file", R"(ln -s shop.h api.h; lines b.cpp '#include "api.h"' "$CALL")", "b.cpp"},
      {"a macro of the command line",
       R"(lines b.cpp '#include API' "$CALL"; list a.cpp 'b.cpp -DAPI=<shop.h>')", "b.cpp"},
      {"a computed name",
       R"(lines b.cpp '#define STR(x) #x' '#define PATH(x) STR(x.h)' '#include PATH(shop)' "$CALL")",
       "b.cpp"},
      {"a macro for a computed name",
       R"(lines b.cpp '#define STR(x) #x' '#define API STR(shop.h)' '#include API' "$CALL")",
       "b.cpp"},
      {"a name that a generated header computes",
       R"sh(lines build/config.h '#define STR(x) #x' '#define API STR(shop.h)'; touch build/CMakeCache.txt
          lines b.cpp '#include "build/config.h"' '#include API' "$CALL")sh",
       "b.cpp"},
      {"a forced include", R"(lines b.cpp "$CALL"; list a.cpp 'b.cpp -include shop.h')", "b.cpp"},
      {"include_next",
       R"(lines first/shop.h '#include_next <shop.h>'; lines b.cpp '#include "first/shop.h"' "$CALL"
          list a.cpp b.cpp)",
       "b.cpp"},
      {"a header outside the root",
       R"(lines ../sdk/all.h '#include <shop.h>'; lines b.cpp '#include <all.h>' "$CALL"
          list a.cpp 'b.cpp -I../sdk')",
       "b.cpp"},
      {"a generated header",
       R"(lines build/all.h '#include <shop.h>'; touch build/CMakeCache.txt
          lines b.cpp '#include "build/all.h"' "$CALL"; list a.cpp b.cpp)",
       "b.cpp"},
      {"a header without a suffix",
       R"(lines Other '#include "shop.h"' "$CALL"; lines b.cpp '#include "Other"')", "Other"},
      {"a fragment with an odd suffix",
       R"(lines other.impl "$CALL"; lines b.cpp '#include "shop.h"' '#include "other.impl"')",
       "other.impl"},
  };
  for (const Layout& layout : layouts) {
    CAPTURE(layout.what);
    const Project project(tillFiles());
    layOut(project, layout.script);
    CHECK(project.rehome(kMoveTotal).status == 0);
    CHECK(hasSubstring(project.read(layout.file), "return i.total();"));
  }
}

TEST_CASE("a caller that cannot be rewritten is named in a refusal") {
  const std::vector<Layout> layouts{
      {"CUDA", R"(lines b.cu '#include "shop.h"' "$CALL"; list a.cpp 'b.cu -x cu')", "b.cu"},
      {"CUDA in the build folder",
       R"(lines build/b.cu '#include "shop.h"' "$CALL"; touch build/CMakeCache.txt
          list a.cpp build/b.cu)",
       "build/b.cu"},
      {"a kernel's header",
       R"(lines b.cuh "$CALL"; lines b.cu '#include "shop.h"' '#include "b.cuh"')", "b.cuh"},
      {"a template that only a kernel instantiates",
       R"(lines sum.h 'template <class T, class I> int sum(T t, I i) { return t.total(i); }'
          lines b.cu '#include "shop.h"' '#include "sum.h"' 'int n = sum(Till(), Item());')",
       "sum.h"},
      {"Objective-C++", R"(lines b.mm '#import <shop.h>' "$CALL")", "b.mm"},
      {"a module interface",
       R"(lines b.cppm 'module;' '#include "shop.h"' 'export module b;' "$CALL")", "b.cppm"},
      {"a module's importer", R"(lines b.ixx 'export module b;' 'import shop;' "$CALL")", "b.ixx"},
      {"SWIG", R"(lines b.i '%include "shop.h"' '%ignore Till::total;')", "b.i"},
      {"a generator's input", R"(lines b.cpp.in '#include "shop.h"' "$CALL")", "b.cpp.in"},
      {"UTF-16 without a mark",
       R"(lines b '#include "shop.h"' "$CALL"; iconv -t UTF-16LE b >b.cpp; rm b)", "b.cpp"},
      {"QML", R"(echo '#define Q_INVOKABLE' >>shop.h; lines b.qml 'Text { text: till.total(it) }')",
       "b.qml"},
      {"a hard link", R"(ln shop.h ../api.h; lines b.cpp '#include "../api.h"')", "api.h"},
      {"an inactive branch of a header that relies on its includer",
       R"(lines b.h '#ifdef AUDIT' "$CALL" '#endif'; lines b.cpp '#include "shop.h"' '#include "b.h"')",
       "b.h"},
      {"Shift-JIS", R"(printf '// \225\134\n\n' >>a.cpp; list 'a.cpp -finput-charset=cp932')",
       "cp932"},
      {"a line feed in the name", R"sh(lines "$(printf 'b\nc.cu')" '#include "shop.h"' "$CALL")sh",
       R"(b\nc.cu)"},
  };
  for (const Layout& layout : layouts) {
    CAPTURE(layout.what);
    const Project project(tillFiles());
    layOut(project, layout.script);
    const Files before = project.snapshot();
    const CommandResult result = project.rehome(kMoveTotal);
    CHECK(result.status == 3);
    CHECK_MESSAGE(hasSubstring(result.out + result.err, layout.file), result.err);
    CHECK(project.snapshot() == before);
  }
}

TEST_CASE("a new member does not take a name that a kernel uses") {
  const Project project(Files{{"sum.h",
                               "struct Sum {\n  int of(int a, int b) const {\n"
                               "    int c = a * b;\n    c += a;\n    return c;\n  }\n};\n"},
                              {"a.cpp", "#include \"sum.h\"\n"},
                              {"b.cu",
                               "#include \"sum.h\"\nint mix(int, int);\n"
                               "struct Fast : Sum { int run() { return mix(1, 2); } };\n"}});
  CHECK(project.rehome("extract sum.h:3-4 --name mix --diff").status == 3);
  CHECK(project.rehome("extract sum.h:3-4 --name blend --diff").status == 0);
}

TEST_CASE("prose, binary files and unrelated code may have the name") {
  const Project project(tillFiles());
  layOut(project, R"(
lines README.md '#include "shop.h"' "$CALL"
lines a.cpp.orig '#include "shop.h"' "$CALL"
printf '#include "shop.h"\nt.total(i)\0' >program
lines unrelated.cu '#include <vector>' 'int total(int n) { return n; }'
lines related.cu '#include "shop.h"' '// The total is not needed here.'
lines view.qml 'Text { text: cart.total() }'
lines report.py 'import os' 'print(till.total(item))')");
  CHECK(project.rehome(kMoveTotal).status == 0);
}

TEST_CASE("an unreadable source or folder refuses an edit until it is excluded") {
  const std::string unprivileged =
      "[ \"$(id -u)\" != 0 ] || set -- setpriv --bounding-set=-dac_override,-dac_read_search\n"
      "\"$@\" rehome move Till::total --to Item --diff 2>&1";
  for (const std::string path : {"more/b.cu", "more"}) {
    CAPTURE(path);
    const Project project(tillFiles());
    layOut(project, "lines more/b.cu 'int n;'; chmod 000 " + path);
    const CommandResult result = project.shell(unprivileged);
    CHECK(result.status == 3);
    CHECK(hasSubstring(result.out, path + " cannot be read"));
    CHECK(hasSubstring(result.out, "[unreadable]"));
    project.write(".rehome.toml", "exclude = [\"more/\"]\n");
    CHECK(project.shell(unprivileged).status == 0);
    project.mustRun("chmod 700 " + path);
  }
}

}  // namespace
}  // namespace rehome
