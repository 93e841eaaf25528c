# Each file is a test. Set WARPGLASS_TEST_PYTHON to a Python with PyTorch to run them all.
set(WARPGLASS_TEST_PYTHON ${PYTHON_WITH_NUMPY} CACHE FILEPATH "The Python that tests the Python package")
foreach(part numpy functions torch compile capture)
  add_test(NAME Python.${part}
    COMMAND ${WARPGLASS_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py)
  # pytest gives 5 for a file that is skipped whole, as without torch.
  set_tests_properties(Python.${part} PROPERTIES
    SKIP_RETURN_CODE 5 SKIP_REGULAR_EXPRESSION "No module named pytest"
    ENVIRONMENT_MODIFICATION
      "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/app/python")
  if(NOT WARPGLASS_TEST_PYTHON)
    set_tests_properties(Python.${part} PROPERTIES DISABLED TRUE)
  endif()
endforeach()
