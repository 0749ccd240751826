"""The Python module does what the command and the library do."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

import numpy as np
import sinew
from samples import BUILD, SAMPLES, light

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
SHOWCASE = Path(__file__).parents[1] / "formats/gltf/models/showcase.gltf"


def command(*words):
    return subprocess.run([BUILD / "bin/sinew", *words], check=True, capture_output=True).stdout


class Calls(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_a_file_through_python_is_the_file_that_the_command_writes(self):
        for model in SHOWCASE, SAMPLES / "prop.obj":
            command("convert", model, "-o", self.folder / "out.glb")
            self.assertEqual(sinew.to_bytes(sinew.load(model), "out.glb"), (self.folder / "out.glb").read_bytes())

    def test_make_takes_a_recipe_as_a_file_as_keywords_and_from_memory(self):
        out, recipe = self.folder / "out.glb", self.folder / "job.json"
        command("convert", SHOWCASE, "--scale", "2", "--max-texture", "1", "-o", out, "--save-recipe", recipe)
        wanted = out.read_bytes()
        for call in (lambda: sinew.make(recipe),
                     lambda: sinew.make(task="convert", input=SHOWCASE, scale=2, max_texture=1, output=out)):
            out.unlink()
            self.assertEqual([job.status for job in call()], ["written"])
            self.assertEqual(out.read_bytes(), wanted)
        made = sinew.make({"task": "convert", "input": "showcase.gltf", "output": "x.glb", "scale": 2}, max_texture=1,
                          files={"showcase.gltf": SHOWCASE.read_bytes()})
        self.assertEqual(made[0].files, {"x.glb": wanted})
        self.assertIn("max_texture", sinew.options())
        with self.assertRaisesRegex(sinew.Error, "height"):
            sinew.make(recipe, height=-1)
        with self.assertRaisesRegex(sinew.Error, "gone.obj"):
            sinew.make(input=self.folder / "gone.obj", output=out)

    def test_an_int_is_an_index_even_where_clips_are_named_with_numbers(self):
        scene = sinew.from_arrays(CORNERS, [[0, 1, 2]])
        scene.clips = [sinew.Clip(name, [sinew.Track(0, "translation", "linear", np.zeros(1), np.array([[x, 0, 0]]))])
                       for name, x in (("1", 10), ("2", 20))]
        for clip, x in (1, 20), (np.int64(1), 20), ("1", 10), (0, 10):
            self.assertEqual(sinew.pose(scene, clip).translations[0, 0], x)
        for clip in 2, -1:
            self.assertRaisesRegex(sinew.Error, "no clip", sinew.pose, scene, clip)

    def test_a_picture_does_not_replace_a_texture_of_its_scene(self):
        command("convert", SAMPLES / "prop.obj", "-o", self.folder / "prop.gltf")
        texture = next(self.folder.glob("*.png"))
        before = texture.read_bytes()
        with self.assertRaisesRegex(sinew.Error, "would replace a file that"):
            sinew.render_to_file(sinew.load(self.folder / "prop.gltf"), texture)
        self.assertEqual(texture.read_bytes(), before)

    def test_the_ant_gets_a_chain_for_its_abdomen(self):
        ant = sinew.load(SAMPLES / "ant.obj")
        sinew.rig(ant)
        self.assertIn("Tail1", [node.name for node in ant.nodes])

    def test_a_mesh_from_arrays_is_rigged_and_walks_as_the_command_measures_it(self):
        parts = [part for mesh in light("fox.obj").meshes for part in mesh.primitives]
        surface = max(parts, key=lambda part: len(part.positions))
        fox = sinew.from_arrays(surface.positions.astype(float), surface.indices.tolist())
        self.assertEqual(sinew.rig(fox).template, "quadruped")
        np.testing.assert_allclose(fox.meshes[0].primitives[0].weights.sum(axis=1), 1, atol=1e-5)
        fox.clips.append(sinew.retarget(sinew.motion("walk"), fox))
        sinew.save(fox, self.folder / "fox.glb")
        line = json.loads(command("convert", self.folder / "fox.glb", "-o", self.folder / "again.glb", "--json"))
        self.assertGreater(sinew.quality(fox).clips[0].speed, 0.1)
        self.assertAlmostEqual(sinew.quality(fox).clips[0].speed, line["quality"]["clips"][0]["speed"], places=3)

    def test_a_pose_moves_vertices_as_linear_skinning_in_numpy_does(self):
        hero = light("hero.glb")
        pose = sinew.pose(hero, "Walk", 0.3)
        node = next(node for node in hero.nodes if node.skin >= 0)
        skin, part = hero.skins[node.skin], hero.meshes[node.mesh].primitives[0]
        palette = sinew.matrices(hero, pose)[skin.joints] @ skin.inverse_binds
        points = np.pad(part.positions, ((0, 0), (0, 1)), constant_values=1)
        wanted = np.einsum("vk,vkrc,vc->vr", part.weights, palette[part.joints], points)[:, :3]
        self.assertGreater(abs(wanted - part.positions).max(), 0.1)
        np.testing.assert_allclose(sinew.posed(hero, pose).meshes[0].primitives[0].positions, wanted, atol=1e-4)

    def test_bytes_find_their_side_files_or_warn(self):
        obj = b"mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
        scene = sinew.load(obj, name="a.obj", side_files={"a.mtl": b"newmtl red\nKd 1 0 0\n"})
        self.assertEqual(scene.materials[0].base_colour, (1, 0, 0, 1))
        with self.assertWarns(sinew.SinewWarning) as caught:
            sinew.load(obj, name="a.obj")
        self.assertEqual((caught.warnings[0].message.kind, caught.filename), ("missing-file", __file__))

    def test_a_picture_is_an_array_with_the_top_row_first(self):
        triangle = sinew.from_arrays(CORNERS, [[0, 1, 2]], colours=[[1, 0, 0]] * 3)
        picture = sinew.render(triangle, size=(40, 30), view="front", background=(0, 0, 0, 0))
        self.assertEqual((picture.shape, picture.dtype, picture[4, 30, 3]), ((30, 40, 4), np.uint8, 0))
        red, green, _, alpha = picture[24, 12].tolist()
        self.assertTrue(alpha == 255 and red > 2 * green)

    def test_finishing_takes_an_engine_and_overrides(self):
        hero = light("hero.glb")
        sinew.finish(hero, "unreal", root=False, rest="keep")
        names = {node.name for node in hero.nodes}
        self.assertTrue("upperarm_l" in names and "root" not in names)
        sinew.save(hero, self.folder / "hero.vrm", vrm_meta={"authors": "Ada"})
        self.assertIn("hips", [node.role for node in sinew.load(self.folder / "hero.vrm").nodes])

    def test_an_error_has_its_kind_even_in_another_process(self):
        with self.assertRaises(sinew.Error) as caught:
            sinew.load(self.folder / "absent.obj")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.kind, str(error)), ("io", str(caught.exception)))

    def test_a_scene_can_be_pickled(self):
        prop = light("prop.obj")
        self.assertEqual(sinew.to_bytes(pickle.loads(pickle.dumps(prop))), sinew.to_bytes(prop))
        with self.assertWarnsRegex(sinew.SinewWarning, "extensions"):
            pickle.dumps(sinew.load(SHOWCASE))

    def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)  # The other thread now runs only where the GIL is given up.
        hero, shares = sinew.load(SAMPLES / "hero.obj"), []

        def interrupt():
            while not shares:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            sinew.rig(hero, progress=lambda stage, done: shares.append(done))
        self.assertLess(shares[-1], 1)
        self.assertEqual(hero.skins, [])

    def test_the_interpreter_exits_cleanly_under_a_thread_that_is_at_work(self):
        script = f"""
import sinew, threading
def work():
    while True:
        sinew.rig(sinew.load({str(SAMPLES / "fox.obj")!r}), progress=lambda *_: begun.set())
begun = threading.Event()
threading.Thread(target=work, daemon=True).start()
begun.wait()
"""
        self.assertEqual(subprocess.run([sys.executable, "-c", script]).returncode, 0)


if __name__ == "__main__":
    unittest.main()
