#!/usr/bin/python3
"""Bakes each recipe of bases.json with every number of its schema at either bound, and every list at its longest.

Each must give a bake that `riffle check` passes, or a refusal with status 2, within a cap on memory and processor time.
"""

import argparse
import copy
import json
import os
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# At their upper bounds these ask for gigabytes of images, so those bakes are only planned.
SIZES = ("resolution", "frames")


def write_inputs(folder, riffle):
    rows = [[-0.01 * x + 0.04 * (y - 7.5) ** 2 for x in range(32)] for y in range(16)]
    header = "ncols 32\nnrows 16\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    square = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    files = {
        "valley.asc": header + "\n".join(" ".join(f"{z:.4f}" for z in row) for row in rows),
        "rock.obj": "".join("".join(f"v {x} {y} {z}\n" for x, y in square) + "f -4 -3 -2 -1\n" for z in (-1, 2)),
        "strip.obj": "".join(f"v {15 * x} {3 * y} {-0.1 * x} 1 0.5 0.5\n" for x, y in square) + "f 1 2 3 4\n",
        "rocks.csv": "x,y,z,mass\n12,8,0,5\n20,6,0,5\n",
        "colour.ppm": "P3 2 2 255 192 128 0 180 140 0 170 120 0 192 128 0\n",
        "grey.pgm": "P2 2 2 255 51 90 120 200\n",
        "water.json": json.dumps({"kind": "river", "terrain": {"path": "valley.asc"},
                                  "edges": {"west": {"discharge": 8}}, "outputs": ["volume"]}),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "valley.r16").write_bytes(b"".join(struct.pack("<H", int((z + 1) * 10922)) for row in rows for z in row))
    subprocess.run([riffle, "bake", "water.json", "-o", "water"], cwd=folder, check=True, capture_output=True)


def lengthened(items, length):
    """Copies of the last item, later in time if it has one, and a little further east if it has a place."""
    longer = copy.deepcopy(items + [items[-1]] * (length - len(items)))
    for index in range(len(items), length):
        item = longer[index] = copy.deepcopy(items[-1])
        place = item.get("position") if isinstance(item, dict) else item
        if isinstance(place, list):
            place[0] += 2 * index / length
        if isinstance(item, dict) and "time" in item:
            item["time"] += index / length
    return longer


def variants(schema, value, key=""):
    """Yields a key, a label and `value` with that key changed. Lists and sections with required keys must be given."""
    for branch in schema.get("anyOf", []):
        tag = branch.get("properties", {}).get("type")
        if tag is None or value["type"] in tag["enum"]:
            yield from variants(branch, value, key)
    kind = schema.get("type")
    if kind in ("number", "integer") and "minimum" in schema:
        for bound in (schema["minimum"], schema["maximum"]):
            yield key, f"{bound:g}", int(bound) if kind == "integer" else bound
    elif kind == "object":
        given = value if isinstance(value, dict) else {}
        if all(name in given for name in schema.get("required", [])):
            for name, inner in schema.get("properties", {}).items():
                for inner_key, label, changed in variants(inner, given.get(name), f"{key}.{name}".lstrip(".")):
                    yield inner_key, label, {**given, name: changed}
    elif kind == "array" and isinstance(value, list):
        for index in range(len(value) if "minItems" in schema else 1):
            for inner_key, label, changed in variants(schema["items"], value[index], f"{key}.{index}"):
                yield inner_key, label, value[:index] + [changed] + value[index + 1:]
        if "minItems" not in schema:
            for length in (0, schema["maxItems"], schema["maxItems"] + 1):
                yield key, f"{length} items", lengthened(value, length) if length else []
    elif kind == "array" and "minimum" in schema["items"] and "minItems" in schema:
        low, high = (bound for _, _, bound in variants(schema["items"], None))
        count = schema["minItems"]
        for changed in ([low] * count, [high] * count, [low] * (count // 2) + [high] * (count - count // 2)):
            yield key, json.dumps(changed), changed


def cases(previews):
    """Yields a name, a recipe and options. A base as it stands comes first, and must bake."""
    for name, base in json.loads((HERE / "bases.json").read_text()).items():
        recipe = base["recipe"]
        schema = json.loads((ROOT / "schemas" / f"{recipe['kind']}.schema.json").read_text())
        every = schema["properties"]["outputs"]["items"]["enum"]
        recipe.setdefault("outputs", [output for output in every if output != "preview"])
        yield name, recipe, []
        for key, label, changed in variants(schema, recipe):
            if not key.startswith(tuple(base.get("keys", [""]))) or key.startswith(tuple(base.get("skip", []))):
                continue
            if key.startswith("export.") and "keys" not in base and key.split(".")[1] != recipe["outputs"][0]:
                continue
            options = ["--dry-run"] if key.endswith(SIZES) and label.isdigit() and int(label) > 1000 else []
            if previews or key.startswith("preview."):
                changed, options = {**changed, "outputs": ["preview"]}, options + ["--draft"]
            yield f"{name}: {key} = {label}", changed, options


def attempt(job):
    """Returns a verdict, the processor's seconds, and what was said."""
    (name, recipe, options), folder, arguments = job
    path, out = folder / f"{os.getpid()}.json", folder / f"{os.getpid()}.out"
    path.write_text(json.dumps(recipe))

    def run(*words):
        caps = ["prlimit", f"--as={int(arguments.memory * 1e9)}", f"--cpu={arguments.seconds}", "--core=0"]
        limit = ["timeout", str(20 * arguments.seconds)]
        return subprocess.run([*caps, *limit, arguments.riffle, *words], capture_output=True, text=True)

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    result = run("bake", path, "-o", out, "--threads", "1", *options)
    seconds = spent() - start
    verdict = "refused" if result.returncode == 2 and ":" in name else f"FAULT, status {result.returncode}"
    if result.returncode == 0:
        result = result if "--dry-run" in options else run("check", out)
        verdict = "baked" if result.returncode == 0 else "FAULT in check"
    elif "value that is not finite" in result.stderr:
        verdict = "FAULT, not finite"
    shutil.rmtree(out, ignore_errors=True)
    said = "" if verdict == "baked" else " ".join((result.stderr + result.stdout).replace(f"{path}:", "").split())
    return verdict, seconds, said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names hold one of these")
    parser.add_argument("--riffle", type=os.path.abspath, default=ROOT / "build/riffle")
    parser.add_argument("--seconds", type=int, default=30, help="of the processor, for each bake")
    parser.add_argument("--memory", type=float, default=3, help="GB, for each bake")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--previews", action="store_true", help="bake each case's draft preview instead")
    parser.add_argument("--verbose", action="store_true", help="list every case, and not only the faults")
    parser.add_argument("--write-inputs", type=Path, metavar="FOLDER", help="only write the files that bases read")
    arguments = parser.parse_args()
    if arguments.write_inputs:
        return write_inputs(arguments.write_inputs, arguments.riffle)
    chosen = [case for case in cases(arguments.previews) if any(word in case[0] for word in arguments.words or [""])]
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(arguments.jobs) as pool:
        write_inputs(Path(scratch), arguments.riffle)
        results = pool.map(attempt, [(case, Path(scratch), arguments) for case in chosen])
        for (name, _, _), (verdict, seconds, said) in zip(chosen, results):
            verdicts.append(verdict)
            if arguments.verbose or verdict.startswith("FAULT"):
                print(f"{name} | {verdict} | {seconds:.2f} s | {said:.300}", flush=True)
    baked, refused = verdicts.count("baked"), verdicts.count("refused")
    print(f"{len(chosen)} cases: {baked} baked, {refused} refused, {len(chosen) - baked - refused} faults")
    return 0 if chosen and baked + refused == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
