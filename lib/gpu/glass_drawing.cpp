#include "gpu/glass_stages.hpp"

namespace riffle::gpu {
namespace {

constexpr Stage drawing_stage{"glass_drawing", "1", 5e-3,
                              "a position rounds by 1e-4 of a texel, and slopes are differences across a drop's rim"};

constexpr int bin_width = 8;  // texels

/// The items of each band, copied into each bin that they can touch, and where each bin's start.
template <class Item, class Origin>
std::pair<Buffer, Buffer> upload_binned(Device& device, const std::vector<glass::Band>& bands,
                                        std::vector<Item> glass::Band::*items, const glass::Window& window,
                                        const Origin& origin_of) {
  const int columns = divide_up(window.width, bin_width);
  const float texel = window.texel().x;
  const auto column = [&](float x) { return std::clamp(floor_to_int(x / texel) / bin_width, 0, columns - 1); };
  std::vector<Item> all;
  std::vector<int> starts{0};
  for (const glass::Band& band : bands) {
    std::vector<std::vector<Item>> bins(columns);
    for (const Item& item : band.*items) {
      const glass::Extent extent = extent_of(item);
      const float x = origin_of(item).x;
      for (int bin = column(x + extent.low.x); bin <= column(x + extent.high.x); ++bin) bins[bin].push_back(item);
    }
    for (const std::vector<Item>& bin : bins) {
      all.insert(all.end(), bin.begin(), bin.end());
      starts.push_back(static_cast<int>(all.size()));
    }
  }
  return {device.upload(all), device.upload(starts)};
}

Image draw_on(Device& device, const glass::Scene& scene, const glass::Physics& physics, const glass::Window& window) {
  const std::vector<glass::Band> bands = sort_into_bands(scene, physics, window);
  const auto [blobs, blob_starts] =
      upload_binned(device, bands, &glass::Band::blobs, window, [](const glass::Blob& blob) { return blob.centre; });
  const auto [film, film_starts] = upload_binned(device, bands, &glass::Band::film, window,
                                                 [](const glass::FilmPiece& piece) { return piece.stroke.from; });
  const struct Canvas {
    glass::Cap cap;
    int width, height;
    Vec2 texel;
  } canvas{glass::Cap(physics.contact_angle), window.width, window.height, window.texel()};
  const struct {
    Canvas canvas;
    int bin_width, bin_height, bin_columns;
  } binned{canvas, bin_width, glass::band_rows, divide_up(window.width, bin_width)};
  const struct {
    Canvas canvas;
    float film_thickness;
  } finishing{canvas, physics.film_thickness};

  const Buffer heights = device.allocate_image(window.width + 2, window.height + 2, 2);
  const Buffer maps = device.allocate_image(window.width, window.height, glass::map_channels);
  device.run("glass_heights", {blobs, blob_starts, film, film_starts, heights}, binned,
             {window.width + 2, window.height + 2});
  device.run("glass_maps", {heights, maps}, finishing, {window.width, window.height});
  return device.download_image(maps, window.width, window.height, glass::map_channels);
}

}  // namespace

Image draw_glass(Compute& compute, const glass::Scene& scene, const glass::Physics& physics,
                 const glass::Window& window) {
  const bool is_compared = compute.mode() == Compute::Mode::compare;
  const auto scaled = [&](Image maps, float gain) {
    if (!is_compared) return maps;
    for (float& value : maps[glass::thickness_map].storage()) value *= gain;
    return maps;
  };
  // Thickness is compared in mm, so that it counts beside the other maps.
  return scaled(compute.run(
                    drawing_stage, [&] { return scaled(draw(scene, physics, window), 1e3F); },
                    [&](Device& device) { return scaled(draw_on(device, scene, physics, window), 1e3F); }),
                1e-3F);
}

}  // namespace riffle::gpu
