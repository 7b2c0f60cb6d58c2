"""Loads a river or a sea that was baked for Blender, and renders it with Cycles.

    blender --background --python render.py -- BAKE PICTURE.png [--width 960] [--samples 48] [--frame 1] [--cheap]
"""
import argparse
import json
import math
import runpy
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

Json = dict[str, Any]


def read_map(folder: Path, entry: Json) -> Any:
    """An output's values as rows from the south, or NaN where it has no tile."""
    tiling = entry.get("tiling", {"size": [entry["width"], entry["height"]], "border": 0, "tiles": [[0, 0]]})
    (across, along), border = tiling["size"], tiling["border"]
    values = np.full((entry["height"] + along, entry["width"] + across, 4), np.nan, np.float32)
    for (x, y), file in zip(tiling["tiles"], entry["files"]):
        image = bpy.data.images.load(str(folder / file))
        image.colorspace_settings.name = "Non-Color"
        texels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(texels.ravel())
        values[y * along:(y + 1) * along, x * across:(x + 1) * across] = texels[border:, border:][:along, :across]
    return values[:entry["height"], :entry["width"]] * entry["scale"][0] + entry["offset"][0]


def ground_material() -> Any:
    """Gravel by the water, grass above it, and rock where it is steep."""
    material = bpy.data.materials.new("ground")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    place = nodes.new("ShaderNodeTexCoord").outputs["Object"]
    stones = nodes.new("ShaderNodeTexVoronoi")
    stones.inputs["Scale"].default_value = 7
    patches = nodes.new("ShaderNodeTexNoise")
    for key, value in (("Scale", 0.8), ("Detail", 8), ("Roughness", 0.75)):
        patches.inputs[key].default_value = value
    colour = nodes.new("ShaderNodeAttribute")
    colour.attribute_name = "colour"
    mottled = nodes.new("ShaderNodeMixRGB")
    mottled.blend_type = "OVERLAY"
    mottled.inputs[0].default_value = 1
    bump = nodes.new("ShaderNodeBump")
    bump.invert = True
    bump.inputs["Distance"].default_value = 0.04
    surface = nodes.new("ShaderNodeBsdfDiffuse")
    for source, target in ((place, stones.inputs["Vector"]), (place, patches.inputs["Vector"]),
                           (colour.outputs["Color"], mottled.inputs[1]), (patches.outputs[0], mottled.inputs[2]),
                           (stones.outputs[0], bump.inputs["Height"]), (bump.outputs[0], surface.inputs["Normal"]),
                           (mottled.outputs[0], surface.inputs[0]),
                           (surface.outputs[0], nodes["Material Output"].inputs[0])):
        links.new(source, target)
    return material


def add_ground(bed: Any, water: Any, cell_size: float) -> None:
    step = math.ceil(math.sqrt(bed.size / 300_000))
    bed, above = bed[::step, ::step], np.nan_to_num((bed - water)[::step, ::step], nan=9)
    north, east = (np.indices(bed.shape) * step + 0.5) * cell_size
    numbers = np.arange(bed.size).reshape(bed.shape)
    quads = np.stack([numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]], -1).reshape(-1, 4)
    mesh = bpy.data.meshes.new("ground")
    mesh.from_pydata(np.stack([east, north, bed], -1).reshape(-1, 3).tolist(), [], quads.tolist())
    mesh.polygons.foreach_set("use_smooth", [True] * len(quads))

    steep = np.clip(np.hypot(*np.gradient(bed, step * cell_size)) * 2.5 - 1.2, 0, 1)[..., None]
    dry = np.clip(above * 2.5 - 0.6, 0, 1)[..., None]
    colour = np.array([0.17, 0.13, 0.085, 1]) * (1 - dry) + np.array([0.06, 0.095, 0.022, 1]) * dry
    colour = colour * (1 - steep) + np.array([0.14, 0.13, 0.12, 1]) * steep
    mesh.attributes.new("colour", "FLOAT_COLOR", "POINT").data.foreach_set("color", colour.ravel())
    mesh.materials.append(ground_material())
    bpy.context.collection.objects.link(bpy.data.objects.new("ground", mesh))


def stage_river(folder: Path, manifest: Json) -> tuple[Any, Any]:
    """Adds the ground, and returns an eye and a target: looking upstream at the middle of the water."""
    height, depth, flow = (read_map(folder, manifest["outputs"][name]) for name in ("height", "depth", "flow"))
    cell_size = manifest["grid"]["cell_size"]
    wet = np.argwhere(depth[..., 0] > 0)
    if "bed" in manifest["outputs"]:
        bed = read_map(folder, manifest["outputs"]["bed"])[..., 0]
    else:
        bed = np.nan_to_num(height - np.where(depth > 0, depth, -0.3), nan=np.nanmin(height))[..., 0]
    add_ground(bed, height[..., 0], cell_size)

    row, column = wet[np.argmin(np.linalg.norm(wet - wet.mean(0), axis=1))]
    target = Vector((column * cell_size, row * cell_size, height[row, column, 0]))
    heading = Vector((*np.nanmean(flow[..., :2], (0, 1)) + (1e-6, 0), 0)).normalized()
    width = len(wet) * cell_size / max(depth.shape)
    return target + (heading + Vector((0, 0, 0.42))) * 1.7 * width, target


def stage_sea(water: Any, manifest: Json) -> tuple[Any, Any]:
    """Repeats the tile towards the horizon."""
    size = manifest["material"]["parts"][0]["region"][2]
    for north in range(24):
        for east in range(-north - 1, north + 1):
            tile = water.copy()
            tile.location = (east * size, north * size, 0)
            bpy.context.collection.objects.link(tile)
    bpy.data.objects.remove(water)
    height = 0.05 * size + manifest["report"]["significant_height"]
    return Vector((0, 0, height)), Vector((0, 6 * height, 0))


def add_daylight() -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    sky = world.node_tree.nodes.new("ShaderNodeTexSky")
    sky.sun_elevation, sky.sun_rotation, sky.sun_disc = math.radians(42), math.radians(-70), False
    sky.air_density, sky.dust_density, sky.ozone_density, sky.altitude = 0.6, 0.1, 3, 1500
    world.node_tree.links.new(sky.outputs[0], world.node_tree.nodes["Background"].inputs[0])
    world.node_tree.nodes["Background"].inputs[1].default_value = 0.14
    world.cycles.sampling_method = "NONE"
    sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.color = 4, (1, 0.95, 0.86)
    sun.rotation_euler = (sky.sun_elevation - math.pi / 2, 0, -sky.sun_rotation)
    bpy.context.collection.objects.link(sun)


def main() -> None:
    parser = argparse.ArgumentParser(prog="render.py")
    parser.add_argument("bake", type=Path)
    parser.add_argument("picture", type=Path)
    for option, default in (("--width", 960), ("--samples", 48), ("--frame", 1)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--cheap", action="store_true")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    folder = options.bake.resolve()
    if not (folder / "import_blender.py").is_file():
        parser.error(f"{folder} has no material for Blender; bake it with --set target=blender and the default outputs")

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    parts = runpy.run_path(str(folder / "import_blender.py"))["add_water"](options.cheap)
    for part in parts:
        part.location = (0, 0, 0)  # map coordinates in the millions are too large for a render's floats
    is_river = manifest["material"]["model"] == "river"
    eye, target = stage_river(folder, manifest) if is_river else stage_sea(parts[0], manifest)
    add_daylight()

    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.camera.location, scene.camera.rotation_euler = eye, (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.camera.data.lens, scene.camera.data.clip_end = 32, 1e5
    scene.collection.objects.link(scene.camera)
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = options.samples, False, 4
    scene.cycles.caustics_reflective, scene.cycles.sample_clamp_direct = False, 20
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = options.width, options.width * 9 // 16
    scene.render.filepath = str(options.picture.resolve())
    scene.frame_set(options.frame)
    bpy.ops.render.render(write_still=True)


main()
