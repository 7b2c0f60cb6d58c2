#include "bake/cusp_output.hpp"

#include <fmt/core.h>

namespace riffle {

FileOutput plan_cusps(const waves::CuspSettings& settings, const Loop& loop) {
  return {"cusps", {"cusps.csv"}, 64.0 * (1 + settings.most * loop.frames)};
}

void CuspList::add(int frame, const Image& displacement, const Plane* base, const Plane& strain, Border border) {
  std::string& rows = rows_[frame].emplace();
  for (const auto [x, y, sharpness] : find_cusps(strain, border, settings_)) {
    const auto [east, north] = grid_.centre(x, y);
    rows += fmt::format("{},{:.4f},{:.4f},{:.4f},{:.3f}\n", frame, east + displacement[0](x, y),
                        north + displacement[1](x, y),
                        datum_ + (base != nullptr ? (*base)(x, y) : 0) + displacement[2](x, y), sharpness);
  }
}

void CuspList::write_with(Sink& sink, const std::vector<std::string>& outputs, const FrameSource& source) {
  sink.write_frames(outputs, source);
  if (!sink.wants("cusps")) return;
  std::string table = "frame,east,north,up,strain\n";
  for (std::size_t frame = 0; frame < rows_.size(); ++frame) {
    if (!rows_[frame]) source(static_cast<int>(frame));
    table += rows_[frame].value_or("");
  }
  sink.write_file("cusps", "cusps.csv", table);
}

}  // namespace riffle
