// The commands that start, list, describe and check recipes.
#include <nlohmann/json.hpp>

#include "bake/load.hpp"
#include "command.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle::cli {
namespace {

class Validate final : public Command {
  void declare(Options& options) override { options.recipe(recipe_); }

  Status run() override {
    std::vector<std::string> notes;
    const std::string resolved = validate(recipe_, notes);
    print_notes(notes);
    if (json) {
      print_json({{"valid", true}, {"recipe", Json::parse(resolved)}});
    } else {
      fmt::print("{} is valid\n", recipe_.source);
    }
    return success;
  }

  Recipe recipe_;
};

class New final : public Command {
  void declare(Options& options) override {
    options.text("preset", "PRESET", name_, "A preset's name", Need::required);
    options.text("-o,--output", "FILE", file_, "Write it to this new file");
  }

  Status run() override {
    const Preset preset = find_preset(name_);
    const std::string text = json ? format_json(parse_json(preset.text, preset.name)) : preset.text;
    if (!file_.empty()) {
      if (std::filesystem::exists(std::filesystem::symlink_status(file_)))
        fail_input("{} exists; choose another name", file_);
      write_file(file_, text);
    }
    if (file_.empty() || json) fmt::print("{}", text);
    return success;
  }

  std::string name_;
  std::string file_;
};

class Presets final : public Command {
  void declare(Options& /*options*/) override {}

  Status run() override {
    Json all = Json::array();
    for (const Preset& preset : presets()) {
      all.push_back({{"name", preset.name}, {"kind", preset.kind}, {"summary", preset.summary}});
      if (!json) fmt::print("{:<18} {:<12} {}\n", preset.name, preset.kind, preset.summary);
    }
    if (json) print_json({{"presets", all}});
    return success;
  }
};

class Schema final : public Command {
  void declare(Options& options) override {
    options.text("kind", "KIND", kind_, "A kind, such as river", Need::required);
    options.flag("--markdown", markdown_, "Print the reference page instead");
  }

  Status run() override {
    fmt::print("{}", markdown_ && !json ? reference(kind_) : schema(kind_));
    return success;
  }

  std::string kind_;
  bool markdown_ = false;
};

const Enrol<Validate> validate_command("validate", "Read a recipe and its inputs without baking");
const Enrol<New> new_command("new", "Print a preset as a recipe to start from");
const Enrol<Presets> presets_command("presets", "List the built-in recipes");
const Enrol<Schema> schema_command("schema", "Print a kind's JSON Schema");

}  // namespace
}  // namespace riffle::cli
