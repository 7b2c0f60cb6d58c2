#include "bake/preview_output.hpp"

#include "core/parallel.hpp"
#include "formats/animation.hpp"

namespace riffle {

FileOutput plan_preview(const std::vector<std::string>& more) {
  FileOutput output{"preview", {"preview.png", "preview.webp"}, 8e6};
  output.files.insert(output.files.end(), more.begin(), more.end());
  return output;
}

void write_preview_still(Sink& sink, const preview::Picture& picture) {
  sink.write_file("preview", "preview.png", encode_png(preview::develop(picture, picture.width() * 2 / 3)));
}

void write_preview_animation(Context& context, const Loop& loop, const std::function<preview::Picture(int)>& render) {
  std::vector<std::string> frames(loop.frames);
  pipeline(loop.frames, thread_count() + 1, [&](int frame) -> std::function<void()> {
    const auto picture = std::make_shared<preview::Picture>(render(frame));
    context.progress("preview", (frame + 1.0) / loop.frames);
    return [&frames, frame, picture] {
      frames[frame] = encode_animation_frame(preview::develop(*picture, picture->width()));
    };
  });
  context.sink.write_file("preview", "preview.webp", join_animation(frames, loop.seconds));
}

}  // namespace riffle
