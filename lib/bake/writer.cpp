#include "bake/writer.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bake/engines/material.hpp"
#include "bake/stream.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {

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
  for (const ImageOutput& output : plan_.images) {
    const auto given = std::ranges::find(outputs, output.copy_of.empty() ? output.name : output.copy_of);
    if (given == outputs.end()) continue;
    wanted.push_back({static_cast<std::size_t>(given - outputs.begin()), &output, {}, nullptr});
    frame_bytes += 4.0 * output.width * output.height * output.layers * static_cast<double>(output.channels.size());
  }
  if (wanted.empty()) return;
  const int frames = wanted[0].output->frames();
  const std::string& stage = wanted[0].output->name;

  if (std::ranges::any_of(wanted, [&](const Wanted& one) { return Encoding::needs_range(*one.output, common_); })) {
    for (int frame = 0; frame < frames; ++frame) {
      const std::vector<Image> images = source(frame);
      for (Wanted& one : wanted) {
        for (const Plane& plane : images[one.index]) one.range = one.range.with(range_of(plane));
      }
      progress_(stage + " range", (frame + 1.0) / frames);
    }
  }
  for (Wanted& one : wanted) {
    const bool is_wet = std::ranges::count(wet_outputs_, one.output->name) > 0 && !water_.empty();
    one.stream = (streams_[one.output->name] =
                      std::make_unique<Stream>(*one.output, common_, one.range, is_wet ? &water_ : nullptr, folder_))
                     .get();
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
      // The plan lists copies last, so going backwards they are served while the frame is still there.
      for (auto one = mine.rbegin(); one != mine.rend(); ++one) {
        Image& image = (*images)[one->index];
        one->stream->add(frame, one->output->copy_of.empty() ? std::move(image) : clone(image));
      }
    };
  });
}

void Writer::write_file(std::string_view output, const std::string& file, std::string_view bytes) {
  if (!wants(output)) return;
  riffle::write_file(folder_ / file, bytes);
  file_hashes_[file] = hash_of(bytes);
}

void Writer::mark_water(const std::function<Plane()>& water, const std::vector<std::string>& outputs) {
  wet_outputs_ = outputs;
  if (std::ranges::any_of(plan_.images, [&](const ImageOutput& output) { return lay_out(output, common_).is_tiled(); }))
    water_ = water();
}

void Writer::finish(Json& manifest) const {
  Json& entries = manifest["outputs"] = Json::object();
  for (const ImageOutput& output : plan_.images) entries[output.name] = streams_.at(output.name)->entry();
  for (const FileOutput& output : plan_.files) {
    std::vector<std::string> hashes;
    for (const std::string& file : output.files) hashes.push_back(file_hashes_.at(file));
    entries[output.name] = file_entry(output.files, hashes);
  }
  report_textures(manifest);
  if (shard_.index == 0) write_engine_files(plan_, common_, folder_, manifest);
}

void report_textures(Json& manifest) {
  std::uintmax_t bytes = 0;
  Json textures = Json::object();
  for (const auto& [name, entry] : manifest["outputs"].items()) {
    if (!entry.contains("gpu_bytes")) continue;
    bytes += entry["gpu_bytes"].get<std::uintmax_t>();
    for (const char* key : {"gpu_bytes", "quantisation_error", "unit"}) textures[name][key] = entry[key];
  }
  manifest["report"]["gpu_bytes"] = bytes;
  manifest["report"]["textures"] = textures;
}

std::vector<BakedFile> planned_files(const Plan& plan, const CommonSettings& common) {
  constexpr std::uintmax_t header_bytes = 4096;
  std::vector<BakedFile> files = planned_engine_files(plan, common);
  for (const ImageOutput& output : plan.images) {
    const PageLayout layout = lay_out(output, common);
    const Codec codec = codec_of(output, common);
    const std::uintmax_t row = size_of(codec.sample) * layout.page_width() * codec.channels;
    // Mips add less than the finest level again, even to a strip one texel high.
    const std::uintmax_t levels = is_container(codec.format) ? 2 : 1;
    for (const std::string& name : file_names(output, layout, layout.tiles(), codec.format))
      files.push_back({name, levels * (row + row / 100 + 8) * layout.page_height() + header_bytes});
  }
  for (const FileOutput& output : plan.files) {
    for (const std::string& name : output.files)
      files.push_back({name, static_cast<std::uintmax_t>(output.most_bytes)});
  }
  return files;
}

Json file_entry(const std::vector<std::string>& files, const std::vector<std::string>& hashes) {
  return {{"files", files}, {"hash", combined_hash(hashes)}, {"file_hashes", hashes}};
}

std::string combined_hash(const std::vector<std::string>& hashes) {
  return hash_of(fmt::format("{}", fmt::join(hashes, "")));
}

}  // namespace riffle
