find_package(doctest REQUIRED)
find_package(Threads REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(rehome_harness STATIC ${harness_sources})
target_link_libraries(rehome_harness
  PUBLIC rehome_support doctest::doctest nlohmann_json::nlohmann_json rapidcheck
  PRIVATE PkgConfig::httplib Threads::Threads)
target_compile_definitions(rehome_harness PUBLIC
  REHOME_SOURCE_DIR="${PROJECT_SOURCE_DIR}" REHOME_BINARY="${PROJECT_BINARY_DIR}/rehome")

# rehome_suite(FOLDER LAYER) makes one doctest program of a folder's files.
function(rehome_suite folder layer)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE rehome_harness rehome_${layer})
  target_precompile_headers(${folder}_tests REUSE_FROM rehome_precompiled)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

foreach(layer support index static_checks retrieval prompts rewrite cli)
  rehome_suite(${layer} ${layer})
endforeach()
