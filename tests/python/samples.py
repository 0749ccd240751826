"""What the tests of the Python module share."""

import copy
import functools
import os
import warnings
from pathlib import Path

import sinew

BUILD = Path(os.environ["SINEW_BUILD"])
SAMPLES = BUILD / "samples"


@functools.cache
def _light(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        scene = sinew.load(SAMPLES / name)
    sinew.simplify(scene, 0.2)
    return scene


def light(name):
    """A sample with few triangles, to keep the tests quick."""
    return copy.deepcopy(_light(name))
