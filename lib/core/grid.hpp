#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "core/math.hpp"

namespace riffle {

/// Lanes in the widest vector that a kernel uses. Rows are padded to a multiple of it.
inline constexpr int max_lanes = 16;

/// Large blocks all start at the same place in a page, so a kernel's many arrays would fight over the same cache
/// sets. Each grid starts this many bytes further in.
inline std::size_t stagger() {
  thread_local std::size_t count = 0;
  return ++count * 5 % 64 * 64;
}

enum class Start { zeros, unset };

/// A 2-D array whose row 0 is the SOUTH edge; files flip it. It starts as zeros, and pages that are never written
/// take no memory. Rows are aligned and padded for whole-vector access, and `halo` more rows and at least as many
/// columns can be addressed on every side.
template <class T>
class Grid {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Grid() = default;
  Grid(int width, int height, int halo = 0, Start start = Start::zeros)
      : width_(width),
        height_(height),
        halo_(halo),
        stride_(round_up(width, max_lanes) + round_up(2 * halo, max_lanes)),
        storage_(start == Start::zeros ? std::calloc(bytes(), 1) : std::malloc(bytes())) {
    if (!storage_) throw std::bad_alloc();
    const auto misalignment = reinterpret_cast<std::uintptr_t>(storage_.get()) % alignment;
    first_ = reinterpret_cast<T*>(static_cast<char*>(storage_.get()) + (alignment - misalignment) + stagger());
    origin_ = first_ + max_lanes + halo * stride_;
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] bool empty() const { return !storage_; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }

  T* row(int y) { return origin_ + y * stride_; }
  [[nodiscard]] const T* row(int y) const { return origin_ + y * stride_; }
  T& operator()(int x, int y) { return row(y)[x]; }
  const T& operator()(int x, int y) const { return row(y)[x]; }
  [[nodiscard]] const T& clamped(int x, int y) const {
    return row(std::clamp(y, 0, height_ - 1))[std::clamp(x, 0, width_ - 1)];
  }
  [[nodiscard]] const T& wrapped(int x, int y) const { return row(wrap(y, height_))[wrap(x, width_)]; }

  /// Every element, the halo and the padding too.
  [[nodiscard]] std::span<T> storage() { return {first_, capacity()}; }
  [[nodiscard]] std::span<const T> storage() const { return {first_, capacity()}; }

  /// Sets all of the storage.
  void fill(T value) { std::fill_n(first_, capacity(), value); }

  /// Blank pages stay untouched in the copy too.
  [[nodiscard]] Grid clone() const {
    if (empty()) return {};
    Grid copy(width_, height_, halo_);
    constexpr std::size_t page = page_bytes / sizeof(T);
    static constexpr std::array<char, page * sizeof(T)> blank{};
    for (std::size_t at = 0; at < capacity(); at += page) {
      const std::size_t count = std::min(page, capacity() - at);
      if (std::memcmp(first_ + at, blank.data(), count * sizeof(T)) != 0)
        std::copy_n(first_ + at, count, copy.first_ + at);
    }
    return copy;
  }

 private:
  static constexpr std::size_t alignment = 64;
  static constexpr std::size_t page_bytes = 4096;
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  [[nodiscard]] std::size_t capacity() const { return (height_ + 2 * halo_) * stride_ + 2 * std::ptrdiff_t{max_lanes}; }
  [[nodiscard]] std::size_t bytes() const { return capacity() * sizeof(T) + alignment + page_bytes; }

  int width_ = 0;
  int height_ = 0;
  int halo_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::unique_ptr<void, Free> storage_;
  T* first_ = nullptr;
  T* origin_ = nullptr;
};

using Plane = Grid<float>;

/// Channels of one size.
using Image = std::vector<Plane>;

inline Image make_image(int width, int height, std::size_t channels) {
  Image image;
  for (std::size_t channel = 0; channel < channels; ++channel) image.emplace_back(width, height);
  return image;
}

/// Moves planes into an image; an initialiser list would have to copy them.
template <class... Planes>
Image image_of(Planes&&... planes) {
  Image image;
  (image.push_back(std::forward<Planes>(planes)), ...);
  return image;
}

inline Image clone(const Image& image) {
  Image copy;
  for (const Plane& plane : image) copy.push_back(plane.clone());
  return copy;
}

/// The four texels around a point and their weights. Texel centres are at whole numbers, and edges clamp.
class Bilinear {
 public:
  Bilinear(int width, int height, float x, float y) {
    x = std::clamp(x, 0.0F, static_cast<float>(width - 1));
    y = std::clamp(y, 0.0F, static_cast<float>(height - 1));
    x0_ = static_cast<int>(x);
    y0_ = static_cast<int>(y);
    x1_ = std::min(x0_ + 1, width - 1);
    y1_ = std::min(y0_ + 1, height - 1);
    across_ = x - static_cast<float>(x0_);
    up_ = y - static_cast<float>(y0_);
  }

  template <class T>
  T operator()(const Grid<T>& grid) const {
    return mix(mix(grid(x0_, y0_), grid(x1_, y0_), across_), mix(grid(x0_, y1_), grid(x1_, y1_), across_), up_);
  }

  /// Calls `visit(x, y, weight)` for each of the four texels.
  template <class Visit>
  void each(const Visit& visit) const {
    visit(x0_, y0_, (1 - across_) * (1 - up_));
    visit(x1_, y0_, across_ * (1 - up_));
    visit(x0_, y1_, (1 - across_) * up_);
    visit(x1_, y1_, across_ * up_);
  }

 private:
  int x0_, y0_, x1_, y1_;
  float across_, up_;
};

template <class T>
T sample(const Grid<T>& grid, float x, float y) {
  return Bilinear(grid.width(), grid.height(), x, y)(grid);
}

}  // namespace riffle
