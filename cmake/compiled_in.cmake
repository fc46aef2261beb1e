# What Echolux takes from other projects at build time only.
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

# stb_image is compiled here, with hidden symbols, since other libraries (Draco, for one) export their own copies of it.
# In a conda environment its header comes with mlpack.
find_path(ECHOLUX_STB_FOLDER stb_image.h PATH_SUFFIXES stb mlpack/core/stb/bundled REQUIRED)
file(CONFIGURE OUTPUT stb_image.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
add_library(echolux_stb STATIC ${PROJECT_BINARY_DIR}/stb_image.c)
target_include_directories(echolux_stb SYSTEM PUBLIC $<BUILD_INTERFACE:${ECHOLUX_STB_FOLDER}>)
target_compile_options(echolux_stb PRIVATE -w)

# Figures carry their font with them, since a server or a container may have none.
find_file(ECHOLUX_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font of the figures"
    PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF)
