# The other arguments are more headers to precompile.
function(warpglass_precompile_qt name)
  warpglass_precompile(${name} <core/run/run.h>
    <QAbstractItemModel> <QAction> <QApplication> <QBoxLayout> <QComboBox> <QHeaderView> <QLabel> <QLineEdit>
    <QMenu> <QMouseEvent> <QPainter> <QPainterPath> <QPushButton> <QScrollBar> <QStyledItemDelegate> <QTabBar>
    <QTimer> <QToolButton> <QTreeView> <QWidget> ${ARGN})
  target_link_libraries(${name} PUBLIC Qt6::Widgets)
  # Qt's `slots` and `emit` macros would rewrite names in core.
  target_compile_definitions(${name} PUBLIC QT_NO_KEYWORDS)
  set(WARPGLASS_PRECOMPILED ${name} PARENT_SCOPE)
endfunction()

function(warpglass_use_qt target)
  set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
  target_link_libraries(${target} PUBLIC Qt6::Widgets)
  target_compile_definitions(${target} PUBLIC QT_NO_KEYWORDS)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${WARPGLASS_PRECOMPILED},INTERFACE_COMPILE_OPTIONS>)
  target_precompile_headers(${target} REUSE_FROM ${WARPGLASS_PRECOMPILED})
endfunction()

# One library, views_<name>, for the folder views/<name>. The other arguments are what it links.
function(warpglass_view name)
  warpglass_sources(sources ${name})
  if(sources)
    add_library(views_${name} STATIC ${sources})
    target_link_libraries(views_${name} PUBLIC ${ARGN})
    warpglass_use_qt(views_${name})
    warpglass_compile_by_folder(views_${name})
    warpglass_optimise_lightly(views_${name})
  endif()
endfunction()
