"""Prints how well `quality` tells damaged characters from sound ones, as a table: sorting.py MESH...

Each mesh is rigged and given a gait. It needs build/release/python on PYTHONPATH.
"""

import copy
import sys
import warnings
from collections.abc import Callable, Iterator

import numpy as np
import sinew

DOUBTFUL = 0.5
DICE = np.random.default_rng(0)


def parts(scene: sinew.Scene) -> Iterator[sinew.Primitive]:
    return (part for mesh in scene.meshes for part in mesh.primitives)


def size(scene: sinew.Scene) -> float:
    return float(np.ptp(np.concatenate([part.positions for part in parts(scene)]), axis=0).max())


def stray_weights(scene: sinew.Scene) -> None:
    """One vertex in 20 follows a random joint."""
    for part in parts(scene):
        hit = DICE.random(len(part.weights)) < 0.05
        part.joints[hit] = 0
        part.joints[hit, 0] = DICE.integers(len(scene.skins[0].joints), size=hit.sum())
        part.weights[hit] = (1, 0, 0, 0)


def skeleton_aside(scene: sinew.Scene) -> None:
    """The skeleton lies a fifth of the size to one side."""
    offset = np.float32(size(scene) / 5)
    for part in parts(scene):
        part.positions[:, 0] += offset


def under_the_floor(scene: sinew.Scene) -> None:
    """The clip plays a fifth of the size under the floor."""
    for track in scene.clips[0].tracks:
        if track.property == "translation" and scene.nodes[track.node].parent < 0:
            track.values[:, 1] -= size(scene) / 5


def scrambled_clip(scene: sinew.Scene) -> None:
    """The clip's turns go to the wrong joints."""
    turns = [track for track in scene.clips[0].tracks if track.property == "rotation"]
    for track, node in zip(turns, DICE.permutation([track.node for track in turns])):
        track.node = int(node)


def character(path: str) -> sinew.Scene:
    scene = sinew.load(path)
    gait = "swim" if sinew.rig(scene).template == "fish" else "walk"
    try:
        scene.clips.append(sinew.retarget(sinew.motion(gait), scene))
    except sinew.Error:
        scene.clips.append(sinew.retarget(sinew.motion("fly"), scene))
    return scene


def confidence(scene: sinew.Scene, damage: Callable[[sinew.Scene], None]) -> float:
    scene = copy.deepcopy(scene)
    damage(scene)
    return sinew.quality(scene).confidence


def main(paths: list[str]) -> None:
    warnings.simplefilter("ignore", sinew.SinewWarning)
    scenes = [character(path) for path in paths]
    sound = np.array([sinew.quality(scene).confidence for scene in scenes])
    print("| Damage | Doubted | Sorts before a sound character |\n|---|---|---|")
    print(f"| None | {(sound < DOUBTFUL).sum()} of {len(paths)} | |")
    for damage in stray_weights, skeleton_aside, under_the_floor, scrambled_clip:
        broken = np.array([confidence(scene, damage) for scene in scenes])
        share = (broken[:, None] < sound).mean()
        print(f"| {str(damage.__doc__)[:-1]} | {(broken < DOUBTFUL).sum()} of {len(paths)} | {share:.0%} |")


main(sys.argv[1:])
