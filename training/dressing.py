"""What people put on a body: ears, horns, hair, hats, capes, robes, packs, weapons and a base to stand on."""

import math

import numpy as np

from body import (
    ARM,
    ARTHROPOD,
    BASE,
    CAPE,
    EAR,
    FISH,
    HAIR,
    HEAD,
    HUMANOID,
    LEG,
    MIRROR,
    PROP,
    QUADRUPED,
    SNAKE,
    THEROPOD,
    THING,
    TRUNK,
    X,
    Y,
    Z,
    Array,
    Body,
    Random,
    Skin,
    length,
    log_uniform,
    spread_along,
    turn,
    unit,
)
from solids import Sculptor


class Dresser:
    """`often` scales the chance of each addition."""

    def __init__(self, body: Body, random: Random, often: float):
        self.body, self.random, self.often = body, random, often
        self.make = Sculptor(random, body.density)
        self.spine = body.chains[0].marks
        trunk = body.points_of(0)
        self.girths = 1.5 * trunk.std(0) + 0.01 if len(trunk) > 9 else np.full(3, 0.05)
        self.floor = body.points()[:, 1].min()

    def any(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share * self.often)

    def dress_head(self, chain: int) -> None:
        any_, make, upright = self.any, self.make, self.body.kind == HUMANOID
        marks, flesh = self.body.chains[chain].marks, self.body.points_of(chain)
        centre = marks[2] + (marks[3] - marks[2]) * (0.5 if upright else 0.3)
        flesh = flesh[np.linalg.norm(flesh - centre, axis=1) < length(marks[3] - marks[2])] - centre
        if len(flesh) < 20:
            return
        size = float(np.percentile(np.linalg.norm(flesh, axis=1), 45))
        mammal = self.body.kind in (QUADRUPED, THEROPOD)

        def on_skull(*way: float) -> Array:
            return np.asarray(centre + unit(way) * size * 0.92)

        def both(points: Array, part: int) -> None:
            self.body.add(np.concatenate([points, (points - centre) * MIRROR + centre]), part, chain)

        if self.chance(0.65 if mammal else (0.25 if upright else 0.06)):
            rise = any_(-0.1, 2.5)
            droops = self.random.random() < 0.2
            run = size * log_uniform(self.random, 0.4, 2.3)
            line = make.curve(
                on_skull(1, rise, -0.2), (1, -0.3 if droops else rise * 1.3, any_(-0.6, 0.1)), run, -Y * droops
            )
            shape = np.array([(1, 0.9, 0.55, 0.1), (0.55, 1, 1, 0.5)][self.random.integers(2)])
            breadth, flat = min(run * any_(0.15, 0.55), 0.9 * size), any_(0.2, 0.5)
            if mammal and self.random.random() < 0.1:  # An elephant's.
                both(
                    make.ball(
                        on_skull(1, 0.2, -0.4) + (X - Z / 2) * size * 0.6,
                        size * np.array([any_(0.7, 1.3), any_(0.9, 1.5), 0.08]),
                        turn(Y * any_(0.1, 1.2)),
                    ),
                    EAR,
                )
            both(make.tube(line, shape * breadth, X if droops else unit((any_(0, 1), 0, 1)), flat), EAR)
        if self.chance(0.28 if mammal else 0.1):
            branching, palmate = self.random.random() < 0.4, self.random.random() < 0.3
            run, radius = (
                size * (any_(2, 5) if branching else any_(0.5, 2.6)),
                size * any_(0.08, 0.17 if branching else 0.35),
            )
            line = make.curve(
                on_skull(any_(0.3, 1.2), 1, any_(-0.3, 0.4)),
                (any_(0.2, 2), 1, any_(-0.8, 0.6)),
                run,
                (any_(-0.4, 0.1), any_(-0.1, 0.5), any_(-0.4, 0.4)),
            )
            solids = [make.tube(line, radius * np.array([1, 0.85, 0.6, 0.2]))]
            for start in spread_along(line, self.random.uniform(0.15, 0.85, self.random.integers(2, 6) * branching)):
                tine = [start, start + unit(self.random.normal(0, 0.5, 3) + (0.1, 0.7, 0.5)) * run * any_(0.2, 0.45)]
                solids.append(make.sheet(line[1:], tine) if palmate else make.tube(tine, 0.5 * radius))
            both(np.concatenate(solids), HEAD)
        if self.chance(0.1):  # A crest, a plume or one horn.
            line = make.curve(
                on_skull(0, 1, any_(-0.5, 1.2)), (0, 1, any_(-1, 1)), size * any_(0.5, 2), -Z * any_(0, 0.5)
            )
            self.body.add(
                make.tube(line, size * any_(0.1, 0.45) * np.array([1, 1, 0.7, 0.2]), X, any_(0.3, 1)), HEAD, chain
            )
        if mammal and self.chance(0.12):  # A mane or a frill.
            self.body.add(
                make.ball(marks[2], size * np.array([any_(1.1, 1.7), any_(1.1, 1.8), any_(0.3, 1.2)])), HEAD, chain
            )
        if self.chance(0.2 if upright else 0.03):
            brim, top = on_skull(0, 1, 0) - Y * size * any_(0.2, 0.6), size * any_(0.4, 2.4)
            self.body.add(make.ball(brim, size * any_(0.9, 2.1) * np.array([1, 0.05, 1])), HEAD, chain)
            self.body.add(
                make.tube([brim + Y * 0.3 * size, brim + Y * top], (0.8 * size, size * any_(0.05, 0.8))), HEAD, chain
            )
        if not upright:
            return
        run, radius = max(size * any_(1, 3.2), any_(0, 0.45)), size * any_(0.15, 0.5)
        radii = radius * np.array([0.5, 1, any_(0.6, 1.2), any_(0.15, 0.6)])
        if self.chance(0.15):
            both(
                make.tube(
                    make.curve(
                        on_skull(1, any_(-0.3, 1), any_(-0.7, 0)),
                        (1, any_(-1.2, 0.6), any_(-0.4, 0.1)),
                        run,
                        -Y * any_(0.3, 2),
                    ),
                    radii,
                ),
                HAIR,
            )
        elif self.chance(0.1):
            self.body.add(
                make.tube(make.curve(on_skull(0, any_(0, 1), -1), (0, any_(-1, 0.4), -1), run, -1.5 * Y), radii),
                HAIR,
                chain,
            )
        elif self.chance(0.12):
            line = make.curve(on_skull(0, 0.2, -0.6), (0, -1, -any_(0.1, 0.4)), run)
            self.body.add(make.tube(line, size * 0.35, X, any_(2, 3.5)), HAIR, chain)
        if self.chance(0.06):
            both(make.ball(on_skull(1, any_(0, 1.5), -0.2) * 1.0 + X * 0.2 * size, size * any_(0.3, 0.55)), HEAD)
        if self.chance(0.06):
            beard = [on_skull(0, -0.6, 0.7), on_skull(0, -0.6, 0.9) - Y * size * any_(0.5, 1.6)]
            self.body.add(make.tube(beard, (0.5 * size, 0.2 * size)), HEAD, chain)

    def add_robe(self, legs: list[int]) -> None:
        """Below the hips it counts as the leg that it hides."""
        hips, half = self.spine[0], self.girths[0]
        waist = 0.6 * hips + 0.4 * self.spine[1]
        hem = np.array([hips[0], self.floor + (hips[1] - self.floor) * max(self.any(-0.25, 0.75), 0), hips[2]])
        flare = half * log_uniform(self.random, 1.05, 3.6) * np.array([1, 0, self.any(0.7, 1)])
        at, angle = self.random.random((2, self.make.count(4 * (half + flare[0]) * (waist[1] - hem[1])), 1))
        ring = np.cos(2 * math.pi * angle) * X + np.sin(2 * math.pi * angle) * Z
        points = waist + (hem - waist) * at + ring * (self.girths + (flare - self.girths) * at ** self.any(0.5, 1.2))
        if self.random.random() < 0.4:
            points = np.concatenate([points, self.make.ball(hem, flare * 0.9 + Y * 1e-3)])
        low = points[:, 1] < hips[1] - 0.1 * half
        self.body.add(points[~low], TRUNK, 0)
        for leg in legs:
            self.body.add(
                points[low & ((points[:, 0] - hips[0]) * (self.body.chains[leg].marks[0, 0] - hips[0]) > 0)], LEG, leg
            )

    def add_weapon(self, hand: Array) -> None:
        way = unit(self.random.normal(0, 0.35, 3) + (Y if self.random.random() < 0.5 else Z))
        run, radius = self.any(0.2, 0.65), self.any(0.007, 0.025)
        sort = self.random.integers(4)
        if sort == 0:
            solids = [
                self.make.ball(
                    hand + way * 0.03,
                    np.array([0.1, self.any(1, 1.4), 1]) * self.any(0.08, 0.2),
                    turn(Y * self.any(0, 3)),
                )
            ]
        else:
            ends = [hand - way * (run if sort == 1 else 0.05), hand + way * run]
            solids = [self.make.tube(ends, radius, X, self.any(1, 3) if sort == 2 else 1)]
            if sort != 2:
                solids.append(self.make.ball(ends[1], self.random.uniform(0.015, 0.11, 3)))
        self.body.add(np.concatenate(solids), PROP)

    def dress_trunk(self) -> None:
        any_, make, body, (half, tall, deep) = self.any, self.make, self.body, self.girths
        if body.kind != HUMANOID:
            if self.chance(0.13):  # Spikes or plates.
                run, flat = tall * any_(0.3, 1.2), any_(0.2, 1)
                for foot in spread_along(self.spine, np.linspace(0, 1, self.random.integers(3, 8))) + Y * tall * 0.7:
                    body.add(make.tube([foot, foot + Y * run], (0.3 * run, 0.03 * run), X, flat), TRUNK, 0)
            if body.kind != FISH and self.chance(0.08):  # A hump or a saddle.
                body.add(make.ball(self.spine[1] + Y * tall * 0.8, half * self.random.uniform(0.5, 1.3, 3)), TRUNK, 0)
            return
        if self.chance(0.17) and len(body.of_part(LEG)) == 2:
            self.add_robe(body.of_part(LEG))
        if self.chance(0.1):
            top = self.spine[3] - Z * deep * 0.9 - Y * 0.02
            line = make.curve(top, (0, -1, -any_(0.05, 0.6)), (top[1] - self.floor) * any_(0.5, 0.95))
            for side in X, -X:
                edge = line + np.outer(np.linspace(0.8, any_(1, 2.2), 4) * half, side + Z * 0.3)
                body.add(make.sheet(line, edge), CAPE)
        elif self.chance(0.14):
            make.boxiness = any_(0, 1)
            body.add(make.ball(self.spine[2] - Z * deep * 1.4, half * self.random.uniform(0.5, 1.4, 3)), TRUNK, 0)
            make.boxiness = 0
        if self.chance(0.07):  # A sword or a quiver that is slung on.
            middle, way = self.spine[self.random.integers(3)] - Z * deep, unit((any_(-1, 1), 1, 0)) * any_(0.12, 0.35)
            body.add(make.tube([middle - way, middle + way], any_(0.01, 0.04)), TRUNK, 0)
        for arm in body.of_part(ARM):
            marks = body.chains[arm].marks
            if self.chance(0.13):
                self.add_weapon((marks[2] + marks[3]) / 2)

    def add_trimmings(self) -> None:
        """Lumps, plates and spikes anywhere, which count as what they sit on."""
        skins = [skin for skin in self.body.skins if skin.votes and len(skin.points) > 30]
        self.make.boxiness = float(self.random.integers(2))
        for _ in range(self.random.integers(1, 5) if skins else 0):
            skin = skins[self.random.integers(len(skins))]
            at = self.random.integers(len(skin.points))
            point, marks = skin.points[at], self.body.chains[skin.chain].marks
            out = min((point - mark for mark in spread_along(marks, np.linspace(0, 1, 7))), key=length)
            size = min(length(out) + 0.01, 0.1) * self.any(0.4, 1.3)
            if self.random.random() < 0.5:
                points = self.make.ball(point, size * self.random.uniform(0.4, 1.3, 3))
            else:
                tip = point + unit(unit(out) + self.random.normal(0, 0.4, 3)) * size * self.any(1, 2.5)
                points = self.make.tube([point, tip], (0.4 * size, size * self.any(0.03, 0.3)), X, self.any(0.3, 1.5))
            self.body.skins.append(Skin(points, np.full(len(points), skin.allowed[at]), skin.chain))
            images = [
                i for i, chain in enumerate(self.body.chains) if np.abs(chain.marks * MIRROR - marks).max() < 0.03
            ]
            if images:
                self.body.skins.append(Skin(points * MIRROR, np.full(len(points), skin.allowed[at]), images[0]))
        self.make.boxiness = 0

    def add_base(self) -> None:
        """A plinth or a heap of rocks, into which the feet may sink."""
        points = self.body.points()
        feet = points[points[:, 1] < self.floor + 0.25 * np.ptp(points[:, 1])]
        wide = (np.ptp(feet, axis=0) / 2 + 0.03) * self.any(0.9, 1.8)
        wide = np.full(3, wide.max()) if self.random.random() < 0.5 else wide
        wide[1] = log_uniform(self.random, 0.008, 0.2)
        centre = (feet.min(0) + feet.max(0)) / 2 * (1, 0, 1) + Y * (self.floor + self.any(0, 0.02) - wide[1])
        self.make.boxiness = 1
        if self.random.random() < 0.35:
            self.make.boxiness = self.any(0, 0.6)
            solids = [self.make.ball(centre, wide)] + [
                self.make.ball(
                    centre + wide * self.random.uniform(-0.7, 0.7, 3) * (1, 0.3, 1),
                    wide * self.random.uniform(0.3, 0.8, 3),
                    turn(Y * self.any(0, 3)),
                )
                for _ in range(4)
            ]
        else:
            block = self.make.ball(0 * X, wide) / (0.88 * wide)
            if self.random.random() < 0.55:
                block[:, ::2] *= (np.abs(block[:, ::2]).max(1) / (np.hypot(block[:, 0], block[:, 2]) + 1e-9))[:, None]
            solids = [centre + block * wide]
        self.body.add(np.concatenate(solids), BASE)


def dress(body: Body, random: Random, often: float) -> None:
    if body.kind == THING:
        return
    dresser = Dresser(body, random, often)
    if body.kind not in (FISH, SNAKE, ARTHROPOD):
        for head in body.of_part(HEAD):
            dresser.dress_head(head)
    if body.kind != SNAKE:
        dresser.dress_trunk()
    if random.random() < 0.25:
        dresser.add_trimmings()
    if random.random() < 0.07 and body.kind != FISH:
        dresser.add_base()
