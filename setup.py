"""Lets pip build the Python module, which CMake compiles. CMAKE_ARGS adds to how that is configured."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILD = Path("build/wheel")


class BuildWithCMake(build_ext):
    def build_extension(self, ext):
        subprocess.run(["cmake", "--preset", "release", "-B", BUILD, "-DSINEW_APPS=OFF", "-DSINEW_INSTALL=OFF",
                        "-DSINEW_PYTHON=REQUIRED", f"-DPython_EXECUTABLE={sys.executable}",
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        subprocess.run(["cmake", "--build", BUILD, "--target", "sinew_python"], check=True)
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(str(BUILD / "python/sinew" / target.name), str(target))


parts = re.findall(r"#define SINEW_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", Path("include/sinew/version.h").read_text())
setup(version=".".join(parts), license="MIT", ext_modules=[Extension("sinew._native", [])],
      cmdclass={"build_ext": BuildWithCMake})
