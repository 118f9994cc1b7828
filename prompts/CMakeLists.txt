rehome_layer(prompts USES retrieval LIBRARIES nlohmann_json::nlohmann_json)

# Each texts/NAME.prompt becomes texts/NAME.prompt.inc, which holds its text as one string literal.
file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} texts/*.prompt)
foreach(name IN LISTS texts)
  file(READ ${name} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT [[R"prompt(@text@)prompt"]] @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${texts})
target_include_directories(rehome_prompts PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
