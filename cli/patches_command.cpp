#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "bake/patch_lists.hpp"
#include "bake/patch_mesh.hpp"
#include "bake/target.hpp"
#include "command.hpp"
#include "formats/file.hpp"
#include "output_file.hpp"
#include "recipe/reader.hpp"

namespace riffle::cli {
namespace {

using surface::Vector3;

struct CameraKey {
  double time = 0;
  Vector3 eye{};
  std::optional<Vector3> look_at;

  void describe(Fields& fields) {
    fields.add("time", time, "").unit("s").within(-1e9, 1e9).required();
    fields.add("eye", eye, "").unit("m").within(-farthest, farthest).required();
    fields.add("look_at", look_at, "").unit("m").within(-farthest, farthest);
  }
};

struct CameraPath {
  std::vector<CameraKey> keys;
  double frames_per_second = 30;

  void describe(Fields& fields) {
    fields.add("keys", keys, "").required();
    fields.add("frames_per_second", frames_per_second, "").within(1e-3, 1000);
    fields.demand(!keys.empty(), "keys is empty; give at least one");
    fields.demand(std::ranges::adjacent_find(keys, std::greater_equal{}, &CameraKey::time) == keys.end(),
                  "each key's time must be later than the one before");
    const auto looks = std::ranges::count_if(keys, [](const CameraKey& key) { return key.look_at.has_value(); });
    fields.demand(looks == 0 || looks == std::ssize(keys), "give look_at in every key, or in none");
    fields.demand(keys.empty() || frames() <= 10'000, "the path has more than 10000 frames; lower frames_per_second");
  }

  [[nodiscard]] double frames() const {
    return std::floor((keys.back().time - keys.front().time) * frames_per_second + 1e-6) + 1;
  }

  [[nodiscard]] CameraKey at(int frame) const {
    const double time = keys.front().time + frame / frames_per_second;
    const auto next = std::ranges::upper_bound(keys, time, {}, &CameraKey::time);
    CameraKey now = *(next - 1);
    const double share = next == keys.end() ? 0 : (time - now.time) / (next->time - now.time);
    for (int axis = 0; share > 0 && axis < 3; ++axis) {
      now.eye[axis] = std::lerp(now.eye[axis], next->eye[axis], share);
      if (now.look_at) (*now.look_at)[axis] = std::lerp((*now.look_at)[axis], (*next->look_at)[axis], share);
    }
    now.time = time;
    return now;
  }
};

Space space_of(const Json& manifest) {
  Target target = Target::generic;
  read_settings(manifest["recipe"].value("target", Json("generic")), binding_of(target), "the manifest's target", {});
  return rules_of(target).space;
}

class Patches final : public Command {
  void declare(Options& options) override {
    options.text("folder", "DIR", folder_, "A bake of a river or of waves", Need::required);
    options.numbers("--eye", "X,Y,Z", eye_, "East, north and up, in metres");
    options.numbers("--look-at", "X,Y,Z", look_at_, "Culls to a view of this point. Without it, all around is chosen");
    options.number("--fov", "DEGREES", field_of_view_, "The view's height. By default 60");
    options.number("--aspect", "RATIO", aspect_, "The view's width over its height. By default 16:9");
    options.numbers("--view-distance", "METRES", view_distance_, "Culls what is farther");
    options.number("--time", "T", time_, "In seconds, for waves and interactions. By default 0");
    options.text("--mesh", "FILE.glb", mesh_file_, "Write the morphed, displaced surface");
    options.text("--path", "FILE", path_file_,
                 "A camera path, in place of --eye: the result has a list for each frame");
    options.text("-o,--output", "FILE.json", lists_file_, "Write the result to a file");
  }

  Status run() override {
    if (eye_.empty() == path_file_.empty()) fail_input("give either --eye X,Y,Z or --path FILE");
    if (!path_file_.empty() && !(mesh_file_.empty() && look_at_.empty() && time_ == 0))
      fail_input("--mesh, --look-at and --time go with --eye, and not with --path");
    const surface::Water water(folder_,
                               mesh_file_.empty() ? surface::Loading::patches_only : surface::Loading::on_demand);
    const Json manifest = read_manifest(folder_);
    if (!mesh_file_.empty()) require_output_file("--mesh", mesh_file_, ".glb", folder_, manifest);
    if (!lists_file_.empty()) require_output_file("--output", lists_file_, ".json", folder_, manifest);
    if (std::error_code absent; std::filesystem::equivalent(lists_file_, path_file_, absent))
      fail_input("--output: {} is the camera path; choose another name", lists_file_);

    const Json result = path_file_.empty() ? for_eye(water, manifest) : for_path(water);
    if (!lists_file_.empty()) write_file(lists_file_, result.dump() + "\n");
    if (json) print_json(result);
    return success;
  }

  std::span<const surface::Patch> select(surface::Moment& moment, const CameraKey& key, Json& result) const {
    surface::Camera camera = key.look_at ? surface::Camera::perspective(key.eye, *key.look_at, field_of_view_, aspect_)
                                         : surface::Camera{key.eye};
    if (!view_distance_.empty()) camera.view_distance = view_distance_[0];
    moment.update(key.time, {.eye = key.eye});
    const std::span patches = moment.select(camera);
    result = {{"time", key.time}, {"eye", key.eye}, {"count", patches.size()}, {"patches", list_patches(patches)}};
    result.update(list_interactions(moment.interactions()));
    return patches;
  }

  [[nodiscard]] Json for_eye(const surface::Water& water, const Json& manifest) const {
    CameraKey key{time_, {eye_[0], eye_[1], eye_[2]}, {}};
    if (!look_at_.empty()) key.look_at = {look_at_[0], look_at_[1], look_at_[2]};
    surface::Moment moment(water, time_);
    Json result;
    const std::span patches = select(moment, key, result);
    if (!mesh_file_.empty()) {
      const WaterMesh mesh = mesh_patches(water, moment, patches, key.eye);
      write_file(mesh_file_, encode_glb(mesh, space_of(manifest)));
      result["mesh"] = {
          {"file", mesh_file_}, {"vertices", mesh.positions.size()}, {"triangles", mesh.triangles.size()}};
    }
    if (json) return result;
    std::map<int, int> by_level;
    for (const surface::Patch& patch : patches) ++by_level[patch.level];
    fmt::print("{} patches\n", patches.size());
    for (const auto& [level, count] : by_level) fmt::print("  level {}: {}\n", level, count);
    if (!mesh_file_.empty()) fmt::print("wrote {} triangles to {}\n", result["mesh"].value("triangles", 0), mesh_file_);
    return result;
  }

  [[nodiscard]] Json for_path(const surface::Water& water) const {
    CameraPath path;
    read_settings(parse_json(read_file(path_file_, 16e6), path_file_), binding_of(path), path_file_, {});
    surface::Moment moment(water);
    Json frames = Json::array();
    std::size_t most = 0;
    for (int frame = 0; frame < path.frames(); ++frame)
      most = std::max(most, select(moment, path.at(frame), frames.emplace_back()).size());
    if (!json) fmt::print("{} frames, of up to {} patches\n", frames.size(), most);
    return {{"frames", std::move(frames)}};
  }

  std::string folder_;
  std::vector<double> eye_;
  std::vector<double> look_at_;
  double field_of_view_ = 60;
  double aspect_ = 16.0 / 9;
  std::vector<double> view_distance_;
  double time_ = 0;
  std::string mesh_file_;
  std::string path_file_;
  std::string lists_file_;
};

const Enrol<Patches> patches_command("patches", "The CDLOD patches for a camera or a camera path, and their mesh");

}  // namespace
}  // namespace riffle::cli
