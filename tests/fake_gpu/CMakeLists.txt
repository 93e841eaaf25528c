# A stand-in for the driver and cuBLASLt, built from NVIDIA's own headers so that it checks our declarations.
# Without those headers, the tests that use it are skipped.
find_path(CUDA_HEADERS cublasLt.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)

add_library(gpu_stand_in INTERFACE)
add_dependencies(gpu_stand_in warpglass-worker)
if(CUDA_HEADERS)
  add_library(fake_gpu MODULE driver.cpp kernels.cpp cublas.cpp)
  target_include_directories(fake_gpu PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(fake_gpu SYSTEM PRIVATE ${CUDA_HEADERS})
  set_target_properties(fake_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(gpu_stand_in fake_gpu)
  target_compile_definitions(gpu_stand_in INTERFACE WARPGLASS_FAKE_GPU="$<TARGET_FILE:fake_gpu>")
else()
  target_compile_definitions(gpu_stand_in INTERFACE WARPGLASS_FAKE_GPU="")
endif()

target_link_libraries(device_test PRIVATE gpu_stand_in)

add_library(old_nvrtc MODULE old_nvrtc.cpp)
set_target_properties(old_nvrtc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(device_test old_nvrtc)
target_compile_definitions(device_test PRIVATE WARPGLASS_OLD_NVRTC="$<TARGET_FILE:old_nvrtc>")
