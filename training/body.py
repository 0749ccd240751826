"""A body to learn from: labelled points on a surface, and chains of four landmarks. It stands on +Y and faces +Z."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Random = np.random.Generator

# These two lists are in the order of `Region` and `BodyKind` in src/perception.
PARTS = "trunk", "head", "arm", "leg", "tail", "wing", "ear", "hair", "cape", "prop", "base"
TRUNK, HEAD, ARM, LEG, TAIL, WING, EAR, HAIR, CAPE, PROP, BASE = range(len(PARTS))
KINDS = "humanoid", "quadruped", "bird", "theropod", "arthropod", "fish", "snake", "thing"
HUMANOID, QUADRUPED, BIRD, THEROPOD, ARTHROPOD, FISH, SNAKE, THING = range(len(KINDS))

# Where a chain's landmarks lie along it, unless they are a person's elbow and wrist, or knee and ankle.
SHARES = {ARM: (0, 0.38, 0.75, 1), LEG: (0, 0.42, 0.83, 1)}
THIRDS = 0, 1 / 3, 2 / 3, 1

X, Y, Z = np.eye(3)
MIRROR = np.array([-1.0, 1, 1])


@dataclass
class Chain:
    """A trunk's landmarks run from the pelvis to the neck. A head's are the neck's base and middle, the skull's joint,
    and the crown or the nose."""

    part: int
    marks: Array
    known: Array = field(default_factory=lambda: np.ones(4, bool))


@dataclass
class Skin:
    """Points that belong together."""

    points: Array
    allowed: Array  # For each point, a bit for each part that is a right answer.
    chain: int  # The one that they move with, or -1.
    votes: bool = True  # Whether they tell of its landmarks.
    shares: Array | None = None  # How far each follows that chain rather than the trunk, where an author said so.


@dataclass
class Body:
    kind: int
    density: float  # Points for each unit of area.
    chains: list[Chain] = field(default_factory=list)  # The trunk first.
    skins: list[Skin] = field(default_factory=list)

    def add_chain(self, part: int, marks: Any) -> int:
        self.chains.append(Chain(part, np.array(marks, float)))
        return len(self.chains) - 1

    def add(self, points: Array, part: int, chain: int = -1) -> None:
        votes = chain >= 0 and part < CAPE
        self.skins.append(Skin(points, np.full(len(points), 1 << part), chain, votes))

    def of_part(self, part: int) -> list[int]:
        return [i for i, chain in enumerate(self.chains) if chain.part == part]

    def points_of(self, chain: int) -> Array:
        return np.concatenate([np.zeros((0, 3))] + [s.points for s in self.skins if s.chain == chain and s.votes])

    def points(self) -> Array:
        return np.concatenate([skin.points for skin in self.skins])

    def copy(self) -> "Body":
        return replace(self, chains=list(self.chains), skins=list(self.skins))


def length(vector: Array) -> float:
    return math.sqrt(vector @ vector)


def unit(vector: Any) -> Array:
    array = np.asarray(vector, float)
    return array / (length(array) + 1e-12)


def cross(a: Array, b: Array) -> Array:
    """NumPy's own takes twenty times as long."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def turn(vector: Array) -> Array:
    """The rotation about a vector, by its length."""
    angle = length(vector) + 1e-12
    x, y, z = vector / angle
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation: Array = np.eye(3) + math.sin(angle) * skew + (1 - math.cos(angle)) * skew @ skew
    return rotation


def swing(start: Array, end: Array) -> Array:
    """The least rotation that points one unit vector along another."""
    return turn(unit(cross(start, end) + 1e-6 * X) * math.acos(min(max(float(start @ end), -1), 1)))


def spread_along(line: Any, shares: Any) -> Array:
    """The points at shares of a polyline's length."""
    line = np.asarray(line, float)
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1) + 1e-9)])
    return np.stack([np.interp(np.multiply(shares, run[-1]), run, column) for column in line.T], 1)


def log_uniform(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))
