rehome_layer(retrieval USES static_checks LIBRARIES nlohmann_json::nlohmann_json PkgConfig::utf8proc)
target_include_directories(rehome_retrieval SYSTEM PRIVATE ${HNSWLIB_INCLUDE_DIR})
