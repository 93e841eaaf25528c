# Each case breaks one rule of cmake/Layers.cmake in a small project, and expects the build to name it.
foreach(case clean later_stage qt_header higher_layer qt_library)
  add_test(NAME Layers.${case}
    COMMAND ${CMAKE_COMMAND} -DCASE=${case} -DMODULES=${PROJECT_SOURCE_DIR}/cmake
            -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${case} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.cmake)
endforeach()
