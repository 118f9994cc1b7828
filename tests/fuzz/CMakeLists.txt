# Each file is one libFuzzer target. As a test it makes a short, seeded run from its samples.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM targets REPLACE "\\.cpp$" "")
foreach(name IN LISTS targets)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE rehome_pipeline)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_precompile_headers(fuzz_${name} REUSE_FROM rehome_precompiled)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME fuzz/${name}
    COMMAND fuzz_${name} -seed=1 -runs=2000 -print_funcs=0 -max_len=600 -timeout=20
            ${name} ${CMAKE_CURRENT_SOURCE_DIR}/samples)
endforeach()
