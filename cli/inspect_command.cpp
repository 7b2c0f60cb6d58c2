#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <riffle/inspect.hpp>

#include "command.hpp"

namespace riffle::cli {
namespace {

class Inspect final : public Command {
  void declare(Options& options) override {
    options.text("file", "FILE", file_, "A heightmap, image, mesh, VDB, CSV or recipe", Need::required);
    options.text("--raw", "JSON", raw_, R"(A RAW file's layout, as in a recipe: {"size": [1009, 505]})");
  }

  Status run() override {
    const Json found = Json::parse(inspect(file_, raw_));
    if (json) return print_json(found), success;
    const auto shown = [](const Json& value) {
      return value.is_string() ? value.get<std::string>() : value.is_null() ? "none" : value.dump();
    };
    for (const auto& item : found.items()) {
      const Json& value = item.value();
      const bool is_list = value.is_array() && (value.empty() || value[0].is_object() || item.key() == "assumed" ||
                                                item.key() == "needs" || item.key() == "notes");
      for (const Json& line : is_list ? value : Json::array({value})) fmt::print("{:<15}{}\n", item.key(), shown(line));
    }
    return success;
  }

  std::string file_;
  std::string raw_ = "{}";
};

const Enrol<Inspect> inspect_command("inspect", "Show how an input file is understood");

}  // namespace
}  // namespace riffle::cli
