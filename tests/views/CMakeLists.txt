find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(views_test_main STATIC test_main.cpp)
target_link_libraries(views_test_main PUBLIC views_panel Qt6::Test GTest::gmock)
target_compile_definitions(views_test_main PUBLIC WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
warpglass_use_qt(views_test_main)

# One test program, views_<name>_test, for each folder here. It links the view of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder ${folders})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    warpglass_sources(sources ${folder})
    add_executable(views_${folder}_test ${sources})
    target_link_libraries(views_${folder}_test PUBLIC views_test_main views_${folder})
    warpglass_use_qt(views_${folder}_test)
    gtest_discover_tests(views_${folder}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
add_dependencies(views_window_test warpglass)

add_executable(window_benchmark window_benchmark.cpp)
target_link_libraries(window_benchmark PUBLIC views_window Qt6::Test)
target_compile_definitions(window_benchmark PRIVATE WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
warpglass_use_qt(window_benchmark)
add_dependencies(window_benchmark warpglass)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Translation.LeavesNoTextUntranslated
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/translations/update.py --check)
