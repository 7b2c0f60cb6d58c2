#include "formats/glb_writer.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <sstream>

#include "core/fail.hpp"

namespace riffle {
namespace {

/// glTF's axes are fixed, and importers convert them. Unity's negate x where the others negate z, which would leave
/// the water half a turn from its maps.
std::array<double, 3> to_gltf(Space space, const std::array<double, 3>& metres) {
  const double turn = space == Space::unity ? -1 : 1;
  return to_engine(Space::threejs, {turn * metres[0], turn * metres[1], metres[2]});
}

/// Returns the accessor's index.
template <class Item>
int add_accessor(tinygltf::Model& model, const std::vector<Item>& items, int type, int target) {
  constexpr double largest_buffer = 4e9;  // a GLB's length has 32 bits
  std::vector<unsigned char>& bytes = model.buffers[0].data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = items.size() * sizeof(Item);
  view.target = target;
  if (static_cast<double>(view.byteOffset + view.byteLength) > largest_buffer)
    fail_input("the mesh is larger than the 4 GB that a glTF file holds; make it coarser");
  const auto* first = reinterpret_cast<const unsigned char*>(items.data());
  bytes.insert(bytes.end(), first, first + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.type = type;
  accessor.componentType =
      target == TINYGLTF_TARGET_ARRAY_BUFFER ? TINYGLTF_COMPONENT_TYPE_FLOAT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.count = view.byteLength / 4 / tinygltf::GetNumComponentsInType(type);
  return accessor.bufferView;
}

int add_vectors(tinygltf::Model& model, const std::vector<Vec3>& vectors, Space space) {
  std::vector<std::array<float, 3>> turned;
  turned.reserve(vectors.size());
  std::vector<double> low(3, HUGE_VAL);
  std::vector<double> high(3, -HUGE_VAL);
  for (const Vec3 vector : vectors) {
    const std::array xyz = to_gltf(space, {vector.x, vector.y, vector.z});
    turned.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      turned.back()[axis] = static_cast<float>(xyz[axis]);
      low[axis] = std::min(low[axis], xyz[axis]);
      high[axis] = std::max(high[axis], xyz[axis]);
    }
  }
  const int index = add_accessor(model, turned, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
  model.accessors[index].minValues = low;
  model.accessors[index].maxValues = high;
  return index;
}

tinygltf::Primitive add_primitive(tinygltf::Model& model, const WaterMesh& mesh, Space space) {
  model.buffers.emplace_back();
  tinygltf::Material& material = model.materials.emplace_back();
  material.name = "water";
  material.pbrMetallicRoughness.baseColorFactor = {0.02, 0.1, 0.11, 1};
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.pbrMetallicRoughness.roughnessFactor = 0.1;

  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = 0;
  primitive.indices = add_accessor(model, mesh.triangles, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  auto& attributes = primitive.attributes;
  attributes["POSITION"] = add_vectors(model, mesh.positions, space);
  attributes["NORMAL"] = add_vectors(model, mesh.normals, space);
  attributes["TEXCOORD_0"] = add_accessor(model, mesh.uvs, TINYGLTF_TYPE_VEC2, TINYGLTF_TARGET_ARRAY_BUFFER);
  if (!mesh.flows.empty()) {
    // Every importer keeps a second UV set, and few keep an attribute of ours.
    attributes["TEXCOORD_1"] = add_accessor(model, mesh.flows, TINYGLTF_TYPE_VEC2, TINYGLTF_TARGET_ARRAY_BUFFER);
    std::vector<Vec3> flows(mesh.flows.size());
    std::ranges::transform(mesh.flows, flows.begin(), [](Vec2 flow) { return Vec3{flow.x, flow.y, 0}; });
    attributes["_FLOW"] = add_vectors(model, flows, space);
  }
  for (const auto& [name, values] : mesh.scalars)
    attributes[name] = add_accessor(model, values, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ARRAY_BUFFER);
  return primitive;
}

}  // namespace

std::string encode_glb(const WaterMesh& mesh, Space space) {
  tinygltf::Model model;
  model.asset.generator = "Riffle";
  model.defaultScene = 0;
  model.scenes.emplace_back().nodes = {0};
  tinygltf::Node& node = model.nodes.emplace_back();
  node.name = "water";
  const std::array origin = to_gltf(space, mesh.origin);
  node.translation.assign(origin.begin(), origin.end());
  if (!mesh.triangles.empty()) {
    node.mesh = 0;
    model.meshes.emplace_back().name = "water";
    model.meshes[0].primitives = {add_primitive(model, mesh, space)};
  }
  std::ostringstream bytes;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, false, true))
    fail_environment("the mesh could not be encoded as glTF");
  return std::move(bytes).str();
}

}  // namespace riffle
