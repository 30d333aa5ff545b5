"""Pictures call an address by its value or its variable."""

import re

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, inspect, runtime
from pyobjrt.foundation import NSMutableString, NSString, ns_from_py, observe

SOURCE = """
#import <Foundation/Foundation.h>
typedef struct { __unsafe_unretained id who; unsigned on : 1, level : 3; } Mixed;
@interface Poster : NSObject { @public short _marks[10]; Mixed _mixed; NSRange _range; }
@property CGRect frame;
@property id title;
@property SEL action;
@property Class kind;
@property int width;
@property(unsafe_unretained) id lost;
@end
@implementation Poster
- (id)init {
    _frame = CGRectMake(1, 2.5, 320, 480); _title = @"title"; _action = @selector(init);
    _kind = [NSObject class]; _marks[1] = -7; _mixed = (Mixed){@"me", 1, 5}; _range.length = 9;
    return self;
}
- (int)area { return _width; }
+ (NSSet *)keyPathsForValuesAffectingArea { return [NSSet setWithObject:@"width"]; }
@end
"""


@pytest.fixture(scope="module")
def posters():
    return rt.compile(SOURCE).Poster


def test_a_layout_spells_its_values(posters):
    poster = posters()
    text = str(inspect.layout(poster))
    for expected in (
        "Layout of poster (Poster)",
        "origin = {x = 1, y = 2.5}",
        "size = {width = 320, height = 480}",
        '@"title"',
        "@selector(init)",
        "{0, -7, 0, 0, 0, 0, 0, 0, …}",
        '{who = @"me", on = 1, level = 5}',
        "{location = 0, length = 9}",
    ):
        assert expected in text
    assert re.search(r"_kind .* NSObject$", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("value", "literal"),
    [
        ("", '@""'),
        ("tag", '@"tag"'),
        ("a string that lives on the heap", '@"a string that lives on the heap"'),
        ("犬" * 100, f'@"{"犬" * 19}..."'),
        ("one\0two, and then some", '@"one..."'),
        (-3, "@-3"),
        (2**64 - 1, "@18446744073709551615"),
        (0.25, "@0.25"),
        (True, "@YES"),
    ],
)
def test_literals(posters, value, literal):
    poster = posters()
    poster.title = value
    seen = inspect.layout(poster)
    assert seen.labels[seen["_title"].value].literal == literal


def test_a_snapshot_keeps_the_value_that_it_saw(posters):
    poster, text = posters(), NSMutableString.stringWithString_("before")
    poster.title = text
    before = inspect.layout(poster)
    text.setString_("after")
    assert '@"before"' in str(before)
    assert re.search(r'^\*.*@"after"', str(inspect.compare(before, inspect.layout(poster))), re.M)


def test_labelling_runs_no_code_of_a_users_and_reads_no_dead_object(posters):
    class Sly(NSString):
        def length(self):
            pytest.fail("it was sent a message")

    poster, gone = posters(), ns_from_py("a string that is about to be freed")
    poster.title, poster.lost = Sly.alloc().init(), gone
    del gone
    with rt.trace() as events:
        seen = inspect.layout(poster)
    assert events == []
    assert [seen.labels[seen[name].value].literal for name in ("_title", "_lost")] == [None, None]


def test_names_are_no_part_of_a_snapshots_value():
    things = [NSObject()]
    nameless = inspect.associations(things[0])
    thing = things[0]
    assert "thing (NSObject)" in str(inspect.associations(thing))
    assert inspect.compare(nameless, inspect.associations(thing)).changed == ()


def test_an_out_of_line_entry_shows_every_bucket(image, dog):
    seen, puppy = rt.Weak(dog), image.Dog()
    puppy.owner = dog
    assert re.search(r"\bseen\n *puppy->_owner$", str(inspect.weak_entry(dog)))
    others = [seen, *(rt.Weak(dog) for _ in range(5))]
    entry = inspect.weak_entry(dog)
    rows = re.findall(r"^ +(\d+) +(empty|0x)", str(entry), re.MULTILINE)
    assert [int(index) for index, _ in rows] == list(range(entry.capacity))
    assert sum(kind == "0x" for _, kind in rows) == len(others) + 1
    distances = [(slot.index - slot.home) % entry.capacity for slot in entry.slots]
    assert max(distances) == entry.max_hash_displacement


def test_a_cache_names_the_method_behind_each_imp(dog):
    dog.speak()
    assert "-[Animal speak]" in str(inspect.cache(dog))


def test_the_unused_bit_is_explained_where_it_shows(dog):
    assert "objc4 leaves unused" in str(inspect.isa(dog))
    assert "no use for the bit" in str(inspect.isa(dog, cpu="arm64"))
    assert "unused" not in str(inspect.isa(dog, cpu="arm64e"))


def test_one_observer_of_a_dependent_key_is_one_observance(posters):
    poster = posters()
    with observe(poster, "area", print):
        (only,) = inspect.kvo(poster).observances
        with observe(poster, "area", print):
            assert len(inspect.kvo(poster).observances) == 2
    assert (only.key, only.other_keys) == ("area", ("width",))


def test_an_association_shows_its_value(dog):
    runtime.objc_setAssociatedObject(dog, "collar", "red", runtime.OBJC_ASSOCIATION_COPY)
    assert re.search(r'collar +COPY +@"red"', str(inspect.associations(dog)))
