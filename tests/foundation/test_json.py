"""NSJSONSerialization, against Python's json."""

import json
import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.integers(-(10**15), 10**15).map(lambda digits: digits / 10**6)
    | st.text()
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12
)
ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
]


def read(data, options=f.NSJSONReadingFragmentsAllowed, error=None):
    return f.NSJSONSerialization.JSONObjectWithData(data, options=options, error=error)


def write(value, options=0):
    return bytes(f.NSJSONSerialization.dataWithJSONObject(value, options=options, error=None))


@quick
@given(values, st.sampled_from([0, f.NSJSONWritingPrettyPrinted, f.NSJSONWritingSortedKeys]))
@example(["\ufeffa", "é\n😀/", 'a long text with a " and a \\ in it', -(2**63), 2**64 - 1], 0)
def test_json_agrees_with_python(value, options):
    assert json.loads(write([value], options)) == [value]
    assert f.py_from_ns(read(json.dumps(value).encode())) == value
    for encoding in ENCODINGS:
        text = json.dumps([value], indent=1, ensure_ascii=False)
        assert f.py_from_ns(read(text.encode(encoding))) == [value]


@pytest.mark.parametrize(
    "text",
    [
        *(b"", b"[,]", b"[1,,]", b'{"a" 1}', b"01", b"1.", b".5", b"+1", b"1e999", b"NaN"),
        *(b'"\\u12"', b'"\xc0"', b'"\t"', b"'a'", b"{a: 1}", b"[1] // no", b"[" * 9999),
    ],
)
def test_malformed_json_gives_an_error(text):
    error = rt.Ref()
    assert read(text, error=error) is None and error.value.code == 3840


def test_an_error_says_where():
    error = rt.Ref()
    read(b"[1,\n  x]", error=error)
    assert error.value.userInfo["NSDebugDescription"] == "Invalid value around line 2, column 2."


@pytest.mark.parametrize("value", ["top", [math.nan], {1: 2}, [b""]])
def test_what_json_cannot_hold_is_refused(value):
    assert not f.NSJSONSerialization.isValidJSONObject_(value)
    with pytest.raises(rt.ObjCException, match="Invalid"):
        write(value)


def test_sorted_keys_compare_as_numbers_and_ignore_case():
    keys = ["a", "B", "b", "c2", "c10"]
    assert list(json.loads(write(dict.fromkeys(keys[::-1]), f.NSJSONWritingSortedKeys))) == keys


def test_long_numbers_keep_their_digits():
    text = b"[123456789012345678901234567890,-0.1234567890123456789012]"
    assert all(isinstance(number, f.NSDecimalNumber) for number in read(text))
    assert write(read(text)) == text


def test_options():
    assert read(b'{"a": [1,],}') == {"a": [1]}
    changeable = read(
        b'{"a": ["b"]}', f.NSJSONReadingMutableContainers | f.NSJSONReadingMutableLeaves
    )
    changeable["a"][0].appendString_("c")
    changeable["a"].append(1)
    assert changeable == {"a": ["bc", 1]}
    assert read(b'"a": 1, "b": 2', f.NSJSONReadingTopLevelDictionaryAssumed) == {"a": 1, "b": 2}
    json5 = rb"""{ /* one */ a_1: [+1, .5, 5., -0x1F, -Infinity], // two
        'b': 'it\'s "\x41" \
here' }"""
    assert read(json5, f.NSJSONReadingJSON5Allowed) == {
        "a_1": [1, 0.5, 5, -31, -math.inf],
        "b": 'it\'s "A" here',
    }
