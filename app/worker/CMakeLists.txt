add_executable(warpglass-worker main.cpp)
target_link_libraries(warpglass-worker PRIVATE warpglass_report)
# It is copied to hosts that have only a C library. NVIDIA's libraries must not bind to our C++ run-time.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(warpglass-worker PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs=ALL LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
endif()
