"""Adds the water of the Riffle bake that this file lies in to /obj: File > Run Script.

Its points move with the timeline, and carry `v`, `N`, `depth`, `foam`, `Cd` and `Alpha` for a principled shader. Each
wrangle's Cheap toggle leaves the points where they are, and flows normals only.
"""
import json
from pathlib import Path
from typing import Any

import hou

FOLDER = Path(__file__).resolve().parent


def add_part(parent: Any, part: dict[str, Any]) -> Any:
    mesh = parent.createNode("file", Path(part["mesh"]).stem)
    mesh.parm("file").set(str(FOLDER / part["mesh"]))
    wrangle = mesh.createOutputNode("attribwrangle")
    wrangle.parm("snippet").set((FOLDER / "water.vfl").read_text(encoding="utf-8"))
    for template in (
            hou.ToggleParmTemplate("cheap", "Cheap"),
            hou.FloatParmTemplate("shallow", "Shallow Colour", 3, default_value=(0.45, 0.79, 0.69)),
            hou.FloatParmTemplate("deep", "Deep Colour", 3, default_value=(0.007, 0.05, 0.064)),
            hou.FloatParmTemplate("clarity", "Clarity", 1, default_value=(1.5,)),
            hou.FloatParmTemplate("region", "Region", 4, default_value=part["region"]),
            *(hou.StringParmTemplate(name + "_map", name, 1, default_value=(str(FOLDER / file),))
              for name, file in part["files"].items())):
        wrangle.addSpareParmTuple(template)
    return wrangle


def add_water() -> Any:
    material = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))["material"]
    water = hou.node("/obj").createNode("geo", "riffle_water")
    water.parmTuple("t").set(material["position"])
    merge = water.createNode("merge")
    for part in material["parts"]:
        merge.setNextInput(add_part(water, part))
    normals = merge.createOutputNode("attribwrangle", "normals")
    normals.setParms({"class": 3, "snippet": '@N = point(0, "wave_normal", @ptnum);'})  # runs over vertices
    normals.setDisplayFlag(True)
    normals.setRenderFlag(True)

    # The index of refraction gives the Fresnel reflection. Points' `transparency` and `transcolor` override its own.
    shader = water.createNode("matnet").createNode("principledshader::2.0", "water")
    shader.setParms({"basecolorr": 1, "basecolorg": 1, "basecolorb": 1, "basecolor_usePointColor": 1, "ior": 1.333,
                     "rough": 0.06, "transparency": 1, "opacpointalpha": 1})
    water.parm("shop_materialpath").set(shader.path())
    water.layoutChildren()
    return water


add_water()
