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
