# What keeps a first build short, beside the precompiled headers.

# Most of a source's time goes to templates that its neighbours instantiate too. The other build types compile
# each source alone, which shows a missing include and rebuilds less after an edit.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(WARPGLASS_UNITY "Compile each folder as one unit" ${is_release})

# The arguments are targets. No two sources of one folder may then define the same private name.
function(warpglass_compile_by_folder)
  if(NOT WARPGLASS_UNITY)
    return()
  endif()
  foreach(target ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
      cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
      cmake_path(GET path PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()

# The arguments are targets that spend their time in what they call.
function(warpglass_optimise_lightly)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()
