#pragma once

#include <bit>

#include "bake/settings.hpp"
#include "core/engine_space.hpp"

// All that differs between targets. No other code asks which target it writes for.
namespace riffle {

/// How the shader that consumes `flow` reads it.
enum class FlowRule {
  velocity,   // as any signed output
  centred,    // 0.5 is still water, in float formats too
  direction,  // a unit direction about 0.5, then an influence; the speed goes in alpha
};

/// The way that a normal map's green points in the picture.
enum class Green { up, down };

/// The formats that outputs get unless the recipe names one.
struct DefaultFormats {
  Format measures;  // whatever has a unit or a sign
  Format shares;    // 0 to 1, and normals
  Format elevations;
};

struct TargetRules {
  Space space = Space::generic;
  Green green = Green::up;
  DefaultFormats formats = {Format::exr, Format::exr, Format::exr};
  FlowRule flow = FlowRule::velocity;
  int largest_page = 16384;           // texels a side
  std::array<Format, 4> unread = {};  // what its importer lacks, or cuts to 8 bits; EXR stands for none
  bool containers_bottom_up = false;  // it flips pictures to put v = 0 at the bottom, but not KTX2 or DDS files
  bool astc = false;                  // its import settings compress 8-bit images
  std::string_view imports = {};      // its import files and its material; see bake/engines/kits.hpp
  std::string_view material = {};

  [[nodiscard]] constexpr bool reads(Format format) const {
    return format == Format::exr || std::ranges::find(unread, format) == unread.end();
  }
};

/// `spots` holds a start time for each ripple, which must not blend with its neighbour's.
constexpr bool suits_astc(std::string_view output, Sample sample) {
  return sample == Sample::uint8 && output != "spots";
}

/// Unity compresses an image with mips only if its sides are powers of two.
constexpr bool astc_keeps_mips(unsigned width, unsigned height) {
  return std::has_single_bit(width) && std::has_single_bit(height);
}

constexpr TargetRules rules_of(Target target) {
  using enum Format;
  constexpr DefaultFormats desktop{exr, png, exr};
  constexpr auto unity = [](DefaultFormats formats, FlowRule flow, std::string_view material) {
    return TargetRules{Space::unity, Green::up, formats, flow, 16384, {ktx2}, true, false, "unity", material};
  };
  constexpr std::array<TargetRules, names(Target{}).size()> table{{
      {},
      {.space = Space::unreal,
       .green = Green::down,
       .formats = desktop,
       .largest_page = 8192,
       .unread = {ktx2},
       .imports = "unreal",
       .material = "unreal"},
      unity(desktop, FlowRule::velocity, "unity"),
      {.space = Space::unity,
       .formats = {png, png, png16},
       .largest_page = 2048,
       .unread = {ktx2, dds},
       .containers_bottom_up = true,
       .astc = true,
       .imports = "unity",
       .material = "unity"},
      {.space = Space::godot, .formats = desktop, .unread = {png16, tiff}, .imports = "godot", .material = "godot"},
      {.space = Space::threejs,
       .formats = {ktx2, ktx2, ktx2},
       .largest_page = 8192,
       .unread = {png16, tiff, tga, dds},
       .material = "threejs"},
      {.space = Space::blender, .unread = {ktx2, dds}, .material = "blender"},
      {.space = Space::houdini, .unread = {ktx2, dds}, .material = "houdini"},
      unity(desktop, FlowRule::centred, ""),            // Crest
      unity({png, png, exr}, FlowRule::direction, ""),  // HDRP
      // Water2 moves its pattern along −v for green above 0.5, and three.js flips a PNG: so green is south.
      {.space = Space::threejs,
       .formats = {png, png, exr},
       .flow = FlowRule::centred,
       .largest_page = 8192,
       .unread = {png16}},
  }};
  return table[static_cast<std::size_t>(target)];
}

}  // namespace riffle
