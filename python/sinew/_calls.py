"""The calls, with their defaults. Each hands its work to the library."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._data import (Clip, Error, Floats, Marker, Mesh, Motion, Node, Options, Outcome, Pose, Primitive, Quality,
                    RigReport, Scene, SinewWarning, Vector2, Vector4, checked_array)

Path = str | os.PathLike[str]
Progress = Callable[[str, float], object] | None
View = Literal["three_quarter", "front", "back", "left", "right", "top"]


def _warn(lines: Iterable[str]) -> None:
    for line in lines:
        warnings.warn(SinewWarning(line, getattr(line, "kind", "other")), stacklevel=3)


def _key(keyword: str) -> str:
    """The option's name: `in_place` is in-place, `from_` is from, and `engine` is for."""
    return "for" if keyword == "engine" else keyword.rstrip("_").replace("_", "-")


def _spelled(keywords: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each name and value as the command line spells it. None leaves an option out."""
    repeating = {name for name, _, repeats in _native.options() if repeats}
    pairs = []
    for keyword, value in keywords.items():
        if isinstance(value, Mapping):
            value = [f"{left}={right}" for left, right in value.items()]
        items = value if isinstance(value, (list, tuple)) else [] if value is None else [value]
        texts = ["" if item is None else str(item) for item in items]
        if texts and _key(keyword) not in repeating:
            texts = [(":" if keyword == "trim" else ",").join(texts)]
        pairs += [(_key(keyword), text) for text in texts]
    return pairs


def options() -> dict[str, str]:
    """The keywords of `make`, each with its line of help. `retarget` and `finish` take those of their step."""
    return {{"for": "engine", "from": "from_"}.get(name, name.replace("-", "_")): text
            for name, text, _ in _native.options()}


def make(recipe: Path | Mapping[str, Any] | None = None, *, files: Mapping[str, bytes] | None = None,
         force: bool = False, progress: Progress = None, **options: Any) -> list[Outcome]:
    """Runs a recipe file, or a recipe's members given as a mapping or as keywords. Returns an outcome for each job.

    Of a file, only what has changed is made, unless `force` is set, and keywords override its options. With `files`,
    the job reads those instead of the disk, and its results are in `Outcome.files`. The first failure is raised once
    all the jobs have ended.
    """
    if isinstance(recipe, (str, os.PathLike)):
        source = os.fspath(recipe)
    else:
        members = dict(recipe or {})
        for name in ("task", "input", "output", "motions", "hold", "wear", "cast"):
            if name in options:
                members[name] = options.pop(name)
        source = json.dumps(members, default=os.fspath)
    lines, jobs = _native.make(source, isinstance(recipe, (str, os.PathLike)), _spelled(options),
                               None if files is None else dict(files), force, progress)
    _warn(lines)
    outcomes, errors = [], []
    for text, said, kind, measured, written in jobs:
        _warn(said)
        job = json.loads(text)
        outcomes.append(Outcome(job["input"], job["output"], job["status"], job["results"], said, measured, written))
        if "error" in job:
            errors.append(Error(job["error"], kind))
    if errors:
        raise errors[0]
    return outcomes


def _update(scene: Scene, changed: Scene) -> None:
    for member in fields(Scene):
        setattr(scene, member.name, getattr(changed, member.name))


def load(source: Path | bytes | bytearray | memoryview, *, name: str = "model.glb",
         side_files: Mapping[str, bytes] | None = None, up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None,
         scale: float | None = None, progress: Progress = None) -> Scene:
    """Reads a file, or its bytes. For bytes, `name` gives the format, and `side_files` any buffers and textures."""
    options = _spelled({"up": up, "scale": scale})
    if isinstance(source, (bytes, bytearray, memoryview)):
        scene = _native.load_bytes(source, name, dict(side_files or {}), options, progress)
    else:
        scene = _native.load_file(os.fspath(source), options, progress)
    _warn(scene.warnings)
    return scene


def from_arrays(positions: ArrayLike, triangles: ArrayLike, *, normals: ArrayLike = (), texcoords: ArrayLike = (),
                colours: ArrayLike = (), name: str = "mesh") -> Scene:
    """A scene of one mesh. Colours are linear RGB or RGBA, from 0 to 1. Missing normals are made smooth."""
    shades = checked_array(colours, "f4", 0).copy()
    if shades.shape[1:] == (3,):
        shades = np.pad(shades, ((0, 0), (0, 1)), constant_values=1)
    if shades.size and not 0 <= shades.min() <= shades.max() <= 1.001:
        raise Error("colours must be from 0 to 1", "bad_argument")
    part = Primitive(checked_array(positions, "f4", 3).copy(), checked_array(triangles, "u4", 3).copy(), colours=shades,
                     normals=checked_array(normals, "f4", 3).copy(), texcoords=checked_array(texcoords, "f4", 2).copy())
    scene = Scene([Node(name, mesh=0)], [Mesh(name, [part])])
    _native.validate(scene)
    if part.normals.size == 0:
        a, b, c = part.positions.astype("f8")[part.indices.T]
        sums = np.zeros(part.positions.shape)
        np.add.at(sums, part.indices.T, np.cross(b - a, c - a))
        sums[~sums.any(axis=1)] = (0, 1, 0)
        part.normals = (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype("f4")
    return scene


def save(scene: Scene, path: Path, *, compress: bool = False, vrm_meta: Mapping[str, str] | None = None) -> None:
    """Writes the format that the extension names. For a .vrm, a copy is finished as an avatar."""
    file = os.fspath(path)
    if os.path.splitext(file)[1].lower() == ".vrm":
        terms = [Options(name=name, value=value) for name, value in dict(vrm_meta or {}).items()]
        _warn(_native.save_vrm(scene, file, terms))
    elif vrm_meta:
        raise Error("vrm_meta is for a .vrm file", "bad_argument")
    else:
        _warn(_native.save_file(scene, file, compress))


def to_bytes(scene: Scene, name: str = "model.glb", *, compress: bool = False) -> bytes:
    """The file that `name` would be, for a format that needs no side files."""
    data, lines = _native.save_bytes(scene, name, compress)
    _warn(lines)
    return data


def rig(scene: Scene, *, template: str | Scene = "", markers: Sequence[Marker] | Path = (),
        height: float | None = None, centre: bool = False, upright: bool = False,
        attach: Mapping[str, str] | None = None, keep_fused: bool = False, progress: Progress = None) -> RigReport:
    """Fits a skeleton and binds to it, in place. `attach` fixes pieces to joints. `upright` says that +Y is up.

    `markers` may be a marker file.
    A limb that touches the body in one skin is parted from it, which adds vertices, unless `keep_fused` is set.
    """
    skeleton, name = (template, "") if isinstance(template, Scene) else (None, template)
    pieces = [Options(piece=piece, joint=joint) for piece, joint in dict(attach or {}).items()]
    file, pins = (os.fspath(markers), ()) if isinstance(markers, (str, os.PathLike)) else (None, markers)
    options = Options(template=name, markers=pins, height=height, centre=centre, upright=upright, attach=pieces,
                      keep_fused=keep_fused)
    rigged, report = _native.rig(scene, skeleton, file, options, progress)
    _warn(report.warnings)
    _update(scene, rigged)
    return report


def bind(scene: Scene, skeleton: Scene | None = None, *, progress: Progress = None) -> None:
    """Makes skin weights for that skeleton, or for the scene's own, in place."""
    bound, lines = _native.bind(scene, skeleton, progress)
    _warn(lines)
    _update(scene, bound)


def motions() -> list[Motion]:
    """Sinew's own motions."""
    return _native.motions()


def motion(name: str) -> Motion | Scene:
    """The motion of that name, for `retarget`: one in the user's motion folders, or else Sinew's own."""
    return _native.user_motion(name) or _native.named_motion(name)


def retarget(motion: Motion | Scene, character: Scene, *, clip: str | int = 0, progress: Progress = None,
             **options: Any) -> Clip:
    """A clip for the character, to append to its own. The options are a motion's, such as `in_place` and `trim`."""
    source: Scene | str = motion.name if isinstance(motion, Motion) else motion
    made, lines = _native.retarget(source, clip, character, _spelled(options), progress)
    _warn(lines)
    return made


def finish(scene: Scene, engine: Literal["godot", "unity", "unreal", "web", "vrm"] | None = None, *,
           loops: Sequence[str] = (), **options: Any) -> None:
    """Does what the engine wants, in place. Options such as `root` override that. `loops` names clips that loop."""
    finished, lines = _native.finish(scene, engine, loops, _spelled(options))
    _warn(lines)
    _update(scene, finished)


def simplify(scene: Scene, ratio: float, *, max_error: float = 0.02) -> float:
    """Removes triangles, in place, until that share is left or the shape would suffer. Returns the share left."""
    simpler, left = _native.simplify(scene, ratio, max_error)
    _update(scene, simpler)
    return left


def quality(scene: Scene, fit: RigReport | None = None, *, progress: Progress = None) -> Quality:
    """Measures the rig and each clip. `fit` is what `rig` returned, where that made the skeleton."""
    return _native.quality(scene, fit, progress)


def pose(scene: Scene, clip: str | int | None = None, time: float = 0) -> Pose:
    """That moment of the clip, or without one the default pose."""
    return _native.pose(scene, clip, time)


def matrices(scene: Scene, pose: Pose | None = None) -> Floats:
    """Each node's 4x4 matrix in the scene's space, for column vectors."""
    return _native.matrices(scene, pose)


def posed(scene: Scene, pose: Pose | None = None) -> Scene:
    """A scene that holds the surface in that pose, in the scene's space, with no skin and no clips."""
    return _native.posed(scene, pose)


def render(scene: Scene, *, size: tuple[int, int] = (0, 0), clip: str | int | None = None, time: float = 0,
           view: View = "three_quarter", camera: Vector2 | None = None, sheet: tuple[int, int] | None = None,
           turntable: bool = False, background: Vector4 | None = None, skeleton: bool = False, weights: bool = False,
           wireframe: bool = False, progress: Progress = None) -> NDArray[np.uint8]:
    """A picture or a sprite sheet, as (height, width, RGBA). `camera` is yaw and pitch in degrees."""
    width, height = size
    options = Options(width=width, height=height, time=time, view=view, sheet=sheet, turntable=turntable, fps=25,
                      camera=None if camera is None else np.radians(camera), background=background, skeleton=skeleton,
                      weights=weights, wireframe=wireframe)
    picture, lines = _native.draw(scene, None, clip, options, progress)
    _warn(lines)
    return picture


def render_to_file(scene: Scene, path: Path, *, size: tuple[int, int] = (0, 0), clip: str | int | None = None,
                   time: float = 0, view: View = "three_quarter", camera: Vector2 | None = None,
                   sheet: tuple[int, int] | None = None, turntable: bool = False, fps: float = 25,
                   background: Vector4 | None = None, skeleton: bool = False, weights: bool = False,
                   wireframe: bool = False, progress: Progress = None) -> None:
    """Writes what `render` draws to a .png, or a film to a .gif, .webp or .mp4."""
    width, height = size
    options = Options(width=width, height=height, time=time, view=view, sheet=sheet, turntable=turntable, fps=fps,
                      camera=None if camera is None else np.radians(camera), background=background, skeleton=skeleton,
                      weights=weights, wireframe=wireframe)
    _warn(_native.draw(scene, os.fspath(path), clip, options, progress)[1])


def set_thread_count(count: int) -> None:
    """The most threads that share one call's work. 0 restores the default, which is one for each core."""
    _native.set_thread_count(count)
