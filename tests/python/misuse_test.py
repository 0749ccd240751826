"""No value in any member or argument does more than raise an exception."""

import dataclasses
import inspect
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import sinew
from samples import light

WRONG = [None, -2, 2**40, 1e30, float("nan"), "\0\udcff", b"ab", [], [[1, 2]], (-1, 2**31 - 1), np.zeros((2, 3)),
         object()]
REFUSALS = (sinew.Error, TypeError, ValueError)
SHOWCASE = Path(__file__).parents[1] / "formats/gltf/models/showcase.gltf"


def records(value):
    """A record, and the first of each list of records below it."""
    if isinstance(value, list):
        yield from records(value[0]) if value else ()
    elif dataclasses.is_dataclass(value):
        yield value
        for member in dataclasses.fields(value):
            yield from records(getattr(value, member.name))


class Misuse(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore")
        self.hero = light("hero.glb")
        self.hero.images, self.hero.materials = [], [sinew.Material() for _ in self.hero.materials]
        del self.hero.clips[1:]
        sinew.simplify(self.hero, 0.1, max_error=1)

    def test_a_message_says_where_the_wrong_value_is(self):
        self.hero.meshes[0].primitives[0].positions = np.zeros((4, 2))
        with self.assertRaisesRegex(TypeError, r"^scene\.meshes\[0\]\.primitives\[0\]\.positions: .*\(n, 3\)"):
            sinew.to_bytes(self.hero)
        with self.assertRaisesRegex(sinew.Error, "uses vertex 7"):
            sinew.from_arrays(np.eye(3), [[0, 1, 7]])
        with self.assertRaisesRegex(TypeError, "from 0 to"):
            sinew.from_arrays(np.eye(3), [[0, 1, -1]])

    def test_finishing_refuses_an_option_that_it_would_not_obey(self):
        with self.assertRaisesRegex(TypeError, "lod: is no option of this call"):
            sinew.finish(self.hero, lod=0.5)

    def test_a_pose_checks_the_nodes_and_the_clip_that_it_reads(self):
        track = self.hero.clips[0].tracks[0]
        right, track.values = track.values, track.values[:-1]
        with self.assertRaisesRegex(sinew.Error, "values do not match its times"):
            sinew.pose(self.hero, 0)
        track.values = "keys"
        with self.assertRaisesRegex(TypeError, r"^scene\.clips\[0\]\.tracks\[0\]\.values: "):
            sinew.pose(self.hero, self.hero.clips[0].name)
        track.values = right
        pose = sinew.pose(self.hero, 0, 0.3)
        track.values = np.asfortranarray(right, "f8")
        np.testing.assert_array_equal(sinew.pose(self.hero, 0, 0.3).translations, pose.translations)
        self.hero.nodes[1].parent = 10**6
        with self.assertRaisesRegex(sinew.Error, "parent does not precede it"):
            sinew.matrices(self.hero, pose)

    def test_every_member_may_hold_anything(self):
        refused = 0
        for scene in self.hero, sinew.load(SHOWCASE):
            for record in list(records(scene)):
                for member in dataclasses.fields(record):
                    right = getattr(record, member.name)
                    for wrong in WRONG + [right[:-1] if isinstance(right, (list, np.ndarray)) else scene.kept]:
                        setattr(record, member.name, wrong)
                        for use in (lambda: (sinew.to_bytes(scene), sinew.posed(scene)),
                                    lambda: sinew.matrices(scene, sinew.pose(scene, 0, 0.3))):
                            try:
                                use()
                            except REFUSALS:
                                refused += 1
                    setattr(record, member.name, right)
        self.assertGreater(refused, 1000)

    def test_every_argument_may_be_anything(self):
        with tempfile.TemporaryDirectory() as folder:
            triangle = sinew.from_arrays(np.eye(3), [[0, 1, 2]])
            calls = {
                sinew.load: dict(source=SHOWCASE.read_bytes(), name="a.gltf"),
                sinew.from_arrays: dict(positions=np.eye(3), triangles=[[0, 1, 2]]),
                sinew.to_bytes: dict(scene=triangle),
                sinew.rig: dict(scene=sinew.Scene()),
                sinew.bind: dict(scene=triangle),
                sinew.motion: dict(name="walk"),
                sinew.retarget: dict(motion=self.hero, character=self.hero),
                sinew.finish: dict(scene=sinew.from_arrays(np.eye(3), [[0, 1, 2]])),
                sinew.simplify: dict(scene=triangle, ratio=1),
                sinew.quality: dict(scene=self.hero),
                sinew.pose: dict(scene=self.hero, clip=0),
                sinew.matrices: dict(scene=self.hero),
                sinew.posed: dict(scene=self.hero),
                sinew.render_to_file: dict(scene=triangle, path=Path(folder) / "a.png", size=(8, 8), view="front"),
            }
            for call, right in calls.items():
                refused = 0
                for name in inspect.signature(call).parameters.keys() - {"skeleton", "weights", "wireframe"}:
                    for wrong in WRONG:
                        try:
                            call(**right | {name: wrong})
                        except REFUSALS:
                            refused += 1
                self.assertGreaterEqual(refused, len(WRONG) - 1, call)

    def test_a_scene_may_be_emptied_while_it_is_worked_on(self):
        def meddle(stage, done):
            self.hero.nodes.clear()
            self.hero.meshes.clear()

        self.assertEqual(len(sinew.quality(self.hero, progress=meddle).clips), 1)


if __name__ == "__main__":
    unittest.main()
