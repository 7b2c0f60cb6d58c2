# riffle_bake(<target> RECIPE <file or preset> [OUTPUT <folder>] [EXCLUDE_FROM_ALL]
#             [SET <key=value>...] [OPTIONS <option>...] [DEPENDS <file or target>...])
#
# Adds a target that bakes a recipe whenever it, a file that it reads, or Riffle has changed. Paths in RECIPE and SET
# start at the current source folder, and OUTPUT, which is <target> by default, at the current build folder.
function(riffle_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL "RECIPE;OUTPUT" "SET;OPTIONS;DEPENDS")
  if(NOT DEFINED arg_RECIPE OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "riffle_bake(${target}): expected RECIPE, then any of OUTPUT, EXCLUDE_FROM_ALL, SET, OPTIONS and DEPENDS")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${target})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(APPEND arg_OUTPUT manifest.json OUTPUT_VARIABLE manifest)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.riffle.d")
  foreach(assignment IN LISTS arg_SET)
    string(REPLACE ";" "$<SEMICOLON>" assignment "${assignment}")
    list(APPEND arg_OPTIONS --set "${assignment}")
  endforeach()
  # An unchanged manifest keeps its time. Ninja remembers that the rule has run, and Make must be shown.
  set(mark_done "")
  if(NOT CMAKE_GENERATOR MATCHES Ninja)
    set(mark_done COMMAND "${CMAKE_COMMAND}" -E touch "${manifest}")
  endif()
  add_custom_command(
    OUTPUT "${manifest}"
    COMMAND riffle::cli bake -o "${arg_OUTPUT}" --depfile "${depfile}" ${arg_OPTIONS} -- "${arg_RECIPE}" ${mark_done}
    DEPENDS riffle::cli ${arg_DEPENDS}
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Baking ${target}"
    VERBATIM)
  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    set(all "")
  endif()
  add_custom_target(${target} ${all} DEPENDS "${manifest}")
endfunction()
