#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <riffle/surface.hpp>
#include <sstream>

#include "command.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle::cli {
namespace {

using surface::Reading;
using surface::Vector2;

/// Two numbers to a line, between commas or spaces. A first line of words is a heading.
std::vector<Vector2> read_points(const std::string& path) {
  std::string text(without_bom(read_file(path, 2e9)));
  std::ranges::replace(text, ',', ' ');
  std::istringstream lines(text);
  std::vector<Vector2> points;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const std::size_t start = line.find_first_not_of(" \t\r\"");
    if (start == std::string::npos || (number == 1 && std::isalpha(static_cast<unsigned char>(line[start])) != 0))
      continue;
    std::istringstream words(line);
    Vector2& point = points.emplace_back();
    if (std::string extra; !(words >> point[0] >> point[1]) || words >> extra)
      fail_input("{}, line {}: expected two numbers, east and north", path, number);
  }
  return points;
}

/// Deep open water's depth is null.
Json to_json(const Vector2& point, const Reading& reading) {
  const auto tidy = [](double value) { return std::round(value * 1e6) / 1e6 + 0.0; };
  const auto vector = [&](const std::array<float, 3>& xyz) { return Json{tidy(xyz[0]), tidy(xyz[1]), tidy(xyz[2])}; };
  return {{"at", point},
          {"wet", reading.is_wet()},
          {"height", tidy(reading.height)},
          {"normal", vector(reading.normal)},
          {"depth", std::isfinite(reading.depth) ? Json(tidy(reading.depth)) : Json()},
          {"velocity", vector(reading.velocity)}};
}

class Probe final : public Command {
  void declare(Options& options) override {
    options.text("folder", "DIR", folder_, "A bake of a river or of waves", Need::required);
    options.numbers("--at", "X,Y", at_, "East and north, in metres");
    options.text("--points", "FILE", points_file_, "Many points, one X,Y to a line; the result is a CSV table");
    options.number("--time", "T", time_, "In seconds; it wraps around the loop. By default 0");
  }

  Status run() override {
    if (at_.empty() == points_file_.empty()) fail_input("give either --at X,Y or --points FILE");
    const surface::Water water(folder_, surface::Loading::on_demand);
    if (water.loop_seconds() == 0 && !water.repeats())
      fmt::print(stderr, "note: {} was baked without its waves, so the water lies still\n", folder_);
    const surface::Moment moment(water, time_);
    at_.empty() ? probe_many(moment) : probe_one(water, moment);
    return success;
  }

  void probe_one(const surface::Water& water, const surface::Moment& moment) const {
    const Vector2 point{at_[0], at_[1]};
    const auto [west, south, datum] = water.origin();
    const Vector2 far{west + water.extent()[0], south + water.extent()[1]};
    if (!water.repeats() && (point[0] < west || point[1] < south || point[0] > far[0] || point[1] > far[1])) {
      fail_input("--at: {}, {} is outside the map, which runs from {}, {} to {}, {}", point[0], point[1], west, south,
                 far[0], far[1]);
    }
    const Reading reading = moment.probe(point);
    if (json) {
      Json result{{"time", time_}};
      result.update(to_json(point, reading));
      return print_json(result);
    }
    fmt::print("height: {:.4f} m\nnormal: {:.4f}\ndepth: {}\nvelocity: {:.4f} m/s\n", reading.height,
               fmt::join(reading.normal, ", "),
               !reading.is_wet()           ? "0 m (dry)"
               : std::isinf(reading.depth) ? "deep water"
                                           : fmt::format("{:.4f} m", reading.depth),
               fmt::join(reading.velocity, ", "));
  }

  void probe_many(const surface::Moment& moment) const {
    const std::vector<Vector2> points = read_points(points_file_);
    std::vector<Reading> readings(points.size());
    moment.probe(points, readings);
    if (json) {
      Json list = Json::array();
      for (std::size_t index = 0; index < points.size(); ++index)
        list.push_back(to_json(points[index], readings[index]));
      return print_json({{"time", time_}, {"points", list}});
    }
    fmt::print("east,north,height,normal_east,normal_north,normal_up,depth,velocity_east,velocity_north,velocity_up\n");
    for (std::size_t index = 0; index < points.size(); ++index) {
      const auto& [height, normal, depth, velocity] = readings[index];
      fmt::print("{},{:.6f},{:.6f},{:.6f},{:.6f}\n", fmt::join(points[index], ","), height, fmt::join(normal, ","),
                 depth, fmt::join(velocity, ","));
    }
  }

  std::string folder_;
  std::vector<double> at_;
  std::string points_file_;
  double time_ = 0;
};

const Enrol<Probe> probe_command("probe", "The water's height, normal, depth and velocity at a point");

}  // namespace
}  // namespace riffle::cli
