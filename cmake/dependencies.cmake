# The libraries that Echolux links. Its own libraries are static, so the installed package reads this file too.
find_package(assimp REQUIRED)
find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(hwy REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # before version 0.8
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Debian's Imath calls itself faulty when its Python bindings are absent, which does no harm.
function(echolux_find_openexr)
    set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
    find_package(OpenEXR REQUIRED)
endfunction()
echolux_find_openexr()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo-ft)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
