#include "command.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/machine.hpp"

namespace riffle::cli {

void Options::recipe(Recipe& value, Need need) {
  text("recipe", "RECIPE", value.source, "A recipe file, or a preset's name", need);
  texts("--set", "KEY=VALUE", value.overrides, "Change one key, as key.0.path=JSON; repeatable");
}

void Options::processor(int& threads, DeviceChoice& device) {
  integer("--threads", threads, 1, 1024, "Threads to use; every core by default");
  flag(
      "--no-avx512", [] { limit_to_avx2(true); }, "Keep to AVX2; the result is the same");
  text("--device", "NAME", device.name, "A Vulkan device, by index or part of its name");
  flag("--validation", device.validate, "Run under Vulkan's validation layers");
}

std::vector<Enrolled>& commands() {
  static std::vector<Enrolled> all;
  return all;
}

void print_json(const Json& result) { fmt::print("{}", format_json(result)); }

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "riffle: note: {}\n", note);
}

Status report_failure(const Error& error, bool json) {
  const Status status = error.cause() == Cause::input ? bad_input : environment_failed;
  fmt::print(stderr, "riffle: error: {}\n", error.what());
  if (json) print_json({{"error", {{"message", error.what()}, {"key", error.key()}, {"status", status}}}});
  return status;
}

}  // namespace riffle::cli
