# All that Echolux needs to build and to run its tests, without root. See docs/install.md.
name: echolux
channels: [conda-forge, nodefaults]
dependencies:
  # Tools
  - binutils
  - c-compiler
  - ccache
  - cmake>=3.22
  - cxx-compiler
  - ninja
  - pkg-config
  # Libraries
  - assimp
  - cairo
  - cli11
  - eigen
  - embree>=4
  - fmt
  - font-ttf-dejavu-sans-mono  # has the proportional font too
  - freetype
  - gtest
  - hdf5
  - isa-l
  - libboost-devel
  - libdeflate
  - libhwy
  - libpng
  - mlpack>=4.6  # only for its copy of stb_image.h
  - nlohmann_json
  - openexr
  - pugixml
  - tbb-devel
  - yaml-cpp
  # The pkg-config files of Cairo name these.
  - expat
  - glib
  - xorg-xorgproto
  - zlib
  # Python
  - h5py
  - numpy
  - pip
  - python>=3.10
