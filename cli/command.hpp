#pragma once

#include <functional>
#include <memory>
#include <riffle/bake.hpp>
#include <string>
#include <vector>

#include "recipe/json.hpp"

// A command is a class in a file of its own, which ends by enrolling it:
//   const Enrol<Check> check_command("check", "Audit a bake");
namespace riffle::cli {

enum Status { success = 0, differs = 1, bad_input = 2, environment_failed = 3 };

enum class Need { optional, required };

/// Where a command declares its options. `names` is as "-o,--output"; a name without a dash is a positional argument.
class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  virtual ~Options() = default;

  virtual void flag(const char* names, bool& value, const char* help) = 0;
  virtual void flag(const char* names, const std::function<void()>& act, const char* help) = 0;
  /// `shape` stands for the value in the help, as "FILE".
  virtual void text(const char* names, const char* shape, std::string& value, const char* help,
                    Need need = Need::optional) = 0;
  /// The option may be repeated.
  virtual void texts(const char* names, const char* shape, std::vector<std::string>& values, const char* help) = 0;
  virtual void choice(const char* names, std::string& value, const std::vector<std::string>& allowed,
                      const char* help) = 0;
  virtual void integer(const char* names, int& value, int least, int most, const char* help) = 0;
  /// Only finite numbers are taken.
  virtual void number(const char* names, const char* shape, double& value, const char* help) = 0;
  /// As many finite numbers, between commas, as `shape` has parts: "X,Y,Z" takes three.
  virtual void numbers(const char* names, const char* shape, std::vector<double>& values, const char* help,
                       Need need = Need::optional) = 0;

  /// The positional RECIPE, and `--set`.
  void recipe(Recipe& value, Need need = Need::required);
  /// `--threads`, `--no-avx512`, `--device` and `--validation`.
  void processor(int& threads, DeviceChoice& device);
};

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;
  /// Prints the result on stdout. A failure is thrown as an `Error`.
  virtual Status run() = 0;

  bool json = false;  // every command has `--json`
};

struct Enrolled {
  const char* name;
  const char* help;
  std::unique_ptr<Command> command;
};

std::vector<Enrolled>& commands();

template <class Derived>
struct Enrol {
  Enrol(const char* name, const char* help) { commands().push_back({name, help, std::make_unique<Derived>()}); }
};

void print_json(const Json& result);

/// On stderr.
void print_notes(const std::vector<std::string>& notes);

/// Prints a failure on stderr, and with `json` on stdout too.
Status report_failure(const Error& error, bool json);

}  // namespace riffle::cli
