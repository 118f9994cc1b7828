rehome_layer(evaluation USES pipeline LIBRARIES nlohmann_json::nlohmann_json)
