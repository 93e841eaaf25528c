# From a kernel's text to its results. With WARPGLASS_TEST_ON=gpu, value checks run on a GPU where it can
# run the target; WARPGLASS_TEST_ROOT points a moved program at a checkout.
warpglass_sources(sources .)
add_executable(end_to_end_test ${sources})
target_link_libraries(end_to_end_test PRIVATE warpglass_debug warpglass_run warpglass_inspect GTest::gmock GTest::gtest_main)
set_source_files_properties(subject.cpp PROPERTIES COMPILE_DEFINITIONS WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(end_to_end_test warpglass-worker)
gtest_discover_tests(end_to_end_test DISCOVERY_MODE PRE_TEST)
