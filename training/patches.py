"""The network's input, from the product's own C++ in src/perception/patches.cpp."""

import ctypes
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from body import Array

ROOT = Path(__file__).resolve().parent.parent


def load_bridge() -> ctypes.CDLL:
    sources = [ROOT / "training/bridge.cpp", ROOT / "src/perception/patches.cpp", ROOT / "src/perception/kernels.cpp"]
    library = ROOT / "build/training/bridge.so"
    if not library.exists() or any(source.stat().st_mtime > library.stat().st_mtime for source in sources):
        library.parent.mkdir(parents=True, exist_ok=True)
        flags = "-std=c++20 -O3 -march=native -fno-math-errno -DNDEBUG -shared -fPIC -I/usr/include/eigen3".split()
        flags += ["-DHWY_COMPILE_ONLY_STATIC", f"-I{ROOT}/include", f"-I{ROOT}/src"]
        subprocess.run(["g++", *flags, *sources, "-o", library], check=True)
    bridge = ctypes.CDLL(str(library))
    bridge.describe.restype = ctypes.c_float
    return bridge


BRIDGE = load_bridge()
SIZES = (ctypes.c_int * 5)()
BRIDGE.sizes(SIZES)
CLOUD, PATCHES, FEATURES, HEADS, BYTES = SIZES


@dataclass
class Patches:
    opaque: Array
    indices: Array  # Of each patch's point in the cloud.


def cut(cloud: Array) -> Patches:
    points = np.ascontiguousarray(cloud, np.float32)
    patches = Patches(np.empty(BYTES, np.uint8), np.empty(PATCHES, np.int32))
    BRIDGE.cut(points.ctypes, len(points), patches.opaque.ctypes, patches.indices.ctypes)
    return patches


def describe(patches: Patches, to_frame: Array, features: Array, biases: Array) -> float:
    """Fills `features` and `biases`, and returns the network's unit of length."""
    frame = np.ascontiguousarray(to_frame, np.float32)
    return float(BRIDGE.describe(patches.opaque.ctypes, frame.ctypes, features.ctypes, biases.ctypes))
