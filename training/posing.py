"""Gives a body other parts, other proportions and another pose."""

from dataclasses import dataclass, field, replace

import numpy as np

from body import (
    ARM,
    FISH,
    HEAD,
    HUMANOID,
    LEG,
    MIRROR,
    QUADRUPED,
    SNAKE,
    TAIL,
    THING,
    TRUNK,
    WING,
    X,
    Y,
    Array,
    Body,
    Chain,
    Random,
    Skin,
    length,
    log_uniform,
    swing,
    turn,
    unit,
)

POINTS = 11500  # What is left is for hair, clothes and props.


@dataclass
class Bend:
    """What is done to a left or middle chain."""

    aims: list[Array | None] = field(default_factory=lambda: [None] * 3)  # Where each bone points.
    turns: Array = field(default_factory=lambda: np.zeros((3, 3)))  # Each bone's, after that.
    longer: Array = field(default_factory=lambda: np.ones(3))
    thicker: Array = field(default_factory=lambda: np.ones(3))
    level_end: bool = False  # Whether its last bone keeps its slope, as a foot or a head does.

    def mirrored(self) -> "Bend":
        return replace(self, aims=[a if a is None else a * MIRROR for a in self.aims], turns=self.turns * -MIRROR)


def graft(body: Body, donor: Body, part: int, random: Random) -> None:
    """Puts the donor's chains of one part in the place of the body's own."""
    own, new = body.of_part(part), donor.of_part(part)
    if not new or (not own and part not in (TAIL, WING)) or (own and len(own) != len(new)):
        return
    girths = [
        np.prod(each.points_of(0).std(0) + 0.01) ** (1 / 3) if len(each.points_of(0)) else 0.1 for each in (body, donor)
    ]
    scale = float(np.clip(girths[0] / girths[1] * log_uniform(random, 0.7, 1.2), 0.3, 2))
    body.skins = [skin for skin in body.skins if skin.chain not in own]
    for source in new:
        marks, spine = donor.chains[source].marks, body.chains[0].marks
        if own:
            target = min(
                own,
                key=lambda i: length(
                    unit(body.chains[i].marks[2] - spine[2]) - unit(marks[2] - donor.chains[0].marks[2])
                ),
            )
            own.remove(target)
            root = body.chains[target].marks[0]
            if part in (ARM, LEG):
                scale = length(body.chains[target].marks[3] - root) / max(length(marks[3] - marks[0]), 0.02)
        else:
            back = girths[0] * np.array([0, 0, -1] if body.kind == HUMANOID or part == TAIL else [0, 1, 0])
            root = spine[0] + back if part == TAIL else spine[2] + back + X * np.sign(marks[2, 0]) * girths[0] / 2
            target = body.add_chain(part, marks)
        body.chains[target] = Chain(part, root + (marks - marks[0]) * scale)
        for skin in (skin for skin in donor.skins if skin.chain == source):
            kept = random.random(len(skin.points)) < body.density / donor.density * scale**2
            body.skins.append(
                Skin(root + (skin.points[kept] - marks[0]) * scale, skin.allowed[kept], target, skin.votes)
            )


def leave_out(body: Body, part: int) -> None:
    kept = [i for i, chain in enumerate(body.chains) if chain.part != part]
    body.skins = [replace(skin, chain=kept.index(skin.chain)) for skin in body.skins if skin.chain in kept]
    body.chains = [body.chains[i] for i in kept]


def arm_pose(random: Random) -> Bend:
    any_ = random.uniform
    slope, out = any_(0, 1.3), any_(0.03, 0.35)
    poses = {
        0.2: None,
        0.19: ((np.cos(slope), -np.sin(slope), any_(-0.1, 0.1)), (np.cos(slope), -np.sin(slope), any_(0, 0.4))),
        0.26: ((out, -1, any_(-0.25, 0.15)), (out * any_(0, 1.2), -1, any_(0, 0.5))),
        0.07: ((1, any_(-0.2, 1.3), any_(-0.1, 0.3)), (any_(0, 0.7), 1, 0.2)),  # Raised.
        0.12: ((any_(0.1, 0.9), -1, any_(-0.6, 0.6)), (any_(-0.3, 0.5), any_(-0.8, 0.5), 1)),  # Held ahead.
        0.04: ((0.8, -0.9, -0.2), (-0.55, -0.8, 0.25)),  # On the hip.
        0.025: ((0.15, -1, 0.4), (-1, any_(-0.3, 0.3), 0.45)),  # Crossed.
        0.095: (random.normal(0, 0.6, 3) + (0.8, -0.4, 0.2), random.normal(0, 0.7, 3) + (0.3, 0, 0.6)),
    }
    aims = list(poses.values())[random.choice(len(poses), p=list(poses))]
    turns = random.normal(0, 1, (3, 3)) * [[0.04], [0.05], [0.15]]
    return Bend([unit(aims[0]), unit(aims[1]), None] if aims else [None] * 3, turns)


def leg_poses(random: Random) -> tuple[Bend, Bend]:
    any_ = random.uniform
    out, step, squat = any_(-0.07, 0.3), any_(0.15, 0.7), any_(0.2, 1.1)
    poses = {
        0.5: None,
        0.21: [(out, -1, 0), (out, -1, -0.05)] * 2,
        0.13: [(0.08, -1, step), (0.03, -1, any_(-0.3, 0.3)), (0.08, -1, -step / 2), (0.03, -1, -step * 1.2)],
        0.1: [(any_(0.1, 0.5), -0.9, squat), (0.05, -1, -0.6 * squat)] * 2,
        0.06: [(any_(0.1, 0.5), any_(-0.3, 0.1), 1), (0.05, -1, log_uniform(random, 0.02, 3))] * 2,  # Seated.
    }
    aims = list(poses.values())[random.choice(len(poses), p=list(poses))]
    if aims is None:
        return Bend(), Bend()
    level = random.random() < 0.6
    left, right = (Bend([unit(a), unit(b), None], level_end=level) for a, b in (aims[:2], aims[2:]))
    return (left, right) if random.random() < 0.5 else (right, left)


def resting(body: Body, bends: list[Bend], random: Random) -> None:
    """Makes a quadruped sit, rear or lie."""
    pitch = random.choice([random.uniform(0.5, 1.2), 0], p=[0.65, 0.35])
    rears = pitch > 0 and random.random() < 0.15
    bends[0].turns[0] -= X * pitch
    for chain, bend in zip(body.chains, bends):
        if chain.part == HEAD:
            bend.turns[0] += X * pitch / 2
            bend.level_end = True
        elif chain.part == TAIL:
            bend.aims[:2] = unit((0, -0.3, -1)), unit((random.normal(0, 0.6), 0.1, -1))
        elif chain.part == LEG:
            hind = chain.marks[0, 2] < body.chains[0].marks[:, 2].mean()
            if hind and not rears:
                bend.aims = [unit((0.35, -0.2, 1)), unit((0, -0.8, -0.7)), unit((0.1, 0, 1))]
            elif not pitch:
                bend.aims = [unit((0.1, -1, -0.2)), unit((0, -0.1, 1)), unit((0, 0, 1))]
            elif hind or not rears:
                bend.turns[0] += X * pitch
            if pitch and not hind:
                bend.longer = bend.longer * random.uniform(1, 1.25)


def choose_bends(body: Body, random: Random, reshape: float) -> list[Bend]:
    """`reshape` is 0 to keep the proportions, and 1 to change them much."""
    even, lively = random.random() < 0.7, random.choice([0, 0.5, 1], p=[0.4, 0.35, 0.25])
    sizes = np.exp(
        random.normal(0, 1, (WING + 1, 2))
        * reshape
        * np.array([(0.15, 0.17), (0.25, 0.25), (0.14, 0.2), (0.25, 0.2), (0.3, 0.3), (0.25, 0.2)])
    )
    turns = random.normal(0, 1, (WING + 1, 3, 3)) * lively * np.array([0.06, 0.15, 0.3, 0.17, 0.3, 0.28])[:, None, None]
    arm, legs = arm_pose(random), leg_poses(random)
    bends = []
    for chain in body.chains:
        right = chain.marks[1:, 0].mean() < 0
        bend = Bend(turns=turns[chain.part].copy())
        if chain.part in (TRUNK, HEAD, TAIL):
            bend.turns *= X if even else 1
        elif not even:
            bend.turns = random.normal(0, lively * 0.22, (3, 3)) * ((1, 0.4, 0.4) if chain.part == LEG else 1)
        elif chain.part == LEG:
            bend.turns *= (1, 0.4, 0.4)
        if body.kind == HUMANOID and chain.part in (ARM, LEG):
            bend = replace(legs[int(right)] if chain.part == LEG else (arm if even else arm_pose(random)))
        bend.longer, bend.thicker = np.full(3, sizes[chain.part, 0]), np.full(3, sizes[chain.part, 1])
        if chain.part == HEAD:
            bend.longer[2] = bend.thicker[2]
        bends.append(bend)
    if body.kind == QUADRUPED and random.random() < 0.22:
        resting(body, bends, random)
    sided = ARM, LEG, WING
    return [b.mirrored() if c.part in sided and c.marks[1:, 0].mean() < 0 else b for c, b in zip(body.chains, bends)]


def bone_shares(marks: Array, points: Array) -> Array:
    """How much each point follows each of a chain's three bones."""
    spans = marks[1:] - marks[:-1]
    squares = (spans**2).sum(1) + 1e-9
    along = points @ spans.T - (marks[:-1] * spans).sum(1)
    at = np.clip(along / squares, 0, 1)
    gaps = (
        (points**2).sum(1)[:, None]
        - 2 * points @ marks[:-1].T
        + (marks[:-1] ** 2).sum(1)
        - at * (2 * along - at * squares)
    )
    nearness = 1 / (gaps * gaps + 1e-9) ** 2
    return np.asarray(nearness / nearness.sum(1, keepdims=True))


@dataclass
class Moved:
    marks: Array
    matrices: Array  # Each bone's, as four rows of three, the last of which is its shift.
    rotations: list[Array]

    def apply(self, points: Array, shares: Array) -> Array:
        return np.asarray(
            sum((points @ self.matrices[k, :3] + self.matrices[k, 3]) * shares[:, k, None] for k in range(3))
        )


def move_chain(marks: Array, bend: Bend, root: Array, rotation: Array) -> Moved:
    moved = Moved(np.tile(root, (4, 1)), np.empty((3, 4, 3)), [])
    for k, aim in enumerate(bend.aims):
        way = unit(marks[k + 1] - marks[k])
        rotation = np.eye(3) if k == 2 and bend.level_end else rotation
        rotation = turn(bend.turns[k]) @ (rotation if aim is None else swing(rotation @ way, aim) @ rotation)
        linear = rotation @ (bend.thicker[k] * np.eye(3) + (bend.longer[k] - bend.thicker[k]) * np.outer(way, way))
        moved.matrices[k, :3], moved.matrices[k, 3] = linear.T, moved.marks[k] - linear @ marks[k]
        moved.marks[k + 1] = moved.marks[k] + linear @ (marks[k + 1] - marks[k])
        moved.rotations.append(rotation)
    return moved


def pose(body: Body, random: Random, reshape: float) -> Body:
    """The body is left as it is. The result has about `POINTS` points."""
    if body.kind == THING:
        return body.copy()
    bends = choose_bends(body, random, reshape)
    for bend in bends[:1] if body.kind == FISH else (bends if body.kind == SNAKE else []):
        bend.turns *= Y
    spine = body.chains[0].marks
    moves = [move_chain(spine, bends[0], spine[0], np.eye(3))]
    anchors = bone_shares(spine, np.array([chain.marks[0] for chain in body.chains]))
    roots = moves[0].apply(np.array([chain.marks[0] for chain in body.chains]), anchors)
    for chain, bend, root, anchor in list(zip(body.chains, bends, roots, anchors.argmax(1)))[1:]:
        moves.append(move_chain(chain.marks, bend, root, moves[0].rotations[anchor]))
    areas = [len(s.points) * (bends[s.chain].longer * bends[s.chain].thicker).mean() for s in body.skins]
    share = POINTS / sum(areas)
    posed = Body(body.kind, body.density * share, [replace(c, marks=m.marks) for c, m in zip(body.chains, moves)])
    for skin, area in zip(body.skins, areas):
        kept = random.random(len(skin.points)) * len(skin.points) < area * share
        points = skin.points[kept]
        moved = moves[skin.chain].apply(points, bone_shares(body.chains[skin.chain].marks, points))
        if skin.shares is not None and skin.chain > 0:
            matrix = moves[0].matrices[anchors[skin.chain].argmax()]
            moved += (points @ matrix[:3] + matrix[3] - moved) * (2 - 2 * np.maximum(skin.shares[kept], 0.5))[:, None]
        posed.skins.append(Skin(moved, skin.allowed[kept], skin.chain, skin.votes))
    return posed
