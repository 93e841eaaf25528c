# Parsing headers is a large part of a build, so targets share their parses. GCC reuses one only at the same
# level of optimisation, so a folder with other flags makes its own.

# The arguments are the headers besides the standard ones. Give ours as <core/...>: a quoted name becomes an
# absolute path, and checkouts would no longer share the compiler's cache.
function(warpglass_precompile name)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <cmath> <functional> <map> <memory> <optional> <set> <span> <string> <variant> <vector>
    ${ARGN})
endfunction()

# Only in a release build: the others optimise some stages and not the rest, and show a missing include.
function(warpglass_use_precompiled name)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    foreach(target ${ARGN})
      target_precompile_headers(${target} REUSE_FROM ${name})
    endforeach()
  endif()
endfunction()
