#include "bake/rain/material.hpp"

#include "bake/pictures.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "rain/wetting.hpp"

namespace riffle {

void MaterialSettings::Map::describe(Fields& fields) {
  fields.add("path", path, "An image whose first channel runs from 0 to 1.").required();
}

void MaterialSettings::describe(Fields& fields) {
  fields.add("albedo", albedo, "The colour: sRGB in an 8- or 16-bit image, and linear in a float one.").required();
  fields.add("normal", normal, "A tangent-space normal map, stored as ½ + ½·n or as signed floats. By default flat.");
  fields.add("green", green, "Which way the normal map's green points: `up` for OpenGL, `down` for DirectX.");
  fields.add("roughness", roughness, "A number, or a map.").within(0, 1);
  fields.add("porosity", porosity, "How much wetting darkens.").within(0, 1);
  fields.add("metalness", metalness, "Metal has no pores.").within(0, 1);
}

Image read_material(const MaterialSettings& settings, std::vector<InputPath>& inputs) {
  using namespace rain::material;
  Image dry = read_picture(settings.albedo, Content::colour, "material.albedo");
  inputs.push_back(settings.albedo);
  const int width = dry[0].width();
  const int height = dry[0].height();
  require_memory(120.0 * width * height, fmt::format("a material of {} × {} texels", width, height),
                 "use a smaller albedo");
  while (dry.size() < 3) dry.push_back(dry[0].clone());

  const auto read = [&](const InputPath& path, const std::string& key) {
    Image image = read_picture(path, Content::data, key);
    inputs.push_back(path);
    for (Plane& plane : image) {
      if (plane.width() != width || plane.height() != height) plane = resize(plane, width, height, Border::wrap);
    }
    return image;
  };
  const auto shares = [&](const auto& source, const std::string& key) {
    if (const double* value = std::get_if<double>(&source))
      return generate(width, height, [&](int /*x*/, int /*y*/) { return static_cast<float>(*value); });
    const InputPath& path = std::get<MaterialSettings::Map>(source).path;
    Plane plane = std::move(read(path, key + ".path")[0]);
    if (const Range range = range_of(plane); range.low < -1e-4F || range.high > 1.0001F)
      fail_key(key + ".path", "{} holds {:g} to {:g}, and must stay within 0 to 1", path.shown, range.low, range.high);
    return plane;
  };

  Image normals = settings.normal ? read(*settings.normal, "material.normal") : make_image(width, height, 3);
  if (normals.size() != 3)
    fail_key("material.normal", "{} is grey, so it is a bump map at most; give a normal map", settings.normal->shown);
  const bool is_signed = !settings.normal || range_of(normals[0]).with(range_of(normals[1])).low < 0;
  std::ranges::move(normals, std::back_inserter(dry));
  dry.push_back(shares(settings.roughness, "material.roughness"));
  const bool has_porosity = !std::holds_alternative<Derived>(settings.porosity);
  dry.push_back(has_porosity ? shares(settings.porosity, "material.porosity") : Plane(width, height));
  const Plane metalness = shares(settings.metalness, "material.metalness");
  for_each_cell(width, height, [&](int x, int y) {
    const auto part = [&](Channel channel) { return is_signed ? dry[channel](x, y) : 2 * dry[channel](x, y) - 1; };
    const Vec3 normal =
        normalized({part(east), settings.green == Green::up ? part(north) : -part(north), std::max(part(up), 1e-3F)});
    dry[east](x, y) = normal.x;
    dry[north](x, y) = normal.y;
    dry[up](x, y) = normal.z;
    dry[porosity](x, y) =
        (1 - metalness(x, y)) * (has_porosity ? dry[porosity](x, y) : rain::porosity_of(dry[roughness](x, y)));
  });
  return dry;
}

}  // namespace riffle
