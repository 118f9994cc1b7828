# Has Clang parse each library header once, as a module. Unlike a precompiled header, a module shows
# a file only what it includes, so a build without unity still finds every missing #include.
set(headers
  algorithm array bit charconv chrono compare deque filesystem fstream functional iterator limits
  map memory numeric optional random ranges set span stdexcept string string_view tuple
  type_traits unordered_map unordered_set utility variant vector fmt/core.h)

set(map "module libraries [system] {\n")
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER header_${header} module)
  find_file(${module} ${header} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH
    NO_CACHE REQUIRED)
  string(APPEND map "  module ${module} { header \"${${module}}\" export * }\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libraries.modulemap CONTENT "${map}}\n")

target_compile_options(rehome_options INTERFACE
  -fmodules -fno-implicit-module-maps "SHELL:-Xclang -fmodules-local-submodule-visibility"
  -fmodule-map-file=${PROJECT_BINARY_DIR}/libraries.modulemap
  -fmodules-cache-path=${PROJECT_BINARY_DIR}/modules)
