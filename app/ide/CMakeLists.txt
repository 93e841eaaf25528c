add_executable(warpglass main.cpp arguments.cpp arguments.h projection.cpp projection.h screenshot.cpp
  screenshot.h)
target_link_libraries(warpglass PUBLIC views_window)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WARPGLASS_VERSION="${PROJECT_VERSION}")
warpglass_use_qt(warpglass)
warpglass_compile_by_folder(warpglass)
warpglass_optimise_lightly(warpglass)
add_dependencies(warpglass warpglass-worker)
