#include <doctest/doctest.h>

#include "index/catalogue/notice.h"
#include "index/index.h"
#include "support/text.h"
#include "tests/harness/project.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

const std::string kOurs =
    "// Copyright (c) 2024 Harbour Tools Ltd.\n// SPDX-License-Identifier: MIT\n";
const std::string kTheirs = "/*\n * Copyright 1999-2011 Quarry Corp. All rights reserved.\n */\n";
const std::string kTheirsUnderMit = "// (c) 2011 Quarry Corp.\n// Under the MIT license.\n";

std::string code(const std::string& notice, const std::string& included = "") {
  return notice + "\n" + (included.empty() ? "" : "#include \"" + included + "\"\n") +
         "struct Some { int get() { return 1; } };\n";
}

/// The files that are not the project's own.
std::string notOwn(const Files& files) {
  const Project project(files);
  const ScopedVariable home("XDG_STATE_HOME", project.home());
  const Index index({.root = project.root()}, {});
  std::vector<std::string> paths;
  for (const CatalogueFile& file : index.catalogue().files()) {
    if (file.role != FileRole::Own) paths.push_back(file.path);
  }
  return join(paths, " ");
}

TEST_CASE("a notice gives its holders and its licence, and prose gives none") {
  CHECK(noticeIn(kOurs).holders == std::vector<std::string>{"Harbour Tools Ltd"});
  CHECK(noticeIn(kOurs).licence == "MIT");
  CHECK(noticeIn(kTheirs).holders == std::vector<std::string>{"Quarry Corp"});
  CHECK(noticeIn(kTheirs).licence.empty());
  CHECK(noticeIn("// SPDX-FileCopyrightText: 2020 Quarry <a@b.c>\r\n").holders ==
        std::vector<std::string>{"Quarry"});
  CHECK(noticeIn("// The above copyright notice shall be included.").holders.empty());
  CHECK(noticeIn("// Parses Apache's logs, as BSD does.").licence.empty());
  const Notice gpl =
      noticeIn("GNU GENERAL PUBLIC LICENSE\nCopyright (C) 2007 Free Software Foundation");
  CHECK(gpl.holders.empty());
  CHECK(gpl.licence == "GPL");
}

TEST_CASE("a folder under another copyright is borrowed, however large it is") {
  Files files{{"src/app.cpp", code(kOurs, "codec/a.h")},
              {"src/codec/a.h", code(kTheirs)},
              {"src/codec/a.cpp", code(kTheirs, "a.h")},
              {"src/codec/b.cpp", code(kTheirs, "a.h")},
              {"src/codec/plain.h", code("")}};
  const std::string codec = "src/codec/a.cpp src/codec/a.h src/codec/b.cpp src/codec/plain.h";
  CHECK(notOwn(files) == codec);
  files["LICENSE"] = "MIT License\n\nCopyright (c) 2024 Harbour Tools Ltd.\n";
  files["src/app.cpp"] = code("", "codec/a.h");
  CHECK(notOwn(files) == codec);
  files["src/.gitattributes"] = "codec/** -linguist-vendored\n";
  CHECK(notOwn(files).empty());
}

TEST_CASE("a contributor's code is the project's own") {
  Files files{{"LICENSE", "MIT License\n\nCopyright (c) 2024 Harbour Tools Ltd.\n"},
              {"core/core.h", code(kOurs)},
              {"core/core.cpp", code(kOurs, "core.h")},
              {"core/more.cpp", code(kOurs, "core.h")}};
  SUBCASE("because it builds on the project") {
    files["plugin/plugin.cpp"] = code(kTheirs, "core/core.h");
  }
  SUBCASE("because it stands among the project's files, under the same licence") {
    files["core/helper.h"] = code(kTheirsUnderMit);
  }
  SUBCASE("because everybody signs their own files") {
    files["gui/window.cpp"] = code("// Copyright 2020 Orchard\n", "core/core.h");
    files["net/socket.cpp"] = code("// Copyright 2021 Meadow\n", "core/core.h");
    files["util/text.h"] = code(kTheirsUnderMit);
  }
  CHECK(notOwn(files).empty());
}

TEST_CASE("a single file under another licence is borrowed") {
  CHECK(notOwn({{"src/a.cpp", code(kOurs, "zip.h")},
                {"src/b.cpp", code(kOurs)},
                {"src/zip.h", code("// SPDX-License-Identifier: Apache-2.0\n")}}) == "src/zip.h");
}

TEST_CASE("a sub-project needs a licence or releases of its own") {
  Files files{{"CMakeLists.txt", "project(harbour VERSION 2.0)\n"},
              {"app/main.cpp", code("", "zip.h")},
              {"libs/zip/src/zip.h", code("")},
              {"libs/zip/CMakeLists.txt", "project(zip)\n"}};
  CHECK(notOwn(files).empty());
  SUBCASE("a version") {
    files["libs/zip/CMakeLists.txt"] = "PROJECT (zip\n  VERSION 1.3 LANGUAGES CXX)\n";
  }
  SUBCASE("a licence") { files["libs/zip/COPYING"] = "Copyright 2001 Quarry Corp.\n"; }
  CHECK(notOwn(files) == "libs/zip/src/zip.h");
}

TEST_CASE("in .gitattributes the nearest file and the last line decide") {
  CHECK(notOwn({{".gitattributes",
                 "\xEF\xBB\xBFsdk/** text linguist-vendored\r\n# a.cpp linguist-vendored\r\n"
                 "sdk/ours/* linguist-vendored=false\r\n*.tbl.h linguist-generated=true\r\n"
                 "external/** -linguist-vendored\r\n"},
                {"sdk/deep/.gitattributes", "c.cpp !linguist-vendored\n"},
                {"a.cpp", ""},
                {"a.tbl.h", ""},
                {"external/e.cpp", ""},
                {"sdk/deep/b.cpp", ""},
                {"sdk/deep/c.cpp", ""},
                {"sdk/ours/d.cpp", ""}}) == "a.tbl.h sdk/deep/b.cpp");
}

}  // namespace
}  // namespace rehome
