find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslc)
find_package(PkgConfig REQUIRED)
set(surface_codecs_modules libdeflate libxxhash libzstd)
pkg_check_modules(surface_codecs REQUIRED IMPORTED_TARGET ${surface_codecs_modules})
set(codecs_modules libwebp libwebpmux tinygltf)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET ${codecs_modules})

# Defines the function `name` of core/embedded.hpp in `target`, over the files that follow.
function(riffle_embed target name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${source} -DFUNCTION=${name} "-DFILES=${ARGN}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# The internal headers, for this project's own targets.
add_library(riffle_headers INTERFACE)
target_include_directories(riffle_headers INTERFACE . include)
target_link_libraries(riffle_headers INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

# riffle::surface is what a game links: only what loading and querying a bake needs.
file(
  GLOB surface_sources CONFIGURE_DEPENDS
  bake/baked*.cpp bake/manifest.cpp core/*.cpp formats/dds*.cpp formats/exr*.cpp formats/file.cpp formats/image_*.cpp
  formats/ktx2*.cpp formats/png*.cpp formats/texture*.cpp recipe/json.cpp recipe/reader.cpp surface/*.cpp)
add_library(riffle_surface STATIC ${surface_sources})
add_library(riffle::surface ALIAS riffle_surface)
set_target_properties(riffle_surface PROPERTIES EXPORT_NAME surface POSITION_INDEPENDENT_CODE ON)
target_compile_options(riffle_surface PRIVATE -fno-semantic-interposition)
target_include_directories(riffle_surface PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(riffle_surface PUBLIC cxx_std_20)
# Kernels are built for AVX-512, AVX2 and plain scalar code.
set(kernel_targets "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_compile_definitions(riffle_surface PRIVATE ${kernel_targets})
target_link_libraries(riffle_surface PRIVATE $<BUILD_INTERFACE:riffle_headers> fmt::fmt hwy::hwy OpenEXR::OpenEXR OpenEXR::OpenEXRCore PNG::PNG TBB::tbb
                                             PkgConfig::surface_codecs ${CMAKE_DL_LIBS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /formats/module/)
list(REMOVE_ITEM sources ${surface_sources})
file(GLOB shader_sources CONFIGURE_DEPENDS gpu/passes/*.comp)
foreach(source IN LISTS shader_sources)
  cmake_path(GET source STEM name)
  set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(
    OUTPUT ${spirv}
    COMMAND Vulkan::glslc -O -Werror --target-env=vulkan1.2 -I ${CMAKE_CURRENT_SOURCE_DIR}/shaders -MD -o ${spirv} ${source}
    DEPENDS ${source}
    DEPFILE ${spirv}.d)
  list(APPEND passes ${spirv})
endforeach()
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/presets/*.json)
add_library(riffle STATIC ${sources})
add_library(riffle::riffle ALIAS riffle)
riffle_embed(riffle embedded_presets ${presets})
riffle_embed(riffle embedded_passes ${passes})
file(GLOB engine_files CONFIGURE_DEPENDS engines/*/*.js engines/*/*.py engines/*/*.txt shaders/*.h)
riffle_embed(riffle embedded_engine_files ${engine_files})
target_include_directories(riffle PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(riffle SYSTEM PRIVATE ${TINYOBJLOADER_INCLUDE_DIR})
target_compile_features(riffle PUBLIC cxx_std_20)
target_compile_definitions(riffle PRIVATE ${kernel_targets})
target_link_libraries(riffle PUBLIC riffle_surface)
target_link_libraries(
  riffle PRIVATE $<BUILD_INTERFACE:riffle_headers> $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:Vulkan::Headers> hwy::hwy
                 OpenEXR::OpenEXR OpenEXR::OpenEXRCore PNG::PNG TBB::tbb
                 PkgConfig::surface_codecs PkgConfig::codecs ${CMAKE_DL_LIBS})

add_subdirectory(formats/module)

add_library(riffle_internal INTERFACE)
target_link_libraries(riffle_internal INTERFACE riffle riffle_headers)
