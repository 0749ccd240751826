"""Makes src/perception/weights.bin from a folder of rigged bodies and a seed. README.md has the method."""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from body import FISH, HEAD, PARTS, SNAKE, THING, WING
from lessons import STANCE_SHARES, Batch, batches, subject_of
from network import Network, probe, to_bytes
from patches import ROOT
from specimens import Specimen, listed_bodies, read_specimens

BATCH = 16
WARM_UP = 150  # Steps.
HOLD_OUT_UNTIL = 0.7  # Of the steps. From there on it learns from every author, and the rate falls to nothing.
SAVE_EVERY = 500


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal by Newton-Schulz steps: Jordan and others, "Muon" (2024), whose constants these are.

    PyTorch's own works in bfloat16, which most processors only emulate."""

    def __init__(self, matrices: list[Tensor], rate: float, decay: float):
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        group = self.param_groups[0]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.07)
            update = matrix.grad.lerp(momentum, 0.93)
            tall = update.shape[0] > update.shape[1]
            update = (update.T if tall else update) / (update.norm() + 1e-7)
            for _ in range(5):
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            matrix.mul_(1 - group["lr"] * group["decay"])
            matrix.sub_(
                update.T if tall else update, alpha=group["lr"] * max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
            )


def held_out_authors(specimens: list[Specimen]) -> set[str]:
    """Every other of the authors who have few bodies."""
    authors = [specimen.author for specimen in specimens]
    return set(sorted(author for author in set(authors) if authors.count(author) <= 6)[::2])


def losses(network: torch.nn.Module, batch: Batch, device: str) -> dict[str, Tensor]:
    given = {name: torch.from_numpy(values).to(device) for name, values in vars(batch).items()}
    answer = network(given["features"], given["biases"])
    allowed, kinds = given["allowed"], given["kinds"]
    wrong = -answer.parts.log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)
    # A small part counts for more than its area, and so does a body that faces ahead.
    first = torch.nn.functional.one_hot(allowed.int().argmax(-1), len(PARTS)).float()
    weights = (first * (first.sum(1, keepdim=True) + 4) ** -0.5).sum(-1)
    ahead = 0.5 + 0.75 * (given["stances"] == STANCE_SHARES.argmax())[:, None]
    weights = weights / weights.mean(1, keepdim=True) * ahead
    # Each landmark has a Laplace distribution. Its gradient is tempered, or the surest would drown the others.
    errors = ((answer.offsets - given["offsets"]).square().sum(-1) + 1e-5).sqrt()
    spreads = answer.spreads.clamp(-6, 0)
    misses = (errors / 2 / spreads.exp() + spreads) * ((spreads.detach() + 4) / 2).exp()
    counted = (
        given["known"] * weights[..., None] * torch.where((kinds == FISH) | (kinds == SNAKE), 0.5, 1)[:, None, None]
    )
    prior = torch.from_numpy(np.log(STANCE_SHARES)).float().to(device)
    stance = cross_entropy(answer.stances + prior, given["stances"], reduction="none", label_smoothing=0.01)
    right = allowed.gather(-1, answer.parts.argmax(-1, keepdim=True))[..., 0]
    limbs = allowed[..., HEAD : WING + 1].any(-1) & ~allowed[..., 0]
    return {
        "parts": (wrong * weights).mean(),
        "landmarks": (misses * counted).mean(),
        "kind": cross_entropy(answer.kinds, kinds, label_smoothing=0.01),
        "stance": (stance * (kinds != THING)).mean(),
        "right": right[limbs].float().mean(),
        "error": errors[given["known"]].mean(),
    }


@torch.no_grad()
def examine(network: torch.nn.Module, specimens: list[Specimen], device: str) -> str:
    """On bodies as their authors made them."""
    random, batch = np.random.default_rng(0), Batch(len(specimens))
    for row, specimen in enumerate(specimens):
        batch.put(row, subject_of(specimen.body, random, rough=False), int(STANCE_SHARES.argmax()), np.eye(3))
    return " ".join(f"{name} {value:.3f}" for name, value in losses(network, batch, device).items())


def write_credits(folder: Path, path: Path) -> None:
    columns = ["name", "credit", "licence", "repository", "path"]
    with open(path, "w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, columns, extrasaction="ignore", delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows(listed_bodies(folder))


def train(bodies: Path, work: Path, steps: int, seed: int) -> torch.nn.Module:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    specimens = read_specimens(bodies)
    unseen = [specimen for specimen in specimens if specimen.author in held_out_authors(specimens)]
    (work / "held_out.txt").write_text("".join(f"{specimen.name}\n" for specimen in unseen))
    network = Network().to(device)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.996))
    inner = [p for p in network.layers.parameters() if p.ndim == 2] + [
        network.embed.second.weight,
        network.per_patch.first.weight,
    ]
    outer = [p for p in network.parameters() if all(p is not matrix for matrix in inner)]
    optimisers = [Muon(list(inner), 0.006, 0.03), torch.optim.AdamW(outer, 0.002, (0.9, 0.98), weight_decay=0.02)]
    rates = [optimiser.param_groups[0]["lr"] for optimiser in optimisers]
    kept = [network, average, *optimisers]
    step, checkpoint = 0, work / "checkpoint.pt"
    if checkpoint.exists():
        step, states = torch.load(checkpoint, map_location=device)
        for each, state in zip(kept, states):
            each.load_state_dict(state)
    while step < steps:
        holds_out, start = step < HOLD_OUT_UNTIL * steps, time.monotonic()
        sums: dict[str, float] = {}
        known = [s for s in specimens if not holds_out or all(s is not other for other in unseen)]
        for _, batch in zip(range(SAVE_EVERY), batches(known, BATCH, np.random.default_rng([seed, step]))):
            step += 1
            for optimiser, rate in zip(optimisers, rates):
                share = min(
                    step / WARM_UP,
                    1 - 0.4 * step / steps / HOLD_OUT_UNTIL,
                    0.6 * (1 - step / steps) / (1 - HOLD_OUT_UNTIL),
                )
                optimiser.param_groups[0]["lr"] = rate * max(share, 0)
            loss = losses(network, batch, device)
            network.zero_grad()
            (loss["parts"] + 0.6 * loss["landmarks"] + 0.12 * loss["kind"] + 0.25 * loss["stance"]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
            for optimiser in optimisers:
                optimiser.step()
            average.update_parameters(network)
            sums = {name: sums.get(name, 0) + value.item() / SAVE_EVERY for name, value in loss.items()}
        torch.save((step, [each.state_dict() for each in kept]), work / "saving.pt")
        (work / "saving.pt").replace(checkpoint)
        (work / ("held_out.bin" if holds_out else "latest.bin")).write_bytes(to_bytes(average.module))
        print(
            f"{step} in {time.monotonic() - start:.0f} s:",
            *(f"{name} {value:.3f}" for name, value in sums.items()),
            "| held out:" if holds_out else "| no longer held out:",
            examine(average, unseen, device),
            flush=True,
        )
    return average.module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bodies", type=Path, help="a folder of GLB files, with SOURCES.tsv")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build/training", help="where it saves as it goes, and resumes"
    )
    parser.add_argument("--steps", type=int, default=15000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    weights = to_bytes(train(options.bodies, options.work, options.steps, options.seed))
    (ROOT / "src/perception/weights.bin").write_bytes(weights)
    (ROOT / "tests/perception/trainer_answer.txt").write_text(probe(weights))
    write_credits(options.bodies, ROOT / "src/perception/learned_from.tsv")


if __name__ == "__main__":
    main()
