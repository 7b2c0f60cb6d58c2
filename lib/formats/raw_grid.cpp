// A wrong guess about a headerless heightmap turns it into noise, so each guess is checked by how smooth it makes the
// ground.
#include <bit>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/raster.hpp"

namespace riffle {
namespace {

constexpr std::int64_t bytes_of(RawSample sample) {
  return sample == RawSample::uint8 ? 1 : sample == RawSample::float32 ? 4 : 2;
}

struct Samples {
  std::string_view bytes;
  RawSample type;
  ByteOrder order;

  [[nodiscard]] std::int64_t count() const { return std::ssize(bytes) / bytes_of(type); }

  double operator[](std::int64_t index) const {
    const std::int64_t size = bytes_of(type);
    std::uint32_t bits = 0;
    for (std::int64_t at = 0; at < size; ++at)
      bits =
          bits << 8U | static_cast<unsigned char>(bytes[index * size + (order == ByteOrder::big ? at : size - 1 - at)]);
    if (type == RawSample::float32) return std::bit_cast<float>(bits);
    return type == RawSample::int16 ? static_cast<std::int16_t>(bits) : static_cast<double>(bits);
  }

  /// The mean step between samples `lag` apart. It starts from every `every`th sample.
  [[nodiscard]] double roughness(std::int64_t lag, std::int64_t first = 0, std::int64_t every = 0) const {
    if (every == 0) every = count() / 20'000 * 2 + 1;
    double steps = 0;
    double taken = 0;
    for (std::int64_t index = first; index + lag < count(); index += every, ++taken) {
      const double step = std::abs((*this)[index + lag] - (*this)[index]);
      steps += step < 1e9 ? step : 1e9;
    }
    return steps / std::max(taken, 1.0);
  }

  [[nodiscard]] double spread() const {
    return roughness(count() / 2 + 1) + roughness(count() / 7 + 3) + roughness(17);
  }
};

std::optional<std::int64_t> square_side(std::int64_t count) {
  const std::int64_t side = std::llround(std::sqrt(static_cast<double>(count)));
  return side * side == count ? std::optional(side) : std::nullopt;
}

RawSample choose_sample(std::int64_t length, const std::filesystem::path& name, const RawLayout& layout) {
  if (layout.sample) return *layout.sample;
  if (has_extension(name, {".r8"})) return RawSample::uint8;
  if (has_extension(name, {".r32"})) return RawSample::float32;
  if (layout.size && !has_extension(name, {".r16"})) {
    const std::int64_t count = std::int64_t{(*layout.size)[0]} * (*layout.size)[1];
    if (length == count) return RawSample::uint8;
    if (length == 4 * count) return RawSample::float32;
  }
  return RawSample::uint16;
}

ByteOrder choose_order(std::string_view bytes, RawSample type, const std::filesystem::path& name) {
  if (type == RawSample::uint8) return ByteOrder::little;
  // Swapped bytes make neighbours differ as much as distant samples do.
  const auto noisiness = [&](ByteOrder order) {
    const Samples samples{bytes, type, order};
    return samples.roughness(1) / (samples.spread() + 1e-30);
  };
  const double little = noisiness(ByteOrder::little);
  const double big = noisiness(ByteOrder::big);
  if (big < little / 2) return ByteOrder::big;
  if (big < little * 0.8)
    fail_input("{}: its byte order is not plain from its content; give terrain.raw.byte_order", name.string());
  return ByteOrder::little;
}

/// A width other than `side` at which the samples join up clearly better.
std::optional<std::int64_t> better_width(const Samples& samples, std::int64_t side) {
  const double as_square = samples.roughness(side);
  std::pair<double, std::optional<std::int64_t>> best(as_square, std::nullopt);
  for (std::int64_t width = std::max<std::int64_t>(side / 8, 2); width <= 8 * side; ++width) {
    if (width == side || samples.count() % width != 0 || samples.count() / width < 2) continue;
    const double rough = samples.roughness(width);
    // Narrower rows always lie closer together, so they must also show a seam where each one ends.
    const bool is_better = width > side
                               ? rough < as_square / 3
                               : rough < 0.7 * as_square && samples.roughness(1, width - 1, side) >
                                                                8 * samples.roughness(1, width - 2, side) + as_square;
    if (is_better && rough < best.first) best = {rough, width};
  }
  return best.second;
}

}  // namespace

Raster parse_raw_grid(std::string_view bytes, const std::filesystem::path& name, RawLayout layout) {
  const RawSample type = choose_sample(std::ssize(bytes), name, layout);
  const std::string_view type_name = names(type)[static_cast<std::size_t>(type)];
  const std::int64_t count = std::ssize(bytes) / bytes_of(type);
  const bool is_sized = layout.size.has_value();
  if (!is_sized) {
    const std::optional<std::int64_t> side = square_side(count);
    if (!side || count == 0 || count * bytes_of(type) != std::ssize(bytes)) {
      fail_input(
          "{}: its {} bytes are not a square of {} samples; it is truncated or of another format, or it needs "
          "terrain.raw.size and terrain.raw.sample",
          name.string(), bytes.size(), type_name);
    }
    require_raster_fits(static_cast<double>(*side), static_cast<double>(*side), name.string());
    layout.size = {static_cast<int>(*side), static_cast<int>(*side)};
  }
  const int width = (*layout.size)[0];
  const int height = (*layout.size)[1];
  if (const std::int64_t expected = std::int64_t{width} * height * bytes_of(type); expected != std::ssize(bytes)) {
    fail_input("{}: {} × {} {} samples are {} bytes, and the file has {}; it is truncated, or terrain.raw is wrong",
               name.string(), width, height, type_name, expected, bytes.size());
  }
  require_raster_fits(width, height, name.string());

  const Samples samples{bytes, type, layout.byte_order ? *layout.byte_order : choose_order(bytes, type, name)};
  if (const auto other = is_sized ? std::nullopt : better_width(samples, width)) {
    fail_input("{}: its length fits {} × {}, and its content {} × {}; give terrain.raw.size", name.string(), width,
               height, *other, count / *other);
  }

  Raster raster;
  raster.format = fmt::format("RAW {}", type_name);
  if (!is_sized) raster.remarks.emplace_back("taken as square, by its length and smoothness");
  if (!layout.byte_order && type != RawSample::uint8)
    raster.remarks.push_back(
        fmt::format("taken as {}-endian, by its smoothness", samples.order == ByteOrder::big ? "big" : "little"));
  if (!layout.first_row) raster.remarks.emplace_back("its first row is taken as the north edge");
  if (type == RawSample::uint8 || type == RawSample::uint16) raster.full_scale = type == RawSample::uint8 ? 255 : 65535;
  raster.values = generate(width, height, [&, top = raster.full_scale.value_or(1)](int x, int y) {
    return samples[std::int64_t{layout.first_row == FirstRow::south ? y : height - 1 - y} * width + x] / top;
  });
  return raster;
}

}  // namespace riffle
