cmake_minimum_required(VERSION 3.25)
project(riffle VERSION 0.1.0 DESCRIPTION "Simulates water and rain offline and bakes them for games" LANGUAGES CXX)

option(RIFFLE_TESTS "Build the tests" OFF)
option(RIFFLE_WERROR "Treat compiler warnings as errors" OFF)
option(RIFFLE_SANITIZE "With Clang: build under ASan and UBSan, ready for libFuzzer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${RIFFLE_WERROR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for libraries outside the system's folders
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The compiler may not fuse a multiply and an add: a bake has the same bits on every instruction set.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC bug 105651: a false alarm on "text" + std::string
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-march=armv8-a+crypto) # as Highway's NEON has it; GCC cannot otherwise inline a vector's constructor
endif()
add_link_options(LINKER:--as-needed)
if(RIFFLE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  add_compile_options(${sanitizers})
  add_link_options(${sanitizers})
endif()

add_subdirectory(lib)

find_package(CLI11 REQUIRED)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp bench/*.cpp)
add_executable(riffle_cli ${cli_sources})
add_executable(riffle::cli ALIAS riffle_cli)
set_target_properties(riffle_cli PROPERTIES OUTPUT_NAME riffle EXPORT_NAME cli)
target_compile_definitions(riffle_cli PRIVATE RIFFLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riffle_cli PRIVATE riffle_internal CLI11::CLI11)

include(cmake/riffle_bake.cmake)
include(cmake/install.cmake)

if(RIFFLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
