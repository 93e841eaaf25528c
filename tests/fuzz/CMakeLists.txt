add_executable(fuzz_test mutation_test.cpp parser_target.cpp npy_target.cpp protocol_target.cpp)
target_link_libraries(fuzz_test PRIVATE warpglass_run GTest::gmock GTest::gtest_main)
add_dependencies(fuzz_test warpglass-worker)
gtest_discover_tests(fuzz_test DISCOVERY_MODE PRE_TEST)

add_executable(parse_files parse_files.cpp)
target_link_libraries(parse_files PRIVATE warpglass_syntax)

option(WARPGLASS_FUZZ "Build the libFuzzer programs, with the target `fuzzers`; needs clang" OFF)
if(NOT WARPGLASS_FUZZ)
  # Never built, but listed among the compile commands for the linter.
  add_library(libfuzzer_entry OBJECT EXCLUDE_FROM_ALL libfuzzer_entry.cpp)
  target_include_directories(libfuzzer_entry PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(libfuzzer_entry PRIVATE WARPGLASS_FUZZ_TARGET=parser)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "libFuzzer comes with clang. Configure with -DCMAKE_CXX_COMPILER=clang++-19.")
endif()

# The readers are compiled again with the sanitizers. The rest of the compiler is not needed.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB readers CONFIGURE_DEPENDS ${core}/support/*.cpp ${core}/syntax/*.cpp ${core}/types/*.cpp)
add_library(sanitized_readers STATIC EXCLUDE_FROM_ALL ${readers}
  ${core}/isa/target.cpp ${core}/device/machine.cpp ${core}/device/protocol.cpp)
target_include_directories(sanitized_readers PUBLIC ${PROJECT_SOURCE_DIR})
find_package(fmt REQUIRED)
target_link_libraries(sanitized_readers PUBLIC fmt::fmt)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(sanitized_readers PUBLIC -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(sanitized_readers PUBLIC ${sanitizers})

add_custom_target(fuzzers)
foreach(name parser npy protocol)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL libfuzzer_entry.cpp ${name}_target.cpp)
  target_compile_definitions(${name}_fuzzer PRIVATE WARPGLASS_FUZZ_TARGET=${name})
  target_link_libraries(${name}_fuzzer PRIVATE sanitized_readers)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
