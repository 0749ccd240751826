"""Reads the surface and the joints of a skinned GLB, in its default pose, and plays its clips."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

import numpy as np

from body import Array, turn, unit

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass
class Skinned:
    corners: Array  # Triangle, corner, axis.
    weights: Array  # Triangle, corner, node.
    names: list[str]
    parts: list[str]  # From each node's extras, or empty.
    parents: list[int]
    order: list[int]  # Parents first.
    places: Array
    # By name: for each of some evenly spaced moments and each node, the matrix that takes it from its default place.
    clips: dict[str, Array] = field(default_factory=dict)


def local_matrix(node: dict[str, Any]) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = node.get("rotation", (0, 0, 0, 1))
    matrix = np.eye(4)
    matrix[:3, :3] = turn(unit(axis) * 2 * np.arctan2(np.linalg.norm(axis), w)) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def posed_nodes(
    nodes: list[dict[str, Any]], clip: dict[str, Any], accessor: Callable[[int], Array], count: int
) -> list[list[dict[str, Any]]]:
    """The nodes at `count` moments of a loop. Keys are joined by straight lines."""
    moments = np.arange(count) / count * max(accessor(sampler["input"]).max() for sampler in clip["samplers"])
    poses = [[dict(node) for node in nodes] for _ in moments]
    for channel in clip["channels"]:
        sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
        if target["path"] == "weights":
            continue
        times, keys = accessor(sampler["input"])[:, 0], accessor(sampler["output"]).astype(float)
        keys = keys[1::3] if sampler.get("interpolation") == "CUBICSPLINE" else keys
        if target["path"] == "rotation":
            keys[1:] *= np.cumprod(np.where((keys[1:] * keys[:-1]).sum(1) < 0, -1, 1))[:, None]
        for pose, value in zip(poses, np.stack([np.interp(moments, times, column) for column in keys.T], 1)):
            pose[target["node"]][target["path"]] = value
    return poses


def read_skinned(path: Path, clips: tuple[str, ...] = (), moments: int = 0) -> Skinned:
    """Plays those of `clips` that the file has."""
    data = path.read_bytes()
    size = struct.unpack_from("<I", data, 12)[0]
    file, buffer = json.loads(data[20 : 20 + size]), data[28 + size :]

    def accessor(index: int) -> Array:
        entry = file["accessors"][index]
        view, kind = file["bufferViews"][entry["bufferView"]], np.dtype(COMPONENTS[entry["componentType"]])
        width, start = WIDTHS[entry["type"]], view.get("byteOffset", 0) + entry.get("byteOffset", 0)
        strides = view.get("byteStride", width * kind.itemsize), kind.itemsize
        values: Array = np.ndarray((entry["count"], width), kind, buffer, start, strides)
        return values / np.iinfo(kind).max if entry.get("normalized") else values

    nodes = file["nodes"]
    parents, order = [-1] * len(nodes), list(file["scenes"][file.get("scene", 0)]["nodes"])
    world = np.array([local_matrix(node) for node in nodes])
    for node in order:
        for child in nodes[node].get("children", []):
            parents[child], world[child] = node, world[node] @ world[child]
            order.append(child)
    corners, weights = [], []
    for node in (node for node in order if "mesh" in nodes[node]):
        for primitive in file["meshes"][nodes[node]["mesh"]]["primitives"]:
            attributes = primitive["attributes"]
            points = np.pad(accessor(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
            dense, palette = np.zeros((len(points), len(nodes)), np.float32), world.copy()
            if "skin" in nodes[node]:
                skin = file["skins"][nodes[node]["skin"]]
                joints = np.array(skin["joints"])
                palette[joints] = world[joints] @ accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                for name in (name for name in attributes if name.startswith("JOINTS_")):
                    slots = np.arange(len(points))[:, None], joints[accessor(attributes[name])]
                    np.add.at(dense, slots, accessor(attributes[name.replace("JOINTS", "WEIGHTS")]))
            dense[dense.sum(1) == 0, node] = 1
            dense /= dense.sum(1, keepdims=True)
            posed = np.einsum("vij,vj->vi", (dense @ palette.reshape(-1, 16)).reshape(-1, 4, 4)[:, :3], points)
            triangles = accessor(primitive["indices"]).reshape(-1, 3)
            corners.append(posed[triangles])
            weights.append(dense[triangles])
    played = {}
    for clip in (clip for clip in file.get("animations", []) if clip.get("name") in clips):
        poses = posed_nodes(nodes, clip, accessor, moments)
        moved = np.array([[local_matrix(node) for node in pose] for pose in poses])
        for node in (node for node in order if parents[node] >= 0):
            moved[:, node] = moved[:, parents[node]] @ moved[:, node]
        played[clip["name"]] = moved @ np.linalg.pinv(world)
    return Skinned(
        np.concatenate(corners),
        np.concatenate(weights),
        [node.get("name", "") for node in nodes],
        [node.get("extras", {}).get("part", "") for node in nodes],
        parents,
        order,
        world[:, :3, 3],
        played,
    )
