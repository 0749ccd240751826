"""The manual's commands run as they stand, and its links lead somewhere: manual_test.py BUILD"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
PAGES = sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")])

# The viewer stays until it is closed, and has a test of its own. Here its files must only be there.
STAND_IN = 'sinew() { if [ "$1" = view ]; then ls "$2"; else command sinew "$@"; fi; }\n'


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def test_each_page_runs_on_the_samples(self):
        ran = 0
        for page in PAGES:
            blocks = re.findall(r"^```sh\n((?:sinew |cat ).*?)^```$", page.read_text(), re.M | re.S)
            if not blocks or page.parent == SOURCE:  # The README has a test of its own.
                continue
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                for sample in (BUILD / "samples").iterdir():
                    if sample.suffix in (".glb", ".obj", ".mtl", ".png"):
                        shutil.copy(sample, folder)
                done = subprocess.run(["bash", "-ec", STAND_IN + "".join(blocks)], cwd=folder, capture_output=True,
                                      text=True, env=os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"})
                self.assertEqual(done.returncode, 0, done.stderr)
            ran += 1
        self.assertGreater(ran, 5)

    def test_each_link_leads_to_a_file_and_a_heading(self):
        broken = []
        for page in PAGES:
            for link in re.findall(r'(?:\]\(|src=")([^)":\s]+)[)"]', page.read_text()):
                name, _, heading = link.partition("#")
                target = page.parent / name if name else page
                if not target.exists() or (heading and heading not in headings(target)):
                    broken.append(f"{page.relative_to(SOURCE)}: {link}")
        self.assertEqual(broken, [])


unittest.main()
