"""Fuzzing of property lists and keyed archives. FUZZ_SECONDS=600 makes it long and guided."""

import datetime
import os
import plistlib
from pathlib import Path

from pyobjrt import foundation as f

TARGET = Path(__file__).with_name("property_list.c")
CSRC = Path(__file__).parents[2] / "csrc"
LIST = {"a": [1, -2, 2**63, 0.5, True, "é<&", b"xy", datetime.datetime(2020, 1, 2)], "b": {}}


def archives():
    indexes = f.NSMutableIndexSet.indexSetWithIndex_(1)
    indexes.addIndex_(300)
    for root in [
        [{"k": None}, {1.5}, f.NSMutableString.stringWithString_("s"), f.NSMutableData.data()],
        [indexes, f.NSDate.distantPast, f.NSUUID.UUID(), f.NSOrderedSet.orderedSetWithObject_(1)],
        [f.NSValue.valueWithRange_((1, 2)), f.NSValue.valueWithBytes_objCType_(b"abcd", b"[2s]")],
        [f.NSError.errorWithDomain_code_userInfo_("D", 1, {}), f.NSCountedSet.setWithObject_(1)],
    ]:
        for kind in (f.NSPropertyListBinaryFormat_v1_0, f.NSPropertyListXMLFormat_v1_0):
            archiver = f.NSKeyedArchiver.alloc().initRequiringSecureCoding_(False)
            archiver.outputFormat = kind
            archiver.encodeObject_forKey_(root, "root")
            yield f.py_from_ns(archiver.encodedData)


def test_no_bytes_break_the_readers(fuzz):
    seeds = [
        plistlib.dumps(LIST),
        plistlib.dumps(LIST, fmt=plistlib.FMT_BINARY),
        b'<?xml version="1.0" encoding="latin1"?><!--c--><string>\xe9&#x41;<![CDATA[<]]></string>',
        '/* c */ "a" = (1, <0f>, {b = "\\U00e9\\n";}); // d\r\n'.encode("utf-16"),
        b"{a = (b, 'c\\101');}",
        *archives(),
    ]
    # The readers need their whole library, which takes too long to instrument for a short run.
    if os.environ.get("FUZZ_SECONDS"):
        sources = [*CSRC.glob("foundation/**/*.c"), *CSRC.glob("calling/*.c")]
        fuzz([TARGET, *sources], seeds, link=["start.o"])
    else:
        fuzz([TARGET], seeds, link=["start.o", "libobjcrt-foundation.so"])
