#include <fmt/core.h>

#include "support/workspace.hpp"

namespace riffle::test {

// Each was baked by the version that its folder names, and is never rewritten.
TEST_CASE("released bakes open whole, and their recipes still bake") {
  const Workspace here;
  here.ok("cp -r '" + (source_folder() / "tests/released/0.1.0").string() + "' old");
  for (const std::string kind : {"river", "waves", "ripples", "glass"}) {
    CAPTURE(kind);
    here.write("recipe.json", here.json("/recipe", "old/" + kind));
    here.ok(fmt::format("riffle check old/{0} && riffle bake recipe.json -o {0}", kind));
    // A river stops anywhere within its solver's tolerance.
    if (kind != "river") here.ok(fmt::format("riffle diff {0} old/{0}", kind));
  }
  CHECK(mean_of(here.image("depth", "river")[0]) ==
        doctest::Approx(mean_of(here.image("depth", "old/river")[0])).epsilon(0.01).scale(0));
  CHECK(here.ok("riffle probe old/river --at 40,24 --time 1").find("height: 10.06") != std::string::npos);
  here.ok("riffle patches old/river --eye 40,24,20 --mesh view.glb");
}

}  // namespace riffle::test
