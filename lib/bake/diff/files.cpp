// Outputs that are not maps. Their measurements become columns, which tolerances apply to; what identifies their rows
// must be equal.
#include <charconv>

#include "bake/diff/pictures.hpp"
#include "bake/diff/volumes.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"
#include "surface/patch_tree.hpp"

namespace riffle::differ {
namespace {

namespace fs = std::filesystem;

/// The numbers of all an output's files of one type.
class Columns {
 public:
  std::vector<double>& operator[](const std::string& name) { return columns_[name]; }
  void identify(std::string_view text) { identity_ = hash_of(identity_ + std::string(text)); }

  void add_to(std::vector<Part>& parts, const std::string& type) && {
    parts.push_back({.name = type, .unit = "", .channels = {}, .shape = {{"list_hash", identity_}}});
    for (auto& [name, numbers] : columns_) {
      if (numbers.empty()) continue;
      const auto values = std::make_shared<const std::vector<double>>(std::move(numbers));
      Part part{fmt::format("{}: {}", type, name), "", {name}, static_cast<int>(values->size())};
      part.datum = std::isfinite(values->front()) ? 64 * std::trunc(values->front() / 64) : 0;
      part.open = [values] {
        return [values](int /*cell*/, double datum) {
          Plane column(static_cast<int>(values->size()), 1);
          std::ranges::transform(*values, column.row(0),
                                 [&](double value) { return static_cast<float>(value - datum); });
          return image_of(std::move(column));
        };
      };
      part.default_tolerance = [](Range range) { return visible_change(range, "m"); };
      parts.push_back(std::move(part));
    }
  }

 private:
  std::map<std::string, std::vector<double>> columns_;
  std::string identity_;
};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), pieces.back().size() + 1));
  }
  return pieces;
}

/// The `index`th value of a binary array.
template <class T>
T item(std::string_view bytes, std::size_t index) {
  if (index >= bytes.size() / sizeof(T)) fail_input("it is cut short");
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
  return value;
}

void read_csv(std::string_view text, Columns& columns) {
  const std::vector<std::string_view> lines = split(text, '\n');
  if (lines.empty()) fail_input("it is empty");
  std::string identity(lines[0]);
  std::vector<std::vector<double>*> targets;
  for (const std::string_view name : split(lines[0], ','))
    targets.push_back(name == "id" || name == "frame" ? nullptr : &columns[std::string(name)]);
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string_view> cells = split(lines[line], ',');
    if (cells.size() != targets.size())
      fail_input("line {} has {} of {} columns", line + 1, cells.size(), targets.size());
    identity += '\n';
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = cells[column];
      if (targets[column] == nullptr) {
        identity += cell;
      } else if (std::from_chars(cell.begin(), cell.end(), targets[column]->emplace_back(NAN)).ptr != cell.end()) {
        fail_input("line {} holds {}, which is not a number", line + 1, excerpt(cell));
      }
    }
  }
  columns.identify(identity);
}

void read_records(std::string_view bytes, const std::vector<std::string>& names, Columns& columns) {
  if (names.empty() || bytes.size() % (sizeof(float) * names.size()) != 0) fail_input("it is cut short");
  for (std::size_t column = 0; column < names.size(); ++column) {
    std::vector<double>& values = columns[names[column]];
    for (std::size_t at = column; at < bytes.size() / sizeof(float); at += names.size())
      values.push_back(item<float>(bytes, at));
  }
}

/// Its properties' names, and its records.
std::pair<std::vector<std::string>, std::string_view> split_ply(std::string_view bytes) {
  constexpr std::string_view end = "end_header\n";
  constexpr std::string_view property = "property float ";
  const std::size_t header = bytes.find(end);
  if (header == std::string_view::npos) fail_input("it is not a PLY file");
  std::vector<std::string> names;
  for (const std::string_view line : split(bytes.substr(0, header), '\n')) {
    if (line.starts_with(property)) names.emplace_back(line.substr(property.size()));
  }
  return {names, bytes.substr(header + end.size())};
}

/// Whole numbers, like words, say what a thing is; the others measure it.
void flatten(const Json& json, const std::string& key, Columns& columns, std::string& identity) {
  if (json.is_number_float()) return columns[key].push_back(json);
  if (!json.is_structured()) return void(identity += key + json.dump());
  identity += std::to_string(json.size());
  const bool is_vector = json.is_array() && json.size() <= 4 && !json.empty() && json[0].is_number();
  for (const auto& item : json.items())
    flatten(item.value(), json.is_object() || is_vector ? key + (key.empty() ? "" : ".") + item.key() : key, columns,
            identity);
}

void read_json(const Json& json, Columns& columns) {
  std::string identity;
  flatten(json, "", columns, identity);
  columns.identify(identity);
}

/// Such as an engine's material, whose numbers follow the maps' ranges.
void read_text(std::string_view text, Columns& columns) {
  std::string identity;
  for (std::size_t at = 0; at < text.size();) {
    double number = 0;
    const bool may_start = std::isdigit(static_cast<unsigned char>(text[at])) != 0 || text[at] == '-';
    const char* start = text.data() + at;
    const char* end = may_start ? std::from_chars(start, text.end(), number).ptr : start;
    const std::string_view word(start, std::max<std::ptrdiff_t>(end - start, 1));
    const bool is_measure = end != start && word.find('.') != std::string_view::npos;
    if (is_measure) columns["numbers"].push_back(number);
    identity += is_measure ? "#" : word;
    at += word.size();
  }
  columns.identify(identity);
}

void read_patches(std::string_view bytes, Columns& columns) {
  const surface::PatchTree tree = surface::decode_patch_tree(bytes, "the tree");
  std::string identity = fmt::format("{} {} {}", tree.origin[0], tree.origin[1], tree.leaf_size);
  for (const surface::PatchLevel& level : tree.levels) {
    columns["range"].push_back(level.range);
    columns["morph_start"].push_back(level.morph_start);
    columns["morph_end"].push_back(level.morph_end);
  }
  for (const surface::PatchNode& node : tree.nodes) {
    identity += fmt::format("\n{} {} {} {}", node.level, node.x, node.y, node.children);
    for (int axis = 0; axis < 3; ++axis) {
      const char* name = std::array{"east", "north", "up"}[axis];
      const double datum = axis == 2 ? tree.datum : 0;
      columns[std::string("low ") + name].push_back(datum + node.box.low[axis]);
      columns[std::string("high ") + name].push_back(datum + node.box.high[axis]);
    }
  }
  columns.identify(identity);
}

void read_glb(std::string_view bytes, Columns& columns) {
  constexpr std::size_t json_start = 20;
  constexpr int float_type = 5126;
  const std::size_t json_bytes = item<std::uint32_t>(bytes, 3);
  if (item<std::uint32_t>(bytes, 2) != bytes.size() || json_start + json_bytes > bytes.size())
    fail_input("it is cut short");
  const Json scene = parse_json(bytes.substr(json_start, json_bytes), "its JSON");
  const std::string_view buffer = bytes.substr(std::min(bytes.size(), json_start + json_bytes + 8));
  const auto data_of = [&](const Json& accessor) {
    const Json& view = scene.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
    return buffer.substr(std::min(buffer.size(), view.value("byteOffset", std::size_t{0})), view.at("byteLength"));
  };
  read_json(scene.value("nodes", Json()), columns);
  for (const Json& mesh : scene.value("meshes", Json::array())) {
    for (const Json& primitive : mesh.at("primitives")) {
      columns.identify(data_of(scene.at("accessors").at(primitive.at("indices").get<std::size_t>())));
      for (const auto& attribute : primitive.at("attributes").items()) {
        const Json& accessor = scene["accessors"].at(attribute.value().get<std::size_t>());
        const std::string type = accessor.at("type");
        std::vector<std::string> names;
        for (const char axis : std::string_view("xyzw").substr(0, type == "VEC2"   ? 2
                                                                  : type == "VEC3" ? 3
                                                                  : type == "VEC4" ? 4
                                                                                   : 1))
          names.push_back(attribute.key() + "." + axis);
        if (accessor.at("componentType") == float_type) read_records(data_of(accessor), names, columns);
        if (accessor["componentType"] != float_type) columns.identify(data_of(accessor));
      }
    }
  }
}

}  // namespace

std::vector<Part> read_files(const fs::path& folder, const std::vector<std::string>& files) {
  std::vector<Part> parts;
  std::map<std::string, Columns> tables;
  for (const std::string& name : files) {
    const fs::path file = folder / name;
    if (!fs::is_regular_file(file)) fail_input("{} is missing", file.string());
    const std::string bytes = read_file(file);
    const std::string type = file.extension();
    const fs::path ply = fs::path(name).replace_extension(".ply");
    const std::optional<std::string> fault = fault_in([&] {
      if (type == ".png") return parts.push_back(read_still(file));
      if (type == ".webp") return parts.push_back(read_animation(file, bytes));
      if (type == ".vdb") return read_grids(file, parts);
      Columns& columns = tables["*" + type];
      if (type == ".csv") return read_csv(bytes, columns);
      if (type == ".json") return read_json(parse_json(bytes, "it"), columns);
      if (type == ".glb") return read_glb(bytes, columns);
      if (name == "patches.bin") return read_patches(bytes, columns);
      if (type == ".ply") return read_records(split_ply(bytes).second, split_ply(bytes).first, columns);
      // A particle buffer is its PLY file less the header.
      if (std::ranges::count(files, ply.string()) > 0)
        return read_records(bytes, split_ply(read_start(folder / ply, 4096)).first, columns);
      if (bytes.find('\0') == std::string::npos) return read_text(bytes, columns);
      columns.identify(bytes);
    });
    if (fault) fail_input("{}: {}", file.string(), *fault);
  }
  for (auto& [type, columns] : tables) std::move(columns).add_to(parts, type);
  return parts;
}

}  // namespace riffle::differ
