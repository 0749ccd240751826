#!/usr/bin/env python3
"""Rigs and animates many characters on a Dask cluster, and prints a line of JSON for each.

    animate_many.py --scheduler tcp://HOST:8786 --motion idle --motion walk --out-dir animated meshes/*.glb

Each worker needs the module sinew, and no shared disk: a model travels as bytes, so it must be one file. Dask runs a
task again where its worker dies. Run this again, and it does only what is missing.
"""

import argparse
import dataclasses
import itertools
import json
import sys
import warnings
from pathlib import Path

import sinew
from distributed import Client, KilledWorker, as_completed


def animate(name, data, motions):
    """Runs on a worker. Returns a .glb file, and its quality."""
    character = sinew.load(data, name=name)
    fit = None if character.skins else sinew.rig(character)
    character.clips += [sinew.retarget(sinew.motion(motion), character) for motion in motions]
    return sinew.to_bytes(character), sinew.quality(character, fit)


def animate_all(client, models, motions, folder, work=animate):
    """Yields what became of each model that has no output yet."""
    outputs = {model: folder / f"{model.stem}.glb" for model in models}
    if len({output.name.lower() for output in outputs.values()}) < len(outputs):
        raise ValueError("two models have one name")
    folder.mkdir(parents=True, exist_ok=True)
    waiting = (model for model in outputs if not outputs[model].exists())
    running, model_of = as_completed(), {}

    def submit(count):
        for model in itertools.islice(waiting, count):
            # The bytes are part of the task, which the scheduler keeps. Scattered data would die with its worker.
            future = client.submit(work, model.name, model.read_bytes(), motions, pure=False)
            model_of[future.key] = model
            running.add(future)

    submit(2 * max(sum(client.nthreads().values()), 1))  # Enough to keep all busy, and few enough to hold in memory.
    for future in running:
        model = model_of.pop(future.key)
        try:
            data, quality = future.result()
            unfinished = outputs[model].with_suffix(".part")
            unfinished.write_bytes(data)
            unfinished.replace(outputs[model])
            yield {"input": str(model), "status": "written", "quality": dataclasses.asdict(quality)}
        except (sinew.Error, KilledWorker) as error:
            yield {"input": str(model), "status": "failed", "error": str(error)}
        submit(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--motion", action="append", required=True, help="a motion's name; may repeat")
    parser.add_argument("--out-dir", type=Path, required=True)
    parser.add_argument("--scheduler", help="its address; without it, a cluster is started on this machine")
    arguments = parser.parse_args()
    for model in arguments.models:
        if not model.is_file():
            parser.error(f"{model}: no such file")
    warnings.filterwarnings("ignore", "Large object")
    with Client(arguments.scheduler) if arguments.scheduler else Client(dashboard_address=None) as client:
        failed = False
        for outcome in animate_all(client, arguments.models, arguments.motion, arguments.out_dir):
            print(json.dumps(outcome), flush=True)
            failed |= outcome["status"] == "failed"
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
