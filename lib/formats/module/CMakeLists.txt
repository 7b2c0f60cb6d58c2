# The heavy libraries are loaded only when a file needs them: see formats/module_loader.hpp.
find_package(OpenImageIO REQUIRED)
find_package(TIFF REQUIRED)
find_path(GEOTIFF_INCLUDE_DIR geotiffio.h PATH_SUFFIXES geotiff REQUIRED)
find_library(GEOTIFF_LIBRARY geotiff REQUIRED)
find_library(PROJ_LIBRARY proj REQUIRED)
# OpenVDB installs its find module outside CMake's search path, and its shared library carries its own dependencies.
find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)

# Debian's package lists an OpenCV include folder that it does not install, and that nothing here needs.
get_target_property(oiio_includes OpenImageIO::OpenImageIO INTERFACE_INCLUDE_DIRECTORIES)
list(FILTER oiio_includes EXCLUDE REGEX opencv)
set_target_properties(OpenImageIO::OpenImageIO PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${oiio_includes}")

add_library(riffle_images MODULE open_image_io.cpp geotiff.cpp)
target_include_directories(riffle_images SYSTEM PRIVATE ${GEOTIFF_INCLUDE_DIR})
target_link_libraries(riffle_images PRIVATE riffle_headers OpenImageIO::OpenImageIO TIFF::TIFF ${GEOTIFF_LIBRARY} ${PROJ_LIBRARY})

add_library(riffle_volumes MODULE open_vdb.cpp)
target_include_directories(riffle_volumes SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
target_link_libraries(riffle_volumes PRIVATE riffle_headers TBB::tbb ${OPENVDB_LIBRARY})
if(RIFFLE_SANITIZE)
  target_compile_options(riffle_volumes PRIVATE -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/sanitizer-ignorelist.txt)
endif()

set_target_properties(riffle_images riffle_volumes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(riffle riffle_images riffle_volumes)
install(TARGETS riffle_volumes DESTINATION lib/riffle)
