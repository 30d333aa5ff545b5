import os
import subprocess
import sys

import pytest


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder, with a compile cache of its own."""

    def run(*arguments, stdin=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", "pyobjrt", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYOBJRT_CACHE": str(tmp_path / "cache")} | environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
