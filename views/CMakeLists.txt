find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg DBus LinguistTools GLOBAL)
include(Views.cmake)
warpglass_precompile_qt(views_precompiled)
warpglass_optimise_lightly(views_precompiled)
set(WARPGLASS_PRECOMPILED ${WARPGLASS_PRECOMPILED} PARENT_SCOPE)  # for app/ide
include(Resources.cmake)

warpglass_view(session warpglass_features)
warpglass_view(theme Qt6::Svg Qt6::DBus views_resources)
warpglass_view(panel views_session views_theme)

# The panels see the session and the theme, and never each other, except that the debugger draws on the editor
# and the layout panel, and two layouts side by side are drawn by the layout panel's canvas.
warpglass_view(path views_panel)
warpglass_view(layout views_panel Qt6::Svg)
warpglass_view(code views_panel)
warpglass_view(run views_panel)
warpglass_view(speed views_run)
warpglass_view(tilelang views_run)
warpglass_view(problems views_panel)
warpglass_view(parameters views_panel)

find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
warpglass_view(editor views_panel ${QSCINTILLA_LIBRARY})
warpglass_view(document views_editor)
warpglass_view(welcome views_panel)
warpglass_view(debugger views_document views_layout)
warpglass_view(atlas views_panel Qt6::Svg)
warpglass_view(side_by_side views_atlas views_layout)
warpglass_view(lessons views_panel)
warpglass_view(tuning views_panel)
warpglass_view(hosts views_panel)
warpglass_view(project views_panel)
warpglass_view(window views_document views_welcome views_problems views_parameters
  views_path views_layout views_code views_run views_debugger views_atlas views_lessons views_tuning views_hosts
  views_project views_speed views_side_by_side views_tilelang)
