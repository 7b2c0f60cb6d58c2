#include "bake/mips.hpp"

#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace riffle {
namespace {

/// Enough to be worth a task.
int band_rows(int width) { return divide_up(8192, width); }

/// Texel `at` of a side halved from `size` covers those from 2 × `at` on, by these shares.
std::array<float, 3> shares(int size, int at) {
  if (size == 1) return {1, 0, 0};
  if (size % 2 == 0) return {0.5F, 0.5F, 0};
  const int half = size / 2;
  const auto share = [&](int parts) { return static_cast<float>(parts) / static_cast<float>(size); };
  return {share(half - at), share(half), share(at + 1)};
}

/// `read(y, channel, spare)` gives a row of the finer level, in `spare` if it has to make it.
template <class Read>
Image halve(int width, int height, std::size_t channels, const Read& read) {
  Image half = image_to_fill(std::max(width / 2, 1), std::max(height / 2, 1), channels);
  for_each_chunk(half[0].height(), band_rows(width), [&](int first, int end) {
    std::vector<float> spare(width);
    std::vector<float> line(width + 2);
    for (int y = first; y < end; ++y) {
      const std::array<float, 3> down = shares(height, y);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        std::ranges::fill(line, 0.0F);
        for (int tap = 0; tap < 3 && down[tap] > 0; ++tap) {
          const float* values = read(2 * y + tap, static_cast<int>(channel), spare.data());
          for (int x = 0; x < width; ++x) line[x] += down[tap] * values[x];
        }
        float* to = half[channel].row(y);
        const int count = half[0].width();
        for (int x = 0; width % 2 == 0 && x < count; ++x) to[x] = 0.5F * (line[2 * x] + line[2 * x + 1]);
        for (int x = 0; width % 2 == 1 && x < count; ++x) {
          const std::array<float, 3> across = shares(width, x);
          to[x] = across[0] * line[2 * x] + across[1] * line[2 * x + 1] + across[2] * line[2 * x + 2];
        }
      }
    }
  });
  return half;
}

/// The first mip of one slice, as samples less the rule's zero. A normal of two channels gets its third back.
Image first_mip(const Texture& page, int top, int height, const MipRule& rule) {
  const int width = page.width();
  const bool lacks_up = rule.unit_length > 0 && page.channels() == 2;
  return halve(width, height, page.channels() + (lacks_up ? 1 : 0), [&](int y, int channel, float* row) {
    if (channel < page.channels()) {
      unpack_samples(page.at(0, top + y, channel), width, 1, -rule.zero, page.sample(), row);
      for (int x = 0; rule.is_srgb && x < width; ++x) row[x] = from_srgb(row[x] / 255);
      return row;
    }
    const auto* east = reinterpret_cast<const std::uint8_t*>(page.at(0, top + y, 0));
    const auto* north = reinterpret_cast<const std::uint8_t*>(page.at(0, top + y, 1));
    for (int x = 0; x < width; ++x) {
      row[x] = std::sqrt(
          std::max(square(rule.unit_length) - square(east[x] - rule.zero) - square(north[x] - rule.zero), 0.0F));
    }
    return row;
  });
}

/// The means stay as they are for the next level: only what is stored is made a unit long again.
void store_mip(const Image& means, int top, const MipRule& rule, Texture& level) {
  const int width = level.width();
  const auto store_row = [&](int y, std::vector<float>& changed) {
    for (int channel = 0; channel < level.channels(); ++channel) {
      const float* values = means[channel].row(y);
      if (rule.unit_length > 0 && channel < 3) {
        const std::array rows{means[0].row(y), means[1].row(y), means[2].row(y)};
        for (int x = 0; x < width; ++x) {
          changed[x] = values[x] * rule.unit_length /
                       std::sqrt(square(rows[0][x]) + square(rows[1][x]) + square(rows[2][x]) + 1e-20F);
        }
        values = changed.data();
      } else if (rule.is_srgb) {
        for (int x = 0; x < width; ++x) changed[x] = 255 * to_srgb(values[x]);
        values = changed.data();
      }
      pack_samples(values, width, 1, rule.zero, level.sample(), level.at(0, top + y, channel));
    }
  };
  for_each_chunk(means[0].height(), band_rows(width), [&](int first, int end) {
    std::vector<float> changed(round_up(width, max_lanes));
    for (int y = first; y < end; ++y) store_row(y, changed);
  });
}

}  // namespace

std::vector<Texture> make_mips(const Texture& page, int slices, const MipRule& rule) {
  const int height = page.height() / slices;
  std::vector<Texture> mips;
  for (int level = 1; std::max(page.width(), height) >> level > 0; ++level) {
    mips.emplace_back(std::max(page.width() >> level, 1), std::max(height >> level, 1) * slices, page.channels(),
                      page.sample());
  }
  parallel_for(slices, [&](int slice) {
    Image means;
    for (Texture& mip : mips) {
      means = means.empty() ? first_mip(page, slice * height, height, rule)
                            : halve(means[0].width(), means[0].height(), means.size(),
                                    [&](int y, int channel, float* /*spare*/) { return means[channel].row(y); });
      store_mip(means, slice * means[0].height(), rule, mip);
    }
  });
  return mips;
}

}  // namespace riffle
