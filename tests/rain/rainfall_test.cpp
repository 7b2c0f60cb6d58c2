#include "rain/rainfall.hpp"

#include <cstring>

#include "core/math.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace rain;

template <class Record>
std::vector<Record> records_in(const std::string& bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  std::memcpy(records.data(), bytes.data(), bytes.size());
  return records;
}

Vec3 place_of(const RainVertex& vertex) { return {vertex.position[0], vertex.position[1], vertex.position[2]}; }

std::vector<RainVertex> expanded(const std::vector<RainDrop>& drops, const RainCamera& camera,
                                 const RainCover& cover = {}) {
  std::vector<RainVertex> vertices(4 * drops.size());
  expand_rain(drops, {}, camera, cover, vertices);
  return vertices;
}

}  // namespace

TEST_CASE("baked drops are the largest of Marshall and Palmer's, at Gunn and Kinzer's speeds in the wind") {
  const Workspace work;
  work.bake(R"({"kind": "rainfall", "rain_rate": 25, "wind": {"speed": 3, "direction": 90}, "outputs": ["drops"]})");
  const std::string bytes = work.read("out/drops.bin");
  const auto drops = records_in<RainDrop>(bytes);
  REQUIRE(drops.size() == 100'000);
  CHECK(work.number("/report/real_drops") == doctest::Approx(3836 * 4000).epsilon(1e-3));
  for (const double size : {2.5, 3.0, 4.0, 5.0}) {
    const double expected = 4000 * 8000 / 2.086 * (std::exp(-2.086 * size) - std::exp(-2.086 * 5.8));
    const auto found = std::ranges::count_if(drops, [&](const RainDrop& drop) { return drop.diameter > size * 1e-3; });
    CHECK(std::abs(static_cast<double>(found) - expected) < 4 * std::sqrt(expected));
  }
  CHECK(std::ranges::all_of(drops, [](const RainDrop& drop) {
    const double atlas = 9.65 - 10.3 * std::exp(-600.0 * drop.diameter);
    return std::abs(drop.velocity[2] / atlas + 1) < 0.02 && drop.velocity[1] == 3 && std::abs(drop.velocity[0]) < 1e-6;
  }));
  const std::string ply = work.read("out/drops.ply");
  CHECK(ply.starts_with("ply\nformat binary_little_endian 1.0\nelement vertex 100000\nproperty float x\n"));
  CHECK(ply.ends_with("property float phase\nend_header\n" + bytes));
}

TEST_CASE("a quad faces the camera and is stretched along the drop's velocity relative to it") {
  const std::vector<RainDrop> drop{{{101, 43, 7}, 0.002F, {1, 0, -6}, 0.25F}};
  const auto quad = expanded(drop, {{0, 0, 0}, {0, 4, 0}, 0, 0.02F, 1e-4F});
  const Vec3 head = (place_of(quad[0]) + place_of(quad[1])) * 0.5F;
  const Vec3 side = place_of(quad[1]) - place_of(quad[0]);
  const Vec3 trail = place_of(quad[2]) - place_of(quad[0]);
  CHECK(length(head - Vec3{2, 3, 1}) < 1e-5F);
  CHECK(length(trail - Vec3{-0.02F, 0.08F, 0.12F}) < 1e-6F);
  CHECK(std::abs(length(side) - 0.002F) < 1e-6F);
  CHECK(std::abs(dot(normalized(side), normalized(head))) < 1e-3F);
  CHECK(std::abs(dot(normalized(side), normalized(trail))) < 1e-3F);
  CHECK(std::abs(quad[0].opacity - 0.002F / (length(trail) + 0.002F)) < 1e-6F);
  std::vector<RainVertex> too_few(3);
  CHECK_THROWS(expand_rain(drop, {}, {}, {}, too_few));
}

TEST_CASE("the volume follows the eye without moving its drops, clips them, and closes its loop") {
  const std::vector<RainDrop> drops = make_drops(Weather{10, {2.3, 40}}, VolumeSettings{10, 0.3, 10, 5003}, Random(1));
  const auto start = expanded(drops, {{50, -30, 8}, {}, 0});
  const auto end = expanded(drops, {{50, -30, 8}, {}, 0.99999F});
  const auto moved = expanded(drops, {{51, -30, 8}, {}, 0});
  int shown = 0;
  int wrong = 0;
  for (std::size_t index = 0; index < start.size(); index += 4) {
    if (start[index].opacity < 1e-4F) continue;
    ++shown;
    const float distance = length(place_of(start[index]) - Vec3{50, -30, 8});
    // Only a drop within that metre of the edge may wrap.
    const bool has_jumped = distance < 8.9F && length(place_of(moved[index]) - place_of(start[index])) > 0.01F;
    if (distance > 10 || distance < 0.3F || length(place_of(end[index]) - place_of(start[index])) > 1e-3F || has_jumped)
      ++wrong;
  }
  CHECK(shown > 3000);
  CHECK(wrong == 0);
}

TEST_CASE("no drop falls under a roof, and impacts land on it instead") {
  const Workspace work;
  work.write("roof.obj", "v -3 -2 3\nv 3 -2 3\nv 3 2 4\nv -3 2 4\nf 1 2 3 4\n");
  work.bake(R"({"kind": "rainfall", "wind": {"speed": 5}, "resolution": 100, "outputs": ["drops", "cover", "impacts"],
                "obstacles": [{"path": "roof.obj", "up": "z", "position": [500000, 4000000, 0], "rotation": 30}]})");
  const Plane cover = std::move(work.image("cover")[0]);
  const auto east = static_cast<float>(500000 - work.number("/grid/origin/0"));
  const auto north = static_cast<float>(4000000 - work.number("/grid/origin/1"));
  // How far below the roof a point is; negative beside or above it.
  const auto shelter = [&](const std::array<float, 3>& point) {
    const Vec2 from{point[0] - east, point[1] - north};
    const Vec2 own{dot(from, {0.8660254F, 0.5F}), dot(from, {-0.5F, 0.8660254F})};
    return std::abs(own.x) < 2.99F && std::abs(own.y) < 1.99F ? 3.5F + own.y / 4 - point[2] : -1;
  };
  const auto drops = records_in<RainDrop>(work.read("out/drops.bin"));
  const auto count_sheltered = [&](const RainCover& map) {
    std::ptrdiff_t count = 0;
    for (const float phase : {0.0F, 0.3F, 0.7F}) {
      count += std::ranges::count_if(
          expanded(drops, {{east, north, 1.7F}, {}, phase}, map),
          [&](const RainVertex& vertex) { return vertex.opacity > 0 && shelter(vertex.position) > 0; });
    }
    return count;
  };
  CHECK(count_sheltered({}) > 10'000);
  CHECK(count_sheltered(cover_of(cover, work.number("/grid/cell_size"))) == 0);

  const auto impacts = records_in<Impact>(work.read("out/impacts.bin"));
  // Along its top edge, the roof rises by up to 5 cm past the last centre of a 20 cm cell.
  CHECK(std::ranges::none_of(impacts, [&](const Impact& impact) { return shelter(impact.position) > 0.05F; }));
  const auto on_roof = std::ranges::count_if(impacts, [](const Impact& impact) { return impact.position[2] > 2; });
  CHECK(std::abs(static_cast<double>(on_roof) / 20'000 - 6.5 * 4.5 / 400) < 0.01);
  CHECK(std::ranges::is_sorted(impacts, {}, &Impact::time));
  CHECK(impacts.back().time < 4);
}

TEST_CASE("a heightmap is the cover, at any altitude") {
  const Workspace work;
  work.write("yard.asc",
             "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\n2000 2000 2005.125\n2000 2000 2000\n");
  work.bake(R"({"kind": "rainfall", "terrain": {"path": "yard.asc"}, "outputs": ["cover", "impacts"]})");
  CHECK(work.image("cover", "out", 2000)[0](2, 1) == 5.125F);
  CHECK(work.number("/volume/datum") == 2000);
  CHECK(std::ranges::all_of(records_in<Impact>(work.read("out/impacts.bin")), [](const Impact& impact) {
    return impact.position[2] == (impact.position[0] > 4 && impact.position[1] > 2 ? 5.125F : 0);
  }));
  work.refuses("riffle bake rainfall-rain -o out --set volume.near_clip=20", {"near_clip", "clip_radius"});
  work.refuses("riffle bake rainfall-rain -o out --set loop.seconds=61", {"loop.seconds", "60"});
  work.refuses("riffle bake rainfall-rain -o out --set cell_size=0.0001", {"cell_size", "16384"});
}

}  // namespace riffle::test
