#include <fmt/ranges.h>

#include "bake/river/obstacle_files.hpp"
#include "core/fail.hpp"
#include "formats/table.hpp"

namespace riffle {
namespace {

constexpr std::size_t most_instances = 200'000;

/// How an engine turns its numbers into a transform.
struct Convention {
  std::array<int, 3> order;           // of the rotations' axes, the one applied first coming first
  Triple signs;                       // of the angles about x, y and z
  std::array<int, 3> pitch_yaw_roll;  // their axes
  double import_turn;                 // degrees about the vertical by which its importer turns a mesh
};

constexpr Convention convention_of(Space space) {
  constexpr Convention z_up{{0, 1, 2}, {1, 1, 1}, {1, 2, 0}, 0};
  constexpr std::array<Convention, names(Space{}).size()> table{{
      z_up,                                    // generic
      {{0, 1, 2}, {-1, -1, 1}, {1, 2, 0}, 0},  // unreal
      {{2, 0, 1}, {1, 1, 1}, {0, 1, 2}, 180},  // unity, which mirrors a mesh's x where Riffle mirrors z
      {{2, 0, 1}, {1, 1, 1}, {0, 1, 2}, 0},    // godot
      {{2, 1, 0}, {1, 1, 1}, {0, 1, 2}, 0},    // threejs
      z_up,                                    // blender
      {{0, 1, 2}, {1, 1, 1}, {0, 1, 2}, 0},    // houdini
  }};
  return table[static_cast<std::size_t>(space)];
}

using Column = std::optional<std::size_t>;

/// Finds what each column of a table means.
class Columns {
 public:
  Columns(const Table& table, const InstanceSettings& settings)
      : table_(table), is_used_(table.columns().size()), convention_(convention_of(settings.space)) {
    const std::size_t vertical = axes_of(settings.space).xyz[1].along == 2 ? 1 : 2;
    const bool has_w = std::ranges::any_of(table.columns(), [](const std::string& name) {
      return name == "qw" || name == "rw" || name == "rotw" || name == "rotationw" || name == "quatw" ||
             name == "quaternionw" || name == "orientw";
    });
    for (std::size_t axis = 0; axis < 4; ++axis) {
      const char letter = "xyzw"[axis];
      if (has_w) quaternion_[axis] = find({"q", "quat", "quaternion", "orient", "r", "rot", "rotation"}, {letter});
      if (axis == 3) break;
      position_[axis] =
          find({"", "p", "t", "pos", "position", "loc", "location", "translation", "translate"}, {letter});
      scale_[axis] = find({"s", "scale", "scale3d"}, {letter});
      if (!has_w) angles_[axis] = find({"r", "rot", "rotation", "rotate", "euler"}, {letter});
    }
    for (std::size_t at = 0; at < 3 && !has_w; ++at) {
      Column& angle = angles_[convention_.pitch_yaw_roll[at]];
      if (!angle) angle = find({"", "rot", "rotation"}, std::array{"pitch", "yaw", "roll"}[at]);
    }
    if (!has_w && !angles_[vertical]) angles_[vertical] = find({"rot", "rotation"}, "");
    uniform_scale_ = find({"scale", "pscale", "s"}, "");
    const bool is_placed = std::ranges::any_of(position_, [](Column column) { return column.has_value(); });
    for (std::size_t at = 0; at < 16 && !is_placed; ++at)
      matrix_[at] = find({"m"}, fmt::format("{}{}", at / 4, at % 4));
    require_complete(settings, vertical);
  }

  /// In the engine's own axes and units.
  [[nodiscard]] Transform transform(std::size_t row) const {
    const auto number = [&](Column column, double otherwise) {
      return column ? table_.number(row, *column) : otherwise;
    };
    if (matrix_[0]) return from_matrix(row);
    Transform turn;
    if (quaternion_[3]) {
      const std::array xyzw{number(quaternion_[0], 0), number(quaternion_[1], 0), number(quaternion_[2], 0),
                            number(quaternion_[3], 0)};
      if (std::abs(std::hypot(std::hypot(xyzw[0], xyzw[1]), xyzw[2], xyzw[3]) - 1) > 0.05)
        fail_input("{}: line {}: its quaternion [{}] is not of length 1", table_.name(), table_.line_of(row),
                   fmt::join(xyzw, ", "));
      turn = Transform::quaternion(xyzw);
    }
    for (const int axis : convention_.order)
      turn = Transform::rotation(axis, convention_.signs[axis] * number(angles_[axis], 0)) * turn;
    const double all = number(uniform_scale_, 1);
    return Transform::translation({number(position_[0], 0), number(position_[1], 0), number(position_[2], 0)}) * turn *
           Transform::scaling({all * number(scale_[0], 1), all * number(scale_[1], 1), all * number(scale_[2], 1)});
  }

 private:
  Column find(std::initializer_list<std::string_view> stems, const std::string& ending) {
    for (const std::string_view stem : stems) {
      for (std::size_t at = 0; at < is_used_.size(); ++at) {
        if (!is_used_[at] && table_.columns()[at] == std::string(stem) + ending) return is_used_[at] = true, at;
      }
    }
    return std::nullopt;
  }

  /// The last row, or for row vectors the last column, is 0 0 0 1.
  [[nodiscard]] Transform from_matrix(std::size_t row) const {
    const auto element = [&](std::size_t down, std::size_t across) {
      return table_.number(row, *matrix_[4 * down + across]);
    };
    const bool is_transposed = element(3, 0) != 0 || element(3, 1) != 0 || element(3, 2) != 0;
    Transform transform;
    for (std::size_t at = 0; at < 12; ++at)
      transform.columns[at] = is_transposed ? element(at / 3, at % 3) : element(at % 3, at / 3);
    return transform;
  }

  void require_complete(const InstanceSettings& settings, std::size_t vertical) const {
    const auto all = [](const auto& columns) {
      return std::ranges::all_of(columns, [](Column column) { return column.has_value(); });
    };
    if (!all(matrix_) && !all(position_)) {
      fail_input("{}: it needs the columns x, y and z, with {} up, or m00 to m33; it has {:.300}", table_.name(),
                 "xyz"[vertical], fmt::format("{}", fmt::join(table_.columns(), ", ")));
    }
    if (quaternion_[3] && !all(quaternion_))
      fail_input("{}: a quaternion needs the columns qx, qy, qz and qw", table_.name());
    std::vector<std::string> ignored{"", "name", "id", "index"};
    std::ranges::transform(settings.ignore, std::back_inserter(ignored), Table::plain);
    for (std::size_t at = 0; at < is_used_.size(); ++at) {
      if (is_used_[at] || table_.is_text(at) || std::ranges::find(ignored, table_.columns()[at]) != ignored.end())
        continue;
      fail_input(
          "{}: the column \"{:.40}\" is repeated, or no part of a transform; rename it as x, yaw, qx, rx, scale or sx "
          "are, or list it in instances.ignore",
          table_.name(), table_.columns()[at]);
    }
  }

  const Table& table_;
  std::vector<bool> is_used_;
  Convention convention_;
  std::array<Column, 3> position_;
  std::array<Column, 3> angles_;
  std::array<Column, 4> quaternion_;
  std::array<Column, 3> scale_;
  Column uniform_scale_;
  std::array<Column, 16> matrix_;
};

}  // namespace

std::vector<Transform> parse_instances(std::string_view text, const InstanceSettings& settings) {
  const Table table(text, settings.path.file.string());
  if (table.rows() == 0) fail_input("{}: it has a header and no rows", table.name());
  if (table.rows() > most_instances)
    fail_input("{}: {} rows are over the limit of {}", table.name(), table.rows(), most_instances);
  const Columns columns(table, settings);
  const Transform to_metres = Transform::from(settings.space);
  const Transform as_imported = to_metres.inverse() * Transform::rotation(2, convention_of(settings.space).import_turn);
  std::vector<Transform> transforms;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Transform& transform = transforms.emplace_back(to_metres * columns.transform(row) * as_imported);
    const auto is_sane = [](const Transform& map) {
      return std::ranges::all_of(map.columns, [](double value) { return std::abs(value) <= 1e15; });
    };
    if (!is_sane(transform) || !is_sane(transform.inverse()))
      fail_input("{}: line {}: its scale is 0, or a number is beyond any map's", table.name(), table.line_of(row));
  }
  return transforms;
}

}  // namespace riffle
