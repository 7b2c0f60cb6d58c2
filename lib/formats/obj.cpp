// Map coordinates need doubles, and not every packager builds that variant. Its own namespace keeps it from meeting a
// program's other copy.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#define tinyobj riffle_tinyobj
#include <tiny_obj_loader.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/mesh_file.hpp"

namespace riffle {
namespace {

/// tinyobjloader reads a missing or unreadable coordinate as 0, and drops a face that is cut short.
void require_whole_lines(const std::string& text, const std::filesystem::path& path) {
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::string_view rest = line;
    const auto next_word = [&] {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r+"), rest.size()));
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r"));
      rest.remove_prefix(word.size());
      return word;
    };
    const std::string_view kind = next_word();
    for (int item = 0; item < 3 && (kind == "v" || kind == "f"); ++item) {
      const std::string_view word = next_word();
      double value = 0;
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
      if (error != std::errc() || !std::isfinite(value) || (kind == "v" && end != word.data() + word.size())) {
        fail_input("{}: line {}: \"{:.60}\" needs three finite numbers; the file is truncated or damaged",
                   path.string(), number, line.substr(0, line.find('\r')));
      }
    }
  }
}

}  // namespace

Mesh read_obj(const std::filesystem::path& path) {
  const std::string text(without_bom(read_file(path, 1e9)));
  require_whole_lines(text, path);
  tinyobj::ObjReaderConfig config;
  // Its ear clipping can lose parts of concave faces.
  config.triangulate = false;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text, "", config))
    fail_input("{}: not a valid OBJ file: {:.200}", path.string(), reader.Error());

  Mesh mesh;
  const std::vector<double>& coordinates = reader.GetAttrib().vertices;
  const std::vector<double>& colours = reader.GetAttrib().colors;
  for (std::size_t at = 0; at + 2 < coordinates.size(); at += 3) {
    mesh.vertices.push_back({coordinates[at], coordinates[at + 1], coordinates[at + 2]});
    if (colours.size() == coordinates.size()) mesh.colours.push_back({colours[at], colours[at + 1], colours[at + 2]});
  }
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    auto index = shape.mesh.indices.begin();
    for (const std::size_t corners : shape.mesh.num_face_vertices) {
      std::vector<int>& face = mesh.faces.emplace_back();
      for (; face.size() < corners; ++index) {
        if (index->vertex_index < 0 || index->vertex_index >= static_cast<int>(mesh.vertices.size())) {
          fail_input("{}: a face uses vertex {}, and the file has {}; it is truncated or damaged", path.string(),
                     index->vertex_index + 1, mesh.vertices.size());
        }
        face.push_back(index->vertex_index);
      }
    }
    if (index != shape.mesh.indices.end())
      fail_input("{}: a face has more than 255 corners; triangulate the mesh", path.string());
  }
  if (mesh.faces.empty()) fail_input("{}: it holds no faces; it is truncated, or not an OBJ file", path.string());
  return mesh;
}

}  // namespace riffle
