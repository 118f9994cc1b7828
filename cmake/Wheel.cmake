# What the wheel holds besides an ordinary installation. pip unpacks it like a prefix, so that
# bin/rehome is the program itself, and finds the rest in ../lib/rehome.
cmake_path(GET LIBCLANG_LIBRARY PARENT_PATH libclang_folder)
file(STRINGS ${LIBCLANG_INCLUDE_DIR}/clang/Basic/Version.inc major REGEX "CLANG_VERSION_MAJOR ")
string(REGEX MATCH "[0-9]+" major "${major}")
find_path(CLANG_OWN_HEADERS stddef.h REQUIRED NO_DEFAULT_PATH
  HINTS ${libclang_folder} ${LIBCLANG_INCLUDE_DIR}/../lib PATH_SUFFIXES clang/${major}/include)
install(DIRECTORY ${CLANG_OWN_HEADERS}/ DESTINATION lib/rehome/clang/${major}/include)

# These are compiled in, so no shared library leads to their licences. Boost's asks for no notice.
set(shipped_headers ${CLANG_OWN_HEADERS}/stddef.h)
foreach(header CLI/CLI.hpp hnswlib/hnswlib.h nlohmann/json.hpp toml++/toml.h)
  string(MAKE_C_IDENTIFIER path_of_${header} path)
  find_file(${path} ${header} HINTS ${HNSWLIB_INCLUDE_DIR} NO_CACHE REQUIRED)
  list(APPEND shipped_headers ${${path}})
endforeach()

install(CODE "
  set(headers [[${shipped_headers}]])
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND [[${Python_EXECUTABLE}]] -B [[${PROJECT_SOURCE_DIR}/scripts/bundle_libraries.py]]
            --program [[${SKBUILD_SCRIPTS_DIR}/rehome]] --prefix [[${SKBUILD_DATA_DIR}]]
            --headers \${headers})")
