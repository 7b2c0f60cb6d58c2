find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(doctest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /faults/fuzz.cpp$)
add_executable(riffle_tests ${sources})
target_include_directories(riffle_tests PRIVATE .)
# The tests' own code is light, and builds in half the time this way.
target_compile_options(riffle_tests PRIVATE -O1)
set_source_files_properties(
  support/workspace.cpp PROPERTIES COMPILE_DEFINITIONS "RIFFLE_SOURCE=\"${PROJECT_SOURCE_DIR}\";RIFFLE_PROGRAM=\"$<TARGET_FILE:riffle_cli>\"")
target_link_libraries(riffle_tests PRIVATE riffle_internal doctest::doctest rapidcheck)
add_dependencies(riffle_tests riffle_cli)
doctest_discover_tests(riffle_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")

# scripts/fuzz builds this, with Clang.
add_executable(riffle_fuzz EXCLUDE_FROM_ALL faults/fuzz.cpp)
target_link_libraries(riffle_fuzz PRIVATE riffle_internal -fsanitize=fuzzer)

foreach(name install slurm)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pipeline/${name}-test ${PROJECT_BINARY_DIR})
endforeach()
add_test(NAME "the presets match their fingerprints (scripts/guard-presets --update rewrites them)"
         COMMAND ${CMAKE_COMMAND} -E env RIFFLE=$<TARGET_FILE:riffle_cli> ${PROJECT_SOURCE_DIR}/scripts/guard-presets)
# Debian's Python: a version manager's would put itself on the path, where Blender would take it for its own.
add_test(NAME manual COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/manual/manual_test.py $<TARGET_FILE:riffle_cli>)
