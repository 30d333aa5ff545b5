"""Fuzzing of the predicate and JSON parsers. FUZZ_SECONDS=600 makes each a long, guided run."""

import os
from pathlib import Path

import pytest

CSRC = Path(__file__).parents[2] / "csrc"
SEEDS = {
    "predicate": [
        "a BEGINSWITH[cd] 't' AND NOT (c.a < -1.5e3 OR %K == %@) || #size IN {1, nil, YES}",
        "ANY b BETWEEN {0x1, 2 ** 3} && SUBQUERY(b, $x, $x != NULL).@count >= sum(b) / b[LAST]",
        "TERNARY(a LIKE '*x?', $a, CAST(1, 'NSDate')) MATCHES \"\\\\w+\\u0041\"",
        "NONE b UNION {1} CONTAINS FUNCTION(a, 'self') << modulus:by:(1, 0)",
    ],
    "json": [
        '{"a": [1, -2.5e-3, true, null, "é\\ud83d\\ude00\\n"], "a long key": {}}',
        "[123456789012345678901234567890, 0.1234567890123456789012e5, -9223372036854775808]",
        "/* c */ a: [+.5, 0xFF, NaN, 'b\\x41',], // d",
        "[\0001\000]\000",
    ],
}


@pytest.mark.parametrize("name", SEEDS)
def test_no_input_breaks_the_parser(fuzz, name):
    target = Path(__file__).with_name(f"{name}.c")
    # The parser needs the rest of its library, which takes too long to instrument for a short run.
    if os.environ.get("FUZZ_SECONDS"):
        library = [*(CSRC / "foundation").rglob("*.c"), *(CSRC / "calling").glob("*.c")]
        fuzz([target, *library], SEEDS[name], link=["start.o"])
    else:
        fuzz([target], SEEDS[name], link=["start.o", "libobjcrt-foundation.so"])
