cmake_minimum_required(VERSION 3.25)
project(warpglass VERSION 0.1.0 LANGUAGES CXX)

option(WARPGLASS_IDE "Build the Qt IDE" ON)
option(WARPGLASS_TESTS "Build the tests and benchmarks" ON)

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Layers.cmake)

add_subdirectory(core)
if(WARPGLASS_IDE AND EXISTS ${PROJECT_SOURCE_DIR}/views/CMakeLists.txt)
  add_subdirectory(views)
endif()
add_subdirectory(app)
warpglass_programs_target()
warpglass_enforce_layers(core views app)
include(cmake/Install.cmake)

if(WARPGLASS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
