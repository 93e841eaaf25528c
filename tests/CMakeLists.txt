find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries that they call, and compile faster unoptimised.
add_compile_options(-O0)
warpglass_precompile(core_tests_precompiled <core/run/run.h> <gmock/gmock.h>)
target_link_libraries(core_tests_precompiled PRIVATE GTest::gmock)

# One test program for each stage, so that a stage is tested with only what it may use.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/core core/*)
foreach(stage ${stages})
  warpglass_sources(sources core/${stage})
  add_executable(${stage}_test ${sources})
  target_link_libraries(${stage}_test PRIVATE warpglass_${stage} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${stage}_test PRIVATE WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  warpglass_use_precompiled(core_tests_precompiled ${stage}_test)
  gtest_discover_tests(${stage}_test DISCOVERY_MODE PRE_TEST)
endforeach()

add_subdirectory(build_rules)
add_subdirectory(fake_gpu)

if(WARPGLASS_IDE)
  warpglass_precompile_qt(tests_precompiled <gmock/gmock.h>)
  target_link_libraries(tests_precompiled PUBLIC GTest::gmock)
  add_subdirectory(views)
endif()

add_subdirectory(probes)
add_subdirectory(gpu)
add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(package)
add_subdirectory(judges)
add_subdirectory(python)

find_package(benchmark REQUIRED)
add_executable(check_benchmark benchmarks/check_benchmark.cpp)
target_link_libraries(check_benchmark PRIVATE warpglass_command_line benchmark::benchmark)
add_dependencies(check_benchmark warpglass-cli)
add_subdirectory(end_to_end)
warpglass_use_precompiled(core_tests_precompiled cli_test end_to_end_test fuzz_test gpu_test probes_test)

if(WARPGLASS_IDE)
  add_executable(layout_benchmark benchmarks/layout_benchmark.cpp)
  target_link_libraries(layout_benchmark PUBLIC views_layout benchmark::benchmark)
  warpglass_use_qt(layout_benchmark)
endif()
