#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "command.hpp"
#include "core/fail.hpp"
#include "manual.hpp"

namespace riffle::cli {
namespace {

std::vector<double> parse_numbers(const std::string& names, const std::string& shape, const std::string& text) {
  const std::vector<std::string> parts = CLI::detail::split(text, ',');
  std::vector<double> values;
  for (const std::string& part : parts) {
    if (double value = 0; CLI::detail::lexical_cast(part, value) && std::isfinite(value)) values.push_back(value);
  }
  if (values.size() != parts.size() || values.size() != CLI::detail::split(shape, ',').size())
    fail_input("{}: \"{:.60}\" is not allowed; expected {}, in finite numbers", names, text, shape);
  return values;
}

class Parser final : public Options {
 public:
  explicit Parser(CLI::App& app) : app_(app) {}

  void flag(const char* names, bool& value, const char* help) override { app_.add_flag(names, value, help); }
  void flag(const char* names, const std::function<void()>& act, const char* help) override {
    app_.add_flag_callback(names, act, help);
  }
  void text(const char* names, const char* shape, std::string& value, const char* help, Need need) override {
    app_.add_option(names, value, help)->type_name(shape)->required(need == Need::required);
  }
  void texts(const char* names, const char* shape, std::vector<std::string>& values, const char* help) override {
    const auto keep = [&values](const CLI::results_t& given) { return values = given, true; };
    app_.add_option(names, keep, help)->type_name(shape)->take_all()->allow_extra_args(*names != '-');
  }
  void choice(const char* names, std::string& value, const std::vector<std::string>& allowed,
              const char* help) override {
    app_.add_option(names, value, help)->type_name("")->check(CLI::IsMember(allowed));
  }
  void integer(const char* names, int& value, int least, int most, const char* help) override {
    app_.add_option(names, value, help)->type_name("N")->check(CLI::Range(least, most).description(""));
  }
  void number(const char* names, const char* shape, double& value, const char* help) override {
    const auto keep = [=, &value](const std::string& given) { value = parse_numbers(names, shape, given)[0]; };
    app_.add_option_function<std::string>(names, keep, help)->type_name(shape);
  }
  void numbers(const char* names, const char* shape, std::vector<double>& values, const char* help,
               Need need) override {
    const auto keep = [=, &values](const std::string& given) { values = parse_numbers(names, shape, given); };
    app_.add_option_function<std::string>(names, keep, help)->type_name(shape)->required(need == Need::required);
  }

 private:
  CLI::App& app_;
};

Status run(int count, char** words) {
  CLI::App app("Riffle simulates water offline and bakes it for games and simulators.", "riffle");
  app.set_version_flag("--version", "riffle " RIFFLE_VERSION);
  const auto print_manual = [&] {
    fmt::print("{}", manual_of(app));
    throw CLI::Success();
  };
  app.add_flag_callback("--man", print_manual, "Print the manual page, for man -l -");
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 success, 1 a difference was found, 2 bad usage or input, 3 the environment failed.");

  Command* chosen = nullptr;
  std::ranges::sort(commands(), {}, [](const Enrolled& one) { return std::string_view(one.name); });
  for (const Enrolled& one : commands()) {
    CLI::App& sub = *app.add_subcommand(one.name, one.help);
    Parser parser(sub);
    // First, so that it is known before any other option's value is refused.
    parser.flag("--json", one.command->json, "Print the result as one JSON document");
    one.command->declare(parser);
    sub.preparse_callback([&chosen, &one](std::size_t /*words*/) { chosen = one.command.get(); });
  }

  const auto fail = [&](const Error& error) { return report_failure(error, chosen != nullptr && chosen->json); };
  try {
    app.parse(count, words);
    if (chosen == nullptr) throw CLI::ValidationError("name a command");
    // Results go through stdio. OpenVDB logs to this stream, as when a file is newer than itself.
    std::cout.rdbuf(std::cerr.rdbuf());
    const Status status = chosen->run();
    if (std::fflush(stdout) != 0) fail_environment("the result could not be written to stdout");
    return status;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return success;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    return fail({Cause::input, fmt::format("{}; see riffle {}--help", error.what(),
                                           named.empty() ? "" : named[0]->get_name() + " ")});
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::bad_alloc&) {
    return fail({Cause::environment, "out of memory"});
  } catch (const std::exception& error) {
    return fail({Cause::environment, error.what()});
  }
}

}  // namespace
}  // namespace riffle::cli

int main(int count, char** words) try {
  // Frames come and go by the thousand; kept in the heap, their memory is not faulted in afresh each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  // A file-size limit is then a write error like a full disk, and not the end of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return riffle::cli::run(count, words);
} catch (...) {
  return riffle::cli::environment_failed;
}
