include(GNUInstallDirs)
if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
endif()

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
