# A process of its own, because clang's libraries are 200 MB and a stranger's file may crash them.
# Clang's CMake package is not used: it fails unless every one of clang's tools is installed.
file(GLOB prefixes /usr/lib/llvm-19 /usr/lib/llvm-2[0-9])
find_path(CLANG_PREFIX include/clang/Tooling/Tooling.h HINTS ${prefixes} /usr NO_DEFAULT_PATH)
if(CLANG_PREFIX)
  find_path(LLVM_HEADERS llvm/Support/JSON.h HINTS ${CLANG_PREFIX}/include NO_DEFAULT_PATH)
  find_library(CLANG_LIBRARY clang-cpp HINTS ${CLANG_PREFIX} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH)
  find_library(LLVM_LIBRARY LLVM HINTS ${CLANG_PREFIX} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH)
  file(STRINGS ${CLANG_PREFIX}/include/clang/Basic/Version.inc major REGEX "define CLANG_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" major "${major}")
endif()
if(NOT (LLVM_HEADERS AND CLANG_LIBRARY AND LLVM_LIBRARY AND major GREATER_EQUAL 19))
  message(NOTICE "The libraries of clang 19 were not found, so these are left out: the CUDA outline, "
                 "go-to-definition, reading .cu files, and PTX without NVRTC.")
  return()
endif()

add_executable(warpglass-clang main.cpp invocation.cpp index.cpp matrix_opcodes.cpp ptx.cpp)
warpglass_embed(warpglass-clang app/clang_reader prelude.cuh)
target_include_directories(warpglass-clang PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(warpglass-clang SYSTEM PRIVATE ${CLANG_PREFIX}/include)
target_compile_definitions(warpglass-clang PRIVATE WARPGLASS_CLANG_RESOURCES="${CLANG_PREFIX}/lib/clang/${major}")
# The time is spent in clang's libraries, and optimising their visitor templates again takes minutes.
target_compile_options(warpglass-clang PRIVATE -O0)
target_link_libraries(warpglass-clang PRIVATE ${CLANG_LIBRARY} ${LLVM_LIBRARY})
if(TARGET views_code)
  add_dependencies(views_code warpglass-clang)
endif()
# A distribution keeps these libraries on the loader's path.
if(NOT CLANG_PREFIX MATCHES "^/usr(/lib/llvm-[0-9]+)?/?$")
  set_target_properties(warpglass-clang PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
set_target_properties(warpglass-clang PROPERTIES CLANG_MAJOR ${major})
