cmake_minimum_required(VERSION 3.22)
project(MakeDataset LANGUAGES CXX)

find_package(Echolux 0.1 REQUIRED)

add_executable(make_dataset make_dataset.cpp)
target_link_libraries(make_dataset PRIVATE Echolux::Echolux)
