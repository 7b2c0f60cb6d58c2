#include "bake/engines/kit_text.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bake/baked.hpp"
#include "bake/engines/text_template.hpp"
#include "bake/target.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 2> variants{"", "_cheap"};

template <class Enum>
Enum named(const std::string& name) {
  const auto all = names(Enum{});
  return static_cast<Enum>(std::ranges::find(all, name) - all.begin());
}

bool is_in_kit(const KitFile& file, Target target, bool has_material) {
  const TargetRules rules = rules_of(target);
  return file.is_of_material() ? has_material && file.kit == rules.material : file.kit == rules.imports;
}

std::string name_for(const KitFile& file, std::string_view subject, std::string_view variant) {
  std::string name;
  for (const char& letter : file.name)
    name += letter == '*' ? subject : letter == '%' ? variant : std::string_view(&letter, 1);
  return name;
}

/// A shader's expression for one component of `value` times a factor.
std::string component(std::size_t index, double factor) {
  return fmt::format("value.{}{}", "xyzw"[index], factor == 1 ? "" : " * " + Json(factor).dump());
}

Json map_values(const std::string& map, const Json& entry) {
  std::array<std::string, 4> to_generic{"0.0", "0.0", "0.0", "0.0"};
  const Json generic = entry.value("generic", Json());
  for (std::size_t index = 0; index < entry["channels"].size(); ++index)
    to_generic[index] =
        generic.is_null() ? component(index, 1) : component(generic["from"][index], generic["factor"][index]);
  Json values = {{"map", map},
                 {"scale", entry["scale"][0]},
                 {"offset", entry["offset"][0]},
                 {"zero_code", entry.value("zero_code", 0.0)},
                 {"to_generic", fmt::format("{}", fmt::join(to_generic, ", "))}};
  if (!entry.contains("timing")) {
    values["still"] = {{"texel", entry["extent"][0].get<double>() / entry["width"].get<double>()}};
    return values;
  }
  Json flipbook = {{"frames", entry["timing"]["frames"]}};
  for (const char* key : {"width", "height", "layers"}) flipbook[key] = entry[key];
  for (const char* key : {"columns", "rows", "gutter", "last_safe_mip"}) flipbook[key] = entry["layout"][key];
  values["flipbook"] = flipbook;
  return values;
}

class Kit {
 public:
  Kit(const Json& manifest, Target target, fs::path folder)
      : manifest_(manifest),
        rules_(rules_of(target)),
        folder_(std::move(folder)),
        id_(hash_of(manifest["recipe"].dump() + manifest["inputs"].dump())) {}

  /// Unity knows an asset by the GUID in its `.meta`, so one that is there already stands.
  [[nodiscard]] std::string guid(const std::string& file) const {
    if (const fs::path meta = folder_ / (file + ".meta"); !folder_.empty() && fs::is_regular_file(meta)) {
      const std::string text = read_start(meta, 256);
      const std::size_t at = text.find("guid: ");
      if (at != std::string::npos && text.find_first_not_of("0123456789abcdef", at + 6) == at + 38)
        return text.substr(at + 6, 32);
    }
    return hash_of(id_ + file, 1) + hash_of(id_ + file, 2);
  }

  [[nodiscard]] Json material_values(std::string_view variant) const {
    const Json& material = manifest_["material"];
    const SpaceAxes axes = axes_of(rules_.space);
    std::array<std::string, 3> to_engine;
    std::array<std::string, 3> from_engine;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      to_engine[axis] = component(axes.xyz[axis].along, axes.xyz[axis].sign);
      from_engine[axes.xyz[axis].along] = component(axis, axes.xyz[axis].sign);
    }
    Json values = {{"id", id_.substr(0, 8)},
                   {"variant", variant},
                   {"shader_guid", guid(fmt::format("water{}.shader", variant))},
                   {"units_per_metre", axes.units_per_metre},
                   {"vertex_spacing", material["vertex_spacing"]},
                   {"position", fmt::format("{}", fmt::join(material["position"].get<std::vector<double>>(), ", "))},
                   {"to_engine", fmt::format("{}", fmt::join(to_engine, ", "))},
                   {"from_engine", fmt::format("{}", fmt::join(from_engine, ", "))}};
    // A material that the engine owns holds only its tile, so that it stays right when the map's size changes.
    const Json& first = material["parts"][0];
    for (const int axis : {0, 1}) {
      const double step = material["tile_step"][axis];
      values[axis == 0 ? "west" : "south"] =
          fmt::format("riffle_tile.{} * {} + {}", "xy"[axis], Json(step).dump(),
                      Json(first["region"][axis].get<double>() - first["tile"][axis].get<double>() * step).dump());
      values[axis == 0 ? "across" : "along"] = first["region"][2 + axis];
    }
    values[variant.empty() ? "full" : "cheap"] = true;
    values[material["model"].get<std::string>()] = true;
    for (const auto& [map, output] : material["maps"].items()) {
      const Json& entry = manifest_["outputs"][output.get<std::string>()];
      values["maps"].push_back(map_values(map, entry));
      if (entry.contains("timing"))
        values.update({{"loop_seconds", entry["timing"]["seconds"]}, {"tile_texels", entry["width"]}});
    }
    for (int index = 0; Json octave : manifest_.value("octaves", Json::array())) {
      octave["index"] = index++;
      values["octaves"].push_back(octave);
    }
    return values;
  }

  [[nodiscard]] Json part_values(const Json& part) const {
    Json values = {{"part", fs::path(part["mesh"].get<std::string>()).stem().string()},
                   {"column", part["tile"][0]},
                   {"row", part["tile"][1]}};
    for (const auto& [map, file] : part["files"].items())
      values["textures"].push_back({{"map", map}, {"file", file}, {"guid", guid(file)}});
    return values;
  }

  [[nodiscard]] Json image_values(const std::string& output, const Json& entry) const {
    const std::string layout = entry.value("/layout/type"_json_pointer, "sequence");
    const auto sample = named<Sample>(entry["sample"]);
    // Unity's R8, R16, RHalf and RFloat; for more channels it chooses a format that keeps them.
    const int lone_format = std::array{63, 9, 15, 18}[static_cast<int>(sample)];
    Json values = {{"is_srgb", entry["unit"] == "sRGB" ? 1 : 0},
                   {"is_clamped", entry["tiles"] && layout == "sequence" ? 0 : 1},
                   {"columns", layout == "array" ? entry["layout"]["columns"] : Json(1)},
                   {"rows", layout == "array" ? entry["layout"]["rows"] : Json(1)},
                   {"largest_page", rules_.largest_page},
                   {"unity_format", entry["channels"].size() == 1 ? lone_format : -1}};
    values[layout == "array" ? "array" : "flat"] = true;
    values["has_mips"] = 1;
    if (rules_.astc && suits_astc(output, sample)) {
      values["astc"] = {{{"platform", "Android"}}, {{"platform", "iPhone"}}};
      const PageLayout pages = BakedImage({}, entry).layout();
      values["has_mips"] = astc_keeps_mips(pages.page_width(), pages.page_height()) ? 1 : 0;
    }
    return values;
  }

  /// Calls `visit(name, values)` for each file that `file` stands for. `values()` is asked for only when needed.
  void each(const KitFile& file,
            const std::function<void(const std::string&, const std::function<Json()>&)>& visit) const {
    if (file.each == Each::bake) visit(name_for(file, "", ""), [] { return Json::object(); });
    for (const std::string_view variant : std::span(variants).first(file.each == Each::material ? 1
                                                                    : file.is_of_material()     ? 2
                                                                                                : 0)) {
      const Json shared = material_values(variant);
      Json whole = shared;
      for (const Json& part : manifest_["material"]["parts"]) {
        Json own = part_values(part);
        if (file.each != Each::part_and_variant) {
          whole["parts"].push_back(own);
          continue;
        }
        own.update(shared);
        visit(name_for(file, own["part"].get<std::string>(), variant), [&] { return own; });
      }
      if (file.each != Each::part_and_variant) visit(name_for(file, "", variant), [&] { return whole; });
    }
    for (const auto& output : manifest_["outputs"].items()) {
      const Json& entry = output.value();
      const bool is_image = entry.contains("channels");
      const Each kind = !is_image                                      ? Each::table
                        : is_container(named<Format>(entry["format"])) ? Each::container
                                                                       : Each::picture;
      for (const std::string name : entry["files"]) {
        if (kind != file.each || !(is_image || name.ends_with(".csv"))) continue;
        visit(name_for(file, name, ""), [&] {
          Json values = is_image ? image_values(output.key(), entry) : Json::object();
          values["guid"] = guid(name);
          return values;
        });
      }
    }
  }

 private:
  const Json& manifest_;
  TargetRules rules_;
  fs::path folder_;
  std::string id_;  // tells this bake's assets from another's in one project
};

void each_file(const Json& manifest, Owner owner, const fs::path& folder,
               const std::function<void(const std::string&, const std::function<std::string()>&)>& visit) {
  const auto target = named<Target>(manifest.value("/recipe/target"_json_pointer, "generic"));
  if (target == Target::generic) return;
  const Kit kit(manifest, target, folder);
  for (const KitFile& file : kit_files) {
    if (file.owner != owner || !is_in_kit(file, target, manifest.contains("material"))) continue;
    kit.each(file, [&](const std::string& name, const std::function<Json()>& values) {
      visit(name, [&] { return fill_template(file.source, values()); });
    });
  }
}

}  // namespace

std::vector<std::string> kit_file_names(Target target, bool has_material) {
  std::vector<std::string> files;
  for (const KitFile& file : kit_files) {
    if (file.owner != Owner::riffle || !is_in_kit(file, target, has_material)) continue;
    for (const std::string_view variant : std::span(variants).first(file.each == Each::variant ? 2 : 1))
      files.push_back(name_for(file, "", variant));
  }
  return files;
}

void write_kit(const Json& manifest, Owner owner, const fs::path& folder,
               const std::function<void(const std::string&, const std::string&)>& write) {
  each_file(manifest, owner, folder, [&](const std::string& name, const std::function<std::string()>& text) {
    if (owner == Owner::riffle || !fs::exists(fs::symlink_status(folder / name))) write(name, text());
  });
}

std::vector<std::string> import_file_names(const Json& manifest) {
  std::vector<std::string> files;
  each_file(manifest, Owner::engine, {}, [&](const std::string& name, const auto& /*text*/) { files.push_back(name); });
  return files;
}

std::vector<std::string> stage_import_files(const Json& manifest, const fs::path& folder, const fs::path& staging) {
  std::vector<std::string> files;
  write_kit(manifest, Owner::engine, folder, [&](const std::string& name, const std::string& text) {
    write_file(staging / name, text);
    files.push_back(name);
  });
  return files;
}

}  // namespace riffle
