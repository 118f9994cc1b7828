rehome_layer(retrieval USES static_checks LIBRARIES nlohmann_json::nlohmann_json PkgConfig::utf8proc)
target_include_directories(rehome_retrieval SYSTEM PRIVATE ${HNSWLIB_INCLUDE_DIR})
# hnswlib packs its labels without aligning them, and its prefetching reads past a list's end.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize")
  target_compile_options(rehome_retrieval PRIVATE -fno-sanitize=alignment)
  target_compile_definitions(rehome_retrieval PRIVATE NO_MANUAL_VECTORIZATION)
endif()
