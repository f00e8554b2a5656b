# Turns each file under config/ into a string literal, so that the binary needs no files beside it:
#   constexpr std::string_view kRules =
#   #include "config/rules.toml.inc"
#       ;
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} config/*)
foreach(name ${embedded})
  file(READ ${PROJECT_SOURCE_DIR}/${name} content)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc CONTENT "R\"embedded(@content@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
endforeach()
target_include_directories(jlaunch_libraries PUBLIC ${PROJECT_BINARY_DIR}/embedded)
