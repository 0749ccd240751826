"""Turns rigged characters into bodies. Each joint's `extras.part` names its part, and its skin says what follows it."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from body import (
    ARM,
    ARTHROPOD,
    BIRD,
    EAR,
    FISH,
    HAIR,
    HEAD,
    HUMANOID,
    LEG,
    PARTS,
    PROP,
    QUADRUPED,
    SHARES,
    SNAKE,
    TAIL,
    THEROPOD,
    THIRDS,
    TRUNK,
    WING,
    Y,
    Z,
    Array,
    Body,
    Chain,
    Skin,
    length,
    spread_along,
    unit,
)
from skinned_glb import read_skinned

POINTS = 22000
OTHER = -1
# A person's elbow and wrist, and knee and ankle.
HINGES = {
    ARM: ("fore_?arm|lower_?arm|arm_?lower|elbow", "hand|wrist|palm|fist"),
    LEG: (r"calf|shin|lower_?leg|leg_?lower|knee|(left|right)leg(_\d+)?$", "foot|ankle"),
}


@dataclass
class Specimen:
    name: str
    author: str
    body: Body


class Rig:
    """A file's surface as points, one unit in size, and its joints sorted into chains."""

    def __init__(self, path: Path, upright: bool):
        self.file = file = read_skinned(path)
        self.upright = upright
        random = np.random.default_rng(0)
        areas = np.linalg.norm(np.cross(*(file.corners[:, 1:] - file.corners[:, :1]).swapaxes(0, 1)), axis=1) / 2
        chosen, shares = random.choice(len(areas), POINTS, p=areas / areas.sum()), random.dirichlet([1] * 3, POINTS)
        points = np.einsum("pc,pca->pa", shares, file.corners[chosen])
        self.weights = np.einsum("pc,pcn->pn", shares, file.weights[chosen])
        self.parts = [PARTS.index(part) if part in PARTS else OTHER for part in file.parts]
        for node in reversed(file.order):
            if not file.parts[node] and file.parents[node] >= 0:  # A rigid mesh follows the joint above it.
                self.weights[:, file.parents[node]] += self.weights[:, node]
                self.weights[:, node] = 0
        self.owners = self.weights.argmax(1)
        core = points[np.isin(np.array(self.parts)[self.owners], (TRUNK, HEAD))]
        size, origin = np.ptp(points, axis=0).max(), np.array([np.median(core[:, 0]), points[:, 1].min(), 0])
        self.points, self.places = (points - origin) / size, (file.places - origin) / size
        self.density = POINTS / areas.sum() * size**2
        self.groups = self.merged(self.split())

    def above(self, node: int) -> list[int]:
        """The node and its ancestors."""
        return [node] + (self.above(self.file.parents[node]) if self.file.parents[node] >= 0 else [])

    def flesh(self, nodes: list[int]) -> Array:
        return np.asarray(self.points[np.isin(self.owners, nodes)])

    def split(self) -> list[list[int]]:
        """The limbs' joints that hang together. A root that several legs share belongs to the trunk."""
        used = [node for node in self.file.order if self.weights[:, node].max() > 0.05]
        for node in used:
            below = [
                [other for other in used if child in self.above(other)]
                for child in self.file.order
                if self.file.parents[child] == node
            ]
            if self.parts[node] == LEG and sum(len(self.flesh(nodes)) > 0.04 * POINTS for nodes in below) > 2:
                self.parts[node] = TRUNK
            if self.parts[node] == OTHER and any(self.parts[n] in (HEAD, ARM, LEG, WING) for ns in below for n in ns):
                self.parts[node] = TRUNK  # A collar bone.
        groups: dict[int, list[int]] = {}
        for node in (node for node in used if self.parts[node] > TRUNK):
            line = [other for other in self.above(node) if other in used]
            first = next(a for a, b in zip(line, line[1:] + [-1]) if b < 0 or self.parts[b] != self.parts[node])
            groups.setdefault(first, []).append(node)
        return sorted((g for g in groups.values() if len(self.flesh(g)) > 2), key=lambda g: -len(self.flesh(g)))

    def merged(self, groups: list[list[int]]) -> list[list[int]]:
        """Joins a foot that hangs from the root to its leg."""
        trunk = self.flesh([node for node in self.file.order if self.parts[node] == TRUNK])
        kept: list[list[int]] = []
        for group in groups:
            part, root, side = self.parts[group[0]], self.places[group[0]], self.flesh(group)[:, 0].mean()
            hosts = [
                g
                for g in kept
                if self.parts[g[0]] == part and (part in (HEAD, TAIL) or self.flesh(g)[:, 0].mean() * side > 0)
            ]
            gaps = [np.linalg.norm(self.flesh(g) - root, axis=1).min() for g in hosts]
            host = hosts[int(np.argmin(gaps))] if hosts else []
            to_trunk = np.linalg.norm(trunk - root, axis=1).min(initial=1)
            is_foot = len(group) < 3 and len(self.flesh(group)) < len(self.flesh(host)) / 2
            if host and (
                part in (HEAD, TAIL)
                or self.upright
                or is_foot
                or (len(group) < 4 and min(gaps) < 0.3 * to_trunk - 0.01)
            ):
                host += group
            else:
                kept.append(group)
        return kept

    def limb(self, group: list[int]) -> Chain:
        part, flesh = self.parts[group[0]], self.flesh(group)
        first = group[0]
        runs: dict[int, float] = {first: 0}
        sources: dict[int, int] = {}
        for node in group[1:]:
            gaps = {n: np.linalg.norm(self.flesh([n]) - self.places[node], axis=1).min(initial=9) for n in runs}
            sources[node] = next((n for n in self.above(node)[1:] if n in runs), min(gaps, key=gaps.__getitem__))
            runs[node] = runs[sources[node]] + length(self.places[node] - self.places[sources[node]])
        owners = self.owners[np.isin(self.owners, group)]
        far = np.array([runs[n] for n in owners]) + np.linalg.norm(flesh - self.places[owners], axis=1)
        ends = np.argsort(-far)[: len(far) // 60 + 1]
        ends = ends[np.linalg.norm(flesh[ends] - flesh[ends[0]], axis=1) < 0.05]
        path = [int(np.bincount(owners[ends]).argmax())]
        while path[0] != first:
            path.insert(0, sources[path[0]])
        line = np.array([*self.places[path], flesh[ends].mean(0)])
        chain = Chain(part, spread_along(line, SHARES.get(part, THIRDS)))
        for k, words in enumerate(HINGES.get(part, ()) if self.upright else (), 1):
            named = [n for n in path[1:] if re.search(words, self.file.names[n].lower())]
            nearest = min(path, key=lambda n: length(self.places[n] - chain.marks[k]))
            if named or length(self.places[nearest] - chain.marks[k]) < 0.12 * far.max():
                chain.marks[k] = self.places[named[0] if named else nearest]
        return chain

    def head(self, group: list[int]) -> Chain:
        named = [n for n in group if re.search("head|skull", self.file.names[n].lower())]
        skull = named[0] if named else max(group, key=lambda n: len(self.flesh([n])))
        flesh = self.flesh([n for n in group if skull in self.above(n)])
        flesh = flesh if len(flesh) > 20 else self.flesh(group)
        middle = flesh[np.abs(flesh[:, 0] - np.median(flesh[:, 0])) <= 0.4 * flesh[:, 0].std() + 0.01]
        tip = middle[np.argsort(-middle @ ((0, 1, 0) if self.upright else (0, -0.3, 1)))[: len(middle) // 15 + 1]].mean(
            0
        )
        neck = self.places[[n for n in group if n in self.above(skull)]]
        return Chain(HEAD, np.array([*spread_along([neck[0], *neck], (0, 0.5, 1)), tip]))

    def trunk(self, chains: list[Chain]) -> Chain:
        flesh = self.flesh([node for node in self.file.order if self.parts[node] == TRUNK])
        flesh = flesh if len(flesh) > 20 else self.points
        way = Y if self.upright else Z + 0.2 * Y
        ends = flesh.mean(0) + np.outer(np.percentile((flesh - flesh.mean(0)) @ way, (15, 90)), way)
        roots = {part: [chain.marks[0] for chain in chains if chain.part == part] for part in (LEG, TAIL, HEAD)}
        hips = sorted(roots[LEG], key=lambda root: root[2])[:2] or roots[TAIL]
        pelvis, nape = np.mean(hips, 0) if hips else ends[0], roots[HEAD][0] if roots[HEAD] else ends[1]
        marks = spread_along([pelvis, nape], THIRDS)
        for k in 1, 2:
            near = flesh[np.argsort(np.abs((flesh - marks[k]) @ unit(nape - pelvis)))[: len(flesh) // 6 + 1]]
            marks[k] = (marks[k] + near.mean(0)) / 2
        return Chain(TRUNK, marks, np.array([bool(hips), True, True, bool(roots[HEAD])]))


def kind_of(listed: str, chains: list[Chain]) -> int:
    parts = [chain.part for chain in chains]
    legs = parts.count(LEG)
    if listed in ("biped", "swimmer", "crawler"):
        return {"biped": HUMANOID, "swimmer": FISH, "crawler": SNAKE}[listed]
    if legs > 2:
        return ARTHROPOD if legs > 4 else QUADRUPED
    if WING in parts:
        return BIRD
    spine = chains[0].marks[3] - chains[0].marks[0]
    return HUMANOID if spine[1] > 2 * abs(spine[2]) or TAIL not in parts else THEROPOD


def allowed_parts(rig: Rig, body: Body, chain: int, chosen: Array) -> Array:
    """Authors seldom rig ears and hair, and some rig no head, tail or fins, so there more than one answer is right."""
    part, points = body.chains[chain].part, rig.points[chosen]
    allowed = np.full(len(points), 1 << part)
    if part == HEAD:
        skull = (body.chains[chain].marks[2] + np.median(points, 0)) / 2
        reach = np.linalg.norm(points - skull, axis=1)
        behind_face = body.kind == HUMANOID or points[:, 2] < body.chains[chain].marks[3, 2] - np.median(reach) / 2
        ears = [n for n, name in enumerate(rig.file.names) if re.search(r"(^|[^a-z]|left|right)ear", name.lower())]
        on_ears = np.isin(rig.owners[chosen], ears)
        allowed[(reach > 1.15 * np.median(reach)) & behind_face] |= (0 if on_ears.any() else 1 << EAR) | 1 << HAIR
        allowed[on_ears] = 1 << EAR
    if body.kind == FISH and not body.of_part(WING):
        allowed[np.abs(points[:, 0]) > np.percentile(np.abs(rig.points[:, 0]), 80)] |= 1 << WING
    if part == TRUNK:
        allowed |= 0 if body.of_part(HEAD) else 1 << HEAD
        allowed |= 0 if body.of_part(TAIL) or body.kind == HUMANOID else 1 << TAIL
        allowed |= 0 if body.of_part(ARM) or body.kind != HUMANOID else 1 << ARM | 1 << WING
    return allowed


def read_body(path: Path, listed: str) -> Body:
    rig = Rig(path, listed == "biped")
    chains = [rig.head(group) if rig.parts[group[0]] == HEAD else rig.limb(group) for group in rig.groups]
    chains.insert(0, rig.trunk(chains))
    body = Body(kind_of(listed, chains), rig.density, chains)
    if body.kind == HUMANOID and not rig.upright:
        return read_body(path, "biped")
    chain_of = np.zeros(len(rig.parts), int)
    for chain, group in enumerate(rig.groups, 1):
        chain_of[group] = chain
    unknown = np.array(rig.parts) == OTHER
    for node in rig.file.order:
        if unknown[node] and rig.file.parents[node] >= 0:
            chain_of[node] = chain_of[rig.file.parents[node]]
    shares = rig.weights @ np.eye(len(chains))[chain_of]
    for chain in range(len(chains)):
        own = shares.argmax(1) == chain
        sure, unsure = own & ~unknown[rig.owners], own & unknown[rig.owners]
        if sure.any():
            body.skins.append(
                Skin(rig.points[sure], allowed_parts(rig, body, chain, sure), chain, True, shares[sure, chain])
            )
        if unsure.any():  # In a hand it is a prop. Elsewhere it may be cloth, or a limb that has no label.
            allowed = 1 << PROP if chains[chain].part == ARM else (1 << len(PARTS)) - 1 - (1 << LEG)
            body.skins.append(Skin(rig.points[unsure], np.full(unsure.sum(), allowed), chain, False))
    return body


def listed_bodies(folder: Path) -> list[dict[str, str]]:
    with open(folder / "SOURCES.tsv", encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def read_specimens(folder: Path) -> list[Specimen]:
    return [
        Specimen(row["name"], row["author"], read_body(folder / f"{row['name']}.glb", row["kind"]))
        for row in listed_bodies(folder)
    ]
