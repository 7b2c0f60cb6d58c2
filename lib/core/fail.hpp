#pragma once

#include <fmt/core.h>

#include <riffle/error.hpp>
#include <string>
#include <utility>

namespace riffle {

template <class... Args>
[[noreturn]] void fail_input(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Cause::input, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_key(const std::string& key, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Cause::input, key + ": " + fmt::format(format, std::forward<Args>(args)...), key);
}

template <class... Args>
[[noreturn]] void fail_environment(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Cause::environment, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, and lays any input error that has no key yet at `key`.
template <class Work>
auto under_key(const std::string& key, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.cause() != Cause::input || !error.key().empty()) throw;
    fail_key(key, "{}", error.what());
  }
}

}  // namespace riffle
