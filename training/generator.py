"""Bodies of our own, of every kind and of any proportions, each about one unit in size."""

import math
from typing import Any, Callable

import numpy as np

from body import (
    ARM,
    ARTHROPOD,
    BIRD,
    FISH,
    HAIR,
    HEAD,
    HUMANOID,
    LEG,
    MIRROR,
    PARTS,
    QUADRUPED,
    SHARES,
    SNAKE,
    TAIL,
    THEROPOD,
    THING,
    THIRDS,
    TRUNK,
    WING,
    X,
    Y,
    Z,
    Array,
    Body,
    Random,
    Skin,
    cross,
    length,
    log_uniform,
    spread_along,
    turn,
    unit,
)
from solids import Sculptor


class Builder:
    def __init__(self, random: Random, kind: int, area: float):
        """`area` is a guess at the whole surface, which sets how dense its points are."""
        self.random = random
        self.body = Body(kind, 11000 / area)
        boxiness = random.choice([0, random.uniform(0.2, 0.7), 1], p=[0.65, 0.2, 0.15])
        self.make = Sculptor(random, self.body.density, boxiness)

    def any(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def scale(self, low: float, high: float) -> float:
        return log_uniform(self.random, low, high)

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def single(self, part: int, marks: Any, *solids: Array) -> int:
        chain = self.body.add_chain(part, marks)
        self.body.add(np.concatenate(solids), part, chain)
        return chain

    def pair(self, part: int, marks: Any, *solids: Array) -> None:
        for side in np.ones(3), MIRROR:
            self.single(part, np.multiply(marks, side), np.concatenate(solids) * side)

    def limbs(self, part: int, line: Any, radii: Any, *more: Array) -> None:
        self.pair(part, spread_along(line, SHARES.get(part, THIRDS)), self.make.tube(line, radii), *more)

    def digits(self, start: Array, way: Array, side: Array, run: float, radius: float, count: int) -> list[Array]:
        fan = self.any(0.2, 0.7)
        tips = [start + unit(way + side * fan * k) * run for k in np.linspace(-1, 1, count)]
        return [self.make.tube([start, tip], [radius, 0.6 * radius]) for tip in tips]


def add_wings(b: Builder, root: Array, span: float, back: Array, folded: bool = False) -> None:
    """`back` is the way that the wing's trailing edge lies from its bones."""
    if folded:
        line = b.make.curve(root, back + b.any(0, 0.2) * X, span, -0.08 * X)
        breadth = span * b.any(0.12, 0.24)
        b.pair(WING, line, b.make.tube(line, np.array([0.7, 1, 0.75, 0.2]) * breadth, X, b.any(0.25, 0.45)))
        return
    lift = cross(X, back)
    way = X + lift * b.any(-0.3, 0.7) + back * b.any(-0.5, 0.3)
    line = b.make.curve(root, way, span, back * b.any(-0.05, 0.5) + lift * b.any(-0.3, 0.1))
    chord = span * b.scale(0.2, 0.85)
    widths = [(1, 1, 0.8, 0.1), (0.3, 0.8, 1, 0.3), (0.6, 1, 1, 0.6), (0.5, 0.9, 0.6, 0.02)][b.random.integers(4)]
    trailing = line + np.outer(widths, back) * chord
    thickness = span * b.scale(0.004, 0.07)
    bones = b.make.tube(line, np.array([1, 0.8, 0.6, 0.2]) * max(thickness, span * b.any(0, 0.05)))
    b.pair(WING, line, b.make.sheet(line - np.outer(widths, back) * chord * b.any(0, 0.3), trailing, thickness), bones)


def add_tail(b: Builder, root: Array, girth: float, run: float, thick: bool = False) -> None:
    """`girth` is the radius of the hips."""
    rise = b.any(-0.4, 0.3) if thick else b.any(-2, 1.6)
    line = b.make.curve(root, (0, rise, -1), run, (b.any(-0.2, 0.2) * b.chance(0.3), b.any(-0.45, 0.55), 0))
    shapes = [(0.2, 0.16, 0.14, 0.1), (0.2, 0.45, 0.5, 0.15), (0.12, 0.08, 0.08, 0.22), (0.35, 0.25, 0.16, 0.04)]
    radii = np.array((0.75, 0.5, 0.27, 0.05) if thick else shapes[b.random.integers(4)]) * girth * b.any(0.65, 1.3)
    b.single(TAIL, line, b.make.tube(line, np.minimum(radii, 0.3 * run)))


def humanoid(random: Random) -> Body:
    toy = random.random() ** 1.3  # From an adult's proportions at 0 to a toy's at 1.
    head = (0.125 + 0.42 * toy) * random.uniform(0.8, 1.2)
    legs = (1 - head) * np.clip(0.58 - 0.22 * toy + random.normal(0, 0.07), 0.18, 0.68)
    stout = log_uniform(random, 1.3, 2) if random.random() < 0.17 else 1
    legs /= stout ** random.uniform(0, 1.2)
    neck = random.uniform(0, 0.055) * (1 - toy) - 0.1 * head * random.random() ** 3
    torso = 1 - head - legs - neck
    half = (
        max(torso * random.uniform(0.22, 0.42), 0.07)
        * log_uniform(random, 1, 1.3 + 0.8 * toy)
        * stout ** (0.5 - toy / 2)
    )
    b = Builder(random, HUMANOID, 3.5 * head**2 + 9 * half * (torso + legs / 2) + 0.1)
    depth = half * b.any(0.55, 1.05)
    hips, nape = Y * legs, np.array([0, legs + torso, torso * b.any(-0.05, 0.35) * b.chance(0.3)])
    spine = spread_along([hips, nape], THIRDS)
    build = np.array([b.any(0.7, 1.15), b.any(0.65, 1.3), b.any(0.85, 1.25)])
    inset = min(0.75 * depth / torso, 0.42)
    core = spread_along([hips, nape], (0.3 * inset, 0.42, 1 - inset))
    b.single(TRUNK, spine, b.make.tube(core, depth * build, X, half / depth))

    skull = nape + Y * (neck + 0.12 * head)
    radii = head / 2 * np.array([b.any(0.7, 1 + 0.4 * toy), 1, b.any(0.8, 1.15)])
    centre = nape + Y * (neck + head / 2) + Z * b.any(0, 0.15) * head
    face = [b.make.ball(centre + Z * radii[2] - Y * head * b.any(0, 0.2), head * b.scale(0.04, 0.2))]
    plain = b.chance(0.06)  # With no face and no feet, nothing tells its front.
    if b.chance(0.15):
        face.append(
            b.make.tube(
                [centre, centre + (Z * b.any(0.5, 1.1) - Y * b.any(0, 0.3)) * head],
                head * np.array([0.3, b.any(0.03, 0.25)]),
            )
        )
    if b.chance(0.13):  # One egg or block is both its head and its trunk.
        shell = b.make.ball(
            (hips + nape + Y * head) / 2, np.array([half * 1.1, (torso + head) / 2, half * b.any(0.6, 1.1)]) * 1.05
        )
        b.body.add(shell[shell[:, 1] < nape[1]], TRUNK, 0)
        face.append(shell[shell[:, 1] >= nape[1]])
        radii = np.minimum(radii, half * 0.7)
    if b.chance(0.4):
        eye = b.make.ball(centre + radii * (0.4, 0.15, 0.82), head * b.any(0.05, 0.14))
        face += [eye, eye * MIRROR]
    b.single(
        HEAD,
        [nape, (nape + skull) / 2, skull, centre + Y * head / 2],
        b.make.ball(centre, radii),
        *face[: 0 if plain else None],
        b.make.tube([nape, skull], min(0.3 * head, 0.55 * depth)),
    )

    for drop in (0, 0.35) if b.chance(0.025) else (0,):
        reach = (legs + torso) * b.any(0.42, 0.6) * b.scale(0.75, 1.35)
        radius = min(reach * b.scale(0.045, 0.11 + 0.12 * toy), 0.3 * torso)
        shoulder = nape + X * half * build[2] * b.any(0.8, 1.05) - Y * (max(0.13 * torso, radius) + drop * torso)
        hand = b.any(0.2, 0.3) + b.any(0, 0.2) * (toy > 0.3 or b.chance(0.2))
        arm = (
            shoulder + np.outer(np.array([0, 0.52 * (1 - hand), 1 - hand, 1]) * reach, X) - np.outer((0, 0.01, 0, 0), Z)
        )
        palm = radius * b.scale(0.7, 1.6)
        solids = [b.make.tube(arm[:3], radius * np.array([b.any(0.9, 1.4), b.any(0.8, 1.1), b.any(0.55, 1.1)]))]
        if b.chance(0.5):
            solids.append(b.make.ball((arm[2] + arm[3]) / 2, (hand * reach / 2, palm * b.any(0.4, 1), palm)))
        else:
            knuckles = 0.55 * arm[2] + 0.45 * arm[3]
            solids += [
                b.make.tube([arm[2], knuckles], 0.5 * palm, Z, 1.8),
                b.make.tube([arm[2], knuckles + 2 * palm * Z], 0.3 * palm),
                *b.digits(knuckles, X, Z, 0.55 * hand * reach, 0.3 * palm, 3),
            ]
        if b.chance(0.3):  # A shoulder that slopes from the neck, and fills the armpit.
            yoke = b.make.tube([nape - Y * 0.8 * depth, shoulder], (0.8 * depth, 1.2 * radius))
            b.body.add(np.concatenate([yoke, yoke * MIRROR]), TRUNK, 0)
        if b.chance(0.2):
            solids.append(b.make.ball(shoulder + (X + Y) * radius / 2, radius * b.any(1.3, 2.2)))
        b.pair(ARM, arm, *solids)

    radius = min(half * build[0] * b.any(0.25, 0.58), 0.5 * legs)
    apart = half * build[0] * b.any(0.42, 0.7)
    ankle = np.array([apart * b.any(0.75, 1.4), min(0.045 + 0.3 * radius * toy, 0.35 * legs), 0])
    toe = ankle * (1, 0.3, 1) + unit((b.any(0, 0.4), 0, 1)) * max(radius * b.any(1, 2), b.any(0.03, 0.15))
    toe = ankle * (1, 0.3, 1) + Z * 0.01 if plain else toe
    hip = hips + X * apart
    leg = [hip, (hip + ankle) / 2 + Z * 0.02 * legs, ankle, toe]
    sole = max(0.7 * ankle[1], 0.4 * radius) * b.any(0.7, 1.1)
    foot = b.make.tube(
        [ankle * (1, 0, 1) + Y * sole, (toe - Z * sole * (not plain)) * (1, 0, 1) + Y * 0.7 * sole],
        (sole, 0.7 * sole),
        X,
        b.any(1, 1.6),
    )
    b.pair(LEG, leg, b.make.tube(leg[:3], radius * np.array([1, b.any(0.6, 1), b.any(0.4, 0.7 + 0.4 * toy)])), foot)
    if b.chance(0.16):
        add_tail(b, hips - Z * depth * 0.8, depth, b.any(0.15, 0.6), b.chance(0.3))
    if b.chance(0.1):
        add_wings(b, spine[2] + (0.3 * half, 0.1 * torso, -0.9 * depth), b.any(0.25, 0.8), unit((0, -1, -0.3)))
    return b.body


def add_animal_head(b: Builder, chest: Array, girth: float, neck: float, rise: float, size: float, beak: bool) -> None:
    """`rise` is the neck's angle, and `size` the skull's radius."""
    way = np.array([0, math.sin(rise), math.cos(rise)])
    base = chest + way * girth * (b.any(-0.2, 0.4) if neck < 0.4 * girth and b.chance(0.4) else 0.55)
    line = b.make.curve(base, way, neck + 0.25 * girth, Y * b.any(-0.3, 0.3), 2)
    ahead = unit((0, b.any(-0.9, 0.15) if neck > size else b.any(-0.3, 0.1), 1))
    centre = line[-1] + unit(ahead + way) * size * 0.6
    snout = size * (b.scale(1.3, 3.2) if beak else b.scale(0.95, 2.7))
    nose = centre + ahead * snout - Y * size * b.any(0, 0.3)
    thick = size * (b.any(0.2, 0.45) if beak else b.any(0.35, 0.8))
    tip = thick * (0.15 if beak else b.any(0.5, 0.95))
    throat = min(size, girth) * b.any(0.45, 0.95)
    solids = [
        b.make.tube(line, (min(girth * b.any(0.5, 0.9), 2.2 * throat), 1.15 * throat, throat)),
        b.make.ball(centre, size * np.array([b.any(0.8, 1.2), b.any(0.8, 1.1), b.any(0.95, 1.2)])),
        b.make.tube([centre, nose - ahead * tip], (thick, tip), X, b.any(0.8, 1.4)),
    ]
    if b.chance(0.15):
        solids.append(
            b.make.tube([centre - Y * size / 2, nose - Y * snout * b.any(0.3, 0.6)], (0.6 * thick, 0.5 * tip))
        )
    if b.chance(0.3):
        eye = b.make.ball(centre + size * unit((b.any(0.4, 1), b.any(0.2, 1), 0.6)), size * b.any(0.15, 0.4))
        solids += [eye, eye * MIRROR]
    chain = b.single(HEAD, [*line, nose], *solids)
    if not beak and b.chance(0.05):
        trunk = b.make.curve(nose, ahead - Y, size * b.any(2, 4), (0, b.any(-0.6, 0.3), b.any(-0.3, 0.3)))
        b.body.add(b.make.tube(trunk, size * np.array([0.35, 0.27, 0.2, 0.15])), HAIR, chain)


def add_legs(b: Builder, hip: Array, radius: float, knee: float, sprawl: float, toes: bool = False) -> None:
    """From the hip to the floor. `knee` is how far that bends ahead, and `sprawl` how far out, in leg lengths."""
    run = hip[1]
    foot = hip * (1, 0, 1) + X * sprawl * run + Z * run * b.any(-0.15, 0.15) * (1 + 2 * sprawl)
    slim = b.any(0.3, 0.6) if toes else b.any(0.45, 1)
    paw = min(radius * slim * b.any(0.9, 1.4), 0.4 * run)
    out = X * sprawl * run * 0.3 + Y * min(sprawl, 1) * run * 0.3
    line = [
        hip,
        0.62 * hip + 0.38 * foot + Z * knee * run + out,
        0.3 * hip + 0.7 * foot - Z * knee * run / 2 + out / 2,
        foot + Y * paw,
    ]
    ahead = unit((sprawl / 2, 0, 1))
    radii = radius * np.array([b.any(1, 1.7), b.any(0.7, 1.1), slim, slim])
    if toes:
        span = max(run * b.any(0.15, 0.4), 2.5 * paw)
        digits = b.digits(line[-1], ahead, X, span, 0.7 * paw, 3)
    else:
        span = paw * b.any(0.3, 2)
        digits = [b.make.tube([line[-1], line[-1] + ahead * span], paw)]
    b.pair(LEG, spread_along([*line, line[-1] + ahead * span], SHARES[LEG]), b.make.tube(line, radii), *digits)


def add_trunk(b: Builder, pelvis: Array, chest: Array, girth: float, aspect: float) -> int:
    radii = girth * np.array([b.any(0.75, 1.05), b.any(0.8, 1.2), b.any(0.8, 1.15)])
    nape = chest + unit(chest - pelvis) * girth / 2
    return b.single(
        TRUNK,
        spread_along([pelvis, nape], THIRDS),
        b.make.tube([pelvis, (pelvis + chest) / 2, chest], radii, X, aspect),
    )


def quadruped(random: Random) -> Body:
    girth = log_uniform(random, 0.06, 0.2)
    run = min(girth * log_uniform(random, 1.1, 4.5), 0.55)
    toy = random.random() < 0.3
    size = girth * (random.uniform(0.85, 1.6) if toy else random.uniform(0.35, 0.85))
    b = Builder(random, QUADRUPED, 13 * (girth**2 + size**2) + 13 * girth * run + 0.1)
    sprawls, shell = b.chance(0.28), b.chance(0.12)
    aspect = b.any(1, 1.7) if sprawls or shell else b.any(0.65, 1.15)
    height = girth * (1 + (b.scale(0.15, 0.9) if sprawls or shell else b.scale(0.3, 1.5 if toy else 3.2)))
    pelvis, chest = np.array([0, height, -run / 2]), np.array([0, height * b.any(0.9, 1.25), run / 2])
    trunk = add_trunk(b, pelvis, chest, girth, aspect)
    if shell:
        dome = b.make.ball(Y * height, (girth * aspect * 1.3, girth * b.any(1, 1.9), run / 2 + girth * 1.1))
        b.body.add(dome[dome[:, 1] > height - 0.4 * girth], TRUNK, trunk)
    neck = girth * (b.any(0, 0.4) if toy else b.scale(0.15, 2.2) * (2.5 if b.chance(0.12) else 1))
    rise = b.any(-0.1, 0.6) if sprawls or shell else b.any(-0.3, 1.3)
    add_animal_head(b, chest, girth, neck + shell * 0.5 * girth, rise, size * (0.7 if shell else 1), b.chance(0.06))
    radius = min(girth * b.scale(0.17, 0.52), 0.4 * run)
    sprawl = b.any(0.4, 1.5) if sprawls or (shell and b.chance(0.7)) else b.any(0, 0.1)
    for end, knee in (chest, -b.any(0, 0.08)), (pelvis, b.any(0, 0.2)):
        hip = end + X * girth * aspect * (0.85 if sprawls else b.any(0.5, 0.75)) - Y * girth * b.any(0.05, 0.45)
        add_legs(b, hip, radius * b.any(0.9, 1.15), knee, sprawl, sprawls and b.chance(0.5))
    if b.chance(0.88):
        thick = b.chance(0.6 if sprawls else 0.2) and not shell
        tail = girth * b.any(0.6, 1.2) if shell else (b.any(0.25, 0.7) if thick else b.scale(0.06, 0.5))
        add_tail(b, pelvis + (0, 0 if thick or shell else 0.45 * girth, -0.7 * girth), girth, tail, thick)
    if b.chance(0.17):
        add_wings(b, chest + (0.5 * girth * aspect, 0.7 * girth, 0), b.any(0.25, 0.9), unit((0, b.any(-0.6, 0), -1)))
    return b.body


def bird(random: Random) -> Body:
    girth = log_uniform(random, 0.07, 0.22)
    b = Builder(random, BIRD, 38 * girth**2 + 0.25)
    folded = b.chance(0.45)
    flying = not folded and b.chance(0.45)
    pitch = b.any(-0.1, 0.4) if flying else b.any(0.1, 1.45)
    along = np.array([0, math.sin(pitch), math.cos(pitch)])
    pelvis = Y * girth * (1 + b.scale(0.2, 2.6))
    chest = pelvis + along * girth * b.any(0.3, 1.7)
    aspect = b.any(0.8, 1.15)
    add_trunk(b, pelvis, chest, girth, aspect)
    neck = girth * (b.any(1, 3) if b.chance(0.22) else b.any(0, 0.5))
    size = girth * (b.any(0.3, 0.5) if neck > girth else b.any(0.45, 1.25))
    add_animal_head(b, chest, girth, neck, pitch if flying else max(pitch, b.any(0.7, 1.4)), size, b.chance(0.8))
    hip = pelvis + X * girth * b.any(0.35, 0.6) - Y * girth * b.any(0.3, 0.7)
    radius = girth * b.scale(0.07, 0.3)
    if not flying:
        add_legs(b, hip, radius, b.any(0, 0.12), b.any(0, 0.15), b.chance(0.85))
    elif b.chance(0.75):
        line = b.make.curve(hip, (0, -1, b.any(-2, 0)), girth * b.any(0.9, 2), -Z * b.any(-0.3, 0.5))
        b.limbs(LEG, line, radius * np.array([1.6, 1, 0.6, 0.8]))
    shoulder = chest + X * girth * aspect * (0.92 if folded else 0.7) + cross(along, X) * girth * 0.25
    span = girth * (b.any(1.5, 3) if folded else b.scale(1.6, 7.5))
    add_wings(b, shoulder, span, unit(-along + X * folded * b.any(0, 0.6) * b.chance(0.4)), folded)
    if b.chance(0.85):
        root = pelvis - unit(along + Z) * girth * 0.75
        if b.chance(0.8):
            line = b.make.curve(root, (0, b.any(-0.6, 0.3 if flying else 1.2), -1), girth * b.scale(0.6, 3))
            fan = np.outer((0.45, 0.6, 0.8, b.any(0.1, 1.2)), X if b.chance(0.8) else Y) * girth * b.any(0.5, 1.2)
            b.single(TAIL, line, b.make.sheet(line + fan, line - fan, girth * b.any(0.02, 0.25)))
        else:
            add_tail(b, root, girth, girth * b.any(2, 6), b.chance(0.6))
    return b.body


def theropod(random: Random) -> Body:
    girth = log_uniform(random, 0.06, 0.16)
    b = Builder(random, THEROPOD, 65 * girth**2 + 0.1)
    pitch = b.any(-0.1, 1.1)
    pelvis = Y * girth * b.any(1.6, 3.8)
    chest = pelvis + np.array([0, math.sin(pitch), math.cos(pitch)]) * girth * b.any(0.9, 2.4)
    add_trunk(b, pelvis, chest, girth, b.any(0.7, 1.1))
    add_animal_head(b, chest, girth, girth * b.scale(0.2, 2.2), pitch + b.any(0.1, 0.7), girth * b.any(0.4, 1.2), False)
    add_legs(b, pelvis + X * girth * 0.7, girth * b.any(0.3, 0.55), b.any(0.03, 0.25), b.any(0, 0.15), b.chance(0.7))
    if b.chance(0.9):
        line = b.make.curve(
            chest + (0.65 * girth, -0.3 * girth, 0.2 * girth),
            (b.any(0.1, 1.5), -1, b.any(-0.2, 0.8)),
            girth * b.scale(0.6, 2.4),
            Z * b.any(-0.3, 0.8),
        )
        b.limbs(ARM, line, girth * b.any(0.13, 0.3) * np.array([1.2, 0.9, 0.7, 0.7]))
    add_tail(b, pelvis - Z * girth * 0.6, girth, girth * b.any(2, 7), True)
    if b.chance(0.15):
        add_wings(b, chest + (0.5 * girth, 0.6 * girth, 0), b.any(0.2, 0.7), unit((0, -0.6, -1)))
    return b.body


def arthropod(random: Random) -> Body:
    girth = log_uniform(random, 0.05, 0.15)
    b = Builder(random, ARTHROPOD, 55 * girth**2 + 0.15)
    pairs = int(random.choice([3, 4, 6], p=[0.55, 0.4, 0.05]))
    crab, winged = b.chance(0.15), pairs == 3 and b.chance(0.5)
    run, aspect = girth * b.any(0.6, 1.6) * (3 if pairs > 4 else 1), b.any(1.3, 2) if crab else b.any(0.9, 1.3)
    height = girth * b.any(1.1, 2.6)
    pelvis, chest = np.array([0, height, -run / 2]), np.array([0, height, run / 2])
    trunk = add_trunk(b, pelvis, chest, girth, aspect)
    size = girth * (b.any(0.25, 0.45) if crab else b.any(0.45, 1.3))
    centre = chest + Z * (girth * 0.8 + size * 0.6) + Y * size * b.any(-0.3, 0.4)
    head = b.single(
        HEAD,
        spread_along([chest + Z * girth * 0.7, centre + Z * size], (0, 0.05, 0.1, 1)),
        b.make.ball(centre, size * np.array([b.any(0.9, 1.3), 1, b.any(0.8, 1.1)])),
    )
    for part, rise, longest in (HAIR, b.any(0.2, 2), 5), (HEAD, -0.4, 1.6):  # Feelers and mandibles.
        if b.chance(0.6):
            start = centre + unit((0.4, rise / 2, 0.8)) * size
            line = b.make.curve(start, (b.any(0.2, 0.9), rise, 1), size * b.scale(0.7, longest), (-0.2, -0.25, 0))
            feeler = b.make.tube(line, size * (b.any(0.04, 0.1) if part == HAIR else b.any(0.1, 0.25)))
            b.body.add(np.concatenate([feeler, feeler * MIRROR]), part, head)
    reach, radius = girth * b.scale(1.8, 6.5), girth * b.scale(0.07, 0.3)
    arch, fan, tucked = b.any(-0.1, 0.45), b.any(0.5, 1.2), winged and b.chance(0.5)
    for k in np.linspace(1, -1, pairs):
        way = np.array([math.cos(k * fan), 0, math.sin(k * fan)]) * (b.any(0.2, 0.5) if tucked else b.any(0.9, 1.1))
        hip = np.array([0.75 * girth * aspect, height - 0.4 * girth, k * (run / 2 + 0.2 * girth)])
        foot = hip * (1, 0, 1) + way * reach
        knee, ankle = hip + way * reach * 0.42 + Y * arch * reach, foot - way * reach * 0.2 + Y * hip[1] * (0.4 + arch)
        b.limbs(LEG, [hip, knee, ankle, foot], radius * np.array([1.1, 1.1, 0.8, 0.4]))
    stings = not crab and not winged and b.chance(0.2)
    if crab or stings or b.chance(0.08):
        line = b.make.curve(
            chest + X * girth * aspect * 0.7, (1, b.any(-0.1, 0.5), 0.6), girth * b.any(2.2, 4), (-0.5, 0, 0.7)
        )
        claw = girth * b.any(0.25, 0.6)
        b.limbs(ARM, line, (1.3 * radius, 1.3 * radius, claw, 0.4 * claw))
    if stings:
        line = b.make.curve(pelvis - Z * girth * 0.7, (0, 0.3, -1), girth * b.any(5, 8), steps=1)
        step = length(line[1] - line[0]) / 6
        curl = [line[0] + sum((turn(X * (0.2 + 0.5 * i)) @ -Z * step for i in range(k)), np.zeros(3)) for k in range(7)]
        b.single(TAIL, spread_along(curl, THIRDS), b.make.tube(curl, girth * np.linspace(0.55, 0.2, 7)))
    elif not crab:
        belly = girth * b.scale(0.5, 1.9)
        line = b.make.curve(pelvis - Z * girth * 0.6, (0, b.any(-0.6, 0.4), -1), max(belly, girth) * b.any(1.8, 3.6))
        solid = b.make.tube(line[1:3], belly * np.array([1, b.any(0.6, 1)]), X, b.any(0.9, 1.2))
        if b.chance(0.25):  # A beetle's is one with its trunk.
            b.body.add(solid, TRUNK, trunk)
        else:
            b.single(TAIL, line, solid, b.make.tube(line, np.array([0.4, 0.8, 0.6, 0.15]) * belly))
    for k in range(random.integers(1, 3) if winged else 0):
        root = chest * (1 - k) + pelvis * k + (0.4 * girth, 0.8 * girth, 0)
        add_wings(b, root, girth * b.any(2.5, 7), unit((-0.5 * k, 0, -1)))
    if pairs == 3 and not winged and not crab and b.chance(0.4):  # Wings that lie along its back.
        line = b.make.curve(
            chest + (0.4 * girth, 0.85 * girth, 0), (b.any(0.1, 0.6), b.any(0, 0.4), -1), girth * b.any(3, 6)
        )
        edge = np.outer((0.3, 0.8, 1, 0.4), X) * girth * b.any(0.4, 0.8)
        b.pair(WING, line, b.make.sheet(line + edge, line - edge, 0.004))
    return b.body


def fish(random: Random) -> Body:
    girth = log_uniform(random, 0.06, 0.28)
    ray = random.random() < 0.08
    aspect = random.uniform(1.5, 2.5) if ray else log_uniform(random, 0.3 if girth > 0.12 else 0.6, 1.15)
    girth = 0.05 if ray else girth
    b = Builder(random, FISH, 3 * girth * (1 + aspect) + 0.1 + ray * 0.4)
    at = np.linspace(0, 1, 11)  # From the nose.
    peak = b.any(0.22, 0.45)
    radii = girth * np.interp(
        at,
        (0, peak / 3, peak, peak + 0.25, 0.88, 1),
        (b.any(0.15, 0.6), b.any(0.6, 0.9), 1, b.any(0.6, 0.9), b.any(0.12, 0.25), 0.1),
    )
    wave = np.sin(at * b.any(2, 5)) * at * b.any(-0.15, 0.15) * b.chance(0.4)
    line = np.outer(0.5 - at, Z) + np.outer(wave, X if b.chance(0.6) else Y)
    rings = b.random.random(b.make.count(2.2 * girth * (1 + aspect)))
    angle = b.random.uniform(0, 2 * math.pi, len(rings))
    girths = np.interp(rings, at, radii) * np.sqrt(np.minimum(rings * 25, 1))
    skin = spread_along(line, rings) + np.stack([np.cos(angle) * aspect, np.sin(angle), 0 * angle], 1) * girths[:, None]
    trunk = b.single(TRUNK, line[[5, 4, 3, 2]], skin[(rings > 0.24) & (rings <= 0.5)])
    b.single(HEAD, spread_along(line, (0.24, 0.235, 0.23, 0)), skin[rings <= 0.24])
    flukes = X if aspect > 0.75 and b.chance(0.55) else Y
    span, fork = b.any(0.06, 0.24) * (0.1 if ray else 1), b.any(0.03, 0.25)
    notch = line[-1] - Z * b.any(0, 0.15)
    lobes = [
        b.make.sheet([line[-2], line[-1] + way * span - Z * fork], [notch, line[-1] + way * span - Z * fork], 0.006)
        for way in (flukes, -flukes * b.any(0.6, 1) if flukes[1] else -flukes)
    ]
    tail = b.single(TAIL, spread_along([*line[5:], notch], THIRDS), skin[rings > 0.5], *lobes)
    for way, chance in (Y, 0.85), (Y, 0.3), (-Y, 0.4):
        if b.chance(chance) and not ray:
            k, wide = random.integers(3, 7), random.integers(1, 4)
            foot = line[k : k + wide + 1] + np.outer(radii[k : k + wide + 1], way) * 0.9
            fin = b.make.sheet(foot, [foot[0], foot[-1] + way * b.any(0.03, 0.17) - Z * b.any(-0.05, 0.08)], 0.005)
            b.body.add(fin, *((TRUNK, trunk) if k < 5 else (TAIL, tail)))
    for k, longest in (3, 0.33), (6, 0.1):
        if b.chance(0.92 if k == 3 else 0.3):
            wing = ray and k == 3
            root = line[k] + radii[k] * np.array([0.85 * aspect, -0.35, 0]) + Z * wing * 0.1
            way = (1, 0, -0.3) if wing else (1, b.any(-1.1, 0.1), b.any(-1.2, 0))
            fin = b.make.curve(root, way, b.any(0.3, 0.55) if wing else b.scale(0.06, longest), -Z * 0.15)
            chord = np.outer((1, 0.7, 0.4, 0.02) if wing else (0.7, 1, 0.8, b.any(0.1, 1)), Z)
            chord *= 0.45 if wing else b.any(0.04, 0.12)
            b.pair(WING, fin, b.make.sheet(fin + 0.3 * chord, fin - 0.7 * chord, b.any(0.003, 0.02)))
    return b.body


def snake(random: Random) -> Body:
    girth = log_uniform(random, 0.011, 0.06)
    b = Builder(random, SNAKE, 5.5 * girth)
    at = np.linspace(0, 1, 25)  # From the nose.
    heading = b.any(0, 1.3) * b.chance(0.75) * np.sin(at * b.any(5, 18) + b.any(0, 6)) * np.minimum(at * 8, 1)
    if girth < 0.025 and b.chance(0.15):
        heading = np.maximum(at - 0.2, 0) ** 0.85 * b.any(5, 10)
    raised = b.any(0.15, 0.45)
    slope = b.any(0.5, 1.5) * b.chance(0.45) * np.sin(math.pi * np.clip((at - 0.04) / raised, 0, 1)) ** 0.5
    steps = np.stack([np.sin(heading) * np.cos(slope), -np.sin(slope), -np.cos(heading) * np.cos(slope)], 1)
    line = np.cumsum(steps, 0) / len(at)
    radii = girth * np.interp(at, (0, 0.12, 0.4, 0.75, 1), (0.8, b.any(0.7, 1), 1, b.any(0.55, 0.9), b.any(0.1, 0.4)))
    size = girth * b.scale(0.95, 2.2)
    b.single(TRUNK, line[[6, 4, 3, 2]], b.make.tube(line[2:7], radii[2:7]))
    b.single(
        HEAD,
        [line[2], line[1], line[1], line[0] + Z * size],
        b.make.tube(line[:3], radii[:3]),
        b.make.ball(line[0], size * np.array([b.any(0.9, 1.3), b.any(0.65, 1), b.any(1.1, 1.8)])),
    )
    b.single(TAIL, line[6::6], b.make.tube(line[6:], radii[6:]))
    return b.body


def thing(random: Random) -> Body:
    """What is no creature: a block, furniture, a vessel, a tree, a ring, a vehicle, a tool or a heap."""
    b = Builder(random, THING, 2)
    b.make.boxiness = float(random.choice([0, 1]))
    half = np.array([b.scale(0.15, 0.5), b.scale(0.15, 0.5), b.scale(0.15, 0.5)])
    corners = [half * (x, -1, z) for x in (-1, 1) for z in (-1, 1)]
    sort = random.choice([0, 0, 1, 2, 2, 2, 2, 3, 4, 5, 6, 7])
    if sort == 0:
        solids = [b.make.ball(0 * X, 0.4 if b.chance(0.3) else half * (1, b.scale(0.01, 1) if b.chance(0.4) else 1, 1))]
    elif sort == 1:
        radius, height = b.any(0.015, 0.05), b.any(0.3, 0.7)
        solids = [b.make.tube([0.88 * c * (1, 0, 1), 0.88 * c * (1, 0, 1) - Y * height], radius) for c in corners]
        b.make.boxiness = 1
        solids.append(b.make.ball(0 * X, 1.13 * half * (1, 0, 1) + Y * radius))
        if b.chance(0.5):
            solids.append(b.make.ball(Y * height / 2 - Z * half[2], (half[0], height / 2, radius)))
    elif sort == 2:
        radii, height = random.uniform(0.25, 1, 7) * b.scale(0.12, 0.7), b.any(0.5, 1.1)
        radii[1:-1] = (radii[:-2] + radii[1:-1] * b.any(1, 6) + radii[2:]) / 4
        at, angle = random.random((2, 9000, 1))
        profile = spread_along([(0, 0), *zip(radii, np.linspace(0, height, 7)), (0, height * b.any(1, 1.2))], at[:, 0])
        solids = [
            profile[:, :1] * (np.cos(2 * math.pi * angle) * X + np.sin(2 * math.pi * angle) * Z) + profile[:, 1:] * Y
        ]
        if b.chance(0.3):  # A knob.
            solids.append(b.make.ball(Y * height * b.any(1.05, 1.35), b.any(0.04, 0.2)))
        for side, bend in (1, -X - Y), (-1, Y * 0.3):  # A handle and a spout.
            if b.chance(0.45):
                line = b.make.curve(0.3 * Y + side * X * radii[3] * 0.9, (side, 0.4, 0), b.any(0.3, 0.7), bend * 1.2, 5)
                solids.append(b.make.tube(line, b.any(0.02, 0.07)))
    elif sort == 3:
        solids = [b.make.tube([0 * Y, 0.6 * Y], b.any(0.02, 0.08))]
        for _ in range(random.integers(1, 8)):
            tip = 0.75 * Y + random.normal(0, 0.15, 3)
            solids += [b.make.tube([Y * b.any(0.3, 0.6), tip], 0.02), b.make.ball(tip, b.scale(0.02, 0.22))]
    elif sort == 4:
        angle = np.linspace(0, 2 * math.pi, 15)
        solids = [b.make.tube(0.4 * (np.outer(np.cos(angle), X) + np.outer(np.sin(angle), Z)), b.any(0.03, 0.18))]
    elif sort == 5:
        solids = [b.make.ball(0 * X, half * (1, 0.6, 1)), b.make.ball(Y * half[1] * 0.7, half * (0.8, 0.5, 0.5))]
        solids += [b.make.ball(c * (1, 0.6, 0.65), (0.04, 0.1, 0.1)) for c in corners]
    elif sort == 6:
        way = Y if b.chance(0.6) else Z
        solids = [
            b.make.tube([0 * way, way], b.any(0.01, 0.04), X, b.any(1, 3)),
            b.make.ball(way * b.any(0.1, 1), (b.any(0.05, 0.2), 0.04, 0.04)),
        ]
    else:
        solids = [
            b.make.ball(random.normal(0, 0.15, 3), random.uniform(0.03, 0.3, 3), turn(random.normal(0, 1, 3)))
            for _ in range(random.integers(2, 7))
        ]
    points = np.concatenate(solids) @ turn(Y * math.pi / 2 * random.integers(4)) @ turn(X * math.pi / 2 * b.chance(0.2))
    # Any part is right, so that a creature that looks like a thing still gets the network's best guess.
    b.body.skins.append(
        Skin(points / np.ptp(points, axis=0).max(), np.full(len(points), (1 << len(PARTS)) - 1), -1, False)
    )
    return b.body


FAMILIES: dict[Callable[[Random], Body], float] = {
    humanoid: 0.28,
    quadruped: 0.235,
    bird: 0.15,
    theropod: 0.05,
    arthropod: 0.12,
    fish: 0.07,
    snake: 0.035,
    thing: 0.06,
}


def generate(random: Random) -> Body:
    return list(FAMILIES)[random.choice(len(FAMILIES), p=list(FAMILIES.values()))](random)
