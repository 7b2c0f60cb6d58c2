#include "support/terrain.hpp"

namespace riffle::test {

std::string ascii_grid(int width, int height, double cell_size, const Elevation& elevation) {
  std::string text = fmt::format("ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize {}\nNODATA_value -9999\n",
                                 width, height, cell_size);
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x)
      text +=
          fmt::format("{:.6f}{}", elevation((x + 0.5) * cell_size, (y + 0.5) * cell_size), x + 1 < width ? ' ' : '\n');
  }
  return text;
}

std::string prism(double radius, double bottom, double top, int corners) {
  std::string text;
  std::string lower = "f";
  std::string upper = "f";
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * pi * corner / corners;
    for (const double z : {bottom, top})
      text += fmt::format("v {} {} {}\n", radius * std::cos(angle), radius * std::sin(angle), z);
    lower += fmt::format(" {}", 2 * corner + 1);
    upper += fmt::format(" {}", 2 * corner + 2);
  }
  return text + lower + "\n" + upper + "\n";
}

std::string box(double west, double south, double bottom, double east, double north, double top) {
  std::string text;
  for (const double z : {bottom, top}) {
    text += fmt::format("v {0} {1} {4}\nv {2} {1} {4}\nv {2} {3} {4}\nv {0} {3} {4}\nf -4 -3 -2 -1\n", west, south,
                        east, north, z);
  }
  return text;
}

std::string river(const std::string& keys) {
  return R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "outputs": ["flow", "height", "depth"], )" + keys +
         "}";
}

std::string small_river(const Workspace& here) {
  here.write("terrain.asc",
             ascii_grid(240, 48, 0.5, [](double x, double y) { return 1 - 0.004 * x + 0.025 * square(y - 12); }));
  here.write("rock.obj", prism(1.5, -2, 4));
  return R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "edges": {"west": {"discharge": 12}},
             "obstacles": [{"path": "rock.obj", "up": "z", "position": [50, 12, 0]}])";
}

}  // namespace riffle::test
