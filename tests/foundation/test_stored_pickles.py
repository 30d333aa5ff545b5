"""Pickles in version 1 of our format, as they were written, must always load."""

import pickle

from pyobjrt.foundation import NSMutableArray

LIST = b"cpyobjrt.foundation._pickling\nrebuild_v1\n(VNSMutableArray\nVarray\ntRVRex\na."
PAIR = b"cpyobjrt._ctypes\nrebuild_v1\n(V{Pair=cc}\nC\x02\x07\x09tR."


def test_a_collection_loads():
    pets = pickle.loads(LIST)
    assert isinstance(pets, NSMutableArray) and pets == ["Rex"]


def test_a_struct_loads():
    assert bytes(pickle.loads(PAIR)) == bytes([7, 9])
