# The Debian package: `warpglass`, or without the IDE, `warpglass-cli`. Included by Install.cmake.
set(CPACK_PACKAGE_CONTACT "The warpglass authors <warpglass@example.invalid>" CACHE STRING
  "The Debian package's maintainer")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${package_name})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

string(JOIN "\n" CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "warpglass compiles TileLang files to CUDA without running Python. It shows"
  "the tensor-core instruction that each multiply gets and why, and runs kernels"
  "on an NVIDIA GPU, here or through ssh, or on a thread-level simulator."
  ""
  "Runs on a GPU need NVIDIA's driver and NVRTC. warpglass-get-nvrtc fetches the"
  "latter where there is no CUDA toolkit.")

# The libraries are found by dpkg-shlibdeps. These are what is loaded or started later.
set(recommended openssh-client python3-pip ca-certificates)
if(TARGET warpglass-clang)
  get_target_property(clang_major warpglass-clang CLANG_MAJOR)
  list(APPEND recommended libclang-common-${clang_major}-dev)
endif()
if(WARPGLASS_IDE)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "IDE and compiler for TileLang GPU kernels")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, hicolor-icon-theme")
  list(APPEND recommended fonts-noto-cjk qt6-translations-l10n qt6-wayland)
  set(CPACK_DEBIAN_PACKAGE_PROVIDES warpglass-cli)
  set(other_package warpglass-cli)
else()
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler and GPU worker for TileLang kernels, without the IDE")
  set(other_package warpglass)
endif()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS ${other_package})
set(CPACK_DEBIAN_PACKAGE_REPLACES ${other_package})

# What Debian's policy asks of every package.
set(debian ${PROJECT_BINARY_DIR}/debian)
file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
foreach(name copyright changelog lintian-overrides)
  configure_file(${package_files}/${name}.in ${debian}/${name} @ONLY)
endforeach()
execute_process(COMMAND gzip -9nkf ${debian}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${debian}/copyright ${debian}/changelog.gz DESTINATION share/doc/${package_name})
install(FILES ${debian}/lintian-overrides DESTINATION share/lintian/overrides RENAME ${package_name})

include(CPack)
