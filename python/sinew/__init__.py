"""Opens, rigs, animates and draws character models.

    sinew.make(input="hero.obj", motions=["idle", "walk"], engine="godot", output="hero.glb")
"""

from . import _native
from ._calls import (bind, finish, from_arrays, load, make, matrices, motion, motions, options, pose, posed, quality,
                     render, render_to_file, retarget, rig, save, set_thread_count, simplify, to_bytes)
from ._data import (ChainVerdict, Clip, ClipEvent, ClipQuality, Error, Image, Marker, Material, Mesh, MorphTarget,
                    Motion, Node, Outcome, Pose, Primitive, Quality, RigReport, Scene, SinewWarning, Skin, Texture,
                    Track, VertexAttribute)

__version__: str = _native.version

__all__ = [
    "bind", "finish", "from_arrays", "load", "make", "matrices", "motion", "motions", "options", "pose", "posed",
    "quality", "render", "render_to_file", "retarget", "rig", "save", "set_thread_count", "simplify", "to_bytes",
    "ChainVerdict", "Clip", "ClipEvent", "ClipQuality", "Error", "Image", "Marker", "Material", "Mesh", "MorphTarget",
    "Motion", "Node", "Outcome", "Pose", "Primitive", "Quality", "RigReport", "Scene", "SinewWarning", "Skin",
    "Texture", "Track", "VertexAttribute",
]
