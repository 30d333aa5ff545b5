"""A graph names only the Python values that lead to an Objective-C object."""

import random

import pytest

import pyobjrt as rt
from pyobjrt.testing import _pruning, graph


class PrunedOwner(rt.NSObject):
    pass


class Box:
    pass


def test_a_large_attribute_is_not_named_item_by_item(monkeypatch):
    named, name = [], graph.named_referents
    monkeypatch.setattr(graph, "named_referents", lambda each: named.append(each) or name(each))
    owner = PrunedOwner()
    owner.rows = [{"number": n, "cells": [n, str(n)]} for n in range(2000)]
    owner.rows[1234]["cells"].append(owner)
    (cycle,) = rt.find_cycles(owner)
    del owner.rows
    assert [edge.name for edge in cycle.edges] == ["rows[1234]['cells'][2]"]
    assert len(named) == 3


@pytest.mark.parametrize("most_passes", [1, _pruning.MOST_PASSES])
@pytest.mark.parametrize("seed", range(20))
def test_pruning_changes_no_graph(monkeypatch, seed, most_passes):
    choose = random.Random(seed).choice
    owners, boxes = [PrunedOwner() for _ in range(4)], [Box() for _ in range(30)]
    wrappers = [
        lambda v: v,
        lambda v: [v],
        lambda v: {"k": (v,)},
        lambda v: lambda: v,
        lambda v: {v},
    ]
    for number, holder in enumerate([*owners, *owners, *boxes, *boxes[:10]]):
        setattr(holder, f"a{number}", choose(wrappers)(choose([*boxes, *owners[1:], 1])))
    roots = [rt.address_of(owners[0])]
    monkeypatch.setattr(_pruning, "MOST_PASSES", most_passes)
    pruned = graph.object_graph(roots)
    monkeypatch.setattr(_pruning.Pruner, "examine", lambda self, values: None)
    whole = graph.object_graph(roots)
    for box in boxes:
        vars(box).clear()
    for owner in owners:
        vars(owner).clear()
    assert pruned == whole
