"""Text and time from Python: agreement with Python's own libraries, and safety under misuse."""

import functools
import random
import unicodedata
import urllib.parse

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt import runtime, testing
from pyobjrt._core import parse_type
from pyobjrt.foundation import ns_from_py

quickly = settings(max_examples=150, derandomize=True, deadline=None, database=None)

# Characters that every Unicode version since 10 treats alike.
texts = st.text("aZ 0%/\u00e9\u00df\u0130\u0301\u0323\u03a3\u212b\uac00\u1161\ufb01\U0001f600")


@quickly
@given(texts)
def test_strings_agree_with_python(text):
    string = ns_from_py(text)
    assert string.uppercaseString == text.upper() and string.lowercaseString == text.lower()
    assert string.precomposedStringWithCanonicalMapping == unicodedata.normalize("NFC", text)
    assert string.decomposedStringWithCompatibilityMapping == unicodedata.normalize("NFKD", text)
    assert string.compare_(unicodedata.normalize("NFC", text)) == f.NSOrderedSame
    assert (
        string.stringByFoldingWithOptions_locale_(f.NSCaseInsensitiveSearch, None)
        == text.casefold()
    )
    for name, number in [
        ("utf-8", f.NSUTF8StringEncoding),
        ("utf-16-be", f.NSUTF16BigEndianStringEncoding),
        ("utf-32", f.NSUTF32StringEncoding),
    ]:
        assert bytes(string.dataUsingEncoding_(number)) == text.encode(name)
    allowed = f.NSCharacterSet.alphanumericCharacterSet
    escaped = string.stringByAddingPercentEncodingWithAllowedCharacters_(allowed)
    assert escaped == urllib.parse.quote(text, safe="")
    assert escaped.stringByRemovingPercentEncoding == text


def test_a_cycle_through_attributes_is_found():
    text = f.NSMutableAttributedString.alloc().initWithString_("ab")
    text.addAttribute_value_range_("self", text.mutableString, (0, 1))
    assert len(testing.find_cycles(text)) == 1
    text.removeAttribute_range_("self", (0, 1))
    assert not testing.find_cycles(text)


def test_shared_objects_are_not_leaks():
    with testing.no_leaks():
        assert f.NSTimeZone.timeZoneWithName_("America/Argentina/Ushuaia").secondsFromGMT
        assert f.NSCharacterSet.decomposableCharacterSet.characterIsMember_(0xE9)
        assert f.NSCalendar.calendarWithIdentifier_("roc").component_fromDate_(4, f.NSDate.now)


def test_variable_arguments_that_cannot_be_checked_are_refused():
    with pytest.raises(TypeError, match="cannot be checked"):
        f.NSString.alloc().initWithFormat_locale_("%@", f.NSLocale.currentLocale)
    assert f.NSString.localizedStringWithFormat_("%d%@", 12, "th") == "12th"


CLASSES = """
    NSString NSMutableString NSCharacterSet NSMutableCharacterSet NSScanner NSRegularExpression
    NSTextCheckingResult NSURL NSURLComponents NSURLQueryItem NSLocale NSTimeZone NSDate
    NSDateInterval NSCalendar NSDateComponents NSFormatter NSDateFormatter NSISO8601DateFormatter
    NSNumberFormatter NSAttributedString NSMutableAttributedString
""".split()  # noqa: SIM905

# These change files or the whole process, or rightly make gigabytes.
UNSENT = ("writeTo", "setDefault", "setAbbreviation", "stringByPadding")
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 8, 16, 30, 512, 1024, 1028, 8192, 2**31, 2**63 - 1, 2**64 - 1]
REALS = [0.0, -1.5, 1e9, -1e11, 1e300, float("nan"), float("inf")]


def samples():
    values = ["", "a", "(a)|$1", "e\u0301\U0001f600 %", "yyyy-MM-dd G", "#,##0.0;'", "1e999", "/.."]
    values += ["chinese", "ar_EG", "Asia/Tokyo", "s://u:p@h:1/p?q#f", 1, -2.5, b"\xff\xfe"]
    values += [["a", 1], {"a": 1}, ("", "")]
    objects = [ns_from_py(value) for value in values]
    expression = f.NSRegularExpression.regularExpressionWithPattern_options_error_("(a)?", 0, None)
    objects += [expression, expression.firstMatchInString_options_range_("a", 0, (0, 1))]
    objects += [f.NSCalendar.calendarWithIdentifier_(name) for name in ("gregorian", "hebrew")]
    objects += [f.NSURL.URLWithString_("s://h/a/b.c"), f.NSLocale.currentLocale, f.NSDate.now]
    objects += [f.NSMutableAttributedString.alloc().initWithString_attributes_("abcde", {"k": 1})]
    objects += [f.NSScanner.scannerWithString_("0x1 2"), f.NSTimeZone.localTimeZone, rt.NSObject()]
    classes = [getattr(f, name) for name in CLASSES]
    return objects + [cls.alloc() for cls in classes] + [cls.new() for cls in classes]


@functools.cache
def own_methods(cls):
    if cls in (rt.NSObject, runtime.object_getClass(rt.NSObject)):
        return []
    return [
        (
            runtime.method_getName(method),
            [
                runtime.method_copyArgumentType(method, index)
                for index in range(2, runtime.method_getNumberOfArguments(method))
            ],
        )
        for method in runtime.class_copyMethodList(cls)
    ] + own_methods(runtime.class_getSuperclass(cls))


def refuse(*arguments):
    raise ValueError


def argument(encoding, objects, rng):
    code = parse_type(encoding)[0]
    if encoding.startswith("@?"):
        return refuse
    if code == "@":
        return rng.choice(
            [rng.choice(objects), rng.choice(objects[:12]), rng.choice([None, *objects])]
        )
    if code == "{":
        return (rng.choice(NUMBERS[:5]), rng.choice([*NUMBERS[:5], *NUMBERS]))
    if code == "q":
        return rng.choice([-(2**63), -1, *NUMBERS[:-1]])
    return None if code in "^*" else rng.choice(REALS if code == "d" else NUMBERS)


def misuse(seed, steps):
    """Returns how many sends went through, and how many were refused."""
    rng, objects, done, refused = random.Random(seed), samples(), 0, 0
    for _ in range(steps):
        receiver = rng.choice(
            [*objects[12:], rng.choice(objects[:12]), getattr(f, rng.choice(CLASSES))]
        )
        try:
            methods = own_methods(runtime.object_getClass(receiver))
            selector, types = rng.choice(methods or [("hash", [])])
            if selector.startswith(UNSENT):
                continue
            result = rt.send(receiver, selector, *(argument(t, objects, rng) for t in types))
            if isinstance(result, rt.ObjCInstance) and len(objects) < 100:
                objects.append(result)
            done += 1
        except (rt.ObjCError, TypeError, ValueError, OverflowError):
            refused += 1
    return done, refused


@pytest.mark.parametrize("seed", range(4))
def test_random_messages_with_random_arguments(seed):
    done, refused = misuse(seed, 2500)
    assert done > 500 and refused > 200
