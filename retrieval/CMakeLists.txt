rehome_layer(retrieval USES static_checks LIBRARIES nlohmann_json::nlohmann_json PkgConfig::utf8proc)
target_include_directories(rehome_retrieval SYSTEM PRIVATE ${HNSWLIB_INCLUDE_DIR})
# hnswlib packs its labels without aligning them, and its prefetching reads past a list's end.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize")
  set_source_files_properties(vector_index.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=alignment COMPILE_DEFINITIONS NO_MANUAL_VECTORIZATION)
endif()
