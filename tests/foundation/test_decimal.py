"""NSDecimalNumber, against Python's decimal."""

import decimal
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import NSDecimalNumber

quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)

MODES = {
    f.NSRoundPlain: decimal.ROUND_HALF_UP,
    f.NSRoundDown: decimal.ROUND_FLOOR,
    f.NSRoundUp: decimal.ROUND_CEILING,
    f.NSRoundBankers: decimal.ROUND_HALF_EVEN,
}
modes = st.sampled_from(list(MODES))
mantissas = st.integers(-999, 999) | st.integers(1 - 2**128, 2**128 - 1)
decimals = st.builds(lambda m, e: Decimal(f"{m}e{e}"), mantissas, st.integers(-40, 40))


def number(value):
    return NSDecimalNumber.decimalNumberWithString_(str(value))


def handler(mode=f.NSRoundPlain, scale=f.NSDecimalNoScale, exact=False, raises=True):
    return f.NSDecimalNumberHandler.decimalNumberHandlerWithRoundingMode(
        mode,
        scale=scale,
        raiseOnExactness=exact,
        raiseOnOverflow=raises,
        raiseOnUnderflow=raises,
        raiseOnDivideByZero=raises,
    )


def to_128_bits(exact, mode):
    """Rounded to 39 digits if those fit, and else to 38."""
    cut = decimal.Context(39, decimal.ROUND_DOWN).plus(exact).as_tuple().digits
    rounded = decimal.Context(39, MODES[mode]).plus(exact)
    if int("".join(map(str, cut))) < 2**128 - 1:
        return rounded
    fits = int("".join(map(str, rounded.as_tuple().digits))) == int("".join(map(str, cut))) < 2**128
    return rounded if fits else decimal.Context(38, MODES[mode]).plus(exact)


@quick
@given(decimals, decimals, modes)
@example(Decimal("1e40"), Decimal("-1e-40"), f.NSRoundDown)
def test_arithmetic(a, b, mode):
    exactly = decimal.Context(300)
    for selector, exact in [
        ("Adding", exactly.add(a, b)),
        ("Subtracting", exactly.subtract(a, b)),
        ("MultiplyingBy", exactly.multiply(a, b)),
    ]:
        sent = f"decimalNumberBy{selector}:withBehavior:"
        result = rt.send(number(a), sent, number(b), handler(mode))
        assert Decimal(str(result.stringValue)) == to_128_bits(exact, mode)
    assert number(a).compare_(number(b)) == a.compare(b)
    assert number(a).doubleValue == float(a)
    if b and -85 < a.adjusted() - b.adjusted() < 120:
        quotient = Decimal(str(number(a).decimalNumberByDividingBy_(number(b)).stringValue))
        cut = decimal.Context(38, decimal.ROUND_DOWN).divide(a, b)
        assert quotient in (cut, exactly.divide(a, b))


@quick
@given(decimals, st.integers(-5, 45), modes)
def test_rounding(value, scale, mode):
    expected = value.quantize(Decimal(f"1e{-scale}"), MODES[mode], decimal.Context(300))
    rounded = number(value).decimalNumberByRoundingAccordingToBehavior_(handler(mode, scale))
    assert Decimal(str(rounded.stringValue)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("12.50", "12.5"), (" -.05x", "-0.05"), ("1E3", "1000"), ("-0", "0"), ("1e", "1")),
        *(("", "NaN"), ("abc", "NaN"), ("1e200", "NaN"), ("0." + "9" * 99, "1")),
    ],
)
def test_text(text, expected):
    assert number(text).stringValue == expected


@pytest.mark.parametrize("value", [0, -7, 2**64 - 1, -(2**63), 0.1, -1e30, 2.0**60])
def test_it_equals_other_numbers(value):
    plain = f.ns_from_py(value)
    converted = number(int(value) if value == 2**60 else value)
    assert converted.isEqual_(plain) and plain.isEqual_(converted)
    assert converted.hash() == plain.hash()
    assert not number("0.1000000000000000000001").isEqual_(plain)


def test_errors():
    one, largest = NSDecimalNumber.one, NSDecimalNumber.maximumDecimalNumber
    for name, fail in {
        "DivideByZero": lambda: one.decimalNumberByDividingBy_(NSDecimalNumber.zero),
        "Overflow": lambda: largest.decimalNumberByAdding_(largest),
        "Underflow": lambda: one.decimalNumberByMultiplyingByPowerOf10_(-130),
        "Exactness": lambda: largest.decimalNumberBySubtracting(
            one, withBehavior=handler(exact=True)
        ),
    }.items():
        with pytest.raises(rt.ObjCException, match=f"NSDecimalNumber{name}Exception"):
            fail()
    quiet = number(2).decimalNumberByRaisingToPower(9999, withBehavior=handler(raises=False))
    assert quiet is NSDecimalNumber.notANumber
    assert number("1.5").decimalNumberByRaisingToPower_(5).stringValue == "7.59375"
    with pytest.raises(rt.ObjCException, match="does not adopt"):
        one.decimalNumberByAdding(one, withBehavior=rt.NSObject())
