#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/mesh_file.hpp"
#include "geometry/transform.hpp"

namespace riffle {
namespace {

constexpr std::size_t most_corners = 60'000'000;

template <class Stored>
double component(const unsigned char* bytes, bool is_normalised) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return is_normalised ? std::max(value / static_cast<double>(std::numeric_limits<Stored>::max()), -1.0) : value;
}

std::string unescaped(std::string uri) {
  for (std::size_t at = 0; (at = uri.find('%', at)) != std::string::npos; ++at)
    uri.replace(at, 3, 1, static_cast<char>(std::strtol(uri.substr(at + 1, 2).c_str(), nullptr, 16)));
  return uri;
}

/// tinygltf parses the file and checks none of its indices.
class SceneReader {
 public:
  SceneReader(const tinygltf::Model& model, std::string name) : model_(model), name_(std::move(name)) {}

  Mesh read() {
    if (model_.scenes.empty()) fail_input("{}: it has no scene", name_);
    std::vector<std::pair<int, Transform>> waiting;
    for (const int root : item(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes)
      waiting.emplace_back(root, Transform());
    for (std::size_t next = 0; next < waiting.size(); ++next) {
      if (waiting.size() > model_.nodes.size())
        fail_input("{}: its nodes do not form a tree; the file is damaged", name_);
      const tinygltf::Node& node = item(model_.nodes, waiting[next].first, "node");
      const Transform to_scene = waiting[next].second * local(node);
      for (const int child : node.children) waiting.emplace_back(child, to_scene);
      if (node.mesh < 0) continue;
      for (const tinygltf::Primitive& primitive : item(model_.meshes, node.mesh, "mesh").primitives)
        add(primitive, to_scene);
    }
    if (mesh_.faces.empty()) fail_input("{}: its scene holds no triangles", name_);
    if (mesh_.colours.size() != mesh_.vertices.size()) mesh_.colours.clear();
    return std::move(mesh_);
  }

 private:
  template <class Item>
  const Item& item(const std::vector<Item>& list, double index, std::string_view what) const {
    if (!(index >= 0 && index < static_cast<double>(list.size())))
      fail_input("{}: it uses {} {}, and has {}; the file is damaged", name_, what, index, list.size());
    return list[static_cast<std::size_t>(index)];
  }

  static Transform local(const tinygltf::Node& node) {
    Transform transform;
    if (node.matrix.size() == 16) {
      for (std::size_t at = 0; at < 12; ++at) transform.columns[at] = node.matrix[at / 3 * 4 + at % 3];
      return transform;
    }
    if (const auto& t = node.translation; t.size() == 3) transform = Transform::translation({t[0], t[1], t[2]});
    if (const auto& q = node.rotation; q.size() == 4)
      transform = transform * Transform::quaternion({q[0], q[1], q[2], q[3]});
    if (const auto& s = node.scale; s.size() == 3) transform = transform * Transform::scaling({s[0], s[1], s[2]});
    return transform;
  }

  /// The first `wanted` components of each element.
  [[nodiscard]] std::vector<Triple> elements(int index, int wanted) const {
    const tinygltf::Accessor& accessor = item(model_.accessors, index, "accessor");
    if (accessor.sparse.isSparse) fail_input("{}: sparse accessors are not read; export it without them", name_);
    const tinygltf::BufferView& view = item(model_.bufferViews, accessor.bufferView, "buffer view");
    const std::vector<unsigned char>& bytes = item(model_.buffers, view.buffer, "buffer").data;
    const int size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
    const int stride = accessor.ByteStride(view);
    const double end = static_cast<double>(view.byteOffset) + static_cast<double>(accessor.byteOffset) +
                       (static_cast<double>(accessor.count) - 1) * stride + wanted * size;
    if (size < 1 || size > 4 || stride < wanted * size || end > static_cast<double>(bytes.size()))
      fail_input("{}: accessor {} does not fit its buffer; the file is truncated or damaged", name_, index);
    constexpr std::array readers{component<std::int8_t>,   component<std::uint8_t>, component<std::int16_t>,
                                 component<std::uint16_t>, component<std::int32_t>, component<std::uint32_t>,
                                 component<float>};
    const auto read = readers.at(accessor.componentType - TINYGLTF_COMPONENT_TYPE_BYTE);
    std::vector<Triple> values(accessor.count);
    for (std::size_t at = 0; at < values.size(); ++at) {
      const unsigned char* element = &bytes[view.byteOffset + accessor.byteOffset + at * stride];
      for (int part = 0; part < wanted; ++part) values[at][part] = read(element + part * size, accessor.normalized);
    }
    return values;
  }

  void add(const tinygltf::Primitive& primitive, const Transform& to_scene) {
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return;
    const std::vector<Triple> positions = elements(primitive.attributes.at("POSITION"), 3);
    const auto first = static_cast<int>(mesh_.vertices.size());
    for (const Triple& position : positions) {
      const Triple& placed = mesh_.vertices.emplace_back(to_scene(position));
      if (!std::isfinite(placed[0] + placed[1] + placed[2])) fail_input("{}: a vertex is not finite", name_);
    }
    if (primitive.attributes.contains("COLOR_0"))
      std::ranges::copy(elements(primitive.attributes.at("COLOR_0"), 3), std::back_inserter(mesh_.colours));

    std::vector<int> corners(primitive.indices < 0 ? positions.size() : 0);
    std::iota(corners.begin(), corners.end(), first);
    for (const Triple& index : primitive.indices < 0 ? std::vector<Triple>() : elements(primitive.indices, 1))
      corners.push_back(first + static_cast<int>(&item(positions, index[0], "vertex") - positions.data()));
    if ((corners_ += corners.size() + positions.size()) > most_corners)
      fail_input("{}: its scene has more than {} vertices and corners; use a simpler mesh", name_, most_corners);
    for (std::size_t last = 2; last < corners.size(); last += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1)
      mesh_.faces.push_back(
          {corners[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : last - 2], corners[last - 1], corners[last]});
  }

  const tinygltf::Model& model_;
  std::string name_;
  Mesh mesh_;
  std::size_t corners_ = 0;
};

}  // namespace

MeshFile read_gltf(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, 2e9);
  const bool is_binary = bytes.starts_with("glTF");
  const std::string_view text = without_bom(bytes);
  const std::filesystem::path folder = absolute(path).parent_path();
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(text.size());
  const bool is_read =
      is_binary ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                              reinterpret_cast<const unsigned char*>(text.data()), size, folder)
                : loader.LoadASCIIFromString(&model, &error, &warning, text.data(), size, folder);
  for (const std::string& extension : model.extensionsUsed) {
    if (extension.ends_with("_compression") || extension == "EXT_mesh_gpu_instancing")
      fail_input("{}: it uses {:.60}, which is not read; export it without", path.string(), extension);
  }
  if (!is_read) {
    fail_input("{}: not a whole glTF file; it is truncated or of another format: {:.200}", path.string(),
               error.substr(0, error.find('\n')));
  }

  MeshFile file{SceneReader(model, path.string()).read(), is_binary ? "GLB" : "glTF", {}};
  for (const tinygltf::Buffer& buffer : model.buffers) {
    if (!buffer.uri.empty() && !tinygltf::IsDataURI(buffer.uri)) file.companions.emplace_back(unescaped(buffer.uri));
  }
  return file;
}

}  // namespace riffle
