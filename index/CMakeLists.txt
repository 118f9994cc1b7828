# The cache's versions are hashes of the sources. They are a library of their own, so that an edit
# elsewhere compiles only these few lines again.
set(patterns)
foreach(layer IN LISTS REHOME_LAYERS)
  foreach(extension cpp h inc prompt)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${layer}/*.${extension})
  endforeach()
endforeach()
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(JOIN hashed "\n" lines)
file(CONFIGURE OUTPUT hashed_sources.txt CONTENT "${lines}\n")
list(TRANSFORM hashed PREPEND ${PROJECT_SOURCE_DIR}/)
set(script ${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake)
add_custom_command(OUTPUT versions.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSOURCES=hashed_sources.txt
          -DOUTPUT=versions.cpp -P ${script}
  DEPENDS ${script} ${CMAKE_CURRENT_BINARY_DIR}/hashed_sources.txt ${hashed}
  COMMENT "Hashing the sources for the cache's versions" VERBATIM)
add_library(rehome_versions STATIC versions.cpp)
target_link_libraries(rehome_versions PRIVATE rehome_options)

rehome_layer(index USES support
  LIBRARIES rehome_versions libclang nlohmann_json::nlohmann_json SQLite::SQLite3)
