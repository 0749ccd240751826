"""The plain data that Sinew's calls take and give. It mirrors <sinew/scene.h>, which has the rules.

An index into one of a scene's lists is -1 for none. A rotation is x, y, z, w. An array that a thing lacks is empty.
"""

import warnings
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Vector4 = tuple[float, float, float, float]
Wrap = Literal["repeat", "clamp", "mirror"]
ErrorKind = Literal["io", "bad_input", "unsupported", "limit", "bad_argument", "failed", "device", "cancelled"]
Options = SimpleNamespace


class Error(Exception):
    """What the library refuses. A value of the wrong type or shape raises TypeError instead."""

    def __init__(self, message: str, kind: ErrorKind = "failed") -> None:
        super().__init__(message)
        self.kind = kind


class WarningLine(str):
    """A warning as the command prints it, with its `kind` and its `text` apart."""

    kind: str
    text: str

    def __new__(cls, line: str, kind: str = "other", text: str = "") -> "WarningLine":
        made = super().__new__(cls, line)
        made.kind, made.text = kind, text or line
        return made


class SinewWarning(UserWarning):
    """Something that was left out, guessed or doubted. `kind` is such as "missing-file" or "unsure"."""

    def __init__(self, message: str, kind: str = "other") -> None:
        super().__init__(message)
        self.kind = kind


class Kept:
    """What a glTF file says of an item besides, such as extensions and extras. `save` writes it again."""

    def __init__(self, capsule: object) -> None:
        self.capsule = capsule

    def __deepcopy__(self, memo: object) -> "Kept":
        return self

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        text = "pickle leaves out any glTF extensions and extras; sinew.to_bytes keeps them [left-out]"
        warnings.warn(SinewWarning(text, "left-out"))
        return type(None), ()


# With these the native module makes its arrays.
empty = np.empty
DTYPES = {code: np.dtype(code) for code in "BHIif"}


def checked_array(values: ArrayLike, dtype: str, width: int) -> NDArray[Any]:
    """The values, contiguous and of that type. With a width, they must come in such rows."""
    array, wanted = np.asarray(values), np.dtype(dtype)
    if array.size == 0:
        return np.empty(0, wanted)
    if array.dtype.kind not in ("fiu" if wanted.kind == "f" else "iu"):
        raise TypeError(f"must hold {'numbers' if wanted.kind == 'f' else 'integers'}, not {array.dtype}")
    if width and array.shape[1:] != (width,):
        raise TypeError(f"must have the shape (n, {width}), not {array.shape}")
    if wanted.kind != "f" and not np.iinfo(dtype).min <= int(array.min()) <= int(array.max()) <= np.iinfo(dtype).max:
        raise TypeError(f"must hold numbers from {np.iinfo(dtype).min} to {np.iinfo(dtype).max}")
    return np.ascontiguousarray(array, wanted)


def by_columns(matrices: ArrayLike) -> NDArray[Any]:
    array = np.asarray(matrices)
    if array.shape[1:] != (4, 4):
        raise TypeError(f"must have the shape (n, 4, 4), not {array.shape}")
    return array.swapaxes(1, 2).reshape(-1, 16)


def _empty(*row: int, dtype: str = "f4") -> Any:
    return field(default_factory=lambda: np.empty((0, *row), dtype))


@dataclass(slots=True, eq=False)
class VertexAttribute:
    name: str = ""
    width: int = 1
    values: Floats = _empty(1)


@dataclass(slots=True, eq=False)
class MorphTarget:
    positions: Floats = _empty(3)
    normals: Floats = _empty(3)
    tangents: Floats = _empty(3)
    attributes: list[VertexAttribute] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Primitive:
    """`joints` are positions in the skin's. Each row of `weights` is scaled to sum to 1, and keeps its 8 largest."""

    positions: Floats = _empty(3)
    indices: NDArray[np.uint32] = _empty(3, dtype="u4")
    topology: Literal["triangles", "lines", "points"] = "triangles"
    material: int = -1
    normals: Floats = _empty(3)
    tangents: Floats = _empty(4)
    colours: Floats = _empty(4)
    texcoords: Floats = _empty(2)
    texcoords1: Floats = _empty(2)
    joints: NDArray[np.uint16] = _empty(4, dtype="u2")
    weights: Floats = _empty(4)
    morph_targets: list[MorphTarget] = field(default_factory=list)
    attributes: list[VertexAttribute] = field(default_factory=list)
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Mesh:
    name: str = ""
    primitives: list[Primitive] = field(default_factory=list)
    morph_names: list[str] = field(default_factory=list)
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True)
class Texture:
    image: int = -1
    texcoord_set: int = 0
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False
    offset: Vector2 = (0, 0)
    rotation: float = 0
    scale: Vector2 = (1, 1)


@dataclass(slots=True, eq=False)
class Material:
    name: str = ""
    base_colour: Vector4 = (1, 1, 1, 1)
    metallic: float = 0
    roughness: float = 0.6
    emissive: Vector3 = (0, 0, 0)
    normal_scale: float = 1
    occlusion_strength: float = 1
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    base_colour_texture: Texture = field(default_factory=Texture)
    metallic_roughness_texture: Texture = field(default_factory=Texture)
    normal_texture: Texture = field(default_factory=Texture)
    occlusion_texture: Texture = field(default_factory=Texture)
    emissive_texture: Texture = field(default_factory=Texture)
    transmission: float = 0
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Image:
    """`data` is a PNG, JPEG or WebP file."""

    name: str = ""
    data: bytes = field(default=b"", repr=False)
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Node:
    name: str = ""
    parent: int = -1
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    mesh: int = -1
    skin: int = -1
    morph_weights: Floats = _empty()
    role: str = ""
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Skin:
    name: str = ""
    joints: NDArray[np.int32] = _empty(dtype="i4")
    inverse_binds: Floats = _empty(4, 4)
    kept: Kept | None = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Track:
    """`values` has a row for each time, or three for a cubic track: in-tangent, value, out-tangent."""

    node: int = -1
    property: Literal["translation", "rotation", "scale", "morph_weights"] = "translation"
    interpolation: Literal["step", "linear", "cubic"] = "linear"
    times: Floats = _empty()
    values: Floats = _empty(3)


@dataclass(slots=True)
class ClipEvent:
    name: str = ""
    time: float = 0.0
    part: str = ""


@dataclass(slots=True, eq=False)
class Clip:
    name: str = ""
    tracks: list[Track] = field(default_factory=list, repr=False)
    kept: Kept | None = field(default=None, repr=False)
    events: list[ClipEvent] = field(default_factory=list, repr=False)
    layering: Literal["whole", "partial", "additive"] = "whole"

    @property
    def duration(self) -> float:
        return max((float(track.times[-1]) for track in self.tracks), default=0.0)


@dataclass(slots=True, eq=False)
class Scene:
    nodes: list[Node] = field(default_factory=list)
    meshes: list[Mesh] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    skins: list[Skin] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)
    copyright: str = ""
    warnings: list[str] = field(default_factory=list)
    name: str = ""
    sources: list[str] = field(default_factory=list)
    kept: Kept | None = None

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, part))} {part}" for part in ("nodes", "meshes", "skins", "clips"))
        return f"<sinew.Scene of {', '.join(counts)}>"


@dataclass(slots=True, eq=False)
class Pose:
    """Each node against its parent, a row a node."""

    translations: Floats
    rotations: Floats
    scales: Floats
    morph_weights: list[Floats]


@dataclass(frozen=True)
class Motion:
    """One of Sinew's own motions. `retarget` makes it for the character's body."""

    name: str
    about: str
    suits: str
    loops: bool


@dataclass(frozen=True)
class Marker:
    joint: str
    position: Vector3


@dataclass(frozen=True)
class ChainVerdict:
    chain: str
    joint: str
    confidence: float


@dataclass(frozen=True)
class RigReport:
    template: str
    markers: list[Marker]
    chains: list[ChainVerdict]
    warnings: list[str]


@dataclass(frozen=True)
class ClipQuality:
    name: str
    confidence: float
    stretch: float
    foot_slide: float
    floor_penetration: float
    body_penetration: float
    speed: float
    loops: bool
    events: list[ClipEvent]


@dataclass(frozen=True)
class Quality:
    confidence: float
    stretch: float
    stray_joints: float
    clips: list[ClipQuality]
    doubts: list[str]


@dataclass(frozen=True)
class Outcome:
    """What became of one job of `make`."""

    input: str
    output: str
    status: Literal["written", "skipped", "failed"]
    results: list[str]
    warnings: list[str]
    quality: Quality | None
    files: dict[str, bytes]
