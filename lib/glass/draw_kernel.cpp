// Each drop's surface is carried on below the glass at the slope of its rim. A smooth maximum joins those surfaces,
// which raises a neck between close drops, and the height near zero tells how much of a texel is covered.
//
// A band draws one texel more on every side, so that slopes are plain differences even at a tile's join.
#include "glass/drawing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glass/draw_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

constexpr float far_below = -0.03F;  // m; dry glass, out of reach of any neck

/// A band's rows and their border.
class Canvas {
 public:
  Canvas(std::vector<float>& storage, const glass::Band& band, const glass::Window& window, float blank)
      : texel_(window.texel()),
        south_(band.first_row - 1),
        north_(band.last_row),
        east_(window.width),
        stride_(round_up(window.width, max_lanes) + 2 * max_lanes) {
    storage.assign((north_ - south_ + 1) * stride_, blank);
    first_ = storage.data();
  }

  [[nodiscard]] float* at(int x, int y) const { return first_ + (y - south_) * stride_ + x + 1; }

  /// Replaces each texel near `origin` by `change(value, offset east, offset north)`.
  template <class Change>
  HWY_INLINE void paint(Vec2 origin, glass::Extent extent, const Change& change) const {
    const auto before = [](float at, float texel) { return floor_to_int(at / texel - 0.5F); };
    const int east = std::min(east_, before(origin.x + extent.high.x, texel_.x));
    const int south = std::max(south_, before(origin.y + extent.low.y, texel_.y) + 1);
    const int north = std::min(north_, before(origin.y + extent.high.y, texel_.y));
    for (int x = std::max(-1, before(origin.x + extent.low.x, texel_.x) + 1); x <= east; x += lanes) {
      const Truths is_inside = counting_from(x) <= splat(static_cast<float>(east));
      const Floats across = (counting_from(x) + splat(0.5F)) * splat(texel_.x) - splat(origin.x);
      for (int y = south; y <= north; ++y) {
        const Floats value = load(at(x, y));
        const Floats up = splat((static_cast<float>(y) + 0.5F) * texel_.y - origin.y);
        store(hn::IfThenElse(is_inside, change(value, across, up), value), at(x, y));
      }
    }
  }

 private:
  Vec2 texel_;
  int south_, north_, east_;
  std::ptrdiff_t stride_;
  float* first_ = nullptr;
};

HWY_INLINE void paint_blob(const Canvas& heights, const glass::Blob& blob, const glass::Cap& cap) {
  const Vec2 back = blob.back * (1 / blob.radius);
  const float neck = glass::neck_blend * blob.scale * cap.rim_slope;
  const float per_length = 1 / blob.length;
  const float per_neck = 1 / neck;
  heights.paint(blob.centre, extent_of(blob), [&](Floats height, Floats east, Floats north) HWY_ATTR {
    // To the frame in which the drop is a unit disc: undo the teardrop, then the snags.
    Floats along = hn::MulAdd(east, splat(back.x), north * splat(back.y));
    const Floats behind = hn::Max(along, zeros()) * splat(per_length);
    along = hn::Min(along, behind);
    const Floats across = hn::NegMulAdd(east, splat(back.y), north * splat(back.x)) *
                          hn::MulAdd(behind * behind, splat(blob.taper), splat(1));
    const Floats x = hn::NegMulAdd(across, splat(blob.back.y), along * splat(blob.back.x));
    const Floats y = hn::MulAdd(across, splat(blob.back.x), along * splat(blob.back.y));
    const Floats round = hn::MulAdd(x, x, y * y);
    const Floats cosine = hn::NegMulAdd(y, y, x * x);
    const Floats sine = (x + x) * y;
    const Floats third = hn::MulAdd(hn::NegMulAdd(sine, y, cosine * x), splat(blob.lobes.x),
                                    hn::MulAdd(cosine, y, sine * x) * splat(blob.lobes.y));
    const Floats snags =
        hn::MulAdd(cosine, splat(blob.oval.x), sine * splat(blob.oval.y)) + third * splat(2) / (round + splat(1));
    const Floats squared = hn::Max(round + snags, zeros());

    const Truths is_within = squared < splat(1);
    const Floats root = hn::Sqrt(hn::IfThenElse(is_within, splat(square(cap.sphere)) - squared, squared));
    // The skirt's hem plunges, so that where drawing stops makes no difference.
    const Floats plunge = hn::Max(root - splat(blob.skirt - glass::hem), zeros()) * splat(2 * far_below / glass::hem);
    const Floats own = hn::IfThenElse(is_within, (root - splat(cap.sunk)) * splat(blob.scale),
                                      hn::MulAdd(splat(1) - root, splat(cap.rim_slope * blob.scale), plunge)) -
                       splat(blob.inset);
    const Floats near = hn::Max(hn::NegMulAdd(hn::Abs(own - height), splat(per_neck), splat(1)), zeros());
    return hn::MulAdd(near * near, splat(neck / 4), hn::Max(own, height));
  });
}

/// Across a stroke the film goes as (1 − s²)², whose mean is 8/15.
HWY_INLINE void paint_film(const Canvas& film, const glass::FilmPiece& piece) {
  const glass::Stroke& stroke = piece.stroke;
  const Vec2 per_travel = stroke.travel * (1 / (dot(stroke.travel, stroke.travel) + 1e-20F));

  film.paint(stroke.from, extent_of(piece), [&](Floats thickness, Floats east, Floats north) HWY_ATTR {
    const Floats along = clamp(hn::MulAdd(east, splat(per_travel.x), north * splat(per_travel.y)), 0, 1);
    const Floats x = hn::NegMulAdd(along, splat(stroke.travel.x), east);
    const Floats y = hn::NegMulAdd(along, splat(stroke.travel.y), north);
    const Floats half_width = blend(splat(stroke.half_width), splat(piece.end_half_width), along);
    const Floats inside = hn::Max(splat(1) - hn::MulAdd(x, x, y * y) / (half_width * half_width), zeros());
    const Floats crest = blend(splat(stroke.thickness), splat(piece.end_thickness), along) * splat(15.0F / 8);
    return hn::Max(thickness, crest * inside * inside);
  });
}

void paint_band(const glass::Band& band, const glass::Physics& physics, const glass::Window& window, Image& maps) {
  thread_local std::array<std::vector<float>, 2> storage;
  const Canvas heights(storage[0], band, window, far_below);
  const Canvas film(storage[1], band, window, 0);
  const glass::Cap cap(physics.contact_angle);
  for (const glass::Blob& blob : band.blobs) paint_blob(heights, blob, cap);
  for (const glass::FilmPiece& piece : band.film) paint_film(film, piece);

  const Vec2 texel = window.texel();
  const float ramp = cap.rim_slope * texel.x;
  const Floats per_ramp = splat(1 / ramp);
  const Floats per_film = splat(1 / (physics.film_thickness + 1e-12F));
  for (int y = band.first_row; y < band.last_row; ++y) {
    for (int x = 0; x < window.width; x += lanes) {
      const Floats height = load(heights.at(x, y));
      const Floats cover = clamp(hn::MulAdd(height, per_ramp, splat(0.5F)), 0, 1);
      const auto fall = [&](int east, int north, float spacing) HWY_ATTR {
        const auto drop = [&](int way) HWY_ATTR {
          return hn::Max(load(heights.at(x + way * east, y + way * north)), height - splat(2 * ramp));
        };
        const Floats of_film = load(film.at(x - east, y - north)) - load(film.at(x + east, y + north));
        return blend(of_film, drop(-1) - drop(1), cover) * splat(0.5F / spacing);
      };
      const Floats right = fall(1, 0, texel.x);
      const Floats up = fall(0, 1, texel.y);
      const Floats out = splat(1) / hn::Sqrt(hn::MulAdd(right, right, hn::MulAdd(up, up, splat(1))));
      store(right * out, &maps[glass::normal_map](x, y));
      store(up * out, &maps[glass::normal_map + 1](x, y));
      store(out, &maps[glass::normal_map + 2](x, y));

      // Snell's law in vector form. The part of index × direction that lies along the pane survives its flat faces.
      const Floats bend = (out - hn::Sqrt(hn::MulAdd(out, out, splat(square(glass::water_index) - 1)))) * out;
      store(hn::MulAdd(right, bend, zeros()), &maps[glass::refraction_map](x, y));
      store(hn::MulAdd(up, bend, zeros()), &maps[glass::refraction_map + 1](x, y));

      const Floats wet = load(film.at(x, y));
      // The mean over a texel of a rim that crosses it.
      const Floats drop = hn::Max(height, cover * cover * splat(ramp / 2));
      store(hn::Max(drop, wet), &maps[glass::thickness_map](x, y));
      store(cover, &maps[glass::mask_map](x, y));
      store(hn::Min(wet * per_film, splat(1)), &maps[glass::trail_map](x, y));
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(paint_band);

void glass::draw_band(const Band& band, const Physics& physics, const Window& window, Image& maps) {
  HWY_DYNAMIC_DISPATCH(paint_band)(band, physics, window, maps);
}
}  // namespace riffle
#endif
