add_library(warpglass_probes STATIC scalar_probes.cpp statement_probes.cpp)
target_link_libraries(warpglass_probes PUBLIC warpglass_atlas)

add_executable(probes_test assemble_test.cpp compile_test.cpp)
target_link_libraries(probes_test PRIVATE warpglass_probes GTest::gmock GTest::gtest_main)
gtest_discover_tests(probes_test DISCOVERY_MODE PRE_TEST)
