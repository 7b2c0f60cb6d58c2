#include "core/machine.hpp"

#include <hwy/targets.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/fail.hpp"

namespace riffle {
namespace {

thread_local const std::function<void(double)>* watcher = nullptr;

}  // namespace

double memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (double container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) limit = std::min(limit, container);
  if (rlimit process{}; getrlimit(RLIMIT_AS, &process) == 0) {
    limit = std::min(limit, static_cast<double>(process.rlim_cur));
  }
  return limit;
}

MemoryWatch::MemoryWatch(const std::function<void(double)>& claim) { watcher = &claim; }
MemoryWatch::~MemoryWatch() { watcher = nullptr; }

void require_memory(double bytes, std::string_view what, std::string_view mend) {
  if (const double limit = memory_limit(); !(bytes <= limit)) {
    fail_input("{} needs about {} of memory, and this machine has {}; {}", what, readable_size(bytes),
               readable_size(limit), mend);
  }
  if (watcher != nullptr) (*watcher)(bytes);
}

std::string readable_size(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.4g} TB", bytes);
}

void limit_to_avx2(bool limited) {
  // Better targets have lower bits.
  hwy::DisableTargets(limited ? HWY_AVX2 - 1 : 0);
}

std::string vector_instructions() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

}  // namespace riffle
