# The programs, one folder each.
add_subdirectory(worker)
add_subdirectory(cli)
add_subdirectory(clang_reader)
if(WARPGLASS_IDE)
  add_subdirectory(highlighter)
  add_subdirectory(ide)
endif()
