"""Writes one stream as FLIP caches in the forms that DCC tools use: 20 m by 6 m, 1 m deep, with its surface at 3 m."""
import math

import numpy as np
import pyopenvdb as vdb

VOXEL = 0.25


def write(path, axes, form, level=3.0, turn=0.0):
    """`axes` takes the file's space to east, north and up; `turn` rotates the voxels within it."""
    axes = np.array(axes, float)
    cos, sin = math.cos(turn), math.sin(turn)
    linear = VOXEL * np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ axes
    shape = (130, 130, 24)
    corner = np.array([10, 3, 2.5]) @ axes - np.array(shape) / 2 @ linear + 0.03
    index = np.stack(np.indices(shape), -1).astype(float)

    def world(shift):
        return ((index + shift) @ linear + corner) @ axes.T

    def velocity(shift):
        east, north, up = np.moveaxis(world(shift), -1, 0)
        return np.stack([1 + 0.1 * east + 0.4 * (up - 2.5), 0.05 * north, 0 * up], -1) @ axes

    def grid(kind, name, values, shift=np.zeros(3), background=None):
        made = kind() if background is None else kind(background)
        matrix = np.eye(4)
        matrix[:3, :3], matrix[3, :3] = linear, corner + shift @ linear
        made.transform = vdb.createLinearTransform(matrix.tolist())
        made.copyFromArray(np.ascontiguousarray(values, np.float32))
        made.name = name
        return made

    east, north, up = np.moveaxis(world(0), -1, 0)
    distance = np.maximum.reduce([abs(east - 10) - 10, abs(north - 3) - 3, up - level, 2 - up])
    faces = -0.5 * np.eye(3)
    on_faces = [velocity(faces[axis])[..., axis] * (distance < 0.6) for axis in range(3)]
    if form == "fog":
        grids = [grid(vdb.FloatGrid, "density", np.clip(0.5 - distance / (4 * VOXEL), 0, 1))]
    else:
        name = "" if form == "unnamed" else "surface"
        grids = [grid(vdb.FloatGrid, name, np.clip(distance, -0.75, 0.75), background=0.75)]
        grids[0].gridClass = "level set"
    if form == "split":
        grids += [grid(vdb.FloatGrid, "vel." + "xyz"[axis], on_faces[axis], faces[axis]) for axis in range(3)]
    elif form == "staggered":
        grids.append(grid(vdb.Vec3SGrid, "velocity", np.stack(on_faces, -1)))
        grids[-1].gridClass = "staggered"
    else:
        grids.append(grid(vdb.Vec3SGrid, "" if form == "unnamed" else "vel", velocity(0) * (distance < 0.4)[..., None]))
    vdb.write(path, grids)


Y_UP = [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
write("plain.vdb", Y_UP, "plain")
write("split.vdb", Y_UP, "split")
write("turned.vdb", Y_UP, "unnamed", turn=0.5)
write("fog.vdb", Y_UP, "fog")
write("staggered.vdb", np.eye(3), "staggered")
for frame, height in enumerate([2.6, 3.4, 3.0, 2.6]):
    write(f"frame.{frame + 9:04}.vdb", Y_UP, "plain", height)
