find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One test program for each stage, so that a stage is tested with only what it may use.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/core core/*)
foreach(stage ${stages})
  warpglass_sources(sources core/${stage})
  add_executable(${stage}_test ${sources})
  target_link_libraries(${stage}_test PRIVATE warpglass_${stage} GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_definitions(${stage}_test PRIVATE WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${stage}_test PRIVATE -O0)
  gtest_discover_tests(${stage}_test DISCOVERY_MODE PRE_TEST)
endforeach()
