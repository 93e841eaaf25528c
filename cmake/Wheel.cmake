# What `pip install` puts on the PATH, in place of Install.cmake. pyproject.toml adds the Python package.
install(TARGETS warpglass-cli warpglass-worker RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
install(PROGRAMS resources/package/warpglass-get-nvrtc DESTINATION ${SKBUILD_SCRIPTS_DIR})

# A wheel is carried to servers whose C++ run-time is older than the compiler's.
target_link_options(warpglass-cli PRIVATE -static-libstdc++ LINKER:--exclude-libs=ALL LINKER:--gc-sections)
