#include "bake/preview_output.hpp"

#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "formats/animation.hpp"

namespace riffle {

bool is_draft(const Context& context) { return context.details.contains("draft"); }

PictureSize still_size(const Context& context) {
  return is_draft(context) ? PictureSize{960, 540} : PictureSize{1920, 1080};
}

FileOutput plan_preview(const std::vector<std::string>& more) {
  FileOutput output{"preview", {"preview.png", animation_file}, 8e6};
  output.files.insert(output.files.end(), more.begin(), more.end());
  return output;
}

void write_preview_still(Sink& sink, const preview::Picture& picture) {
  sink.write_file("preview", "preview.png", encode_png(preview::develop(picture, picture.width() * 2 / 3)));
}

void write_preview_animation(Context& context, const Loop& loop, const std::function<preview::Picture(int)>& render) {
  if (is_draft(context)) return;
  std::vector<std::string> frames(loop.frames);
  pipeline(loop.frames, thread_count() + 1, [&](int frame) -> std::function<void()> {
    const auto picture = std::make_shared<preview::Picture>(render(frame));
    context.progress("preview", (frame + 1.0) / loop.frames);
    return [&frames, frame, picture] {
      frames[frame] = encode_animation_frame(preview::develop(*picture, picture->width()));
    };
  });
  context.sink.write_file("preview", animation_file, join_animation(frames, loop.seconds));
}

}  // namespace riffle
