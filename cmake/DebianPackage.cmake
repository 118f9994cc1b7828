# The target `package`.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_PACKAGE_CONTACT "The rehome authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds C++ methods that live in the wrong class, and moves them")
set(CPACK_PACKAGE_DESCRIPTION
  "rehome says where a method belongs and why, and moves it with edits that the
compiler has checked. It works as a command, a chat and a pre-commit hook.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No linker knows that a parse also needs Clang's own headers, and those of a standard library,
# or that check, hook and mine run git.
string(REGEX REPLACE ".*/llvm-([0-9]+)/.*" "\\1" llvm_version ${LIBCLANG_LIBRARY})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${llvm_version}-dev, libstdc++-12-dev | libstdc++-dev, git")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-format-${llvm_version}")
include(CPack)
