# What the IDE carries inside itself, so that it looks the same on a host with nothing installed.
file(CONFIGURE OUTPUT resources.cpp CONTENT "")
add_library(views_resources STATIC ${CMAKE_CURRENT_BINARY_DIR}/resources.cpp)
target_link_libraries(views_resources PUBLIC Qt6::Core)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(views_resources icons PREFIX / BASE ${resources} FILES ${icons})
file(GLOB kernels CONFIGURE_DEPENDS ${resources}/examples/*.py ${resources}/new_kernel.py)
qt_add_resources(views_resources kernels PREFIX / BASE ${resources} FILES ${kernels})
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*/*.py ${resources}/lessons/*/*.svg
  ${resources}/lessons/*/lesson.txt)
qt_add_resources(views_resources lessons PREFIX / BASE ${resources} FILES ${lessons})

# The fonts come from the distribution's packages. Without one, the system's own font stands in.
file(GLOB font_folders /usr/share/fonts/* /usr/share/fonts/*/* /usr/local/share/fonts/*)
foreach(font JetBrainsMono-Regular JetBrainsMono-Bold JetBrainsMono-Italic Inter-Regular Inter-SemiBold)
  find_file(WARPGLASS_FONT_${font} NAMES ${font}.ttf ${font}.otf PATHS ${font_folders} NO_DEFAULT_PATH)
  if(WARPGLASS_FONT_${font})
    set_source_files_properties(${WARPGLASS_FONT_${font}} PROPERTIES QT_RESOURCE_ALIAS ${font})
    list(APPEND fonts ${WARPGLASS_FONT_${font}})
  else()
    message(WARNING "The font ${font} is not installed (fonts-jetbrains-mono, fonts-inter), so it is not bundled")
  endif()
endforeach()
if(fonts)
  qt_add_resources(views_resources fonts PREFIX /fonts FILES ${fonts})
endif()

set(catalogue ${CMAKE_CURRENT_BINARY_DIR}/warpglass_zh_CN.qm)
add_custom_command(OUTPUT ${catalogue}
  COMMAND Qt6::lrelease -silent ${PROJECT_SOURCE_DIR}/translations/warpglass_zh_CN.ts -qm ${catalogue}
  DEPENDS ${PROJECT_SOURCE_DIR}/translations/warpglass_zh_CN.ts VERBATIM)
qt_add_resources(views_resources translations PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${catalogue})
