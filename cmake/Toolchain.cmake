set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A warning that a newer compiler adds should not stop a user's build, so only CI's compiler makes errors.
set(compiler_is_checked OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  set(compiler_is_checked ON)
endif()
option(WARPGLASS_WERROR "Make warnings errors" ${compiler_is_checked})

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra $<$<BOOL:${WARPGLASS_WERROR}>:-Werror> -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Once they are inlined, these fire on correct uses of std::string, std::vector and std::variant.
  set(false_alarms -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow
    -Wno-stringop-overread -Wno-free-nonheap-object)
  add_compile_options("$<$<CONFIG:Release>:${false_alarms}>")
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options(-Wno-dangling-reference)  # fires on every look-up in a table by a temporary key
  endif()
endif()
# The reference and the simulator round after every operation, as the arithmetic is defined.
add_compile_options(-ffp-contract=off)

# A program that is copied to another host should ask for no library that it does not use.
add_link_options(LINKER:--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
  set(ccache_settings CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Without these, ccache passes over every file that uses a precompiled header, which is all of the IDE.
    list(APPEND ccache_settings CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime)
  endif()
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env ${ccache_settings} ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
