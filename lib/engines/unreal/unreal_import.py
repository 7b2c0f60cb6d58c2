"""Imports the Riffle bake that this file lies in: Tools > Execute Python Script, in Unreal 5.2 or later.

Assets go to /Game/Riffle/<the folder's name>. Run it again after a bake: textures, meshes and the two parent materials
are renewed, and what was set on the material instances stays.
"""
import json
import re
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).resolve().parent
DESTINATION = "/Game/Riffle/" + re.sub(r"\W", "_", FOLDER.name)
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
GRAPH = unreal.MaterialEditingLibrary


def compression(entry: dict[str, Any]) -> Any:
    """Each keeps the file's samples as they are. VectorDisplacement is Unreal's name for plain 8 bits."""
    settings = unreal.TextureCompressionSettings
    if len(entry["channels"]) == 1 and entry["sample"] == "float":
        return settings.TC_SINGLE_FLOAT
    if entry["sample"] == "uint8":
        return settings.TC_VECTOR_DISPLACEMENTMAP
    return settings.TC_HDR if entry["sample"] == "half" else settings.TC_HDR_F32


def import_texture(file: str, entry: dict[str, Any]) -> Any:
    task = unreal.AssetImportTask()
    name = "T_" + Path(file).stem
    task.set_editor_properties({"filename": str(FOLDER / file), "destination_path": DESTINATION,
                                "destination_name": name, "automated": True, "replace_existing": True})
    TOOLS.import_asset_tasks([task])
    texture = unreal.load_asset(f"{DESTINATION}/{name}")
    wraps = entry["tiles"] and entry.get("layout", {}).get("type", "sequence") == "sequence"
    address = unreal.TextureAddress.TA_WRAP if wraps else unreal.TextureAddress.TA_CLAMP
    texture.set_editor_properties({
        "srgb": entry["unit"] == "sRGB", "compression_settings": compression(entry), "flip_green_channel": False,
        "address_x": address, "address_y": address, "virtual_texture_streaming": False,
        "lod_group": unreal.TextureGroup.TEXTUREGROUP_WORLD, "filter": unreal.TextureFilter.TF_TRILINEAR,
        "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_SIMPLE_AVERAGE, "never_stream": True})
    return texture


def asset(name: str, kind: Any, factory: Any) -> Any:
    path = f"{DESTINATION}/{name}"
    if unreal.EditorAssetLibrary.does_asset_exist(path):
        return unreal.load_asset(path)
    return TOOLS.create_asset(name, DESTINATION, kind, factory)


def custom_code(maps: list[str], cheap: bool, body: str) -> str:
    """A Custom node is the inside of one function, so the library becomes the methods of a local struct."""
    library = re.sub(r"#(ifndef|define) RIFFLE_\w+_H\n", lambda line: "#if 1\n" if line[1] == "ifndef" else "",
                     (FOLDER / "water.hlsl").read_text(encoding="utf-8"))
    return "\n".join([
        "#define RIFFLE_CHEAP" if cheap else "",
        "#define RIFFLE_SAMPLE(map, uv, mip) map.SampleLevel(map##Sampler, uv, mip)",
        "struct Riffle {", "float4 riffle_region;",
        *(f"Texture2D riffle_{name}_map; SamplerState riffle_{name}_mapSampler;" for name in maps),
        library, "};", "Riffle bake;", "bake.riffle_region = float4(Corner.xy, Size.xy);",
        *(f"bake.riffle_{name}_map = {name}; bake.riffle_{name}_mapSampler = {name}Sampler;" for name in maps),
        "float2 rest = bake.riffle_from_engine(Position / RIFFLE_UNITS_PER_METRE).xy;",
        "float seconds = fmod(Seconds, RIFFLE_LOOP_SECONDS);", body])


VERTEX = "return bake.riffle_to_engine(bake.riffle_shift(rest, seconds)) * RIFFLE_UNITS_PER_METRE;"
PIXEL = """
float pixel = sqrt(length(ddx(rest)) * length(ddy(rest)));
Riffle::RiffleSurface water = bake.riffle_surface_at(rest, bake.riffle_from_engine(Base), seconds, pixel);
Riffle::RiffleLook look = bake.riffle_look(water, Shallow.rgb, Deep.rgb, Clarity);
Normal = bake.riffle_to_engine(water.normal);
float opacity = lerp(look.opacity, 1.0, bake.riffle_fresnel(dot(Normal, Parameters.CameraVector)));
Opacity = opacity * water.cover;
Roughness = look.roughness;
Refraction = 1.0 + 0.1 * saturate(water.depth) * water.cover;
return look.albedo / opacity;"""


def make_material(textures: dict[str, Any], cheap: bool) -> Any:
    material = asset("M_water_cheap" if cheap else "M_water", unreal.Material, unreal.MaterialFactoryNew())
    GRAPH.delete_all_material_expressions(material)
    material.set_editor_properties({
        "blend_mode": unreal.BlendMode.BLEND_TRANSLUCENT, "tangent_space_normal": False,
        "translucency_lighting_mode": unreal.TranslucencyLightingMode.TLM_SURFACE_PER_PIXEL_LIGHTING,
        "screen_space_reflections": not cheap})

    def node(kind: str, **properties: Any) -> Any:
        made = GRAPH.create_material_expression(material, getattr(unreal, "MaterialExpression" + kind))
        made.set_editor_properties(properties)
        return made

    def struct(kind: Any, **properties: Any) -> Any:
        made = kind()
        made.set_editor_properties(properties)
        return made

    def colour(name: str, *value: float) -> Any:
        return node("VectorParameter", parameter_name=name, default_value=unreal.LinearColor(*value))

    def transformed(source: Any, pin: str, kind: str, **spaces: Any) -> Any:
        made = node(kind, **spaces)
        GRAPH.connect_material_expressions(source, pin, made, "")
        return made

    def to_world(source: Any, pin: str) -> Any:
        return transformed(source, pin, "Transform",
                           transform_source_type=unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_LOCAL,
                           transform_type=unreal.MaterialVectorCoordTransform.TRANSFORM_WORLD)

    at_rest = node("WorldPosition",
                   world_position_shader_offset=unreal.WorldPositionIncludedOffsets.WPT_EXCLUDE_ALL_SHADER_OFFSETS)
    space = unreal.MaterialPositionTransformSource
    inputs = {
        "Position": transformed(at_rest, "", "TransformPosition", transform_source_type=space.TRANSFORMPOSSOURCE_WORLD,
                                transform_type=space.TRANSFORMPOSSOURCE_LOCAL),
        "Base": transformed(node("VertexNormalWS"), "", "Transform",
                            transform_source_type=unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_WORLD,
                            transform_type=unreal.MaterialVectorCoordTransform.TRANSFORM_LOCAL),
        "Seconds": node("Time"), "Corner": colour("Corner", 0, 0, 0), "Size": colour("Size", 1, 1, 0),
        "Shallow": colour("Shallow", 0.45, 0.79, 0.69), "Deep": colour("Deep", 0.007, 0.05, 0.064),
        "Clarity": node("ScalarParameter", parameter_name="Clarity", default_value=1.5)}
    for name, texture in textures.items():
        inputs[name] = node("TextureObjectParameter", parameter_name=name, texture=texture,
                            sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR)

    def custom(body: str, outputs: dict[str, Any]) -> Any:
        made = node("Custom", code=custom_code(list(textures), cheap, body), output_type=types.CMOT_FLOAT3,
                    inputs=[struct(unreal.CustomInput, input_name=name) for name in inputs],
                    additional_outputs=[struct(unreal.CustomOutput, output_name=name, output_type=kind)
                                        for name, kind in outputs.items()])
        for name, source in inputs.items():
            GRAPH.connect_material_expressions(source, "", made, name)
        return made

    types = unreal.CustomMaterialOutputType
    pins = unreal.MaterialProperty
    pixel = custom(PIXEL, {"Normal": types.CMOT_FLOAT3, "Opacity": types.CMOT_FLOAT1, "Roughness": types.CMOT_FLOAT1,
                           "Refraction": types.CMOT_FLOAT1})
    GRAPH.connect_material_property(pixel, "", pins.MP_BASE_COLOR)
    GRAPH.connect_material_property(to_world(pixel, "Normal"), "", pins.MP_NORMAL)
    GRAPH.connect_material_property(pixel, "Opacity", pins.MP_OPACITY)
    GRAPH.connect_material_property(pixel, "Roughness", pins.MP_ROUGHNESS)
    GRAPH.connect_material_property(node("Constant", r=0.25), "", pins.MP_SPECULAR)  # a reflectance of 2%
    if not cheap:
        material.set_editor_property("refraction_method", unreal.RefractionMode.RM_PIXEL_NORMAL_OFFSET)
        GRAPH.connect_material_property(pixel, "Refraction", pins.MP_REFRACTION)
        GRAPH.connect_material_property(to_world(custom(VERTEX, {}), ""), "", pins.MP_WORLD_POSITION_OFFSET)
    GRAPH.layout_material_expressions(material)
    GRAPH.recompile_material(material)
    return material


def make_instance(name: str, parent: Any, part: dict[str, Any], textures: dict[str, Any]) -> Any:
    instance = asset(name, unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew())
    GRAPH.set_material_instance_parent(instance, parent)
    for key, pair in (("Corner", part["region"][:2]), ("Size", part["region"][2:])):
        GRAPH.set_material_instance_vector_parameter_value(instance, key, unreal.LinearColor(*pair, 0))
    for key, file in part["files"].items():
        GRAPH.set_material_instance_texture_parameter_value(instance, key, textures[file])
    return instance


def make_mesh(file: str, material: Any) -> None:
    """Built here from the OBJ's east, up and south, since Unreal's importers disagree about an OBJ's axes."""
    description = unreal.StaticMesh.create_static_mesh_description()
    group = description.create_polygon_group()
    corners = []
    for word, *numbers in (line.split() for line in (FOLDER / file).read_text().splitlines()):
        if word == "v":
            east, up, south = map(float, numbers)
            vertex = description.create_vertex()
            description.set_vertex_position(vertex, unreal.Vector(100 * east, 100 * south, 100 * up))
            corners.append(description.create_vertex_instance(vertex))
            description.set_vertex_instance_uv(corners[-1], unreal.Vector2D(east, south), 0)
        elif word == "f":
            description.create_polygon(group, [corners[int(number.split("/")[0]) - 1] for number in numbers])
    mesh = asset("SM_" + Path(file).stem, unreal.StaticMesh, None)
    mesh.set_editor_property("static_materials", [unreal.StaticMaterial(material_interface=material)])
    mesh.build_from_static_mesh_descriptions([description], False, False)


def main() -> None:
    manifest = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    textures = {file: import_texture(file, entry) for entry in manifest["outputs"].values() if "channels" in entry
                for file in entry["files"]}
    if "material" in manifest:
        parts = manifest["material"]["parts"]
        first = {name: textures[file] for name, file in parts[0]["files"].items()}
        full, cheap = make_material(first, False), make_material(first, True)
        for part in parts:
            name = "MI_" + Path(part["mesh"]).stem
            make_instance(name + "_cheap", cheap, part, textures)
            make_mesh(part["mesh"], make_instance(name, full, part, textures))
        unreal.log(f"Riffle: place the meshes of {DESTINATION} at {manifest['material']['position']}")
    unreal.EditorAssetLibrary.save_directory(DESTINATION)


if __name__ == "__main__":
    main()
