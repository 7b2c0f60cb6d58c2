"""Adds the water of the Riffle bake that this file lies in to the scene, with an animated Cycles material.

    blender --python import_blender.py [-- --cheap]

Or import it, and call `add_water()`. The nodes follow Riffle's shader library: riffle_flipbook.h, riffle_advection.h
and riffle_water.h.
"""
import json
import sys
from pathlib import Path
from typing import Any

import bpy

FOLDER = Path(__file__).resolve().parent
Json = dict[str, Any]


class Nodes:
    """Builds a material's graph from expressions. An input is a socket, a number or a tuple."""

    def __init__(self, material: Any) -> None:
        material.use_nodes = True
        self.tree = material.node_tree
        self.tree.nodes.clear()

    def add(self, kind: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def math(self, operation: str, *inputs: Any) -> Any:
        return self.add("Math", dict(enumerate(inputs)), operation=operation)[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self.add("VectorMath", dict(enumerate(inputs)), operation=operation)[0]

    def scaled(self, vector: Any, factor: Any) -> Any:
        return self.add("VectorMath", {0: vector, "Scale": factor}, operation="SCALE")[0]

    def split(self, vector: Any) -> Any:
        return self.add("SeparateXYZ", {0: vector})

    def join(self, *parts: Any) -> Any:
        return self.add("CombineXYZ", dict(enumerate(parts)))[0]

    def mix(self, share: Any, first: Any, second: Any) -> Any:
        return self.add("MixRGB", {0: share, 1: first, 2: second})[0]

    def mix_shaders(self, share: Any, first: Any, second: Any) -> Any:
        return self.add("MixShader", {0: share, 1: first, 2: second})[0]

    def smoothstep(self, low: float, high: float, value: Any) -> Any:
        return self.add("MapRange", {0: value, 1: low, 2: high}, interpolation_type="SMOOTHSTEP")[0]


class Water(Nodes):
    """The graph of one part of the bake."""

    def __init__(self, material: Any, manifest: Json, part: Json, cheap: bool) -> None:
        super().__init__(material)
        self.manifest, self.part, self.cheap = manifest, part, cheap
        self.rest = self.add("UVMap", {}, uv_map="rest")[0]
        west, south, across, along = part["region"]
        self.uv = self.vector("MULTIPLY_ADD", self.rest, (1 / across, 1 / along, 0),
                              (-west / across, -south / along, 0))
        self.seconds = self.add("Value", {})[0]
        render = bpy.context.scene.render
        self.seconds.driver_add("default_value").driver.expression = f"frame * {render.fps_base / render.fps}"

    def entry(self, name: str) -> Json:
        entry: Json = self.manifest["outputs"][self.manifest["material"]["maps"][name]]
        return entry

    def read(self, name: str, uv: Any) -> tuple[Any, Any]:
        """The first three channels as values, and the fourth."""
        image = bpy.data.images.load(str(FOLDER / self.part["files"][name]), check_existing=True)
        image.colorspace_settings.name = "Non-Color"
        image.alpha_mode = "CHANNEL_PACKED"
        colour, alpha = self.add("TexImage", {0: uv}, image=image, extension="EXTEND")
        entry = self.entry(name)
        if entry["scale"][0] != 1 or entry["offset"][0] != 0:
            colour = self.vector("MULTIPLY_ADD", colour, entry["scale"][:1] * 3, entry["offset"][:1] * 3)
        return colour, alpha

    def scalar(self, name: str) -> Any:
        return self.split(self.read(name, self.uv)[0])[0]

    def play(self, name: str, layer: int, uv: Any, moves: bool = True) -> Any:
        entry = self.entry(name)
        layout, frames = entry["layout"], entry["timing"]["frames"]
        width, height = layout["page_size"]
        inside = self.vector("MULTIPLY_ADD", self.vector("FRACTION", uv),
                             (entry["width"] / width, entry["height"] / height, 0),
                             (layout["gutter"] / width, 1 - 1 / layout["rows"] + layout["gutter"] / height, 0))

        def frame(number: Any) -> Any:
            cell = self.math("MULTIPLY_ADD", self.math("WRAP", number, frames - 0.5, -0.5), entry["layers"], layer)
            row = self.math("FLOOR", self.math("DIVIDE", self.math("ADD", cell, 0.5), layout["columns"]))
            corner = self.join(self.math("MULTIPLY_ADD", row, -layout["columns"], cell), row)
            step = (1 / layout["columns"], -1 / layout["rows"], 0)
            return self.read(name, self.vector("MULTIPLY_ADD", corner, step, inside))[0]

        if not moves:
            return frame(0)
        position = self.math("MULTIPLY", self.seconds, frames / entry["timing"]["seconds"])
        first = self.math("FLOOR", position)
        return self.mix(self.math("FRACT", position), frame(first), frame(self.math("ADD", first, 1)))

    def carry(self, octave: Json, flow: Any, noise: Any) -> list[tuple[Any, Any]]:
        """Tile coordinates and a weight for each of the two phases."""
        if octave["scroll"] == 0:
            return [(self.scaled(self.rest, 1 / octave["size"]), 1.0)]
        turns = self.math("MULTIPLY_ADD", self.seconds, 1 / octave["period"], noise)
        places, weights = [], []
        for phase in (0, 0.5):
            progress = self.math("FRACT", self.math("ADD", turns, phase))
            back = self.math("MULTIPLY", self.math("SUBTRACT", noise, progress), octave["scroll"] * octave["period"])
            places.append(self.vector("MULTIPLY_ADD", self.vector("ADD", self.rest, self.scaled(flow, back)),
                                      (1 / octave["size"],) * 3, (phase,) * 3))
            weights.append(self.math("PINGPONG", progress, 0.5))
        return list(zip(places, self.split(self.vector("NORMALIZE", self.join(*weights)))))

    def grain(self, place: Any) -> Any:
        noise = self.add("TexNoise", {"Vector": place, "Scale": 1, "Detail": 3, "Roughness": 0.7},
                         noise_dimensions="2D")
        return self.math("MULTIPLY_ADD", noise[0], 2.6, -1.3)

    def river(self) -> tuple[Any, Any, Any]:
        """The displacement, the normal and the foam's grain."""
        flow = self.read("flow", self.uv)[0]
        sharpness, noise, _ = self.split(self.read("modulation", self.uv)[0])
        first_three, fourth = self.read("amplitude", self.uv)
        octaves = self.manifest["octaves"]
        shift: Any = (0, 0, 0)
        ripples: Any = 0
        for index, (octave, amplitude) in enumerate(zip(octaves, [*self.split(first_three), fourth])):
            if self.cheap and index not in (1, 2):
                continue
            # What the mesh is too coarse for only tilts the normal.
            moves_vertices = not self.cheap and octave["wavelength"] > 4 * self.manifest["material"]["vertex_spacing"]
            for place, weight in self.carry(octave, flow, noise):
                tile = self.play("waves", index, place, not self.cheap)
                share = self.math("MULTIPLY", weight, amplitude)
                if moves_vertices:
                    shift = self.vector("ADD", shift, self.scaled(tile, share))
                else:
                    ripples = self.math("MULTIPLY_ADD", self.split(tile)[2], share, ripples)
        grain: Any = 0
        lumps = {"size": octaves[0]["wavelength"] / 4, "scroll": 1, "period": octaves[1]["period"]}
        for place, weight in self.carry(lumps, flow, noise):
            grain = self.math("MULTIPLY_ADD", self.grain(place), weight, grain)
        normal = self.add("Bump", {"Height": ripples, "Distance": 1})[0]
        return self.vector("MULTIPLY", shift, self.join(sharpness, sharpness, 1)), normal, grain

    def sea(self) -> tuple[Any, Any, Any]:
        normal = self.add("VectorTransform", {0: self.play("normal", 0, self.uv)}, vector_type="NORMAL",
                          convert_from="OBJECT", convert_to="WORLD")[0]
        shift = (0, 0, 0) if self.cheap else self.play("displacement", 0, self.uv)
        # Mirrored about the tile's middle, the grain has no seam.
        mirrored = self.vector("ABSOLUTE", self.vector("SUBTRACT", self.uv, (0.5, 0.5, 0)))
        return shift, normal, self.grain(self.scaled(mirrored, 1.5 * self.part["region"][2]))

    def build(self) -> None:
        is_river = self.manifest["material"]["model"] == "river"
        shift, normal, grain = self.river() if is_river else self.sea()
        share = self.scalar("foam") if is_river else self.split(self.play("foam", 0, self.uv))[0]
        patches = self.smoothstep(0.4, 0.9, self.math("MULTIPLY_ADD", share, 1.3, grain))
        foam = self.mix(0.25, self.math("MULTIPLY", patches, self.smoothstep(0, 0.125, share)), share)

        def setting(kind: str, label: str, value: Any) -> Any:
            socket = self.add(kind, {}, label=label, name=label)[0]
            socket.default_value = value
            return socket

        path = self.math("DIVIDE", self.scalar("depth") if is_river else 1000, setting("Value", "Clarity", 1.5))
        tint = self.add("Gamma", {0: setting("RGB", "Shallow", (0.45, 0.79, 0.69, 1)), 1: path})[0]
        clear = self.add("BsdfTransparent", {0: tint})[0]
        if not self.cheap:
            # Light reaches the bed in a straight line: a path tracer finds few of the rays that bend.
            bent = self.add("BsdfRefraction", {0: tint, "IOR": 1.333, "Roughness": 0, "Normal": normal})[0]
            clear = self.mix_shaders(self.add("LightPath", {})["Is Camera Ray"], clear, bent)
        deep = self.add("BsdfDiffuse", {0: setting("RGB", "Deep", (0.007, 0.05, 0.064, 1)), "Normal": normal})[0]
        body = self.mix_shaders(self.math("EXPONENT", self.math("MULTIPLY", path, -1)), deep, clear)
        mirror = self.add("BsdfGlossy", {0: (1, 1, 1, 1), "Roughness": 0.08, "Normal": normal})[0]
        facing = self.add("LayerWeight", {"Blend": 0.5, "Normal": normal})["Facing"]
        surface = self.mix_shaders(self.math("MULTIPLY_ADD", self.math("POWER", facing, 5), 0.98, 0.02), body, mirror)
        surface = self.mix_shaders(foam, surface, self.add("BsdfDiffuse", {0: (0.85, 0.87, 0.88, 1)})[0])
        if is_river:
            surface = self.mix_shaders(self.scalar("mask"), self.add("BsdfTransparent", {})[0], surface)
        moved = self.add("VectorDisplacement", {0: self.vector("ADD", shift, (0, 0, 0)), "Midlevel": 0, "Scale": 1},
                         space="OBJECT")[0]
        self.add("OutputMaterial", {"Surface": surface, "Displacement": moved})


def read_mesh(file: Path) -> Any:
    """The OBJ's axes are east, up and south. The UV map `rest` keeps each point's place before it moves."""
    lines = [line.split() for line in file.read_text().splitlines()]
    points = [(float(line[1]), -float(line[3]), float(line[2])) for line in lines if line[0] == "v"]
    faces = [[int(corner.split("/")[0]) - 1 for corner in line[1:]] for line in lines if line[0] == "f"]
    mesh = bpy.data.meshes.new(file.stem)
    mesh.from_pydata(points, [], faces)
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    rest = [value for face in faces for corner in face for value in points[corner][:2]]
    mesh.uv_layers.new(name="rest").data.foreach_set("uv", rest)
    return mesh


def add_water(cheap: bool = False) -> list[Any]:
    """Returns an object for each tile. `cheap` flows normals only, and blends in place of refracting."""
    manifest = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    objects = []
    for part in manifest["material"]["parts"]:
        mesh = read_mesh(FOLDER / part["mesh"])
        material = bpy.data.materials.new(mesh.name)
        Water(material, manifest, part, cheap).build()
        # Blender 4.1 moved this setting.
        (material if hasattr(material, "displacement_method") else material.cycles).displacement_method = "DISPLACEMENT"
        mesh.materials.append(material)
        water = bpy.data.objects.new(mesh.name, mesh)
        water.location = manifest["material"]["position"]
        bpy.context.collection.objects.link(water)
        objects.append(water)
    return objects


if __name__ == "__main__":
    add_water("--cheap" in sys.argv)
