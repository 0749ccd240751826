"""Points on simple solids. They may overlap: the product's sampler drops what cannot be seen."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from body import X, Y, Z, Array, Random, cross, length, spread_along, unit

SPHERE = np.random.default_rng(0).normal(size=(60000, 3))
SPHERE /= np.linalg.norm(SPHERE, axis=1, keepdims=True)


@dataclass
class Sculptor:
    random: Random
    density: float
    boxiness: float = 0  # From round at 0 to square at 1.

    def count(self, area: float) -> int:
        return min(int(area * self.density) + 2, len(SPHERE) // 2)

    def squared(self, directions: Array) -> Array:
        if not self.boxiness:
            return directions
        return np.asarray(directions * (1 - self.boxiness + 0.88 * self.boxiness / np.abs(directions).max(1)[:, None]))

    def ball(self, centre: Array, radii: Any, axes: Array | None = None) -> Array:
        a, b, c = radii = np.ones(3) * radii
        count = self.count(4.3 * (a * b + b * c + a * c))
        start = self.random.integers(len(SPHERE) - count)
        points = self.squared(SPHERE[start : start + count]) * radii
        return np.asarray(centre + (points if axes is None else points @ axes.T))

    def tube(self, line: Any, radii: Any, wide: Array = X, aspect: float = 1) -> Array:
        """Rounded at each point of `line`, and `aspect` times as broad towards `wide` as its radius."""
        line = np.asarray(line, float)
        radii = np.ones(len(line)) * radii
        parts = []
        for k in range(len(line) - 1):
            span = line[k + 1] - line[k]
            along = unit(span)
            v = unit(cross(along, wide + 1e-3 * (Y + 2 * Z)))
            axes = np.array([cross(v, along) * aspect, v, along])
            count = self.count(math.pi / 2 * (radii[k] + radii[k + 1]) * (1 + aspect) * length(span))
            at, angle = self.random.random((2, count, 1))
            ring = self.squared(np.hstack([np.cos(2 * math.pi * angle), np.sin(2 * math.pi * angle)]))
            parts.append(line[k] + at * span + (ring * (radii[k] + at * (radii[k + 1] - radii[k]))) @ axes[:2])
            for end in (k, k + 1) if k == 0 else (k + 1,):
                cap = self.ball(np.zeros(3), radii[end] * np.array([aspect, 1, 1])) / [aspect, 1, 1]
                outward = cap[:, 2] * (1 if end > k else -1) > 0
                parts.append(line[end] + cap[outward] @ axes)
        return np.concatenate(parts)

    def sheet(self, first: Any, second: Any, thickness: float = 0) -> Array:
        """Between two lines."""
        steps = np.linspace(0, 1, 17)
        a, b = spread_along(first, steps), spread_along(second, steps)
        widths = np.linalg.norm(a - b, axis=1) + 1e-6
        run = np.linalg.norm(np.diff((a + b) / 2, axis=0), axis=1).sum()
        count = self.count(widths.mean() * run * (2 if thickness else 1.3))
        at = np.interp(self.random.random(count), np.cumsum(widths) / widths.sum(), steps)
        over = self.random.random((count, 1))
        points = spread_along(a, at) * (1 - over) + spread_along(b, at) * over
        normal = unit(cross(a[-1] - a[0], b[8] - a[8]))
        sides = self.random.choice([-1.0, 1.0], (count, 1))
        return np.asarray(points + normal * sides * thickness * np.sqrt(4 * over * (1 - over)))

    def curve(self, start: Array, way: Any, run: float, bend: Any = (0, 0, 0), steps: int = 3) -> Array:
        """A line that sets out one way, and is drawn towards `bend` at each step."""
        line, heading = [start], unit(way)
        for _ in range(steps):
            line.append(line[-1] + heading * run / steps)
            heading = unit(heading + np.asarray(bend) * 3 / steps)
        return np.array(line)
