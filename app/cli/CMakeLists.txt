find_package(CLI11 REQUIRED)

# All but `main`, so that tests can call the parts.
warpglass_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(warpglass_command_line STATIC ${sources})
target_link_libraries(warpglass_command_line PUBLIC warpglass_features PRIVATE CLI11::CLI11)
warpglass_compile_by_folder(warpglass_command_line)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS WARPGLASS_VERSION="${PROJECT_VERSION}")

add_executable(warpglass-cli main.cpp)
target_link_libraries(warpglass-cli PRIVATE warpglass_command_line)
warpglass_optimise_lightly(warpglass_command_line warpglass-cli)
add_dependencies(warpglass-cli warpglass-worker)
