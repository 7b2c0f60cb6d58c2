#include "bake/glass/preview.hpp"

#include "bake/preview_output.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/image_module.hpp"
#include "preview/wet_window.hpp"

namespace riffle {
namespace {

float from_srgb(float code) { return code < 0.04045F ? code / 12.92F : std::pow((code + 0.055F) / 1.055F, 2.4F); }

/// The instant with the most water in motion.
double liveliest_phase(const glass::History& history) {
  std::vector<float> laid(history.steps);
  for (const glass::LaidFilm& film : history.film) {
    for (int later = 0; later < history.steps / 8; ++later)
      laid[wrap(film.to_time + later, history.steps)] += length(film.piece.stroke.travel);
  }
  return static_cast<double>(std::ranges::max_element(laid) - laid.begin()) / history.steps;
}

}  // namespace

void GlassPreviewSettings::describe(Fields& fields) {
  fields.add("background", background, "A picture to put behind the pane. By default a street at dusk.");
  fields.add("blur", blur, "How far out of focus the background is, as a share of the picture's width.").within(0, 0.2);
  fields.add("fog", fog, "The share of light that dry glass scatters. Trails wipe it clear.").within(0, 1);
}

preview::Picture read_background(const std::filesystem::path& path) {
  if (read_start(path, 1).empty()) fail_input("{}: the file is empty", path.string());
  const Texture texture = image_module().read_texture(path, allocate_texture);
  const double shrink = std::max(1.0, std::max(texture.width(), texture.height()) / double{still_size.width});
  const auto shrunk = [&](int side) { return std::max(1, static_cast<int>(side / shrink)); };
  const bool is_coded = is_integer(texture.sample());
  Image image;
  for (int channel = 0; channel < 3; ++channel) {
    Plane plane(texture.width(), texture.height());
    parallel_for(texture.height(), [&](int y) {
      float* row = plane.row(texture.height() - 1 - y);
      unpack_samples(texture.at(0, y, texture.channels() < 3 ? 0 : channel), texture.width(),
                     is_coded ? static_cast<float>(1 / top_code(texture.sample())) : 1, 0, texture.sample(), row);
      for (float& value : std::span(row, texture.width())) {
        if (!std::isfinite(value)) fail_input("{}: it holds a value that is not finite", path.string());
        if (is_coded) value = from_srgb(value);
      }
    });
    image.push_back(resize(plane, shrunk(texture.width()), shrunk(texture.height()), Border::clamp));
  }
  return generate(image[0].width(), image[0].height(), [&](int x, int y) {
    return preview::Colour{image[0](x, y), image[1](x, y), image[2](x, y)};
  });
}

void write_glass_preview(Context& context, const glass::History& history, double seconds,
                         const preview::Picture& background, const GlassPreviewSettings& settings) {
  const auto blur = static_cast<float>(settings.blur);
  const preview::Backdrop backdrop =
      background.empty() ? preview::Backdrop::street(Random(3), blur) : preview::Backdrop::of_picture(background, blur);
  const auto camera = [&](PictureSize size) {
    return preview::WetWindow(backdrop, history.physics, static_cast<float>(settings.fog), size.width, size.height);
  };
  write_preview_still(context.sink, camera(still_size).render(scene_at(history, liveliest_phase(history))));
  const preview::WetWindow small = camera(animation_size);
  const Loop loop{seconds, std::clamp(static_cast<int>(15 * seconds), 8, 240)};
  write_preview_animation(context, loop, [&](int frame) {
    return small.render(scene_at(history, static_cast<double>(frame) / loop.frames));
  });
}

}  // namespace riffle
