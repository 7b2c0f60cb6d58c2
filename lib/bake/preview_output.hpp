#pragma once

#include "bake/job.hpp"
#include "preview/picture.hpp"

// Every kind's `preview` has a still, `preview.png`, and an animation, `preview.webp`.
namespace riffle {

struct PictureSize {
  int width;
  int height;
};

/// The still is rendered at this size and averaged down.
inline constexpr PictureSize still_size{1920, 1080};
inline constexpr PictureSize animation_size{768, 432};

/// `more` are a kind's further files.
FileOutput plan_preview(const std::vector<std::string>& more = {});

void write_preview_still(Sink& sink, const preview::Picture& picture);

/// Frames are rendered in order, and compressed in parallel.
void write_preview_animation(Context& context, const Loop& loop, const std::function<preview::Picture(int)>& render);

}  // namespace riffle
