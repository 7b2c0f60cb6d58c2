#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "commands.hpp"
#include "core/machine.hpp"

namespace riffle::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "riffle " RIFFLE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Exit status: 0 success, 1 a difference was found, 2 bad usage or input, 3 the environment failed.");

    CLI::App& bake = add("bake", "Bake a recipe or a preset into a folder", run_bake);
    add_recipe(bake)->required();
    bake.add_option("-o,--output", arguments_.path, "The folder to bake into")->required();
    bake.add_flag("--dry-run", arguments_.bake.dry_run, "List the files and the most that they can take");
    bake.add_flag("--force")->description("Bake afresh, as every bake does; it never overwrites more");
    const auto choose = [this](const std::string& name) {
      arguments_.bake.backend = name == "gpu" ? Backend::gpu : Backend::cpu;
    };
    bake.add_option_function<std::string>("--backend", choose, "Where the simulation runs; cpu by default")
        ->check(CLI::IsMember({"cpu", "gpu"}));
    add_processor(bake);

    CLI::App& verify = add("verify", "Run every stage on the CPU and on the GPU, and compare them", run_verify);
    add_recipe(verify);
    verify.add_flag("--all", arguments_.all, "Verify every preset");
    verify.add_option("--heat-maps", arguments_.path, "A folder for a picture of each stage's error");
    add_processor(verify);

    add("check", "Audit a bake: files, values, seams, loops and patch bounds", run_check)
        .add_option("folder", arguments_.path, "A bake")
        ->required();
    add_recipe(add("validate", "Read a recipe and its inputs without baking", run_validate))->required();

    CLI::App& start = add("new", "Print a preset as a recipe to start from", run_new);
    start.add_option("preset", arguments_.name, "A preset's name")->required();
    start.add_option("-o,--output", arguments_.path, "Write it to this new file");

    add("presets", "List the built-in recipes", run_presets);

    CLI::App& schema = add("schema", "Print a kind's JSON Schema", run_schema);
    schema.add_option("kind", arguments_.name, "A kind, such as river")->required();
    schema.add_flag("--markdown", arguments_.markdown, "Print the reference page instead");
  }

  Status run(int count, char** words) {
    try {
      app_.parse(count, words);
      if (command_ == nullptr) throw CLI::ValidationError("name a command");
      const Status status = command_(arguments_);
      if (std::fflush(stdout) != 0) throw Error(Cause::environment, "the result could not be written to stdout");
      return status;
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return success;
    } catch (const CLI::ParseError& error) {
      return report_failure(arguments_, {Cause::input, std::string(error.what()) + "; see riffle --help"});
    } catch (const Error& error) {
      return report_failure(arguments_, error);
    } catch (const std::bad_alloc&) {
      return report_failure(arguments_, {Cause::environment, "out of memory"});
    } catch (const std::exception& error) {
      return report_failure(arguments_, {Cause::environment, error.what()});
    }
  }

 private:
  using Command = Status (*)(const Arguments&);

  CLI::App& add(const char* name, const char* help, Command command) {
    CLI::App& sub = *app_.add_subcommand(name, help);
    sub.add_flag("--json", arguments_.json, "Print the result as one JSON document");
    sub.callback([this, command] { command_ = command; });
    return sub;
  }

  CLI::Option* add_recipe(CLI::App& sub) {
    const auto keep = [this](const CLI::results_t& texts) { return arguments_.recipe.overrides = texts, true; };
    sub.add_option("--set", keep, "Change one key, as key.0.path=JSON; repeatable")->type_name("KEY=VALUE")->take_all();
    return sub.add_option("recipe", arguments_.recipe.source, "A recipe file, or a preset's name");
  }

  void add_processor(CLI::App& sub) {
    sub.add_option("--threads", arguments_.bake.threads, "Threads to use; every core by default")
        ->check(CLI::Range(1, 1024));
    sub.add_option("--device", arguments_.bake.device.name, "A Vulkan device, by index or part of its name");
    sub.add_flag("--validation", arguments_.bake.device.validate, "Run under Vulkan's validation layers");
    sub.add_flag_callback(
        "--no-avx512", [] { limit_to_avx2(true); }, "Keep to AVX2; the result is the same");
  }

  CLI::App app_{"Riffle simulates water offline and bakes it for games and simulators.", "riffle"};
  Arguments arguments_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace riffle::cli

int main(int count, char** words) try {
  // Frames come and go by the thousand; kept in the heap, their memory is not faulted in afresh each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  // A file-size limit is then a write error like a full disk, and not the end of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return riffle::cli::CommandLine().run(count, words);
} catch (...) {
  return riffle::cli::environment_failed;
}
