rehome_layer(impact USES retrieval LIBRARIES nlohmann_json::nlohmann_json)
