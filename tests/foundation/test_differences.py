"""The differences between arrays."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import ns_from_py

lists = st.lists(st.integers(0, 4), max_size=14)
OMIT_OBJECTS, INFER_MOVES = 3, 4


def longest_common(a, b):
    row = [0] * (len(b) + 1)
    for x in a:
        above = row[:]
        for j, y in enumerate(b):
            row[j + 1] = above[j] + 1 if x == y else max(row[j], above[j + 1])
    return row[-1]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(lists, lists, st.sampled_from([0, INFER_MOVES]))
def test_a_difference_is_shortest_and_can_be_undone(old, new, options):
    difference = ns_from_py(new).differenceFromArray(old, withOptions=options)
    assert len(difference.removals) == len(old) - longest_common(old, new)
    array = ns_from_py(old)
    array.applyDifference_(difference)
    assert array == new
    assert array.arrayByApplyingDifference_(difference.inverseDifference()) == old


def test_moves():
    old, new = map(f.NSOrderedSet.orderedSetWithArray_, (["a", "b", "c"], ["b", "c", "a"]))
    difference = new.differenceFromOrderedSet(old, withOptions=OMIT_OBJECTS | INFER_MOVES)
    (insertion,) = difference.insertions
    assert (insertion.object, insertion.index, insertion.associatedIndex) == (None, 2, 0)
    assert old.orderedSetByApplyingDifference_(difference) == new
    assert ns_from_py(()).arrayByApplyingDifference_(difference) is None
    with pytest.raises(rt.ObjCException, match="associated with none"):
        f.NSOrderedCollectionDifference.alloc().initWithChanges_([insertion])
