"""Fits the numbers of Sinew's gaits to measurements of animators' clips, and writes them into the .motion files.

The shapes of the curves are those of the files. Only a stride's numbers, and how far some curves swing, are fitted.
"""

import argparse
import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import numpy as np

from measure_gaits import END, Measures, measure
from skinned_glb import read_skinned

MOTIONS = Path(__file__).resolve().parent.parent / "src/motion/key_poses/creature_set"
CLIPS = "walk", "run", "fly"
MOMENTS = 32
SHRINKAGE = 0.1  # Added to a trait's sum of squares, so that a few bodies of one build give no steep slope.
LIVELY = 0.9  # Clips differ tenfold in how far the back, head and tail swing. Ours match this quantile of them.
LEAST_WALKING_DUTY = 56  # A foot that is down for half a stride or less runs.
FULL_FOLD = 37  # The percentage of its span that a wing loses at "fold 100". The loss goes with the fold's square.
UNTRAILED = 0.42  # The share of a galloping hind foot's height that is its "lift". Its "trail" gives the rest.
LATERAL = "sway", "turn", "bend", "twist", "tilt"


@dataclass
class Fit:
    """One value of one control, from one measure."""

    control: str
    value: str
    measure: str
    swing: bool = False  # The range of the value's keys is fitted, and not a constant.
    trait: str = ""  # The value changes with this trait, by the file's "layer if TRAIT".
    convert: Callable[[float], float] = lambda measured: measured


@dataclass
class Gait:
    file: str
    clip: str
    chosen: Callable[[Measures], bool]
    fits: list[Fit]


def gallops(found: Measures) -> bool:
    return found.get("feet") == 4 and found["duty"] < 50


WALKING_DUTY = Fit("stride", "duty", "duty", convert=lambda duty: max(duty, LEAST_WALKING_DUTY))
GALLOPING = [
    Fit("stride", "duty", "duty", trait="leggy"),
    Fit("stride", "sweep", "sweep", trait="leggy"),
    Fit("right hindfoot", "lands", "pair gap"),
    Fit("both hindfoot", "lift", "hind lift", convert=lambda lift: UNTRAILED * lift),
    Fit("spine", "arch", "flex", swing=True, convert=lambda flex: flex / (1 - END)),
    Fit("head", "lean", "nod", swing=True),
    Fit("tail", "up", "tail beat", swing=True),
]
GAITS = [
    Gait(
        "walk",
        "walk",
        lambda found: found.get("feet") == 4 and found["pair gap"] > 40,
        [
            WALKING_DUTY,
            Fit("stride", "sweep", "sweep", trait="leggy"),
            Fit("left forefoot", "lands", "fore lag"),
            Fit("right forefoot", "lands", "fore lag", convert=lambda lag: lag + 50),
            Fit("both hindfoot", "lift", "hind lift"),
            Fit("both forefoot", "lift", "fore lift"),
            Fit("head", "lean", "nod", swing=True),
            Fit("tail", "sway", "tail sway", swing=True),
        ],
    ),
    Gait("gallop_horse", "run", lambda found: gallops(found) and found["fore lag"] < 40, GALLOPING),
    Gait("gallop_dog", "run", lambda found: gallops(found) and found["fore lag"] >= 40, GALLOPING),
    Gait("two_leg_walk", "walk", lambda found: found.get("feet") == 2, [WALKING_DUTY, Fit("stride", "sweep", "sweep")]),
    Gait(
        "two_leg_run",
        "run",
        lambda found: found.get("feet") == 2,
        [Fit("stride", "duty", "duty"), Fit("stride", "sweep", "sweep")],
    ),
    Gait(
        "many_leg_walk",
        "walk",
        lambda found: found.get("feet", 0) > 6,
        [WALKING_DUTY, Fit("stride", "sweep", "sweep"), Fit("both feet", "lift", "lift")],
    ),
    Gait(
        "wing_beat",
        "fly",
        lambda found: "flap" in found,
        [
            Fit("both wing", "flap", "flap", swing=True, trait="hovers"),
            Fit("both wing", "fold", "fold", swing=True, convert=lambda fold: 100 * (fold / FULL_FOLD) ** 0.5),
        ],
    ),
]


def measure_all(folder: Path) -> list[tuple[str, str, Measures]]:
    """Each clip's body, name and measures."""
    rows = []
    with open(folder / "SOURCES.tsv", encoding="utf-8") as table:
        for source in csv.DictReader(table, delimiter="\t"):
            if source["kind"] in ("walker", "flyer"):
                body = read_skinned(folder / f"{source['name']}.glb", CLIPS, MOMENTS)
                hovers = {"hovers": float("leg" not in body.parts)}
                rows += [(source["name"], clip, measure(body, clip) | hovers) for clip in body.clips]
    return rows


def fitted(fit: Fit, clips: list[Measures]) -> tuple[float, float]:
    """The value for a body without the trait, and what the whole trait adds."""
    clips = [found for found in clips if fit.measure in found]
    values = np.array([found[fit.measure] for found in clips])
    slope, traits = 0.0, np.zeros(len(clips))
    if fit.trait:
        traits = np.array([found[fit.trait] for found in clips])
        spread = traits - traits.mean()
        slope = float(spread @ values / (spread @ spread + SHRINKAGE))
    level = LIVELY if fit.swing and not fit.trait else 0.5
    return fit.convert(float(np.quantile(values - slope * traits, level))), slope


def rewritten(layer: str, fit: Fit, number: float) -> str:
    """The text of one layer, with a constant set to `number`, or with a curve scaled to swing that far."""
    pattern = re.compile(rf"^( *{fit.control} (?:[^#\n]* )?{fit.value} )(-?[\d.]+)", re.MULTILINE)
    keys = [float(match[2]) for match in pattern.finditer(layer)]
    if not keys:
        raise ValueError(f'no key sets "{fit.control} {fit.value}"')
    if not fit.swing:
        return pattern.sub(lambda match: f"{match[1]}{round(number)}", layer)
    keys += [-key for key in keys] if fit.value in LATERAL else []  # A symmetric loop has these keys too.
    middle = min(keys) if fit.value == "fold" else (min(keys) + max(keys)) / 2
    gain = abs(number) / (max(keys) - min(keys))
    return pattern.sub(lambda match: f"{match[1]}{round(middle + gain * (float(match[2]) - middle))}", layer)


def fit_file(gait: Gait, clips: list[Measures]) -> None:
    path = MOTIONS / f"{gait.file}.motion"
    layers = re.split(r"^(?=layer)", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for fit in gait.fits:
        base, slope = fitted(fit, clips)
        layers[0] = rewritten(layers[0], fit, base)
        if fit.trait:
            index = [layer.split()[:3] for layer in layers].index(["layer", "if", fit.trait])
            layers[index] = rewritten(layers[index], fit, slope)
        change = f" {slope:+.0f} {fit.trait}" if fit.trait else ""
        print(f"{gait.file} ({len(clips)} clips): {fit.control} {fit.value} {base:.0f}{change}")
    path.write_text("".join(layers), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bodies", type=Path, help="a folder of rigged GLB files with clips, as README.md describes")
    parser.add_argument("--table", action="store_true", help="only print each clip's measures")
    arguments = parser.parse_args()
    rows = measure_all(arguments.bodies)
    for name, clip, found in rows if arguments.table else []:
        print(name, clip, *(f"{key} {value:.3g}" for key, value in found.items()), sep="\t")
    for gait in [] if arguments.table else GAITS:
        if clips := [found for _, clip, found in rows if clip == gait.clip and gait.chosen(found)]:
            fit_file(gait, clips)


if __name__ == "__main__":
    main()
