"""Hands the native build to csrc/build.py. All other settings are in pyproject.toml."""

import sys
from pathlib import Path

if sys.platform != "linux":
    sys.exit("pyobjrt needs Linux: see 'On macOS or Windows' in README.md for a container recipe.")

sys.path.insert(0, str(Path(__file__).resolve().parent))
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

from csrc.build import PACKAGE, Build, BuildError


class BuildNative(build_ext):
    def run(self) -> None:
        out = PACKAGE if self.inplace else Path(self.build_lib, "pyobjrt")
        try:
            build = Build(out=out, symbols=bool(self.inplace))
            build.run()
            if not self.inplace:
                build.install_runtime_sources()
        except BuildError as error:
            sys.exit(f"error: {error}")


setup(ext_modules=[Extension("pyobjrt._core", [])], cmdclass={"build_ext": BuildNative})
