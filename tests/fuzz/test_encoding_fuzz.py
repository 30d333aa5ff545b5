"""Coverage-guided fuzzing of the encoding parser. FUZZ_SECONDS=600 makes it a long run."""

import os
import subprocess
from pathlib import Path

import pyobjrt

CSRC = Path(__file__).parents[2] / "csrc"
SOURCES = [
    Path(__file__).with_name("encoding.c"),
    *(CSRC / "runtime/encoding" / f"{name}.c" for name in ("parse", "compare")),
    *(
        CSRC / "foundation/invocation" / f"{name}.c"
        for name in ("interned", "type", "convention", "signature", "call", "closure")
    ),
]
SEEDS = [
    "v24@0:8@16",
    '{Row="id"q"name"@"NSString""next"^{Row}"bits"b3}@:[4f](?=id)',
    'Vv@?@?<c@?@"A<P>"^@>r*Aijd',
    "{R={P=dd}{S=dd}}@:{M=if}{F=[3f]}DjDtqqqqqqd",
]


def test_no_encoding_breaks_the_parser_or_a_call(tmp_path):
    library, corpus = Path(pyobjrt.__file__).parent / "lib", tmp_path / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_text(seed)
    flags = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all", "-g", "-O1"]
    flags += ["-D_GNU_SOURCE", f"-I{CSRC}", f"-I{CSRC}/include", f"-Wl,-rpath,{library}"]
    libraries = [library / "libobjcrt.so", "-lffi"]
    subprocess.run(["clang", *flags, *SOURCES, *libraries, "-o", tmp_path / "fuzz"], check=True)
    seconds = os.environ.get("FUZZ_SECONDS")
    # Forking renews the allowance for interned signatures.
    length = [f"-max_total_time={seconds}", "-fork=1"] if seconds else ["-runs=20000"]
    subprocess.run([tmp_path / "fuzz", "-seed=1", *length, corpus], cwd=tmp_path, check=True)
