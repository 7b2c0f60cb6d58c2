"""Checks the manual against the program: its links, its recipes, and the commands of its `sh` blocks.

Usage: manual_test.py PROGRAM [--full]

The README and the tutorial run as they are written. The other pages bake drafts, unless --full is given.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
AS_WRITTEN = {README, ROOT / "docs/tutorial.md"}
BENCHMARKS = ROOT / "docs/performance.md"  # its commands take timings, which are no test's business
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
DRAFTING = """riffle() {
  if [[ $1 == bake && " $* " != *" --draft "* ]]; then set -- "$@" --draft; fi
  command riffle "$@"
}
"""


def blocks(page, *languages):
    return [text for language, text in FENCE.findall(page.read_text()) if language in languages]


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", re.sub(r"\]\([^)]*\)", "", prose(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link as it is written, with the file and the anchor that it names."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            yield link, (page.parent / name).resolve() if name else page, anchor


def check_links():
    linked = {README}
    for page in PAGES:
        for link, file, anchor in links(page):
            if file != page:
                linked.add(file)
            if not file.exists() or (anchor and anchor not in anchors(file)):
                yield page, f"{link} leads nowhere"
    for file in ROOT.glob("docs/**/*.*"):
        if file not in linked:
            yield file, "no page links to it"


def check_command_table():
    page = ROOT / "docs/recipes.md"
    usage = subprocess.run(["riffle", "--help"], capture_output=True, text=True, check=True).stdout
    commands = set(re.findall(r"^  ([a-z]+)  ", usage, re.M))
    listed = set(re.findall(r"^\| `riffle (\w+)", page.read_text(), re.M))
    if commands != listed:
        yield page, f"the table and the program differ in {sorted(commands ^ listed)}"


def check_recipes(folder):
    """A block that begins with a key is part of a river. Keys are checked before files, which may be made up."""
    for page in PAGES:
        for text in blocks(page, "json", "jsonc"):
            if text.startswith('"'):
                text = '{"kind": "river", "base_mesh": {"path": "any.glb", "speed": 1},\n' + text + "}"
            if '"kind"' not in text and '"preset"' not in text:
                continue
            (folder / "recipe.json").write_text(text)
            result = subprocess.run(["riffle", "validate", "recipe.json"], cwd=folder, capture_output=True, text=True)
            if result.returncode != 0 and not re.search("No such file|no file has such a name", result.stderr):
                yield page, f"this recipe is refused:\n{text}\n{result.stderr}"


def check_commands(folder, full):
    """Each page has a shell and a folder of its own, so none leans on another."""
    for page in PAGES:
        script = "".join(blocks(page, "sh"))
        if not script or page == BENCHMARKS:
            continue
        scratch = folder / "page"
        shutil.copytree(ROOT / "examples", scratch / "examples")
        prelude = "" if full or page in AS_WRITTEN else DRAFTING
        started = time.monotonic()
        result = subprocess.run(["bash", "-euo", "pipefail", "-vc", prelude + script], cwd=scratch, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        print(f"{time.monotonic() - started:5.1f} s  {page.relative_to(ROOT)}", flush=True)
        if result.returncode != 0:
            yield page, f"a command failed with status {result.returncode}:\n{result.stdout[-3000:]}"
        elif page.name == "tutorial.md" and "\nthe change was caught\n" not in result.stdout:
            yield page, "the fingerprint missed the change"
        shutil.rmtree(scratch)


def main():
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        faults = [*check_links(), *check_command_table(), *check_recipes(folder),
                  *check_commands(folder, "--full" in sys.argv)]
    for file, fault in faults:
        print(f"{file.relative_to(ROOT)}: {fault}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
