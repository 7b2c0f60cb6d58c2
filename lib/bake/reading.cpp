#include "bake/reading.hpp"

#include <nlohmann/json.hpp>
#include <riffle/error.hpp>

#include "core/parallel.hpp"
#include "recipe/json.hpp"

namespace riffle {

void for_each_run(int frames, bool in_parallel, const std::function<void(int, int)>& read) {
  const int runs = in_parallel ? std::min(frames, 2 * thread_count()) : 1;
  const auto start = [&](int run) { return static_cast<int>(std::int64_t{frames} * run / runs); };
  // In order, so that the fault that is reported does not depend on the threads.
  std::vector<std::optional<std::string>> faults(runs);
  parallel_for(runs, [&](int run) { faults[run] = fault_in([&] { read(start(run), start(run + 1)); }); });
  for (const std::optional<std::string>& fault : faults) {
    if (fault) throw Error(Cause::input, *fault);
  }
}

std::optional<std::string> fault_in(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.cause() != Cause::input) throw;
    return error.what();
  } catch (const Json::exception& error) {
    return std::string("its description is damaged: ") + error.what();
  }
}

}  // namespace riffle
