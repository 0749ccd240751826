"""Opens, rigs, animates and draws character models.

    hero = sinew.load("hero.obj")
    sinew.rig(hero)
    hero.clips.append(sinew.retarget(sinew.motion("walk"), hero, in_place=True))
    sinew.save(hero, "hero.glb")
"""

from . import _native
from ._calls import (bind, finish, from_arrays, load, matrices, motion, motions, pose, posed, quality, render,
                     render_to_file, retarget, rig, save, set_thread_count, simplify, to_bytes)
from ._data import (ChainVerdict, Clip, ClipEvent, ClipQuality, Error, Image, Marker, Material, Mesh, MorphTarget,
                    Motion, Node, Pose, Primitive, Quality, RigReport, Scene, SinewWarning, Skin, Texture, Track,
                    VertexAttribute)

__version__: str = _native.version

__all__ = [
    "bind", "finish", "from_arrays", "load", "matrices", "motion", "motions", "pose", "posed", "quality", "render",
    "render_to_file", "retarget", "rig", "save", "set_thread_count", "simplify", "to_bytes",
    "ChainVerdict", "Clip", "ClipQuality", "Error", "Image", "Marker", "Material", "Mesh", "MorphTarget", "Motion",
    "Node", "Pose", "Primitive", "Quality", "RigReport", "Scene", "SinewWarning", "Skin", "Texture", "Track",
    "VertexAttribute", "ClipEvent",
]
