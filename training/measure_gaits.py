"""Measures a creature's clip from its moving surface, so that any two rigs of a body give the same numbers.

Lengths are percentages of the legs' length, times are percentages of a stride, and angles are degrees, as in a
`.motion` file. A swing is measured from one end to the other.
"""

from dataclasses import dataclass

import numpy as np

from body import Array
from skinned_glb import Skinned

MOST_POINTS = 1500
SOLE = 0.15  # Of the legs' length: skin below this is a foot's.
FOOT_GAP = 0.3  # Of it too: a longer gap along the body lies between two feet.
PLANTED = 0.08  # A foot that goes backwards this near to its lowest bears weight.
LEGGY = 0.5, 1.3  # The legs' length over the gap from hind to fore feet, as the trait in src/motion/gaits/traits.cpp.
END = 0.3  # The share of a trunk, a tail or a wing that counts as its end.
FEWEST_POINTS = 8  # Of a part that is worth measuring.

Measures = dict[str, float]


@dataclass
class Film:
    rest: Array  # Point, axis.
    frames: Array  # Moment, point, axis.
    parts: Array  # Each point's.
    legs: float


def leg_length(body: Skinned, floor: float) -> float:
    """The mean height of each leg's highest joint. Feet that hang from the root are left out."""
    tops: dict[int, float] = {}
    for node in (node for node in reversed(body.order) if body.parts[node] == "leg"):
        top, parent = max(tops.pop(node, 0.0), body.places[node, 1] - floor), body.parents[node]
        owner = parent if body.parts[parent] == "leg" else node
        tops[owner] = max(top, tops.get(owner, 0.0))
    tall = [top for top in tops.values() if top > max(tops.values()) / 2]
    return float(np.mean(tall)) if tall else 0.0


def film_of(body: Skinned, clip: str) -> Film:
    points, first = np.unique(body.corners.reshape(-1, 3), axis=0, return_index=True)
    some = np.random.default_rng(0).permutation(len(points))[:MOST_POINTS]
    rest, weights = points[some], body.weights.reshape(-1, len(body.names))[first[some]]
    palettes = (weights @ body.clips[clip].reshape(-1, len(body.names), 16)).reshape(-1, len(rest), 4, 4)
    frames = np.einsum("tvij,vj->tvi", palettes[..., :3, :3], rest) + palettes[..., :3, 3]
    floor = np.array([0, rest[:, 1].min(), 0])
    return Film(rest - floor, frames - floor, np.array(body.parts)[weights.argmax(1)], leg_length(body, floor[1]))


def feet_of(film: Film) -> list[list[Array]]:
    """The points of each foot, on the left and on the right, from the rear."""
    sides = []
    for sign in (1, -1):
        low = (film.rest[:, 1] < SOLE * film.legs) & (sign * film.rest[:, 0] > 0) & np.isin(film.parts, ("leg", "arm"))
        soles = np.flatnonzero(low)[np.argsort(film.rest[low, 2])]
        sides.append(np.split(soles, 1 + np.flatnonzero(np.diff(film.rest[soles, 2]) > FOOT_GAP * film.legs)))
    return sides


def pitches(film: Film, chosen: Array) -> Array:
    """For each moment, how far some points have turned nose down, seen from the side."""
    before, after = (p[..., 2] - 1j * p[..., 1] for p in (film.rest[chosen], film.frames[:, chosen]))
    turns = ((after - after.mean(1, keepdims=True)) * np.conj(before - before.mean())).sum(1)
    return np.degrees(np.unwrap(np.angle(turns)))


def ends_of(chosen: Array, along: Array) -> tuple[Array, Array]:
    """Those of some points that lie at the start and at the end of their range."""
    share = (along - along[chosen].min()) / np.ptp(along[chosen])
    return chosen & (share < END), chosen & (share > 1 - END)


def line_between(film: Film, ends: tuple[Array, Array]) -> Array:
    return film.frames[:, ends[1]].mean(1) - film.frames[:, ends[0]].mean(1)


def measure_foot(film: Film, foot: Array) -> Measures:
    ahead = (film.frames[:, foot, 2].mean(1) - film.frames[:, film.parts == "trunk", 2].mean(1)) / film.legs
    height = film.frames[:, foot, 1].min(1) / film.legs
    strides = 1 + int(np.abs(np.fft.rfft(ahead)[1:5]).argmax())
    steps = (np.roll(ahead, -1) - np.roll(ahead, 1)) / 2
    down = (steps < 0) & (height < height.min() + PLANTED)
    middle = np.angle(np.exp(2j * np.pi * strides * np.flatnonzero(down) / len(down)).sum()) / (2 * np.pi)
    return {
        "duty": 100 * down.mean(),
        "sweep": -100 * steps[down].sum() / strides,
        "range": 100 * np.ptp(ahead),
        "lift": 100 * np.ptp(height),
        "middle": 100 * middle,
    }


def measure_feet(film: Film) -> Measures:
    left, right = feet_of(film)
    if len(left) != len(right) or not all(len(foot) for foot in left + right):
        return {}
    feet = [[measure_foot(film, foot) for foot in side] for side in (left, right)]

    def mean(name: str, rows: slice = slice(None)) -> float:
        return float(np.mean([foot[name] for side in feet for foot in side[rows]]))

    found = {"feet": 2.0 * len(left)} | {name: mean(name) for name in ("duty", "sweep", "range", "lift")}
    found["stride"] = 100 * found["sweep"] / max(found["duty"], 1)
    if len(left) == 2:
        trunk = np.mean([film.rest[side[1], 2].mean() - film.rest[side[0], 2].mean() for side in (left, right)])
        gaps = [(feet[1][row]["middle"] - feet[0][row]["middle"] + 50) % 100 - 50 for row in (0, 1)]
        found |= {
            "leggy": float(np.clip((film.legs / trunk - LEGGY[0]) / (LEGGY[1] - LEGGY[0]), 0, 1)),
            "hind lift": mean("lift", slice(0, 1)),
            "fore lift": mean("lift", slice(1, 2)),
            "pair gap": float(np.abs(gaps).mean()),
            "fore lag": float(np.mean([(side[1]["middle"] - side[0]["middle"]) % 100 for side in feet])),
        }
    return found


def measure(body: Skinned, clip: str) -> Measures:
    film = film_of(body, clip)
    trunk, head, tail = (film.parts == part for part in ("trunk", "head", "tail"))
    wing = (film.parts == "wing") & (film.rest[:, 0] > 0)
    if trunk.sum() < FEWEST_POINTS:
        return {}
    hips, chest = ends_of(trunk, film.rest[:, 2])
    found = {"flex": np.ptp(pitches(film, chest) - pitches(film, hips))}
    if clip != "fly" and film.legs > 0:
        found |= measure_feet(film) | {"bounce": 100 * np.ptp(film.frames[:, trunk, 1].mean(1)) / film.legs}
    if head.sum() >= FEWEST_POINTS:
        found["nod"] = np.ptp(pitches(film, head))
    if tail.sum() >= FEWEST_POINTS:
        line = line_between(film, ends_of(tail, -film.rest[:, 2]))
        found["tail sway"] = np.ptp(np.degrees(np.arcsin(line[:, 0] / np.linalg.norm(line, axis=1))))
        found["tail beat"] = np.ptp(pitches(film, tail) - pitches(film, hips))
    if clip == "fly" and wing.sum() >= FEWEST_POINTS:
        line = line_between(film, ends_of(wing, film.rest[:, 0]))
        spans = np.hypot(line[:, 0], line[:, 1])
        found["flap"] = np.ptp(np.degrees(np.unwrap(np.arctan2(line[:, 1], line[:, 0]))))
        found["fold"] = 100 * (1 - spans.min() / spans.max())
    return {name: float(value) for name, value in found.items()}
