"""An endless stream of bodies as the network sees them, with the right answers."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from typing import Iterator

import numpy as np

from body import (
    ARM,
    FISH,
    HEAD,
    HUMANOID,
    LEG,
    MIRROR,
    PARTS,
    SNAKE,
    TAIL,
    THING,
    WING,
    Y,
    Array,
    Body,
    Random,
    log_uniform,
    turn,
)
from dressing import dress
from generator import generate
from patches import CLOUD, FEATURES, HEADS, PATCHES, Patches, cut, describe
from posing import graft, leave_out, pose
from specimens import Specimen

GENERATED = 0.55  # The share of the bodies that are our own.
GRAFTS = {HEAD: 0.3, TAIL: 0.2, WING: 0.25, ARM: 0.15, LEG: 0.2}  # The chance that a part is another body's.
VIEWS = 3  # Of each posed body.


def all_stances() -> Array:
    """The 24 turns that keep the axes, and four slanting headings. A stance's columns are a body's left, up and front.

    The order is that of `known_stances` in src/perception/network.cpp."""
    axes = [sign * axis for axis in np.eye(3) for sign in (1, -1)]
    square = [
        np.stack([np.cross(up, front), up, front], 1) for up, front in itertools.product(axes, axes) if up @ front == 0
    ]
    return np.array(square + [turn(Y * math.pi * (k + 0.5) / 2) for k in range(4)])


STANCES = all_stances()
# How often each is shown. Most bodies face ahead, since the product turns them so before it reads their parts.
STANCE_SHARES = np.array(
    [
        (0.62 if s[2, 2] > 0.99 else 0.09 if s[2, 2] < -0.99 else 0.04 if s[2, 2] == 0 else 0.0125)
        if s[1, 1] > 0.99
        else 0.008
        for s in STANCES
    ]
)
STANCE_SHARES /= STANCE_SHARES.sum()


@dataclass
class Subject:
    """A posed body, cut into patches. Each array has a row for each patch."""

    kind: int
    patches: Patches
    allowed: Array
    offsets: Array  # To the four landmarks of its chain.
    known: Array


def roughen(points: Array, marks: Array, random: Random) -> None:
    """Bends the whole body a little, and makes its skin as lumpy as a scan's."""
    for _ in range(random.choice([0, 1, 3], p=[0.5, 0.25, 0.25])):  # A place swells or shrinks, on both sides.
        centre, reach, swell = (
            points[random.integers(len(points))] * (0.8, 1, 1),
            random.uniform(0.08, 0.25),
            random.uniform(-0.4, 0.9),
        )
        for each in points, marks:
            offsets = [each - centre * side for side in (1, MIRROR)]
            each += sum(
                o * (swell / 1.5 * np.exp(-np.einsum("...i,...i", o, o) / reach**2))[..., None] for o in offsets
            )
    for waves, depth, chance in (3, 0.03, 0.4), (25, 0.006, 0.35), (60, 0.003, 0.35):
        if random.random() < chance:
            ways, phases, pushes = (
                random.normal(0, waves, (3, 4)),
                random.uniform(0, 7, 4),
                random.normal(0, depth / 2, (4, 3)),
            )
            if waves < 10:
                ways[0], pushes[:, 0] = 0, 0  # It stays symmetric.
                marks += np.sin(marks @ ways + phases) @ pushes
            points += np.sin((points @ ways + phases).astype(np.float32)) @ pushes


def subject_of(body: Body, random: Random, rough: bool = True) -> Subject:
    points = body.points()
    chosen = random.permutation(len(points))[:CLOUD]
    points = points[chosen]
    marks = np.array([chain.marks for chain in body.chains] + [np.zeros((4, 3))])
    known = np.array([chain.known for chain in body.chains] + [np.zeros(4, bool)])
    if rough:
        roughen(points, marks, random)
    patches = cut(points)
    rows = chosen[patches.indices]
    chains = np.repeat([s.chain if s.votes else -1 for s in body.skins], [len(s.points) for s in body.skins])[rows]
    allowed = np.concatenate([skin.allowed for skin in body.skins])[rows]
    return Subject(
        body.kind,
        patches,
        allowed[:, None] >> np.arange(len(PARTS)) & 1 > 0,
        marks[chains] - points[patches.indices, None],
        known[chains],
    )


def suits(body: Body, donor: Body, part: int) -> bool:
    """Whether the body can take that part from the donor."""
    if part in (ARM, LEG) or FISH in (body.kind, donor.kind) or SNAKE in (body.kind, donor.kind):
        return body.kind == donor.kind
    return part != HEAD or (body.kind == HUMANOID) == (donor.kind == HUMANOID)


def subjects(specimens: list[Specimen], random: Random) -> Iterator[Subject]:
    """Small authors and rare kinds come more often than their numbers say."""
    authors, kinds = Counter((s.author, s.body.kind) for s in specimens), Counter(s.body.kind for s in specimens)
    shares = np.array([authors[s.author, s.body.kind] ** -0.5 * kinds[s.body.kind] ** -0.25 for s in specimens])
    made = [generate(random) for _ in range(40)]
    while True:

        def pick(own: bool) -> Body:
            return (
                made[random.integers(len(made))]
                if own
                else specimens[random.choice(len(shares), p=shares / shares.sum())].body
            )

        own = random.random() < GENERATED
        if own and random.random() < 0.6:
            made[random.integers(len(made))] = generate(random)
        body = pick(own).copy()
        for part, chance in GRAFTS.items() if body.kind not in (THING, SNAKE) else ():
            if random.random() < chance * (0.25 if part == WING and not body.of_part(WING) else 1):
                donors = (pick(random.random() < 0.35) for _ in range(4))
                graft(body, next((d for d in donors if suits(body, d, part)), body.copy()), part, random)
        if body.kind not in (THING, SNAKE, FISH) and random.random() < 0.08:
            leave_out(body, TAIL)
        body = pose(body, random, 0.3 if own else random.choice([0.3, 1, 1.4]))
        dress(body, random, 1 if own else 0.45)
        yield subject_of(body, random)


class Batch:
    def __init__(self, count: int):
        self.features = np.empty((count, PATCHES, FEATURES), np.float32)
        self.biases = np.empty((count, HEADS, PATCHES, PATCHES), np.float32)
        self.allowed = np.empty((count, PATCHES, len(PARTS)), bool)
        self.offsets = np.empty((count, PATCHES, 4, 3), np.float32)
        self.known = np.empty((count, PATCHES, 4), bool)
        self.kinds = np.empty(count, np.int64)
        self.stances = np.empty(count, np.int64)

    def put(self, row: int, subject: Subject, stance: int, to_frame: Array) -> None:
        size = describe(subject.patches, to_frame, self.features[row], self.biases[row])
        self.offsets[row] = subject.offsets @ to_frame.T / size
        self.allowed[row], self.known[row] = subject.allowed, subject.known
        self.kinds[row], self.stances[row] = subject.kind, stance


def batches(specimens: list[Specimen], count: int, random: Random) -> Iterator[Batch]:
    """Each overwrites the one before."""
    source, batch = subjects(specimens, random), Batch(count)
    waiting = [next(source) for _ in range(200)]
    while True:
        for row in range(count):
            if random.random() < 1 / VIEWS:
                waiting[random.integers(len(waiting))] = next(source)
            stance = random.choice(len(STANCES), p=STANCE_SHARES)
            wobble = np.clip(
                random.normal(0, (0.07, 0.13, 0.04)) * random.choice([0.1, 1, 2], p=[0.5, 0.35, 0.15]), -0.4, 0.4
            )
            stretch = np.array([log_uniform(random, 0.86, 1.16) for _ in range(3)]) * (
                MIRROR if random.random() < 0.5 else 1
            )
            batch.put(row, waiting[random.integers(len(waiting))], stance, STANCES[stance] @ turn(wobble) * stretch)
        yield batch
