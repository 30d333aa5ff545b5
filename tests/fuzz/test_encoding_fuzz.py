"""Coverage-guided fuzzing of the encoding parser. FUZZ_SECONDS=600 makes it a long run."""

from pathlib import Path

CSRC = Path(__file__).parents[2] / "csrc"
SOURCES = [
    Path(__file__).with_name("encoding.c"),
    *(CSRC / "runtime/encoding" / f"{name}.c" for name in ("parse", "compare")),
    CSRC / "calling/interned.c",
    *(
        CSRC / "calling" / f"{name}.c"
        for name in ("type", "convention", "signature", "call", "closure")
    ),
]
SEEDS = [
    "v24@0:8@16",
    '{Row="id"q"name"@"NSString""next"^{Row}"bits"b3}@:[4f](?=id)',
    'Vv@?@?<c@?@"A<P>"^@>r*Aijd',
    "{R={P=dd}{S=dd}}@:{M=if}{F=[3f]}DjDtqqqqqqd",
]


def test_no_encoding_breaks_the_parser_or_a_call(fuzz):
    fuzz(SOURCES, SEEDS)
