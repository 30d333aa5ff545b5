"""The weak table, the selector table, an image's sections and a class's header."""

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, address_of, inspect, objc_method, runtime
from pyobjrt.foundation import ns_from_py


def test_a_weak_table_grows_and_shrinks():
    objects = [NSObject() for _ in range(60_000)]
    weaks = [rt.Weak(each) for each in objects]
    table = inspect.weak_table()
    assert table.capacity == table.mask + 1 >= 1024 and len(table) <= table.capacity * 3 // 4
    assert 0 < max(each.displacement for each in table) <= table.max_hash_displacement

    referents = {each.referent for each in table}
    member = next(each for each in objects if address_of(each) in referents)
    assert inspect.weak_table(member) == inspect.weak_table(stripe=table.stripe) == table
    weaks = [rt.Weak(member) for _ in range(5)]
    table = inspect.weak_table(member)
    (entry,) = (each for each in table if each.referent == address_of(member))
    assert (entry.referrer_count, entry.out_of_line) == (len(weaks), True)
    assert table.capacity < 1024


def test_a_weak_table_must_exist():
    with pytest.raises(ValueError, match="0 to 63"):
        inspect.weak_table(stripe=64)
    with pytest.raises(ValueError, match="tagged"):
        inspect.weak_table(ns_from_py(1))


def test_the_selector_table():
    before = inspect.selectors("shownInTheTable")
    runtime.sel_registerName("shownInTheTable:")
    after = inspect.selectors("shownInTheTable")
    assert (before.names, after.names) == ((), ("shownInTheTable:",))
    assert after.registered == before.registered + 1 == len(inspect.selectors())
    assert "retain" in inspect.selectors()


def test_sections_realize_nothing(image):
    sections = inspect.sections(image)
    assert sections == inspect.sections("Dog")
    assert sections["objc_classlist"].entries == tuple(image.classes)
    assert sections["objc_catlist"].entries == ("Dog(Tricks)",)
    assert "speak" in sections["objc_selrefs"].entries
    assert "Pet" in sections["objc_protolist"].entries
    assert not inspect.class_data("Dog").realized
    assert inspect.sections(NSObject).path.endswith("libobjcrt.so")

    class Made(NSObject):
        pass

    with pytest.raises(ValueError, match="made at run time"):
        inspect.sections(Made)


ANIMAL = """\
@interface Animal : NSObject <Named>
{
    BOOL _legs;
    double _weight;
    NSString *_name;
    __weak id _owner;
"""
DOG = """\
- (id)copyWithZone:(struct _NSZone *)arg1;
- (void)fetch;
- (void)sit;
@end

@interface Dog (Tricks)
- (void)roll;
@end"""


def test_a_header_is_the_same_before_and_after_realizing(image):
    before = str(inspect.header("Dog"))
    assert not inspect.class_data("Dog").realized
    assert before.startswith("@interface Dog : Animal <Pet>\n") and before.endswith(DOG)
    assert str(inspect.header(image.Dog())) == before

    animal = str(inspect.header(image.Animal))
    assert animal.startswith(ANIMAL) and ".cxx_destruct" not in animal
    assert "\n@property (weak) id owner;\n" in animal


def test_the_header_of_a_python_class_shows_what_was_added():
    class Counter(NSObject):
        @objc_method
        def add_(self, amount: int) -> float:
            return 0.0

    runtime.class_addMethod(Counter, "<b>", lambda self, cmd: None, "v@:")
    header = inspect.header(Counter)
    assert "- (double)add:(long)arg1;" in str(header).splitlines()
    assert "&lt;b&gt;" in header._repr_html_()
