find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg DBus LinguistTools GLOBAL)
include(Views.cmake)
include(Resources.cmake)

warpglass_view(session warpglass_report)
warpglass_view(theme Qt6::Svg Qt6::DBus views_resources)
warpglass_view(panel views_session views_theme)

# The panels see the session and the theme, and never each other.
warpglass_view(path views_panel)
warpglass_view(layout views_panel Qt6::Svg)
warpglass_view(code views_panel)
warpglass_view(run views_panel)
