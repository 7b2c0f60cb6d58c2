#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <string>

namespace riffle::cli {

inline std::string roff(const std::string& text) {
  return "\\&" + CLI::detail::find_and_replace(CLI::detail::find_and_replace(text, "\\", "\\e"), "-", "\\-");
}

/// The manual page, from the same declarations as `--help`.
inline std::string manual_of(const CLI::App& app) {
  std::string page = fmt::format(R"(.TH RIFFLE 1 "" "{}" "User Commands"
.nh
.ad l
.SH NAME
riffle \- simulate water and rain offline, and bake them for games
.SH SYNOPSIS
.B riffle
.I command
.RI [ options ]
.SH DESCRIPTION
{}
A recipe is a JSON file, or the name of a preset.
A bake is a folder of textures, with a manifest.json that describes them.
Results go to stdout, and messages to stderr.
.SH COMMANDS
Every command takes \fB\-\-json\fR, which prints its result as one JSON document, and \fB\-\-help\fR.
)",
                                 app.version(), roff(app.get_description()));
  for (const CLI::App* command : app.get_subcommands({})) {
    std::string usage = "riffle " + command->get_name();
    std::string options;
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_name() == "--help" || option->get_name() == "--json") continue;
      const std::string shape = option->get_expected() == 0 ? "" : CLI::detail::trim_copy(option->get_type_name(), ":");
      if (option->get_positional()) usage += option->get_required() ? " " + shape : " [" + shape + "]";
      const std::string names = option->get_positional() ? "" : option->get_name(false, true) + " ";
      options +=
          fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}{}.\n", roff(names), roff(shape), roff(option->get_description()),
                      option->get_required() && !option->get_positional() ? "; required" : "");
    }
    page += fmt::format(".SS \"{}\"\n{}.\n{}", roff(usage), roff(command->get_description()), options);
  }
  return page + R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A comparison or an audit found a difference.
.TP
.B 2
Bad usage, recipe or input.
.TP
.B 3
The environment failed: disk, permissions, or no Vulkan device.
.SH EXAMPLES
.nf
riffle bake rapids \-o out/rapids
riffle fingerprint out/rapids \-o rapids.fingerprint.json
riffle diff rapids.fingerprint.json out/rapids \-\-html report.html
.fi
.SH SEE ALSO
\fBriffle\-slurm \-\-help\fR, and the manual in share/doc/riffle under the installation's prefix.
)";
}

}  // namespace riffle::cli
