# Code in another language lives in a file of that language, and a program carries its text.

# The other arguments are files of the project's `folder`. The target may then include "<folder>/embedded.h",
# in which page.js is `embedded::page_js`. The header is written now, so that the linter needs no build.
function(warpglass_embed target folder)
  set(constants "")
  foreach(file ${ARGN})
    set(path ${PROJECT_SOURCE_DIR}/${folder}/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND constants "constexpr std::string_view ${name} = R\"embedded(${text})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${folder}/embedded.h @ONLY CONTENT
    "#pragma once\n#include <string_view>\nnamespace warpglass::embedded {\n@constants@}\n")
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()
