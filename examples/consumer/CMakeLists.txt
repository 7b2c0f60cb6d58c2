# cmake -S examples/consumer -B build/consumer -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/consumer
cmake_minimum_required(VERSION 3.25)
project(float_crate LANGUAGES CXX)

find_package(riffle REQUIRED COMPONENTS surface)

add_executable(float_crate float_crate.cpp)
target_link_libraries(float_crate PRIVATE riffle::surface)
