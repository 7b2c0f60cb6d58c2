// An inverse FFT in which each vector lane carries a transform of its own. No value crosses lanes, so the bits do not
// depend on the vector width. It also uses what a library could not know: only a quarter of the rows hold any modes,
// and the result is real, so two columns share one complex transform.
#include "waves/synthesis.hpp"

#include <hwy/aligned_allocator.h>

#include <numeric>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/synthesis.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using Plan = waves::Synthesis::Plan;

struct Complex {
  Floats real;
  Floats imaginary;

  HWY_INLINE Complex operator+(const Complex& other) const { return {real + other.real, imaginary + other.imaginary}; }
  HWY_INLINE Complex operator-(const Complex& other) const { return {real - other.real, imaginary - other.imaginary}; }
  HWY_INLINE Complex operator*(std::complex<float> root) const {
    return {hn::MulSub(real, splat(root.real()), imaginary * splat(root.imag())),
            hn::MulAdd(real, splat(root.imag()), imaginary * splat(root.real()))};
  }
};

/// Element k is `lanes` real parts and then `lanes` imaginary ones.
constexpr std::ptrdiff_t element = 2 * std::ptrdiff_t{lanes};
HWY_INLINE Complex get(const float* line, int k) {
  return {load(line + k * element), load(line + k * element + lanes)};
}
HWY_INLINE void put(float* line, int k, const Complex& value) {
  store(value.real, line + k * element);
  store(value.imaginary, line + k * element + lanes);
}

/// Decimation in frequency, in place and depth first, so the later levels run in the first-level cache.
void transform(const Plan& plan, float* line, int size, std::size_t level) {
  const int radix = plan.radices[level];
  const int part = size / radix;
  const int step = plan.size / size;
  const std::complex<float>* roots = plan.roots.data();
  for (int j = 0; j < part && radix == 4; ++j) {
    const Complex even_sum = get(line, j) + get(line, j + 2 * part);
    const Complex even_gap = get(line, j) - get(line, j + 2 * part);
    const Complex odd_sum = get(line, j + part) + get(line, j + 3 * part);
    const Complex odd_gap = get(line, j + part) - get(line, j + 3 * part);
    const Complex turned{hn::Neg(odd_gap.imaginary), odd_gap.real};
    put(line, j, even_sum + odd_sum);
    put(line, j + part, (even_gap + turned) * roots[j * step]);
    put(line, j + 2 * part, (even_sum - odd_sum) * roots[2 * j * step]);
    put(line, j + 3 * part, (even_gap - turned) * roots[3 * j * step]);
  }
  for (int j = 0; j < part && radix != 4; ++j) {
    Complex given[waves::largest_prime];
    for (int in = 0; in < radix; ++in) given[in] = get(line, j + in * part);
    for (int out = 0; out < radix; ++out) {
      Complex sum = given[0];
      for (int in = 1; in < radix; ++in) sum = sum + given[in] * roots[in * out % radix * (plan.size / radix)];
      put(line, j + out * part, sum * roots[out * j * step]);
    }
  }
  for (int block = 0; block < radix && part > 1; ++block)
    transform(plan, line + block * part * element, part, level + 1);
}

/// Zeros for `lines` lines, kept by each thread.
float* blank_lines(const Plan& plan, int lines) {
  thread_local hwy::AlignedFreeUniquePtr<float[]> memory;
  thread_local std::size_t held = 0;
  const std::size_t needed = element * plan.size * lines;
  if (held < needed) memory = hwy::AllocateAligned<float>(held = needed);
  if (!memory) throw std::bad_alloc();
  std::fill_n(memory.get(), needed, 0.0F);
  return memory.get();
}

/// Transforms the `max_lanes` rows of modes from `first` along x. `half` has a real and an imaginary plane for each
/// of the three fields, with x as their row.
void transform_rows(const Plan& plan, const std::complex<float>* turns, int first, Image& half) {
  const std::ptrdiff_t line = element * plan.size;
  for (int start = first; start < std::min(first + max_lanes, plan.rows); start += lanes) {
    float* lines = blank_lines(plan, 3);
    for (int row = start; row < std::min(start + lanes, plan.rows); ++row) {
      for (int index = plan.row_starts[row]; index < plan.row_starts[row + 1]; ++index) {
        const waves::Synthesis::Term& term = plan.terms[index];
        const std::complex<float> turn = turns[term.cycles];
        const float real = term.height.real() * turn.real() - term.height.imag() * turn.imag();
        const float imaginary = term.height.real() * turn.imag() + term.height.imag() * turn.real();
        float* at = lines + term.column * element + (row - start);
        at[0] -= term.east_share * imaginary;
        at[lanes] += term.east_share * real;
        at[line] -= term.north_share * imaginary;
        at[line + lanes] += term.north_share * real;
        at[2 * line] += real;
        at[2 * line + lanes] += imaginary;
      }
    }
    for (int field = 0; field < 3; ++field) {
      transform(plan, lines + field * line, plan.size, 0);
      for (int x = 0; x < plan.size; ++x) {
        const Complex value = get(lines + field * line, plan.position[x]);
        store(value.real, half[2 * field].row(x) + start);
        store(value.imaginary, half[2 * field + 1].row(x) + start);
      }
    }
  }
}

/// Transforms the 2 × `max_lanes` columns from `first` along y. For columns A and B, the line (A + iB)/2 at +m and
/// (A* + iB*)/2 at −m comes out as Re A + i·Re B.
void transform_columns(const Plan& plan, const Plane& real, const Plane& imaginary, int first, Plane& field) {
  for (int x = first; x < std::min(first + max_lanes, plan.size); x += lanes) {
    const auto rows_from = [&](int column) {
      return hn::Mul(to_ints(hn::Min(counting_from(column), splat(static_cast<float>(plan.size - 1)))),
                     splat_int(static_cast<int>(real.stride())));
    };
    const Ints left = rows_from(x);
    const Ints right = rows_from(x + max_lanes);
    float* line = blank_lines(plan, 1);
    for (int row = 0; row < plan.rows; ++row) {
      const auto half_of = [&](const Plane& plane, Ints columns) {
        return gather(plane.row(0) + row, columns) * splat(0.5F);
      };
      const Complex a{half_of(real, left), half_of(imaginary, left)};
      const Complex b{half_of(real, right), half_of(imaginary, right)};
      put(line, row, {a.real - b.imaginary, a.imaginary + b.real});
      const int mirror = row == 0 ? 0 : plan.size - row;
      put(line, mirror, get(line, mirror) + Complex{a.real + b.imaginary, b.real - a.imaginary});
    }
    transform(plan, line, plan.size, 0);
    for (int y = 0; y < plan.size; ++y) {
      const Complex value = get(line, plan.position[y]);
      store(value.real, field.row(y) + x);
      if (x + max_lanes < plan.size) store(value.imaginary, field.row(y) + x + max_lanes);
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(transform_rows);
HWY_EXPORT(transform_columns);

namespace waves {

std::vector<int> fft_radices(int size) {
  std::vector<int> radices;
  // The slower radices go first, where there are few calls.
  for (const int radix : {4, 2, 3, 5, 7, 11, largest_prime}) {
    for (; size % radix == 0; size /= radix) radices.insert(radices.begin(), radix);
  }
  return size == 1 ? radices : std::vector<int>();
}

Synthesis::Synthesis(std::vector<Mode> modes, int resolution) : modes_(modes.size()), row_starts_(2) {
  for (Mode& mode : modes) {
    // sin θ = sin(½ turn − θ), and the heading and cos θ both change sign.
    if (mode.north < 0)
      mode = {-mode.east, -mode.north, -mode.cycles, mode.amplitude, 0.5F - mode.phase, mode.steepness};
    row_starts_.resize(std::max<std::size_t>(row_starts_.size(), mode.north + 2));
    ++row_starts_[mode.north + 1];
    most_cycles_ = std::max(most_cycles_, std::abs(mode.cycles));
  }
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  std::vector<int> next = row_starts_;
  for (const Mode& mode : modes) modes_[next[mode.north]++] = mode;

  plan_ = {resolution, fft_radices(resolution), {}, {}, std::vector<Term>(modes_.size()), row_starts_, rows()};
  for (int k = 0; k < resolution; ++k) {
    plan_.roots.emplace_back(std::polar(1.0, 2 * pi * k / resolution));
    int position = 0;
    int rest = k;
    for (const int radix : plan_.radices) position = position * radix + rest % radix, rest /= radix;
    plan_.position.push_back(position);
  }
  parallel_for(rows(), [&](int row) {
    for (int index = row_starts_[row]; index < row_starts_[row + 1]; ++index) {
      const Mode& mode = modes_[index];
      const double turns = mode.phase - 0.25 + 0.5 * (mode.east + mode.north) / resolution;
      const float share = mode.steepness / std::sqrt(static_cast<float>(square(mode.east) + square(mode.north)));
      plan_.terms[index] = {std::complex<float>(std::polar<double>(mode.amplitude, 2 * pi * turns)),
                            share * static_cast<float>(mode.east), share * static_cast<float>(mode.north),
                            wrap(mode.east, resolution), mode.cycles + most_cycles_};
    }
  });
}

Image Synthesis::frame(const Loop& loop, int frame) const {
  std::vector<std::complex<float>> turns;
  for (int cycles = -most_cycles_; cycles <= most_cycles_; ++cycles) {
    turns.emplace_back(std::polar(1.0, -2 * pi * turns_at(cycles, loop, frame)));
  }
  Image half = image_to_fill(rows(), plan_.size, 6);
  parallel_for(divide_up(rows(), max_lanes), [&](int block) {
    HWY_DYNAMIC_DISPATCH(transform_rows)(plan_, turns.data(), block * max_lanes, half);
  });

  // The halo pads the rows, so that a column does not fall into one cache set.
  Image fields = image_to_fill(plan_.size, plan_.size, 3, 1);
  const int blocks = divide_up(plan_.size, 2 * max_lanes);
  parallel_for(3 * blocks, [&](int index) {
    const int field = index / blocks;
    HWY_DYNAMIC_DISPATCH(transform_columns)
    (plan_, half[2 * field], half[2 * field + 1], index % blocks * 2 * max_lanes, fields[field]);
  });
  return fields;
}

}  // namespace waves
}  // namespace riffle
#endif
