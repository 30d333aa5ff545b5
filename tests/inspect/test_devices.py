"""An isa and a tagged pointer as Apple's CPUs have them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyobjrt import NSObject, address_of, inspect, runtime
from pyobjrt.foundation import ns_from_py


@pytest.mark.parametrize(
    ("pasted", "cpu", "class_address", "count"),
    [
        (0x011D800100008275, "x86_64", 0x100008270, 1),
        ("0x000021a1000082e9", "arm64", 0x1000082E8, 1),
        (" 0X0200000100B8D4A1\n", "arm64e", 0x100B8D4A0, 2),
    ],
)
def test_a_pasted_isa_tells_its_cpu(pasted, cpu, class_address, count):
    isa = inspect.isa(pasted)
    assert (isa.cpu, isa.class_address, isa.extra_rc) == (cpu, class_address, count)
    assert hex(class_address) in str(isa)


def test_one_bit_means_different_things_on_two_cpus():
    on_intel, on_arm = (inspect.isa(0x011D800100008275, cpu=cpu) for cpu in ("x86_64", "arm64e"))
    assert (on_intel.has_cxx_dtor, on_intel.weakly_referenced) == (True, False)
    assert (on_arm.has_cxx_dtor, on_arm.weakly_referenced) == (False, True)
    assert not inspect.isa(0x100008270).nonpointer


def test_an_object_as_an_iphone_would_have_it(dog):
    runtime.objc_setAssociatedObject(dog, "key", "value", runtime.OBJC_ASSOCIATION_COPY)
    crowd = ns_from_py([dog] * 300)
    here, old, new = (inspect.isa(dog, cpu=cpu) for cpu in (None, "arm64", "arm64e"))
    assert here.has_sidetable_rc and new.has_sidetable_rc and not old.has_sidetable_rc
    assert (old.extra_rc, new.extra_rc) == (1 + len(crowd), here.extra_rc)
    assert old.bits == 301 << 45 | 0x1A << 36 | address_of(type(dog)) & 0xFFFFFFFF8 | 0b111
    assert new.bits == here.extra_rc << 56 | 1 << 55 | address_of(type(dog)) | 0b011
    assert inspect.isa(NSObject, cpu="arm64").bits == inspect.isa(NSObject).bits


@pytest.mark.parametrize(
    ("value", "options", "bits"),
    [
        ("a", {"cpu": "x86_64"}, 0x6115),
        ("a", {"cpu": "arm64"}, 0x800000000000308A),
        ("a", {"before_ios14": True}, 0xA000000000000611),
        (1, {"cpu": "arm64e"}, 0x800000000000009B),
        (1, {"before_ios14": True}, 0xB000000000000013),
    ],
)
def test_tagged_pointers_of_each_form(value, options, bits):
    assert inspect.tagged(ns_from_py(value), **options).bits == bits
    assert inspect.tagged(bits, **options).value == value


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(-(2**55) + 1, 2**55 - 1) | st.text("eilotrm.apd", min_size=1, max_size=11))
def test_a_payload_spells_its_value_on_every_cpu(value):
    here = inspect.tagged(ns_from_py(value))
    assert here.value == inspect.tagged(here.bits, cpu="x86_64", obfuscator=here.obfuscator).value
    there = inspect.tagged(ns_from_py(value), cpu="arm64")
    assert here.value == inspect.tagged(there.bits, cpu="arm64").value == value


def test_a_device_hides_its_tags_by_permuting_them():
    shown = inspect.tagged(
        0x800000000000308A ^ 0x5550 ^ 2 ^ 6,
        obfuscator=0x5550,
        permutations=[1, 0, 6, 5, 4, 3, 2, 7],
    )
    assert (shown.class_name, shown.value) == ("NSTaggedPointerString", "a")
    extended = inspect.tagged(1 << 63 | 11 << 55 | 9 << 3 | 7, cpu="arm64")
    assert (extended.class_name, extended.payload) == ("NSIndexSet", 9)
    assert inspect.tagged(0x100008270) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: inspect.isa(1, cpu="m68k"), "one of x86_64"),
        (lambda: inspect.isa(1 << 64), "does not fit"),
        (lambda: inspect.tagged(1 << 63 | 1), "either CPU"),
        (lambda: inspect.tagged(1 << 63, permutations=[0]), "0 to 7"),
    ],
)
def test_what_cannot_be_decoded(call, message):
    with pytest.raises(ValueError, match=message):
        call()
