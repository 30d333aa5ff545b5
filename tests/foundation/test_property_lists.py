"""Property lists, against Python's plistlib in both directions."""

import datetime
import plistlib
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f

XML, BINARY = f.NSPropertyListXMLFormat_v1_0, f.NSPropertyListBinaryFormat_v1_0
EPOCH = datetime.datetime(2001, 1, 1)

# plistlib refuses control characters in XML, and changes carriage returns.
texts = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"], include_characters="\n\t"))
scalars = st.one_of(
    texts,
    st.booleans(),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(allow_nan=False),
    st.binary(max_size=200),
    st.datetimes().map(lambda moment: moment.replace(microsecond=0)),
)
lists = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=20
)


def to_objc(value):
    if isinstance(value, datetime.datetime):
        return f.NSDate.dateWithTimeIntervalSinceReferenceDate_((value - EPOCH).total_seconds())
    if isinstance(value, list):
        return f.ns_from_py([to_objc(each) for each in value])
    if isinstance(value, dict):
        return f.ns_from_py({key: to_objc(each) for key, each in value.items()})
    return f.ns_from_py(value)


def read(content, options=0):
    error = rt.Ref()
    result = f.NSPropertyListSerialization.propertyListWithData_options_format_error_(
        content, options, None, error
    )
    if result is None:
        assert error.value.code == 3840
        raise ValueError(error.value.userInfo["NSDebugDescription"])
    return result


def write(value, kind):
    error = rt.Ref()
    data = f.NSPropertyListSerialization.dataWithPropertyList_format_options_error_(
        value, kind, 0, error
    )
    if data is None:
        raise ValueError(error.value.userInfo["NSDebugDescription"])
    return f.py_from_ns(data)


def exactly(value):
    """Tells 1 from 1.0 and True."""
    return plistlib.dumps(value)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(XML, plistlib.FMT_XML), (BINARY, plistlib.FMT_BINARY)]
)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(lists)
def test_plistlib_agrees_in_both_directions(ours, theirs, value):
    assert exactly(plistlib.loads(write(to_objc([value]), ours))) == exactly([value])
    parsed = read(plistlib.dumps([value], fmt=theirs))
    assert parsed.isEqual_(to_objc([value]))
    assert plistlib.loads(write(parsed, BINARY)) == [value]


def test_xml_is_laid_out_as_apples_is():
    value = {
        "b": [1, True, "<&>", [], {}],
        "a": {"data": bytes(range(100)), "when": EPOCH},
        "": 0.5,
    }
    assert write(to_objc(value), XML) == plistlib.dumps(value)


def test_large_counts_and_offsets():
    value = [f"string number {n}" for n in range(70_000)]
    assert plistlib.loads(write(value, BINARY)) == value
    assert f.py_from_ns(read(plistlib.dumps(value, fmt=plistlib.FMT_BINARY))) == value


@pytest.mark.parametrize("kind", [XML, BINARY])
def test_awkward_values_come_back(kind):
    value = ["a\r\nb\r", "\0\x01", float("inf"), float("-inf")]
    assert f.py_from_ns(read(write(value, kind))) == value


def test_uids_pass_through_both_formats():
    content = plistlib.dumps([plistlib.UID(7), plistlib.UID(70_000)], fmt=plistlib.FMT_BINARY)
    xml = write(read(content), XML)
    assert plistlib.loads(xml) == [{"CF$UID": 7}, {"CF$UID": 70_000}]
    assert plistlib.loads(write(read(xml), BINARY)) == plistlib.loads(content)


SAMPLE = {"café": ["two\nlines", 1]}
SAMPLE_XML = plistlib.dumps(SAMPLE).decode()


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE_XML.encode("utf-8-sig"),
        SAMPLE_XML.replace("\n", "\r\n").encode(),
        SAMPLE_XML.replace("\n", "\r").encode(),
        SAMPLE_XML.replace("UTF-8", "UTF-16").encode("utf-16"),
        SAMPLE_XML.replace("UTF-8", "windows-1252").encode("cp1252"),
        f"\n {SAMPLE_XML}<!-- end -->\n".encode(),
        b"<dict><key>caf&#xe9;</key><array><string>t<!--x-->wo&#10;<![CDATA[lines]]></string>"
        b"<integer> 0x1 </integer></array></dict >",
    ],
)
def test_xml_as_editors_save_it(content):
    assert f.py_from_ns(read(content)) == SAMPLE


def test_openstep_and_strings_files():
    text = '// list\n{ a = (1, "b\\n\\U00e9\\101", <0aFF 01>,); /* c */ "d e" = {}; f; }'
    expected = {"a": ["1", "b\néA", b"\x0a\xff\x01"], "d e": {}, "f": "f"}
    assert f.py_from_ns(read(text.encode())) == expected
    assert f.py_from_ns(read('"k" = "é";\r\n'.encode("utf-16"))) == {"k": "é"}
    assert f.py_from_ns(read(b"/* nothing */")) == {}
    value = f.ns_from_py({"x y": ["é", 'q"\n']})
    assert f.ns_from_py(str(value.description())).propertyList().isEqual_(value)


def test_mutability_is_as_asked():
    shared = ["text"]
    content = plistlib.dumps([shared, shared], fmt=plistlib.FMT_BINARY)
    assert not isinstance(read(content)[0], f.NSMutableArray)
    first, second = read(content, f.NSPropertyListMutableContainers)
    first.addObject_(1)
    assert len(second) == 1
    assert not isinstance(second[0], f.NSMutableString)
    assert isinstance(
        read(content, f.NSPropertyListMutableContainersAndLeaves)[0][0], f.NSMutableString
    )


def binary(*objects):
    offsets = [8 + sum(map(len, objects[:n])) for n in range(len(objects) + 1)]
    trailer = struct.pack(">6xBBQQQ", 1, 1, len(objects), 0, offsets.pop())
    return b"bplist00" + b"".join(objects) + bytes(offsets) + trailer


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "zero-length"),
        (b"<plist>\n<dict>\n<key>a</key>\n</dict></plist>", "Value missing .* on line 4"),
        (b"<plist><integer>18446744073709551616</integer></plist>", "too large"),
        (b"<plist><true/><true/></plist>", "only include one"),
        (b"<plist><string>\xff</string></plist>", "not UTF-8"),
        (b"<plist><date>2001-13-01T00:00:00Z</date></plist>", "<date>"),
        (b'<!DOCTYPE plist [<!ENTITY a "b">]><plist><string>&a;</string></plist>', "DTD"),
        (b"<array>" * 513 + b"</array>" * 513, "Too many nested"),
        (b"(" * 100_000, "Too many nested"),
        (b"{a = b}", "Missing ';'"),
        (binary(b"\xa1\x00"), "Too many nested"),
        (binary(b"\xa1\x05"), "does not exist"),
        (binary(b"\x4f\x12\x7f\xff\xff\xff"), "past the end"),
        (binary(b"\xd1\x01\x01", b"\x09"), "key that is no string"),
        (binary(b"\x09")[:-1], "trailer|cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_small_file_cannot_ask_for_a_huge_list():
    doubling = binary(*(bytes([0xA2, n + 1, n + 1]) for n in range(60)), b"\x09")
    assert len(read(doubling)) == 2
    with pytest.raises(ValueError, match="too large"):
        read(doubling, f.NSPropertyListMutableContainers)


@pytest.mark.parametrize("kind", [XML, BINARY])
def test_what_is_no_property_list_is_refused(kind):
    endless = f.NSMutableArray()
    endless.addObject_(endless)
    for value, cause in [([None], "NSNull"), ({1: 2}, "keys"), (endless, "contains itself")]:
        with pytest.raises(ValueError, match=cause):
            write(value, kind)
    endless.removeAllObjects()


def test_collections_read_and_write_files(tmp_path):
    path = tmp_path / "list.plist"
    assert f.ns_from_py(SAMPLE).writeToFile_atomically_(str(path), True)
    assert not f.ns_from_py([None]).writeToFile_atomically_(str(path), False)
    assert plistlib.loads(path.read_bytes()) == SAMPLE
    assert f.NSArray.arrayWithContentsOfFile_(str(path)) is None
    found = f.NSMutableDictionary.dictionaryWithContentsOfFile_(str(path))
    assert isinstance(found, f.NSMutableDictionary)
    assert f.py_from_ns(found) == SAMPLE
