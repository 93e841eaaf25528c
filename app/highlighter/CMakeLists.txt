# A process of its own, because Debian 12 and Ubuntu 24.04 have KSyntaxHighlighting only for Qt 5.
set(QT_NO_CREATE_VERSIONLESS_FUNCTIONS ON)
set(QT_NO_CREATE_VERSIONLESS_TARGETS ON)

find_package(KF6SyntaxHighlighting QUIET)
if(KF6SyntaxHighlighting_FOUND)
  set(major 6)
else()
  find_package(KF5SyntaxHighlighting 5.87 QUIET)
  set(major 5)
endif()
if(NOT TARGET KF${major}::SyntaxHighlighting)
  message(NOTICE "KSyntaxHighlighting was not found, so the IDE will show CUDA, PTX and SASS without colours.")
  return()
endif()

cmake_language(CALL qt${major}_add_resources definitions ${PROJECT_SOURCE_DIR}/resources/syntax/syntax.qrc)
add_executable(warpglass-highlighter main.cpp ${definitions})
target_link_libraries(warpglass-highlighter PRIVATE KF${major}::SyntaxHighlighting)
