rehome_layer(support
  LIBRARIES CURL::libcurl nlohmann_json::nlohmann_json PkgConfig::git2 PkgConfig::utf8proc PkgConfig::xxhash
            ${CMAKE_DL_LIBS})
target_link_libraries(rehome_support PUBLIC boost_pfr)
