#include "bake/glass/preview.hpp"

#include "bake/pictures.hpp"
#include "bake/preview_output.hpp"
#include "core/parallel.hpp"
#include "preview/wet_window.hpp"

namespace riffle {
namespace {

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

preview::Picture read_background(const InputPath& path) {
  Image image = read_picture(path, Content::colour, "preview.background");
  const double shrink = std::max(1.0, std::max(image[0].width(), image[0].height()) / 1920.0);
  const auto shrunk = [&](int side) { return std::max(1, static_cast<int>(side / shrink)); };
  for (Plane& plane : image) plane = resize(plane, shrunk(plane.width()), shrunk(plane.height()), Border::clamp);
  return generate(image[0].width(), image[0].height(), [&](int x, int y) {
    return preview::Colour{image[0](x, y), image[image.size() / 2](x, y), image.back()(x, y)};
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
  write_preview_still(context.sink, camera(still_size(context)).render(scene_at(history, liveliest_phase(history))));
  const preview::WetWindow small = camera(animation_size);
  const Loop loop{seconds, std::clamp(static_cast<int>(15 * seconds), 8, 240)};
  write_preview_animation(context, loop, [&](int frame) {
    return small.render(scene_at(history, static_cast<double>(frame) / loop.frames));
  });
}

}  // namespace riffle
