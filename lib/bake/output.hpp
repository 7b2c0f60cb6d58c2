#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bake/settings.hpp"
#include "core/filters.hpp"
#include "recipe/json.hpp"

// What a kind hands to the writer: values in physical units, with no thought of formats or layouts.
namespace riffle {

/// Decides how integer formats spend their codes.
enum class Values {
  signed_about_zero,  // with a code for exactly 0
  from_zero,
  zero_to_one,
  unit_vector,
  elevation,  // anywhere, and kept to a millimetre
};

struct ImageOutput {
  std::string name;
  std::vector<std::string> channels;
  std::string unit;
  Values values = Values::signed_about_zero;
  int width = 0;
  int height = 0;
  std::optional<Point> extent = std::nullopt;  // m, where it covers ground
  Border border = Border::clamp;
  std::optional<Loop> loop = std::nullopt;
  int layers = 1;                               // images in each frame; a frame's planes go layer by layer
  double datum = 0;                             // what the planes' values are relative to
  std::optional<Format> format = std::nullopt;  // where the target's usual one does not suit
  bool plays_once = false;                      // its last frame does not lead back to its first
  std::string copy_of = {};                     // the output whose frames this one stores again, in another way
  Export copy_as = {};

  [[nodiscard]] int frames() const { return loop ? loop->frames : 1; }
};

/// An output that is not a map, and whose files the kind encodes itself.
struct FileOutput {
  std::string name;
  std::vector<std::string> files;
  double most_bytes = 0;  // of each
};

/// Everything that a job can write; the recipe's `outputs` choose from it.
struct Plan {
  std::vector<ImageOutput> images;
  std::vector<FileOutput> files;
  Placement grid;
};

/// One frame of several outputs. It is called with frames in order, and may be started over from 0.
using FrameSource = std::function<std::vector<Image>(int frame)>;

/// Where a job's results go.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  [[nodiscard]] virtual bool wants(std::string_view output) const = 0;
  /// `source` gives an image for each of `outputs`, which share their timing; an unwanted one may be empty. It is not
  /// called if none is wanted.
  virtual void write_frames(const std::vector<std::string>& outputs, const FrameSource& source) = 0;
  virtual void write_file(std::string_view output, const std::string& file, std::string_view bytes) = 0;
  /// Where maps are cut into tiles, those of `outputs` exist only where `water()` is above 0. It is called only then.
  virtual void mark_water(const std::function<Plane()>& /*water*/, const std::vector<std::string>& /*outputs*/) {}

  [[nodiscard]] bool wants_any(std::initializer_list<std::string_view> outputs) const {
    return std::ranges::any_of(outputs, [&](std::string_view output) { return wants(output); });
  }

  void write_still(const std::string& output, const Image& image) {
    write_frames({output}, [&](int /*frame*/) { return frame_of(clone(image)); });
  }
  void write_still(const std::string& output, const Plane& plane) {
    write_frames({output}, [&](int /*frame*/) { return frame_of(image_of(plane.clone())); });
  }

  template <class... Images>
  static std::vector<Image> frame_of(Images&&... images) {
    std::vector<Image> frame;
    (frame.push_back(std::forward<Images>(images)), ...);
    return frame;
  }
};

}  // namespace riffle
