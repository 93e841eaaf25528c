# This program and the worker beside it can be copied to a GPU host, and run there as they are.
warpglass_sources(sources .)
add_executable(gpu_test ${sources})
target_link_libraries(gpu_test PRIVATE warpglass_probes GTest::gtest_main)
add_dependencies(gpu_test warpglass-worker)
gtest_discover_tests(gpu_test DISCOVERY_MODE PRE_TEST)
