#include "bake/writer.hpp"

#include <fmt/format.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "bake/encoding.hpp"
#include "bake/page_layout.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

Json file_entry(const std::vector<std::string>& files, const std::vector<std::string>& hashes) {
  return {{"files", files}, {"hash", combined_hash(hashes)}, {"file_hashes", hashes}};
}

Encoding choose_encoding(const ImageOutput& output, const CommonSettings& common, Range range) {
  const Encoding asked(output, format_of(output, common), range);
  const bool is_too_coarse = output.values == Values::elevation && asked.rounding_error() > 1e-3;
  return is_too_coarse && !common.exports.of(output.name).format ? Encoding(output, Format::exr, range) : asked;
}

void normalise(std::span<Plane> vectors) {
  for_each_cell(vectors[0].width(), vectors[0].height(), [&](int x, int y) {
    const float length =
        std::sqrt(square(vectors[0](x, y)) + square(vectors[1](x, y)) + square(vectors[2](x, y)) + 1e-20F);
    for (Plane& plane : vectors) plane(x, y) /= length;
  });
}

}  // namespace

/// One image output on its way to its files.
class Writer::Stream {
 public:
  Stream(const ImageOutput& output, const CommonSettings& common, Range range, std::filesystem::path folder)
      : output_(output),
        layout_(lay_out(output, common)),
        encoding_(choose_encoding(output, common, range)),
        folder_(std::move(folder)),
        files_(file_names(output, layout_, encoding_.format())),
        hashes_(files_.size()) {}

  /// Frames may come in any order, from any thread. Whoever completes a page writes it.
  void add(int frame, Image image) {
    const std::size_t channels = output_.channels.size();
    for (int layer = 0; layer < output_.layers; ++layer) {
      const std::span planes = std::span(image).subspan(layer * channels, channels);
      if (planes[0].width() != layout_.width || planes[0].height() != layout_.height) {
        for (Plane& plane : planes) plane = resize(plane, layout_.width, layout_.height, output_.border);
        if (output_.values == Values::unit_vector) normalise(planes);
      }
      const PageLayout::Place place = layout_.place(frame * output_.layers + layer);
      Texture& page = open_page(place.page);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        encoding_.pack(planes[channel], static_cast<int>(channel), place.x, place.y, layout_.gutter, page);
        planes[channel] = {};
      }
      if (const std::optional<Texture> full = count_cell(place.page)) {
        hashes_[place.page] = hash_of(*full);
        write_image(folder_ / files_[place.page], *full);
      }
    }
  }

  [[nodiscard]] bool is_sequence() const { return layout_.layout == Layout::sequence; }

  [[nodiscard]] Json entry() const {
    Json entry{{"files", files_}, {"channels", output_.channels}, {"unit", output_.unit}};
    encoding_.describe(entry);
    entry["width"] = layout_.width;
    entry["height"] = layout_.height;
    entry["axes"] =
        output_.extent ? Json{{"right", "east"}, {"down", "south"}} : Json{{"right", "right"}, {"down", "down"}};
    if (output_.extent) entry["extent"] = *output_.extent;
    entry["tiles"] = output_.border == Border::wrap;
    if (output_.loop) {
      entry["timing"] = {
          {"seconds", output_.loop->seconds}, {"frames", output_.loop->frames}, {"loops", !output_.plays_once}};
      entry["layers"] = output_.layers;
      entry["layout"] = {{"type", name_of(layout_.layout)},
                         {"columns", layout_.columns},
                         {"rows", layout_.rows},
                         {"gutter", layout_.gutter},
                         {"page_size", {layout_.page_width(), layout_.page_height()}}};
    }
    if (layout_.layout == Layout::atlas) entry["layout"]["last_safe_mip"] = layout_.last_safe_mip();
    for (int cell = 0; layout_.layout != Layout::sequence && cell < layout_.cells; ++cell) {
      const auto [page, x, y] = layout_.place(cell);
      entry["layout"]["rectangles"].push_back({page, x, y, layout_.width, layout_.height});
    }
    entry.update(file_entry(files_, hashes_));
    return entry;
  }

 private:
  struct Page {
    Texture texture;
    int missing = 0;
  };

  Texture& open_page(int index) {
    const std::lock_guard lock(mutex_);
    Page& page = pages_[index];
    if (page.missing == 0) {
      page = {
          Texture(layout_.page_width(), layout_.page_height(),
                  stored_channels(encoding_.format(), static_cast<int>(output_.channels.size())), encoding_.sample()),
          std::min(layout_.cells_per_page(), layout_.cells - index * layout_.cells_per_page())};
    }
    return page.texture;
  }

  std::optional<Texture> count_cell(int index) {
    const std::lock_guard lock(mutex_);
    if (--pages_[index].missing > 0) return std::nullopt;
    return std::move(pages_.extract(index).mapped().texture);
  }

  const ImageOutput& output_;
  PageLayout layout_;
  Encoding encoding_;
  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::vector<std::string> hashes_;
  std::mutex mutex_;
  std::map<int, Page> pages_;
};

Writer::Writer(const Plan& plan, const CommonSettings& common, std::filesystem::path folder, Progress progress)
    : plan_(plan), common_(common), folder_(std::move(folder)), progress_(std::move(progress)) {}

Writer::~Writer() = default;

void Writer::write_frames(const std::vector<std::string>& outputs, const FrameSource& source) {
  struct Wanted {
    std::size_t index;
    const ImageOutput* output;
    Range range;
    Stream* stream;
  };
  std::vector<Wanted> wanted;
  double frame_bytes = 0;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const auto output = std::ranges::find(plan_.images, outputs[index], &ImageOutput::name);
    if (output == plan_.images.end()) continue;
    wanted.push_back({index, &*output, {}, nullptr});
    frame_bytes += 4.0 * output->width * output->height * output->layers * static_cast<double>(output->channels.size());
  }
  if (wanted.empty()) return;
  const int frames = wanted[0].output->frames();
  const std::string& stage = wanted[0].output->name;

  if (std::ranges::any_of(wanted, [&](const Wanted& one) {
        return Encoding::needs_range(*one.output, format_of(*one.output, common_));
      })) {
    for (int frame = 0; frame < frames; ++frame) {
      const std::vector<Image> images = source(frame);
      for (Wanted& one : wanted) {
        for (const Plane& plane : images[one.index]) one.range = one.range.with(range_of(plane));
      }
      progress_(stage + " range", (frame + 1.0) / frames);
    }
  }
  for (Wanted& one : wanted) {
    one.stream =
        (streams_[one.output->name] = std::make_unique<Stream>(*one.output, common_, one.range, folder_)).get();
  }

  constexpr double bytes_in_flight = 1e9;
  const int in_flight = static_cast<int>(std::clamp(bytes_in_flight / frame_bytes, 1.0, thread_count() + 1.0));
  pipeline(frames, in_flight, [&](int frame) -> std::function<void()> {
    std::vector<Wanted> mine = wanted;
    std::erase_if(mine, [&](const Wanted& one) { return one.stream->is_sequence() && !shard_.holds(frame); });
    if (mine.empty() && skips_frames_) return [] {};
    const auto images = std::make_shared<std::vector<Image>>(source(frame));
    progress_(stage, (frame + 1.0) / frames);
    return [mine, frame, images] {
      for (const Wanted& one : mine) one.stream->add(frame, std::move((*images)[one.index]));
    };
  });
}

void Writer::write_file(std::string_view output, const std::string& file, std::string_view bytes) {
  if (!wants(output)) return;
  riffle::write_file(folder_ / file, bytes);
  file_hashes_[file] = hash_of(bytes);
}

Json Writer::entries() const {
  Json entries = Json::object();
  for (const ImageOutput& output : plan_.images) entries[output.name] = streams_.at(output.name)->entry();
  for (const FileOutput& output : plan_.files) {
    std::vector<std::string> hashes;
    for (const std::string& file : output.files) hashes.push_back(file_hashes_.at(file));
    entries[output.name] = file_entry(output.files, hashes);
  }
  return entries;
}

std::vector<BakedFile> planned_files(const Plan& plan, const CommonSettings& common) {
  constexpr std::uintmax_t header_bytes = 4096;
  std::vector<BakedFile> files;
  for (const ImageOutput& output : plan.images) {
    const PageLayout layout = lay_out(output, common);
    const Format format = format_of(output, common);
    const std::uintmax_t row = size_of(sample_of(format, output.values == Values::elevation)) * layout.page_width() *
                               stored_channels(format, static_cast<int>(output.channels.size()));
    for (const std::string& name : file_names(output, layout, format)) {
      files.push_back({name, (row + row / 100 + 8) * layout.page_height() + header_bytes});
    }
  }
  for (const FileOutput& output : plan.files) {
    for (const std::string& name : output.files)
      files.push_back({name, static_cast<std::uintmax_t>(output.most_bytes)});
  }
  return files;
}

std::string combined_hash(const std::vector<std::string>& hashes) {
  return hash_of(fmt::format("{}", fmt::join(hashes, "")));
}

}  // namespace riffle
