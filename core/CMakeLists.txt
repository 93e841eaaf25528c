find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(BOOST_PFR_INCLUDE_DIR boost/pfr/core.hpp REQUIRED)  # headers only, since Boost 1.75

warpglass_stage(support)
warpglass_stage(types support)
warpglass_stage(isa types)
warpglass_stage(syntax support)
warpglass_stage(ir isa)
warpglass_stage(analysis ir)
warpglass_stage(eval syntax analysis)
warpglass_stage(layout ir)
warpglass_stage(lower analysis layout)
warpglass_stage(emit ir)
warpglass_stage(sim ir)
warpglass_stage(ptx sim)
warpglass_stage(device sim emit)
warpglass_stage(driver eval lower emit device)
warpglass_stage(run driver ptx)
warpglass_stage(inspect driver)

target_link_libraries(warpglass_support PUBLIC fmt::fmt Threads::Threads)
target_link_libraries(warpglass_ptx PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(warpglass_device PUBLIC nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(warpglass_device SYSTEM PUBLIC ${BOOST_PFR_INCLUDE_DIR})

warpglass_compile_by_folder(warpglass_lower warpglass_types warpglass_syntax warpglass_eval warpglass_emit warpglass_sim
  warpglass_ptx warpglass_device warpglass_driver warpglass_run warpglass_inspect)

warpglass_precompile(standard_precompiled)
warpglass_use_precompiled(standard_precompiled warpglass_support warpglass_types warpglass_isa warpglass_ir
  warpglass_syntax)
warpglass_precompile(ir_precompiled <core/ir/thread.h>)
warpglass_use_precompiled(ir_precompiled warpglass_analysis warpglass_eval warpglass_layout warpglass_lower warpglass_emit
  warpglass_sim warpglass_ptx warpglass_device warpglass_driver warpglass_run warpglass_inspect)

# These do the arithmetic of every run, and are too slow to test without optimisation.
target_compile_options(warpglass_types PRIVATE -O2)
target_compile_options(warpglass_sim PRIVATE -O2)
target_compile_options(warpglass_ptx PRIVATE -O2)

# Static, so that the command line runs on a GPU host that has neither.
find_path(PNG_INCLUDE_DIR png.h REQUIRED)
find_library(PNG_ARCHIVE libpng.a REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
target_include_directories(warpglass_inspect SYSTEM PRIVATE ${PNG_INCLUDE_DIR})
target_link_libraries(warpglass_inspect PRIVATE ${PNG_ARCHIVE} ${ZLIB_ARCHIVE})
target_link_libraries(warpglass_run PRIVATE ${ZLIB_ARCHIVE})
# Qt loads its own copies, which must not bind to these.
target_link_options(warpglass_inspect INTERFACE LINKER:--exclude-libs=libpng.a LINKER:--exclude-libs=libz.a)
target_link_options(warpglass_run INTERFACE LINKER:--exclude-libs=libz.a)

# What is built on top of a report.
warpglass_stage(xray run)
warpglass_stage(debug xray inspect)
warpglass_stage(atlas run inspect)
warpglass_stage(share estimate inspect)
warpglass_stage(lessons share)
warpglass_stage(estimate xray)
warpglass_stage(profile estimate)
warpglass_stage(tune estimate)
warpglass_stage(formula tune)
warpglass_stage(export driver)
warpglass_stage(project driver)
add_library(warpglass_features INTERFACE)
foreach(feature debug atlas share lessons tune export project estimate profile formula xray)
  warpglass_compile_by_folder(warpglass_${feature})
  target_link_libraries(warpglass_features INTERFACE warpglass_${feature})
endforeach()
warpglass_optimise_lightly(warpglass_atlas warpglass_share warpglass_lessons warpglass_tune warpglass_export
  warpglass_project warpglass_profile)
target_compile_options(warpglass_debug PRIVATE -O2)  # it runs beside the simulator's inner loop
target_link_libraries(warpglass_share PRIVATE ${ZLIB_ARCHIVE})

warpglass_embed(warpglass_emit core/emit cuda/integers.cuh cuda/floats.cuh cuda/memory.cuh cuda/synchronisation.cuh
  cuda/deadlines.cuh cuda/tensor_memory.cuh cuda/arithmetic.cuh.in cuda/machine.cuh.in cuda/atomics.cuh.in)
warpglass_embed(warpglass_eval core/eval kernels/mma_emitter.py)
warpglass_embed(warpglass_driver core/driver python/call_recorder.py python/warpglass_launch.py
  python/warpglass_lines.py python/warpglass_tilelang.py python/warpglass_triton.py python/warpglass_compare.py)
warpglass_embed(warpglass_formula core/formula formula_runner.py)
warpglass_embed(warpglass_export core/export runtime.cuh runtime.py)
warpglass_embed(warpglass_profile core/profile stamps.cuh)
warpglass_embed(warpglass_share core/share head.html page.css page.js)
warpglass_embed(warpglass_lessons core/lessons lesson.css lesson.js)
