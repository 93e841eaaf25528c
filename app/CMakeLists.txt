# The programs, one folder each.
add_subdirectory(worker)
add_subdirectory(cli)
