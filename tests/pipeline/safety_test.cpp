#include <random>

#include "support/terrain.hpp"

namespace riffle::test {
namespace {

constexpr const char* sea =
    R"({"kind": "waves", "resolution": 32, "loop": {"frames": 6}, "outputs": ["displacement", "normal"]})";
constexpr const char* library =
    R"({"kind": "batch", "jobs": {"a": "sea.json", "b": {"kind": "ripples", "resolution": 32, "outputs": ["spots"]}}})";
constexpr const char* bake_old = "riffle bake recipe.json -o out";
constexpr const char* bake_new = "riffle bake recipe.json -o out --set seed=1 --set loop.frames=5";

/// Leaves the bakes `old` and `new`, each with a stranger's file in it.
void prepare(const Workspace& here, const std::string& recipe) {
  here.write("sea.json", sea);
  here.write("recipe.json", recipe);
  for (const auto& [command, folder] : {std::pair(bake_old, "old"), std::pair(bake_new, "new")}) {
    here.write("out/normal_9999.exr", "a stranger's");
    here.ok(fmt::format("{} && rm -rf {} && mv out {}", command, folder, folder));
  }
}

bool holds(const Workspace& here, const std::string& bake) {
  return here.run("diff -r -x .riffle out " + bake).status == 0;
}

/// Whatever stopped a bake over `old`, the folder is whole or says that it is not, and the next bake repairs it.
/// Returns whether it was whole.
bool require_repairable(const Workspace& here) {
  const Run audit = here.run("riffle check out");
  INFO(audit.out, audit.err);
  if (audit.status == 0) CHECK((holds(here, "old") || holds(here, "new")));
  if (audit.status != 0)
    CHECK((audit.status == 1 &&
           (audit.out.find("incomplete") != std::string::npos || audit.out.find("failed") != std::string::npos)));
  here.ok(bake_new);
  CHECK(holds(here, "new"));
  return audit.status == 0;
}

}  // namespace

TEST_CASE("a bake or a batch that is killed at random moments is whole or incomplete, and is repaired") {
  const Workspace here;
  std::mt19937 random(doctest::getContextOptions()->rand_seed);
  for (const char* recipe : {sea, library}) {
    prepare(here, recipe);
    // A moment is a count of one system call, so the kills fall inside the bake on a machine of any speed.
    const std::string trace =
        fmt::format("rm -rf out && cp -r old out && strace -fo trace {{}} {} --threads 1", bake_new);
    here.ok(fmt::format(fmt::runtime(trace), ""));
    int incomplete = 0;
    for (const char* call : {"rename", "openat", "write", "unlink"}) {
      const int calls = std::stoi(here.ok(fmt::format("grep -cE ' {}[a-z2]*\\(' trace", call)));
      for (int round = 0; round < 5; ++round) {
        const std::string inject =
            fmt::format("-o /dev/null -e inject=/^{}:signal=KILL:when={}", call, 1 + random() % calls);
        INFO(inject);
        static_cast<void>(
            here.run(fmt::format(fmt::runtime(trace), inject) + (round % 2 == 0 ? "" : "; rm -rf out/.riffle")));
        incomplete += require_repairable(here) ? 0 : 1;
      }
    }
    CHECK(incomplete > 0);
  }
}

TEST_CASE("a disk that fills at any write leaves the earlier bake, or the new one whole") {
  const Workspace here;
  prepare(here, sea);
  int failures = 0;
  for (int write = 1; write < 200; ++write) {
    // Only writes to the bake's files fail, so that the message gets out.
    const Run run = here.run(
        fmt::format("rm -rf out && cp -r old out && strace -fo trace $(for file in $(ls new) .complete .incomplete "
                    ".stage; do echo -P "
                    "$PWD/out/.riffle/staging/$file; done) -e inject=/write:error=ENOSPC:when={}+ {} --threads 1",
                    write, bake_new));
    INFO(write, run.err);
    if (run.status == 0) break;
    ++failures;
    CHECK(run.status == 3);
    CHECK(run.err.find("cannot be written") != std::string::npos);
    CHECK(holds(here, "old"));
  }
  CHECK(failures >= 10);
  CHECK(holds(here, "new"));
  here.ok("riffle check out");
}

TEST_CASE("on a real disk that is full, a bake is refused and nothing is lost") {
  const Workspace here;
  if (here.run("mkdir out && unshare -rm mount -t tmpfs none out").status != 0)
    return fmt::print("SKIPPED: this user cannot mount a small disk\n");
  for (const char* recipe : {sea, library}) {
    prepare(here, recipe);
    here.write("fill.sh", fmt::format(R"(mkdir -p out && mount -t tmpfs -o size=4m none out && cp -r old/. out || exit 9
for free in 0 20 60; do
  cat /dev/zero >out/.filler 2>/dev/null; truncate -s -${{free}}K out/.filler
  {0}; [ $? = 3 ] && diff -r -x .riffle -x .filler old out || exit 1
done
rm out/.filler && {0} && diff -r -x .riffle new out)",
                                      bake_new));
    here.ok("unshare -rm sh fill.sh");
  }
}

TEST_CASE("bakes, shards and batches that race into one folder leave one of them whole") {
  const Workspace here;
  for (const char* recipe : {sea, library}) {
    prepare(here, recipe);
    for (int round = 0; round < 6; ++round) {
      here.ok(
          fmt::format("rm -rf out && mkdir out && cp old/normal_9999.exr out && {{ {0} & a=$!; {1} & b=$!; {0} && wait "
                      "$a && wait $b; }}",
                      bake_old, bake_new));
      CHECK(require_repairable(here));
    }
    here.ok(fmt::format("{0} --shard 1/2 & a=$!; {1} --force & b=$!; {0} --shard 2/2 && wait $a && wait $b", bake_old,
                        bake_new));
    require_repairable(here);
  }
}

TEST_CASE("Ctrl-C stops a bake or a batch within a second, and the earlier bake stays") {
  const Workspace here;
  for (const char* recipe : {sea, library}) {
    prepare(here, recipe);
    // The bake would take minutes. Status 130 is a death by SIGINT, and 137 one by the SIGKILL a second later.
    const Run run = here.run(
        "rm -rf out && cp -r old out && timeout --preserve-status -s INT -k 1 0.4 riffle bake recipe.json -o out " +
        std::string("--set loop.frames=9000 --set ") +
        (recipe == sea ? "resolution=128" : "jobs.a.resolution=128 --threads 1"));
    CHECK(run.status == 130);
    CHECK(holds(here, "old"));
    here.ok(std::string(bake_new) + " && ! find out | grep staging");
  }
}

}  // namespace riffle::test
