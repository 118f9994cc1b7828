include(GNUInstallDirs)

install(TARGETS rehome)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
# A libclang outside the system's folders must still be found. The build gets the same search path,
# because CMake would pad it with an empty entry, which loads libraries from the analysed project.
set_target_properties(rehome PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

# Installs what `rehome generate WHAT` prints.
function(rehome_install_generated what name destination)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${file} DEPENDS rehome COMMAND rehome generate ${what} > ${file})
  add_custom_target(generated_${what} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${destination})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
rehome_install_generated(man rehome.1 ${CMAKE_INSTALL_MANDIR}/man1)
rehome_install_generated(bash rehome ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
rehome_install_generated(zsh _rehome ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
rehome_install_generated(fish rehome.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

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
# No linker knows that a parse also needs Clang's own headers, and those of a standard library.
string(REGEX REPLACE ".*/llvm-([0-9]+)/.*" "\\1" llvm_version ${LIBCLANG_LIBRARY})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${llvm_version}-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-format-${llvm_version}")
include(CPack)
