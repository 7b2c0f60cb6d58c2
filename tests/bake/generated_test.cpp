#include <riffle/recipe.hpp>

#include "formats/file.hpp"
#include "support/workspace.hpp"

namespace riffle::test {

TEST_CASE("schemas and reference pages are current (scripts/generate rewrites them)") {
  for (const std::string& kind : kind_names()) {
    CHECK_MESSAGE((read_file(source_folder() / "schemas" / (kind + ".schema.json")) == schema(kind)), kind);
    CHECK_MESSAGE((read_file(source_folder() / "docs" / "reference" / (kind + ".md")) == reference(kind)), kind);
  }
}

TEST_CASE("every preset starts a recipe that is valid and the same as the preset") {
  const Workspace here;
  for (const Preset& preset : presets()) {
    here.ok("riffle new " + preset.name + " -o " + preset.name + ".json");
    CHECK(here.ok("riffle bake --dry-run -o out " + preset.name + ".json") ==
          here.ok("riffle bake --dry-run -o out " + preset.name));
  }
  CHECK_FALSE(std::filesystem::exists(here / "out"));
  here.refuses("riffle new rapids -o rapids.json", {"exists"});
}

}  // namespace riffle::test
