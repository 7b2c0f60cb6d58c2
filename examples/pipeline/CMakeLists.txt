# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(water_assets LANGUAGES NONE)

find_package(riffle REQUIRED)

riffle_bake(water RECIPE water.json)
riffle_bake(pond RECIPE pond SET [=[outputs=["normal"]]=] layout=atlas)
