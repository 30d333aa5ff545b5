"""NXHashTable and NXMapTable, against a dict."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import runtime as r

COLLIDING = r.NXMapTablePrototype(lambda table, key: len(key), lambda table, a, b: a == b)


@pytest.mark.parametrize(
    ("prototype", "make_key"),
    [(r.NXPtrValueMapPrototype, int), (r.NXStrValueMapPrototype, str), (COLLIDING, str)],
)
@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 20), st.none() | st.integers(1, 9))))
def test_tables_follow_a_dict(prototype, make_key, steps):
    table, members, model = r.NXCreateMapTable(prototype), r.NXCreateHashTable(prototype), {}
    for number, value in steps:
        key = make_key(number)
        old_member = key if key in model else None
        assert r.NXHashGet(members, key) == old_member
        if value is None:
            assert r.NXHashRemove(members, key) == old_member
            assert r.NXMapRemove(table, key) == model.pop(key, None)
        else:
            assert r.NXHashInsert(members, key) == old_member
            assert r.NXMapInsert(table, key, value) == model.get(key)
            model[key] = value
    state, key, value, pairs = r.NXInitMapState(table), rt.Ref(), rt.Ref(), {}
    while r.NXNextMapState(table, state, key, value):
        pairs[key.value] = value.value
    assert pairs == model and sorted(members) == sorted(model)
    assert r.NXCountMapTable(table) == len(model)
    assert r.NXCompareHashTables(r.NXCopyHashTable(members), members)


def test_a_freed_table_raises():
    freed = []
    prototype = r.NXStrStructKeyPrototype._replace(free=lambda info, data: freed.append(data))
    table = r.NXCreateHashTable(prototype, 0, None)
    assert r.NXHashInsertIfAbsent(table, ("a", 1)) == r.NXHashInsertIfAbsent(table, ("a", 2))
    r.NXFreeHashTable(table)
    assert freed == [("a", 1)]
    with pytest.raises(rt.ZombieError, match="freed"):
        r.NXCountHashTable(table)


def test_a_failing_prototype_changes_nothing():
    prototype = r.NXHashTablePrototype(lambda *_: 0, lambda *_: r.NXFreeHashTable(table))
    table = r.NXCreateHashTable(prototype)
    r.NXHashInsert(table, "a")
    with pytest.raises(rt.RuntimeFault, match="own prototype"):
        r.NXHashInsert(table, "b")
    assert list(table) == ["a"]
