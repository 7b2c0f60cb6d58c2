#pragma once

#include "bake/job.hpp"
#include "preview/picture.hpp"

// Every kind's `preview` has a still, `preview.png`, and an animation, `preview.webp`.
namespace riffle {

struct PictureSize {
  int width;
  int height;
};

/// A draft's preview is a small still alone.
bool is_draft(const Context& context);

/// The still is rendered at this size and averaged down.
PictureSize still_size(const Context& context);
inline constexpr PictureSize animation_size{768, 432};

inline constexpr const char* animation_file = "preview.webp";

/// `more` are a kind's further files.
FileOutput plan_preview(const std::vector<std::string>& more = {});

void write_preview_still(Sink& sink, const preview::Picture& picture);

/// Frames are rendered in order, and compressed in parallel. A draft renders none.
void write_preview_animation(Context& context, const Loop& loop, const std::function<preview::Picture(int)>& render);

}  // namespace riffle
