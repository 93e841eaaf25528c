add_executable(warpglass-worker main.cpp arc4random.cpp)
target_link_libraries(warpglass-worker PRIVATE warpglass_run)
# It is copied to hosts that have only the C run-time. NVIDIA's libraries must not bind to our C++ run-time.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(warpglass-worker PRIVATE
    -static-libstdc++ LINKER:--exclude-libs=ALL LINKER:--wrap=arc4random LINKER:--gc-sections
    $<$<CONFIG:Release>:-s>)
endif()
