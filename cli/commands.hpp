#pragma once

#include <riffle/bake.hpp>
#include <string>

// Each command prints its result on stdout and returns the exit status.
namespace riffle::cli {

enum Status { success = 0, differs = 1, bad_input = 2, environment_failed = 3 };

struct Arguments {
  bool json = false;
  Recipe recipe;
  std::string name;  // of a kind or a preset
  std::string path;  // a folder or a file, as the command says
  BakeOptions bake;
  bool markdown = false;
  bool all = false;
};

Status run_bake(const Arguments& arguments);
Status run_verify(const Arguments& arguments);
Status run_check(const Arguments& arguments);
Status run_validate(const Arguments& arguments);
Status run_new(const Arguments& arguments);
Status run_presets(const Arguments& arguments);
Status run_schema(const Arguments& arguments);

/// Prints a failure on stderr, and with `--json` on stdout too.
Status report_failure(const Arguments& arguments, const Error& error);

}  // namespace riffle::cli
