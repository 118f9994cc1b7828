cmake_minimum_required(VERSION 3.25)
project(rehome VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(REHOME_TESTS "Build the tests" OFF)
option(REHOME_UNITY "Compile each folder as one unit, which halves a full build's time" ON)
option(REHOME_HEADER_MODULES "With Clang, parse each standard header only once" OFF)
option(REHOME_WERROR "Treat warnings as errors" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
if(REHOME_HEADER_MODULES)
  include(cmake/HeaderModules.cmake)
endif()

# A layer may use only those before it.
set(REHOME_LAYERS support index static_checks retrieval detect prompts rewrite impact pipeline evaluation cli)
foreach(layer IN LISTS REHOME_LAYERS)
  add_subdirectory(${layer})
endforeach()

include(cmake/Install.cmake)

if(REHOME_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
