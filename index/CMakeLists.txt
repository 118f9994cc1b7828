rehome_layer(index USES support LIBRARIES libclang nlohmann_json::nlohmann_json SQLite::SQLite3)
