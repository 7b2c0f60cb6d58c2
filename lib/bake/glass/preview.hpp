#pragma once

#include "bake/job.hpp"
#include "glass/history.hpp"
#include "preview/picture.hpp"

namespace riffle {

struct GlassPreviewSettings {
  std::optional<InputPath> background;
  double blur = 0.045;
  double fog = 0.12;

  void describe(Fields& fields);
};

/// A user's picture as linear light, no larger than a preview needs.
preview::Picture read_background(const InputPath& path);

/// An empty `background` asks for the built-in street.
void write_glass_preview(Context& context, const glass::History& history, double seconds,
                         const preview::Picture& background, const GlassPreviewSettings& settings);

}  // namespace riffle
