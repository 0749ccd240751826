"""calls.py CALL MODEL OUT: writes the processor time of one call of the sinew module, and then its result."""

import sys
import time

import numpy as np
import sinew

name, model, out = sys.argv[1:]
scene = sinew.load(model)
pose = sinew.pose(scene, 0, 0.3)
call, numbers = {
    "pose": (lambda: sinew.pose(scene, 0, 0.3), lambda found: sinew.matrices(scene, found)),
    "matrices": (lambda: sinew.matrices(scene, pose), lambda found: found),
    "load": (lambda: sinew.load(model), lambda found: sinew.posed(found).meshes[0].primitives[0].positions),
}[name]


def seconds(calls):
    start = time.process_time()
    for _ in range(calls):
        call()
    return (time.process_time() - start) / calls


calls = 1 + int(0.02 / seconds(2))
np.savetxt(out, np.append(min(seconds(calls) for _ in range(10)), numbers(call())))
