rehome_layer(cli USES evaluation
  LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::edit spdlog::spdlog
            tomlplusplus::tomlplusplus)
target_compile_definitions(rehome_cli PRIVATE REHOME_VERSION="${PROJECT_VERSION}")

add_executable(rehome main.cpp)
target_link_libraries(rehome PRIVATE rehome_cli)
set_target_properties(rehome PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
