import os
import subprocess
from pathlib import Path

import pytest

import pyobjrt

CSRC = Path(__file__).parents[2] / "csrc"
LIBRARY = Path(pyobjrt.__file__).parent / "lib"


@pytest.fixture
def fuzz(tmp_path):
    """Builds a libFuzzer target, and runs it briefly or for FUZZ_SECONDS."""

    def run(sources, seeds, link=()):
        corpus = tmp_path / "corpus"
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
        flags = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all", "-g", "-O1"]
        flags += ["-D_GNU_SOURCE", "-fexceptions", f"-I{CSRC}", f"-I{CSRC}/include"]
        linked = [LIBRARY / name for name in (*link, "libobjcrt.so")]
        linked += ["-lffi", f"-Wl,-rpath,{LIBRARY}"]
        subprocess.run(["clang", *flags, *sources, *linked, "-o", tmp_path / "fuzz"], check=True)
        seconds = os.environ.get("FUZZ_SECONDS")
        # Forking renews the allowance for interned signatures.
        length = [f"-max_total_time={seconds}", "-fork=1"] if seconds else ["-runs=20000"]
        subprocess.run([tmp_path / "fuzz", "-seed=1", *length, corpus], cwd=tmp_path, check=True)

    return run
