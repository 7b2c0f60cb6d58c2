# Writes OUTPUT, a source file that defines FUNCTION (see lib/core/embedded.hpp) over the list FILES.
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
  cmake_path(GET path STEM name)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND arrays "alignas(4) constexpr char file${index}[] = \"${escaped}\";\n")
  string(APPEND entries "{\"${name}\", {file${index}, sizeof(file${index}) - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/embedded.hpp\"
namespace riffle {
${arrays}
std::span<const EmbeddedFile> ${FUNCTION}() {
static constexpr EmbeddedFile files[] = {
${entries}};
return files;
}
}
")
