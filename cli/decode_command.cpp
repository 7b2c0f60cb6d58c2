#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "bake/baked.hpp"
#include "command.hpp"
#include "output_file.hpp"

namespace riffle::cli {
namespace {

// Taken before `main` points `std::cout` at stderr.
std::streambuf* const standard_output = std::cout.rdbuf();

/// Version 1 of NumPy's format, padded to 128 bytes.
std::string npy_header(const std::array<int, 5>& shape) {
  constexpr char text_length = 118;
  const std::string text =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({})}}", fmt::join(shape, ", "));
  return std::string("\x93NUMPY\x01\0", 8) + text_length + '\0' + fmt::format("{:<{}}\n", text, text_length - 1);
}

void write_cell(const Image& image, std::ostream& out) {
  std::vector<float> row(image[0].width() * image.size());
  for (int y = image[0].height() - 1; y >= 0; --y) {
    for (std::size_t channel = 0; channel < image.size(); ++channel) {
      for (int x = 0; x < image[0].width(); ++x) row[x * image.size() + channel] = image[channel](x, y);
    }
    out.write(reinterpret_cast<const char*>(row.data()), static_cast<std::streamsize>(row.size() * sizeof(float)));
  }
}

class Decode final : public Command {
  void declare(Options& options) override {
    options.text("folder", "DIR", folder_, "A bake", Need::required);
    options.text("name", "OUTPUT", output_, "One of its images, such as flow", Need::required);
    options.text("-o,--output", "FILE.npy", file_, "By default the array goes to stdout");
    options.integer("--every", every_, 1, 100'000, "Keep one frame in N");
  }

  Status run() override {
    if (file_.empty() && (json || isatty(STDOUT_FILENO) != 0)) fail_input("the array is binary; give -o FILE.npy");
    const Json manifest = read_manifest(folder_);
    if (!file_.empty()) require_output_file("--output", file_, ".npy", folder_, manifest);
    const Json outputs = manifest.value("outputs", Json::object());
    std::vector<std::string> images;
    for (const auto& item : outputs.items()) {
      if (item.value().contains("channels")) images.push_back(item.key());
    }
    if (std::ranges::count(images, output_) == 0)
      fail_input("{} has no image called {}; it has {}", folder_, excerpt(output_),
                 images.empty() ? "none" : fmt::format("{}", fmt::join(images, ", ")));
    try {
      decode(BakedImage(folder_, outputs.at(output_)));
    } catch (const Json::exception& error) {
      fail_input("{}: the manifest is damaged: {}", folder_, error.what());
    }
    return success;
  }

  void decode(BakedImage baked) const {
    const Image first = baked.cell(0);
    const std::array shape{divide_up(baked.frames(), every_), baked.layers(), first[0].height(), first[0].width(),
                           static_cast<int>(first.size())};
    std::ofstream file;
    if (!file_.empty()) file.open(file_, std::ios::binary);
    std::ostream piped(standard_output);
    std::ostream& out = file_.empty() ? piped : file;
    out << npy_header(shape);
    for (int frame = 0; out && frame < baked.frames(); frame += every_) {
      for (int layer = 0; layer < baked.layers(); ++layer) write_cell(baked.cell(frame * baked.layers() + layer), out);
    }
    if (!out.flush()) fail_environment("{} could not be written", file_.empty() ? "stdout" : file_);
    if (json) print_json({{"file", file_}, {"shape", shape}});
  }

  std::string folder_;
  std::string output_;
  std::string file_;
  int every_ = 1;
};

const Enrol<Decode> decode_command("decode", "An image's values in SI units, as a NumPy array of frames and layers");

}  // namespace
}  // namespace riffle::cli
