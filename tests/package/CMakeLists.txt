find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(way Prefix Deb)
  string(TOLOWER ${way} mode)
  add_test(NAME Installed.From${way}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_installed.py ${mode} ${PROJECT_BINARY_DIR})
  # Both write the build folder's install manifest.
  set_tests_properties(Installed.From${way} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK installing)
endforeach()
