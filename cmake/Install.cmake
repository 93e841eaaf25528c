# What `cmake --install` puts where. No path is built into a program, so the installed tree can be moved.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(package_files ${PROJECT_SOURCE_DIR}/resources/package)
set(package_name warpglass-cli)
set(described_programs warpglass-cli)
if(WARPGLASS_IDE)
  set(package_name warpglass)
  list(APPEND described_programs warpglass)
  set_target_properties(warpglass PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(FILES ${package_files}/warpglass.desktop DESTINATION share/applications)
  install(FILES resources/icons/warpglass.svg DESTINATION share/icons/hicolor/scalable/apps)
  file(GLOB catalogues RELATIVE ${PROJECT_SOURCE_DIR}/translations translations/*.ts)
  list(TRANSFORM catalogues REPLACE "(.*)\\.ts$" "${PROJECT_BINARY_DIR}/views/\\1.qm")
  install(FILES ${catalogues} DESTINATION share/warpglass/translations)
endif()

# The worker is on the PATH, where a launcher finds it. `sibling_program` knows the helpers' folder.
install(TARGETS ${described_programs} warpglass-worker RUNTIME DESTINATION bin)
install(PROGRAMS ${package_files}/warpglass-get-nvrtc DESTINATION bin)
foreach(helper warpglass-clang warpglass-highlighter)
  if(TARGET ${helper})
    install(TARGETS ${helper} RUNTIME DESTINATION libexec/warpglass)
  endif()
endforeach()

# The IDE carries its own copies of these, and of its translations.
install(DIRECTORY resources/examples resources/lessons DESTINATION share/warpglass OPTIONAL PATTERN __pycache__ EXCLUDE)
install(FILES README.md DESTINATION share/doc/${package_name})
install(DIRECTORY docs DESTINATION share/doc/${package_name} FILES_MATCHING PATTERN "*.md" PATTERN "*.png")

# The man pages and the completions are made from each program's own table or help, so that they cannot differ.
file(GLOB manual_scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/manuals/*.py)
set(manuals ${PROJECT_BINARY_DIR}/manuals)
list(TRANSFORM described_programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE described_files)
add_custom_command(OUTPUT ${manuals}/man/man1/warpglass-cli.1.gz
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/manuals/make_manuals.py
          --into ${manuals} --version ${PROJECT_VERSION} --package ${package_name} ${described_files}
          $<TARGET_FILE:warpglass-worker> ${package_files}/warpglass-get-nvrtc
  DEPENDS ${described_programs} warpglass-worker ${package_files}/warpglass-get-nvrtc ${manual_scripts}
  COMMENT "Making the man pages and the shell completions" VERBATIM)
add_custom_target(manuals ALL DEPENDS ${manuals}/man/man1/warpglass-cli.1.gz)
add_dependencies(programs manuals)
install(DIRECTORY ${manuals}/ DESTINATION share)

include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
