# Sets `result` to every source file under a folder of the current directory.
function(warpglass_sources result folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS
    ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.h)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# One library for the stage in core/<name>. The other arguments are the stages that it may include.
function(warpglass_stage name)
  warpglass_sources(sources ${name})
  add_library(warpglass_${name} STATIC ${sources})
  set_target_properties(warpglass_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(warpglass_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  list(TRANSFORM ARGN PREPEND warpglass_)
  target_link_libraries(warpglass_${name} PUBLIC ${ARGN})
endfunction()

# Sets `result` to the libraries and programs that a directory and those below it define.
function(warpglass_targets_under result directory)
  set(found)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "UTILITY")
      list(APPEND found ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child ${children})
    warpglass_targets_under(below ${child})
    list(APPEND found ${below})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# `programs` builds all that app/ defines, and none of the tests.
function(warpglass_programs_target)
  add_custom_target(programs)
  warpglass_targets_under(targets ${PROJECT_SOURCE_DIR}/app)
  foreach(target ${targets})
    add_dependencies(programs ${target})
  endforeach()
endfunction()
