include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/riffle)

# The program finds its modules in ../lib/riffle, so an installation may be moved.
install(TARGETS riffle_cli EXPORT riffle_cli_targets DESTINATION bin)
install(PROGRAMS scripts/riffle-slurm DESTINATION bin)
install(TARGETS riffle_images DESTINATION lib/riffle)
install(TARGETS riffle_surface EXPORT riffle_surface_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS riffle EXPORT riffle_library_targets)
install(DIRECTORY lib/include/riffle TYPE INCLUDE)
install(DIRECTORY lib/shaders schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/riffle)
install(DIRECTORY docs examples TYPE DOC PATTERN node_modules EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)

add_custom_command(
  OUTPUT riffle.1
  COMMAND riffle_cli --man > riffle.1
  DEPENDS riffle_cli)
add_custom_target(riffle_manual ALL DEPENDS riffle.1)
install(FILES ${PROJECT_BINARY_DIR}/riffle.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

foreach(component cli surface library)
  install(EXPORT riffle_${component}_targets NAMESPACE riffle:: DESTINATION ${package_folder})
endforeach()
foreach(variable surface_codecs_modules codecs_modules)
  get_directory_property(${variable} DIRECTORY lib DEFINITION ${variable})
endforeach()
configure_package_config_file(cmake/riffleConfig.cmake.in package/riffleConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/riffleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/riffle_bake.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Riffle project")
  set(CPACK_PACKAGE_DESCRIPTION "Riffle bakes rivers, seas, rain and drops on glass into textures, from build scripts and CI.")
  set(CPACK_PACKAGE_FILE_NAME riffle-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The Vulkan loader is opened at run time, and the rest is for linking riffle::surface.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan1)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "pkg-config, libdeflate-dev, libfmt-dev, libhwy-dev, libopenexr-dev, libpng-dev, libtbb-dev, libxxhash-dev, libzstd-dev")
  include(CPack)
endif()
