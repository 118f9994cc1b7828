add_library(rehome_options INTERFACE)
target_include_directories(rehome_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(rehome_options INTERFACE
  -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${REHOME_WERROR}>:-Werror>
  # GCC 12 reports impossible overlaps and sizes inside std::string (GCC bug 105329).
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-stringop-overread;-Wno-array-bounds>"
  # By default GCC spends a sixth of a large unit's time on collecting its own garbage.
  $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>
  # To GCC, a source file that a unity file includes is a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  # Clang 19 reports a deprecated call inside libstdc++ 12's std::stable_sort.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
target_link_libraries(rehome_options INTERFACE fmt::fmt)

# Standard headers are most of each file's compile time, so all targets share one precompiled set.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(rehome_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(rehome_precompiled PRIVATE rehome_options)
target_precompile_headers(rehome_precompiled PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
  <unordered_map> <unordered_set> <vector> <fmt/core.h>)

# Sets `sources` to the .cpp files in and below a folder, or to one unit that includes them all.
# CMake's own unity files hold absolute paths, which no compiler cache could share between two
# checkouts.
function(rehome_sources folder)
  set(base ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${base} ${base}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^main\\.cpp$")
  if(REHOME_UNITY)
    list(TRANSFORM sources REPLACE "^(.+)$" "#include \"${folder}/\\1\"\n")
    list(JOIN sources "" includes)
    set(sources ${PROJECT_BINARY_DIR}/${folder}/unity.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${includes}")
  else()
    list(TRANSFORM sources PREPEND ${base}/)
  endif()
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# rehome_layer(NAME [USES layers...] [LIBRARIES outside libraries...]) builds the current folder.
function(rehome_layer name)
  cmake_parse_arguments(layer "" "" "USES;LIBRARIES" ${ARGN})
  rehome_sources(${name})
  list(TRANSFORM layer_USES PREPEND rehome_)
  foreach(used IN LISTS layer_USES)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${name} may not use ${used}, which comes after it")
    endif()
  endforeach()
  add_library(rehome_${name} STATIC ${sources})
  target_link_libraries(rehome_${name} PUBLIC rehome_options ${layer_USES} PRIVATE ${layer_LIBRARIES})
  target_precompile_headers(rehome_${name} REUSE_FROM rehome_precompiled)
  # Most of a run is spent in libclang, and most of a first build in the optimiser. So each layer
  # gets only as much optimisation as a profile repays.
  if(name STREQUAL retrieval)
    set(level -O3)  # Loops over vectors
  elseif(name MATCHES "^(cli|evaluation|pipeline|prompts|rewrite)$")
    set(level -Og)  # Run once for each question or edit
  else()
    set(level -O1)  # Loops over tokens and facts
  endif()
  target_compile_options(rehome_${name} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:${level}>)
endfunction()
