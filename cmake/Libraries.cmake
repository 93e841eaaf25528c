# Names all the libraries that are missing at once, with a way to get them that needs no root.
if(SKBUILD AND DEFINED ENV{CONDA_PREFIX})
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

find_package(fmt QUIET)
find_package(nlohmann_json QUIET)
find_package(CLI11 QUIET)
find_path(BOOST_PFR_INCLUDE_DIR boost/pfr/core.hpp)
find_library(PNG_ARCHIVE libpng.a)
find_library(ZLIB_ARCHIVE libz.a)

block()
  set(results fmt_FOUND nlohmann_json_FOUND CLI11_FOUND BOOST_PFR_INCLUDE_DIR PNG_ARCHIVE ZLIB_ARCHIVE)
  set(names fmt nlohmann-json CLI11 "Boost.PFR (Boost 1.75 or later)" libpng.a libz.a)
  set(missing)
  foreach(result name IN ZIP_LISTS results names)
    if(NOT ${result})
      list(APPEND missing ${name})
    endif()
  endforeach()
  if(missing)
    list(JOIN missing ", " missing)
    message(FATAL_ERROR
      " These libraries were not found: ${missing}.\n"
      " With root, `./run --no-ide setup` installs them. Without it, use conda, mamba or micromamba:\n"
      "   conda create -p ~/warpglass-libraries -c conda-forge fmt=9 nlohmann_json cli11 libboost-headers libpng zlib\n"
      "   export CMAKE_PREFIX_PATH=~/warpglass-libraries\n"
      " Or install a wheel that was built on another machine. See docs/building.md.")
  endif()
endblock()
