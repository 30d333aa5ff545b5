"""Keyed archives are Apple's format, as plistlib reads and writes it."""

import plistlib
from plistlib import UID

import pytest

import pyobjrt as rt
from pyobjrt import foundation as f


def described(*names):
    return {"$classname": names[0], "$classes": [*names, "NSObject"]}


def written(*objects):
    archive = {"$version": 100000, "$archiver": "NSKeyedArchiver", "$top": {"root": UID(1)}}
    return {**archive, "$objects": ["$null", *objects]}


def dumped(*objects):
    return plistlib.dumps(written(*objects), fmt=plistlib.FMT_BINARY)


def scattered_indexes():
    indexes = f.NSMutableIndexSet.indexSetWithIndexesInRange_((1, 2))
    indexes.addIndex_(300)
    return indexes.copy()


FORMS = {
    "string": (lambda: "é", ["é"]),
    "mutable string": (
        lambda: f.NSMutableString.stringWithString_("a"),
        [{"NS.string": "a", "$class": UID(2)}, described("NSMutableString", "NSString")],
    ),
    "array": (
        lambda: f.ns_from_py([1, b"x", None]).copy(),
        [
            {"NS.objects": [UID(2), UID(3), UID(4)], "$class": UID(6)},
            *[1, b"x", {"$class": UID(5)}, described("NSNull"), described("NSArray")],
        ],
    ),
    "dictionary": (
        lambda: f.ns_from_py({"k": 0.5}).copy(),
        [
            {"NS.keys": [UID(2)], "NS.objects": [UID(3)], "$class": UID(4)},
            *["k", 0.5, described("NSDictionary")],
        ],
    ),
    "date": (
        lambda: f.NSDate.dateWithTimeIntervalSinceReferenceDate_(2.5),
        [{"NS.time": 2.5, "$class": UID(2)}, described("NSDate")],
    ),
    "URL": (
        lambda: f.NSURL.URLWithString_("https://example.org/"),
        [
            {"NS.base": UID(0), "NS.relative": UID(2), "$class": UID(3)},
            *["https://example.org/", described("NSURL")],
        ],
    ),
    "point": (
        lambda: f.NSValue.valueWithPoint_((1, 2)),
        [
            {"NS.special": 1, "NS.pointval": UID(2), "$class": UID(3)},
            "{1, 2}",
            described("NSValue"),
        ],
    ),
    "index set": (
        scattered_indexes,
        [
            {"NSRangeCount": 2, "NSRangeData": UID(2), "$class": UID(3)},
            *[b"\x01\x02\xac\x02\x01", described("NSIndexSet")],
        ],
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_in_both_directions(name):
    make, objects = FORMS[name]
    data = f.NSKeyedArchiver.archivedDataWithRootObject_(make())
    assert plistlib.loads(f.py_from_ns(data)) == written(*objects)
    assert f.NSKeyedUnarchiver.unarchiveObjectWithData_(dumped(*objects)).isEqual_(make())


def test_a_python_class_codes_itself():
    with rt.scope():

        class Score(rt.NSObject):
            @rt.objc_method
            def encodeWithCoder_(self, coder) -> None:
                coder.encodeInteger_forKey_(self.points, "points")

            @rt.objc_method
            def initWithCoder_(self, coder):
                self.points = coder.decodeIntegerForKey_("points")
                return self

        score = Score()
        score.points = 12
        data = f.NSKeyedArchiver.archivedDataWithRootObject_(score)
        record = {"points": 12, "$class": UID(2)}
        assert plistlib.loads(f.py_from_ns(data)) == written(record, described("Score"))
        assert f.NSKeyedUnarchiver.unarchiveObjectWithData_(data).points == 12


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ([], "refers to no object"),
        ([[1]], "is no object"),
        ([{"$class": UID(1)}], "an object for its class"),
        ([{"$class": UID(2)}, described("NSThread")], "does not adopt NSCoding"),
        ([{"NS.objects": [UID(0)], "$class": UID(2)}, described("NSArray")], "decoded as nil"),
        ([{"NS.keys": [UID(3)], "$class": UID(2)}, described("NSDictionary"), "k"], "as many keys"),
        ([{"$0": UID(3), "$class": UID(2)}, described("NSValue"), "@"], "cannot be decoded"),
        ([{"NSRangeCount": 2**60, "$class": UID(2)}, described("NSIndexSet")], "is missing"),
    ],
)
def test_a_damaged_archive_gives_an_error(objects, cause):
    error = rt.Ref()
    unarchive = f.NSKeyedUnarchiver.unarchiveTopLevelObjectWithData_error_
    assert unarchive(dumped(*objects), error) is None
    assert cause in error.value.userInfo["NSDebugDescription"]


def test_a_small_archive_cannot_ask_for_huge_objects():
    shared = [UID(3)] * 2000
    arrays = [{"NS.objects": shared, "$class": UID(2)} for _ in range(2000)]
    root = {"NS.objects": [UID(4 + n) for n in range(2000)], "$class": UID(2)}
    test_a_damaged_archive_gives_an_error([root, described("NSArray"), 1, *arrays], "too large")


OWN_FORMS = {
    "calendar": lambda: f.NSCalendar.calendarWithIdentifier_("hebrew"),
    "components": lambda: f.NSDateComponents.new(),
    "date formatter": lambda: f.NSDateFormatter.new(),
    "ISO 8601 formatter": lambda: f.NSISO8601DateFormatter.new(),
    "number formatter": lambda: f.NSNumberFormatter.new(),
    "result": lambda: f.NSTextCheckingResult.spellCheckingResultWithRange_((1, 2)),
    "predicate": lambda: f.NSPredicate.predicateWithValue_(True),
}


@pytest.mark.parametrize("name", OWN_FORMS)
def test_a_form_of_our_own_has_a_version(name):
    original = OWN_FORMS[name]()
    data = f.NSKeyedArchiver.archivedDataWithRootObject_(original)
    assert type(f.NSKeyedUnarchiver.unarchiveObjectWithData_(data)) is type(original)
    _, record, *others = plistlib.loads(f.py_from_ns(data))["$objects"]
    assert record.pop("pyobjrt.version") == 1
    test_a_damaged_archive_gives_an_error([record, *others], "not archived by pyobjrt")
    newer = record | {"pyobjrt.version": 2}
    test_a_damaged_archive_gives_an_error([newer, *others], "version 2, and only 1")


LINKS = {
    "NSArray": lambda inner, a, b: {"NS.objects": [inner, inner]},
    "NSCountedSet": lambda inner, a, b: {"NS.count": 1, "NS.object0": inner, "NS.count0": 2},
    "NSDictionary": lambda inner, a, b: {"NS.keys": [a, b], "NS.objects": [inner, inner]},
}


@pytest.mark.parametrize("name", LINKS)
@pytest.mark.parametrize(("ends", "count"), [("xx", 1), ("xy", 2)])
def test_members_that_share_deeply_are_compared_once(name, ends, count):
    """The set's two members take 2^60 steps to compare, and can differ only at the end."""
    objects = [None, described("NSSet"), described("NSArray"), described(name), "a", "b"]
    members = []
    for end in ends:
        objects.append(end)
        for _ in range(10):  # below the depth that a hash looks at
            objects.append({"NS.objects": [UID(len(objects))], "$class": UID(3)})
        last = UID(len(objects))
        objects.append("leaf")
        for _ in range(60):
            objects.append(LINKS[name](UID(len(objects)), UID(5), UID(6)) | {"$class": UID(4)})
        objects.append({"NS.objects": [UID(len(objects)), last], "$class": UID(3)})
        members.append(UID(len(objects)))
    objects[0] = {"NS.objects": members, "$class": UID(2)}
    assert f.NSKeyedUnarchiver.unarchiveObjectWithData_(dumped(*objects)).count == count
