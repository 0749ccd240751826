"""The example on Dask, on a cluster of this machine's."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

import sinew
from distributed import Client, LocalCluster
from samples import light

sys.path.append(str(Path(__file__).parents[2] / "examples/dask"))
import animate_many  # noqa: E402


class Cluster(unittest.TestCase):
    def test_every_character_comes_back_though_a_worker_dies_and_a_file_is_bad(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            models = [folder / "hero.glb", folder / "fox.ply", folder / "bad.obj"]
            sinew.save(light("hero.glb"), models[0])
            sinew.save(light("fox.obj"), models[1])
            models[2].write_text("f 1 2 3\n")
            grave = folder / "died"

            def die_once(model, *rest):
                if model == "fox.ply" and not grave.exists():
                    grave.touch()
                    os._exit(1)
                return animate_many.animate(model, *rest)

            with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                              local_directory=name) as cluster, Client(cluster) as client:
                def run():
                    outcomes = animate_many.animate_all(client, models, ["walk"], folder / "out", die_once)
                    return {Path(outcome["input"]).stem: outcome["status"] for outcome in outcomes}

                self.assertEqual(run(), {"hero": "written", "fox": "written", "bad": "failed"})
                self.assertTrue(grave.exists())
                self.assertEqual(run(), {"bad": "failed"})
            self.assertEqual([clip.name for clip in sinew.load(folder / "out/fox.glb").clips], ["walk"])


if __name__ == "__main__":
    unittest.main()
