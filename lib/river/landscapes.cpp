#include "river/landscapes.hpp"

#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "river/noise_kernel.hpp"

namespace riffle::river {
namespace {

/// A step in the river's bed, with a pool scoured below it.
struct Ledge {
  float x;
  float drop;
  float skew;  // metres downstream per metre across
};

struct Rock {
  float x;
  float across;  // of the half-width, to the left
  float size;    // m
};

struct Design {
  float length;
  float breadth;
  float cell_size;
  float half_width;
  float depth;  // of the channel below its banks
  float slope;
  float swing;  // of the bends, to each side
  float bend_length;
  float island;       // how far two branches part from the middle
  float valley_side;  // slope beyond the banks
  std::vector<Ledge> ledges;
  std::vector<Rock> rocks;
  int scattered;  // more rocks, along the banks
  float scattered_size;
};

Design design_of(Landscape landscape) {
  switch (landscape) {
    case Landscape::rapids:
      return {80,
              48,
              0.125F,
              7.5F,
              1.5F,
              0.007F,
              2.5F,
              74,
              0,
              0.42F,
              {{24, 0.55F, 0.25F}, {38, 0.7F, -0.3F}, {53, 0.5F, 0.2F}},
              {{17, 0.35F, 1.1F},
               {23, -0.55F, 1.5F},
               {25, 0.75F, 1.3F},
               {31, 0.1F, 1.2F},
               {37, 0.62F, 1.7F},
               {39, -0.8F, 1.4F},
               {44, -0.3F, 0.9F},
               {47, 0.4F, 0.7F},
               {52, -0.1F, 1.35F},
               {55, 0.8F, 1.2F},
               {59, -0.55F, 1.0F},
               {62, 0.3F, 0.8F}},
              170,
              1.0F};
    case Landscape::brook:
      return {28,
              16,
              0.04F,
              1.5F,
              0.45F,
              0.012F,
              1.1F,
              17,
              0,
              0.3F,
              {{9, 0.16F, 0.3F}, {14.5F, 0.2F, -0.2F}, {19.5F, 0.14F, 0.3F}},
              {{7, 0.2F, 0.3F},
               {9, -0.6F, 0.42F},
               {11.7F, 0.3F, 0.28F},
               {14.3F, 0.65F, 0.45F},
               {16.8F, -0.25F, 0.26F},
               {19.4F, -0.5F, 0.36F},
               {21.5F, 0.3F, 0.24F}},
              160,
              0.3F};
    case Landscape::meander:
      return {200, 120, 0.25F, 9.5F,  2.0F, 0.0011F,
              19,  95,  0,     0.04F, {},   {{88, 0.3F, 1.9F}, {121, -0.35F, 1.7F}, {137, 0.2F, 2.1F}},
              40,  1.1F};
    case Landscape::fork:
      break;
  }
  return {120,
          72,
          0.2F,
          7,
          1.4F,
          0.005F,
          2,
          100,
          10.5F,
          0.2F,
          {{52, 0.35F, 0.15F}, {74, 0.3F, -0.2F}},
          {{27, 0, 1.5F}, {47, 1.3F, 1.1F}, {56, -1.5F, 1.3F}, {66, 1.5F, 1.0F}, {75, -1.2F, 0.9F}, {97, 0.2F, 1.2F}},
          150,
          0.95F};
}

class Valley {
 public:
  explicit Valley(Landscape landscape) : design_(design_of(landscape)), random_(static_cast<unsigned>(landscape)) {}

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] float middle(float x) const {
    return design_.breadth / 2 + design_.swing * std::sin(static_cast<float>(2 * pi) * x / design_.bend_length + 1.2F);
  }
  /// Half the distance between the two branches.
  [[nodiscard]] float parting(float x) const {
    return design_.island * smoothstep(0.14F, 0.46F, x / design_.length) * smoothstep(0.9F, 0.56F, x / design_.length);
  }

  /// What does not change across the valley.
  struct Section {
    float x;
    float middle;
    float parting;
    float obliquity;  // of the section to the channel, as a secant
    float half_width;
  };

  [[nodiscard]] Section section(float x) const {
    const float heading = middle(x + 0.5F) - middle(x - 0.5F);
    const float narrowing = design_.island > 0 ? 1 - 0.22F * parting(x) / design_.island : 1;
    return {x, middle(x), parting(x), std::sqrt(1 + square(heading)), design_.half_width * narrowing};
  }

  /// At each of `xs`, which have those `sections`.
  void elevations(std::span<const float> xs, const Section* sections, float y, float* result) const {
    const auto wander = [&](int stream, float widths, int octaves) {
      return noise_along(random_.stream(stream), xs, y, widths * design_.half_width, octaves);
    };
    const std::array noises{wander(0, 1.3F, 3), wander(1, 0.5F, 2), wander(2, 2, 3), wander(3, 0.45F, 3)};
    for (std::size_t at = 0; at < xs.size(); ++at)
      result[at] = elevation(sections[at], y, {noises[0][at], noises[1][at], noises[2][at], noises[3][at]});
  }
  [[nodiscard]] float elevation(float x, float y) const {
    float result = 0;
    const Section here = section(x);
    elevations({&x, 1}, &here, y, &result);
    return result;
  }

 private:
  struct Wander {
    float banks;
    float ledges;
    float sides;
    float bumps;
  };

  [[nodiscard]] float elevation(const Section& here, float y, Wander wander) const {
    const float x = here.x;
    const float width = design_.half_width;
    const float offset = y - here.middle;
    const float across =
        std::abs(std::abs(offset) - here.parting) / here.obliquity / here.half_width * (1 + 0.16F * wander.banks);
    const float in_channel = smoothstep(1.2F, 0.35F, across);

    float level = design_.slope * (design_.length - x) + 10;
    for (const Ledge& ledge : design_.ledges) {
      const float past = (x - ledge.x - ledge.skew * std::clamp(offset, -width, width)) / width + 0.14F * wander.ledges;
      if (std::abs(past) > 1.3F) {
        level += past < 0 ? ledge.drop : 0;
        continue;
      }
      const float run = mix(1.2F, 0.16F, in_channel);
      level += ledge.drop * (smoothstep(run, -run, past) -
                             0.7F * in_channel * smoothstep(0, 0.35F, past) * smoothstep(1.3F, 0.4F, past));
    }
    // The current scours the outside of a bend.
    const float bend =
        (here.middle - design_.breadth / 2) / design_.bend_length * std::clamp(offset / width, -1.0F, 1.0F);
    const float beyond = std::max(across - 1, 0.0F) * width;
    const float side = design_.valley_side * square(beyond) / (beyond + 0.6F * width);
    return level - design_.depth * in_channel * (1 + 2 * bend) + side * (1 + 0.35F * wander.sides) +
           design_.depth * mix(0.1F, 0.06F, in_channel) * wander.bumps;
  }

  Design design_;
  Random random_;
};

/// A unit ball, cut by random planes and worn smooth.
Mesh make_boulder(Random random) {
  constexpr int rings = 20;
  constexpr int segments = 32;
  std::vector<std::pair<Vec3, float>> cuts;
  for (int cut = 0; cut < 18; ++cut) {
    const Random own = random.stream(cut);
    cuts.emplace_back(normalized({own.between(0, -1, 1), own.between(1, -1, 1), own.between(2, -1, 1)}),
                      own.between(3, 0.62F, 1.0F));
  }
  Mesh mesh;
  for (int ring = 0; ring <= rings; ++ring) {
    for (int segment = 0; segment < segments; ++segment) {
      const auto polar = static_cast<float>(pi * ring / rings);
      const auto around = static_cast<float>(2 * pi * segment / segments);
      const Vec3 direction{std::sin(polar) * std::cos(around), std::sin(polar) * std::sin(around), std::cos(polar)};
      float sum = 0.05F;
      for (const auto& [normal, distance] : cuts)
        sum += square(square(square(square(std::max(dot(direction, normal), 0.0F) / distance))));
      const Vec3 point = direction * (1.2F * std::pow(sum, -1.0F / 16));
      mesh.vertices.push_back({point.x, point.y, point.z});
      if (ring == rings) continue;
      const int here = ring * segments + segment;
      const int next = ring * segments + (segment + 1) % segments;
      mesh.faces.push_back({here, here + segments, next});
      mesh.faces.push_back({next, here + segments, next + segments});
    }
  }
  return mesh;
}

}  // namespace

Scenery make_scenery(Landscape landscape) {
  const Valley valley(landscape);
  const Design& design = valley.design();
  Scenery scenery;
  scenery.place = {{0, 0},
                   std::round(design.cell_size * 1000) / 1000.0,
                   static_cast<int>(std::lround(design.length / design.cell_size)),
                   static_cast<int>(std::lround(design.breadth / design.cell_size))};
  scenery.ground = Plane(scenery.place.width, scenery.place.height);
  std::vector<float> easts(scenery.place.width);
  for (int x = 0; x < scenery.place.width; ++x) easts[x] = static_cast<float>(scenery.place.centre(x, 0)[0]);
  std::vector<Valley::Section> sections(easts.size());
  std::ranges::transform(easts, sections.begin(), [&](float x) { return valley.section(x); });
  parallel_for(scenery.place.height, [&](int y) {
    valley.elevations(easts, sections.data(), static_cast<float>(scenery.place.centre(0, y)[1]), scenery.ground.row(y));
  });

  const Random random(static_cast<unsigned>(landscape) + 100);
  constexpr int shape_count = 7;
  scenery.shapes.resize(shape_count);
  parallel_for(shape_count, [&](int shape) { scenery.shapes[shape] = make_boulder(random.stream(shape)); });
  std::vector<Rock> rocks = design.rocks;
  for (int index = 0; index < design.scattered; ++index) {
    const Random own = random.stream(1000 + index);
    const float x = design.length * own.between(0, 0.06F, 0.94F);
    const float out = own.between(1, 0.62F, 1.1F) + 0.9F * square(square(own.uniform(2)));
    const float side = own.uniform(3) < 0.5F ? -1 : 1;
    const float branch = valley.parting(x) / design.half_width;
    rocks.push_back({x, side * (branch > 1 && own.uniform(5) < 0.4F ? branch - out : branch + out),
                     design.scattered_size * (0.28F + 0.85F * square(square(own.uniform(4))))});
  }
  for (std::size_t index = 0; index < rocks.size(); ++index) {
    const Random own = random.stream(2000 + static_cast<int>(index));
    const auto [x, across, size] = rocks[index];
    const float y = valley.middle(x) + across * design.half_width;
    const Triple scale{size * own.between(1, 0.95F, 1.3F), size * own.between(2, 0.8F, 1.05F),
                       size * own.between(3, 0.7F, 0.9F) * (index < design.rocks.size() ? 1.4F : 1.1F)};
    scenery.boulders.push_back({&scenery.shapes[index % shape_count],
                                Transform::translation({x, y, valley.elevation(x, y) - 0.15F * size}) *
                                    Transform::rotation(2, own.between(0, 0, 360)) * Transform::scaling(scale)});
  }
  return scenery;
}

}  // namespace riffle::river
