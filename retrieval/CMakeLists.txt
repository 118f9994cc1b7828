rehome_layer(retrieval USES index LIBRARIES nlohmann_json::nlohmann_json PkgConfig::utf8proc)
target_include_directories(rehome_retrieval SYSTEM PRIVATE ${HNSWLIB_INCLUDE_DIR})
