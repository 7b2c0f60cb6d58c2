#include <atomic>
#include <mutex>
#include <thread>

#include "bake/batch/budget.hpp"
#include "core/parallel.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

std::string batch(const std::string& keys) {
  return R"({"kind": "batch", "defaults": {"kind": "ripples", "resolution": 32, "outputs": ["normal"],
             "loop": {"frames": 4}}, )" +
         keys + "}";
}

}  // namespace

TEST_CASE("a batch's job has the bytes of the same recipe baked alone, wherever each path was written") {
  const Workspace here;
  small_river(here);
  here.write("rivers/a.json", R"({"kind": "river", "edges": {"west": {"discharge": 12}}, "seed": 5,
    "obstacles": [{"path": "../rock.obj", "up": "z", "position": [50, 12, 0]}]})");
  here.write("sets/all/batch.json", R"({"kind": "batch", "outputs": ["depth"],
    "defaults": {"terrain": {"path": "../../terrain.asc"}, "seed": 1, "roughness": 0.05},
    "jobs": {"file": "../../rivers/a.json", "changed": {"recipe": "../../rivers/a.json", "roughness": 0.02}}})");
  here.ok("riffle bake sets/all/batch.json -o out --set cell_size=1 --set jobs.file.seed=6 && riffle check out");
  const std::string alone =
      R"(riffle bake rivers/a.json -o alone --set terrain.path=terrain.asc --set cell_size=1 --set 'outputs=["depth"]')";
  here.ok(alone + " --set roughness=0.05 --set seed=6");
  CHECK(here.snapshot("out/file") == here.snapshot("alone"));
  here.ok(alone + " --set roughness=0.02");
  CHECK(here.snapshot("out/changed") == here.snapshot("alone"));
  here.ok("riffle bake sets/all/batch.json -o out --depfile out.d --set jobs.more=rivers/a.json");
  for (const char* input : {"batch.json", "a.json", "terrain.asc", "rock.obj"})
    CHECK(here.read("out.d").find(input) != std::string::npos);
}

TEST_CASE("a sweep bakes every combination, and a smaller one removes only what Riffle wrote") {
  const Workspace here;
  here.bake(batch(R"("jobs": {"a": {}, "b": {"sweep": {"wind": {"speed": [1.5]}}}},
                     "sweep": {"seed": [1, 2], "layout": ["sequence", "atlas"]})"));
  CHECK(here.ok("ls out | xargs") ==
        "a_seed-1_layout-atlas a_seed-1_layout-sequence a_seed-2_layout-atlas a_seed-2_layout-sequence "
        "b_seed-1_layout-atlas_speed-1.5 b_seed-1_layout-sequence_speed-1.5 "
        "b_seed-2_layout-atlas_speed-1.5 b_seed-2_layout-sequence_speed-1.5 "
        "contact_sheet.png index.html index.json manifest.json\n");
  CHECK(here.number("/recipe/seed", "out/a_seed-2_layout-atlas") == 2);
  CHECK(here.number("/recipe/wind/speed", "out/b_seed-1_layout-atlas_speed-1.5") == 1.5);
  here.write("index.py", R"(import json, os
from PIL import Image
jobs = json.load(open("out/index.json"))["jobs"]
assert len(jobs) == 8 and jobs[3]["parameters"] == {"seed": 2, "layout": "atlas"}
tiles = []
for job in jobs:
    assert os.path.isfile("out/" + job["manifest"])
    x, y, width, height = job["thumbnail"]["rectangle"]
    tiles.append(Image.open("out/" + job["thumbnail"]["file"]).crop((x, y, x + width, y + height)).tobytes())
assert tiles[0] == tiles[1] != tiles[2] == tiles[3]
)");
  here.ok("/usr/bin/python3 index.py");
  CHECK(here.ok("riffle bake recipe.json -o out") == "out is up to date\n");
  CHECK(here.ok("rm out/a_seed-1_layout-atlas/normal.exr; riffle bake recipe.json -o out")
            .find("1 baked, 7 up to date") != std::string::npos);

  here.write("out/a_seed-2_layout-atlas/notes.txt", "mine");
  here.ok("riffle bake recipe.json -o out --set 'sweep.seed=[1]' --set jobs.b=null && riffle check out");
  CHECK(here.ok("cd out && ls -dA */ *seed-2*/* | xargs") ==
        "a_seed-1_layout-atlas/ a_seed-1_layout-sequence/ a_seed-2_layout-atlas/ a_seed-2_layout-atlas/notes.txt\n");
  here.refuses("riffle bake recipe.json -o out --set seed=3", {"sweeps it"});
}

TEST_CASE("a failed job stops no other, and the summary, the index and check name it") {
  const Workspace here;
  here.bake(batch(R"("jobs": {"old": {}})"));
  here.write("recipe.json",
             batch(R"("jobs": {"typo": {"sede": 1}, "good": {}, "absent": "no.json", "nested": {"kind": "batch"}})"));
  const Run run = here.run("riffle bake recipe.json -o out");
  CHECK(run.status == 2);
  CHECK(run.out.find("1 baked, 0 up to date, 3 failed\n  failed: typo\n  failed: absent\n  failed: nested") !=
        std::string::npos);
  CHECK(run.err.find("did you mean \"seed\"") != std::string::npos);
  here.ok("riffle check out/good && riffle check out/old && grep typo out/index.json | grep failed");
  here.refuses("riffle check out", {"typo: it failed", "absent: it failed"}, 1);
  here.refuses("riffle validate recipe.json", {"\"typo\"", "no.json", "another batch"});
  here.bake(batch(R"("jobs": {"good": {}})"));
  CHECK_FALSE(std::filesystem::exists(here / "out/old"));
  here.ok("riffle check out && rm out/good/normal_0001.exr");
  here.refuses("riffle check out", {"good: normal", "missing"}, 1);
}

TEST_CASE("a batch's own faults are refused before any job starts") {
  const Workspace here;
  const auto refuses = [&](const std::string& keys, const std::string& word) {
    here.write("recipe.json", batch(keys));
    here.refuses("riffle bake recipe.json -o deep/out", {word});
  };
  for (const std::string name : {"../up", "/tmp/up", "..", ".", "", "a/b", "a\\\\b", ".riffle", "a\\u0000b", "a\\nb"})
    refuses(R"("jobs": {"first": {}, ")" + name + R"(": {}})", "cannot name a folder");
  refuses(R"("jobs": {"a": {}}, "sweep": {"../../up": [1]})", "cannot name a folder");
  refuses(R"("jobs": {"Index.html": {}})", "library's own");
  refuses(R"("jobs": {"a": {}, "A": {}})", "share the folder");
  refuses(R"("jobs": {"a": 3})", "jobs.a");
  refuses(R"("job": {})", "did you mean \"jobs\"");
  refuses(R"("jobs": {})", "jobs: missing");
  refuses(R"("jobs": {"a": {}}, "sweep": {"seed": []})", "sweep.seed");
  refuses(R"("jobs": {"a": {}}, "memory": "4G")", "memory");
  std::string huge;
  for (const char key : std::string("abcdefghijkl"))
    huge += fmt::format(R"("{}": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], )", key);
  refuses(R"("sweep": {)" + huge + R"("seed": [1]})", "more than 100000 jobs");
  CHECK_FALSE(std::filesystem::exists(here / "deep"));

  here.write("recipe.json", batch(R"("jobs": {"link": {}})"));
  here.refuses("mkdir out elsewhere && ln -s ../elsewhere out/link && riffle bake recipe.json -o out", {"is a link"});
  CHECK(std::filesystem::is_empty(here / "elsewhere"));
}

TEST_CASE("names stay text in the index, and in diff's HTML and XML") {
  const Workspace here;
  here.write("recipe.json",
             batch(R"("jobs": {"<img src=x onerror=alert(1)> \"a\" & 'b' #?%41 ]]> é": {}, "javascript:x": {}})"));
  here.ok("riffle bake recipe.json -o a && riffle bake recipe.json -o '<b>' --set seed=1");
  here.refuses("riffle diff a '<b>' --html diff.html --junit diff.xml", {"normal"}, 1);
  here.write("read.py", R"(import html.parser, json, os, urllib.parse, xml.etree.ElementTree as xml
names = list(json.load(open("recipe.json"))["jobs"])
class Page(html.parser.HTMLParser):
    text = ""
    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert tag not in ("script", "b") and "onerror" not in attributes
        if not attributes.get("href", "#").startswith("#"):
            url = urllib.parse.urlparse(attributes["href"])
            assert not url.scheme and os.path.isfile("a/" + urllib.parse.unquote(url.path))
    def handle_data(self, data):
        self.text += data
for file in "a/index.html", "diff.html":
    page = Page()
    page.feed(open(file).read())
    assert all(name in page.text for name in names)
assert {case.get("classname") for case in xml.parse("diff.xml").iter("testcase")} == set(names)
)");
  here.ok("/usr/bin/python3 read.py");
}

TEST_CASE("jobs share one memory budget: they overlap where they fit, and never pass it") {
  for (const double bytes : {100.0, 1000.0}) {
    std::atomic<int> taken = 0;
    std::atomic<int> most = 0;
    std::vector<int> finished(60);
    std::mutex mutex;
    with_threads(4, [&] {
      run_under_budget(60, {bytes, true, 4}, [&](int index, const MemoryClaim& claim) {
        const int size = index % 7 == 0 ? 90 : 40;
        claim(10);
        claim(size - 10);
        {
          const std::lock_guard lock(mutex);
          most = std::max<int>(most, taken += size);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        taken -= size;
        ++finished[index];
      });
    });
    CHECK(finished == std::vector(60, 1));
    CHECK((most <= 100) == (bytes == 100));
  }
  const Workspace here;
  here.write("recipe.json", batch(R"("jobs": {"small": {}, "large": {"resolution": 2048}}, "memory": 0.05)"));
  here.refuses("riffle bake recipe.json -o out", {"\"large\"", "budget is 50 MB"});
  here.ok("riffle check out/small");
}

TEST_CASE("the libraries hold every rain kind at three strengths, and four rivers") {
  const Workspace here;
  const std::string rain = here.ok("riffle bake rain-library -o out --dry-run");
  for (const std::string kind : {"ripples", "rings", "splashes", "streaks", "rainfall", "puddles", "glass"}) {
    for (const char* strength : {"-drizzle", "-rain", "-downpour"})
      CHECK(rain.find(kind + strength + "/preview.png") != std::string::npos);
  }
  here.ok(R"(riffle bake river-library -o out --draft --set 'outputs=["flow", "depth"]' && riffle check out)");
  CHECK(here.number("/report/jobs") == 12);
  CHECK(here.number("/report/outflow", "out/rapids_discharge-30") == doctest::Approx(30).epsilon(0.05));
}

}  // namespace riffle::test
