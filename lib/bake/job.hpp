#pragma once

#include <memory>
#include <riffle/progress.hpp>

#include "bake/output.hpp"
#include "bake/stage_cache.hpp"

namespace riffle {

class Compute;

/// What a running job reads from and reports to.
struct Context {
  Sink& sink;
  Compute& compute;
  Progress progress;
  Json& details;  // the kind's own sections of the manifest, `report` among them
  StageCache cache = {};
};

/// One recipe of one kind: its settings, then its inputs, then its work.
class Job {
 public:
  explicit Job(CommonSettings settings) : common(std::move(settings)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  void describe(Fields& fields) {
    common.describe(fields);
    describe_own(fields);
  }

  /// Reads the inputs, refuses whatever can be refused without simulating, and fills in the settings left open.
  virtual Plan prepare() = 0;
  virtual void run(Context& context) = 0;

  CommonSettings common;
  std::vector<InputPath> inputs;
  std::vector<std::string> notes;  // for the recipe's author
  bool draft = false;              // set before `prepare`: be coarse and quick
  /// Set by `prepare` where no frame needs those before it, so that a shard computes only its own.
  bool frames_stand_alone = false;

 protected:
  virtual void describe_own(Fields& fields) = 0;
};

struct Kind {
  std::string_view name;
  std::unique_ptr<Job> (*make_job)();
  /// Removes from a preset what the user's own keys make meaningless. May be null.
  void (*adapt_preset)(const Json& own, Json& preset);
};

std::span<const Kind> kinds();
const Kind& find_kind(std::string_view name);

}  // namespace riffle
