#include <bit>
#include <cstring>

#include "core/fail.hpp"
#include "surface/patch_tree.hpp"

namespace riffle::surface {
namespace {

struct Header {
  std::array<char, 4> magic{'R', 'F', 'P', 'T'};
  std::uint32_t version = 1;
  std::uint32_t levels = 0;
  std::uint32_t nodes = 0;
  Point origin{};
  double datum = 0;
  double leaf_size = 0;
};

// The file is these structs as they lie in memory.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Header) == 48 && sizeof(PatchLevel) == 12 && sizeof(PatchNode) == 36);

template <class T>
void append(std::string& bytes, const T* items, std::size_t count) {
  bytes.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

template <class T>
std::vector<T> take(std::string_view& bytes, std::size_t count) {
  std::vector<T> items(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T)));
  return items;
}

bool is_sound(const PatchTree& tree, std::size_t index) {
  const PatchNode& node = tree.nodes[index];
  for (int axis = 0; axis < 3; ++axis) {
    if (!(node.box.low[axis] <= node.box.high[axis]) || !std::isfinite(node.box.high[axis] - node.box.low[axis]))
      return false;
  }
  if (node.level >= tree.levels.size() || node.children > 15 || (node.level == 0) != (node.children == 0)) return false;
  if (index == 0 && (node.level + 1U != tree.levels.size() || node.x != 0 || node.y != 0)) return false;
  std::size_t next = node.first_child;
  for (int child = 0; child < 4; ++child) {
    if ((node.children >> child) % 2 == 0) continue;
    if (next >= tree.nodes.size()) return false;
    const PatchNode& below = tree.nodes[next++];
    if (below.level + 1 != node.level || below.x != 2 * node.x + child % 2 || below.y != 2 * node.y + child / 2)
      return false;
  }
  return true;
}

}  // namespace

std::string encode_patch_tree(const PatchTree& tree) {
  Header header;
  header.levels = static_cast<std::uint32_t>(tree.levels.size());
  header.nodes = static_cast<std::uint32_t>(tree.nodes.size());
  header.origin = tree.origin;
  header.datum = tree.datum;
  header.leaf_size = tree.leaf_size;
  std::string bytes;
  append(bytes, &header, 1);
  append(bytes, tree.levels.data(), tree.levels.size());
  append(bytes, tree.nodes.data(), tree.nodes.size());
  return bytes;
}

PatchTree decode_patch_tree(std::string_view bytes, std::string_view name) {
  if (bytes.size() < sizeof(Header)) fail_input("{}: the patch file is truncated", name);
  const Header header = take<Header>(bytes, 1).front();
  if (header.magic != Header{}.magic || header.version != Header{}.version)
    fail_input("{}: not a version 1 patch file", name);
  if (header.levels < 1 || header.levels > 17 || !(header.leaf_size > 0) ||
      !std::isfinite(header.leaf_size + header.origin[0] + header.origin[1] + header.datum) ||
      bytes.size() != header.levels * sizeof(PatchLevel) + header.nodes * sizeof(PatchNode)) {
    fail_input("{}: the patch file is truncated, or its header is damaged", name);
  }
  PatchTree tree{header.origin, header.datum, header.leaf_size, take<PatchLevel>(bytes, header.levels), {}};
  for (const auto& [range, morph_start, morph_end] : tree.levels) {
    if (!(0 < morph_start && morph_start < morph_end && morph_end <= range && std::isfinite(range)))
      fail_input("{}: the patch file's ranges are damaged", name);
  }
  tree.nodes = take<PatchNode>(bytes, header.nodes);
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    if (!is_sound(tree, index)) fail_input("{}: node {} of the patch file is damaged", name, index);
  }
  return tree;
}

}  // namespace riffle::surface
