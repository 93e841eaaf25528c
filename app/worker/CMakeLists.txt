add_executable(warpglass-worker main.cpp)
target_link_libraries(warpglass-worker PRIVATE warpglass_report)
