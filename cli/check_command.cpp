#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "command.hpp"

namespace riffle::cli {
namespace {

class Check final : public Command {
  void declare(Options& options) override { options.text("folder", "DIR", folder_, "A bake", Need::required); }

  Status run() override {
    const std::vector<std::string> faults = check(folder_);
    if (json) {
      print_json({{"passed", faults.empty()}, {"faults", faults}});
    } else {
      for (const std::string& fault : faults) fmt::print("{}\n", fault);
      if (faults.empty()) fmt::print("{} is whole\n", folder_);
    }
    return faults.empty() ? success : differs;
  }

  std::string folder_;
};

const Enrol<Check> check_command("check", "Audit a bake: files, values, seams, loops and patch bounds");

}  // namespace
}  // namespace riffle::cli
