import functools
import itertools

import pytest
from hypothesis import given, settings

import pyobjrt as rt
from pyobjrt import runtime
from pyobjrt.testing import object_graph
from pyobjrt.testing.strategies import object_graphs

HOLDER = """
#import <Foundation/Foundation.h>
@interface Holder : NSObject { @public long number; id several[3]; __weak id seen; }
@property(copy) void (^action)(void);
@property(retain) id owner;
@property(assign) id borrowed;
@end
@implementation Holder
- (void)captureSelf { char odd = 1; self.action = ^{ (void)odd; [self hash]; }; }
- (void)captureWeakly { __weak id me = self; self.action = ^{ [me hash]; }; }
- (void)captureByReference { __block id me = self; self.action = ^{ me = nil; }; }
- (void)captureInInnerBlock {
    void (^inner)(void) = [^{ [self hash]; } copy];
    self.action = ^{ inner(); };
}
- (void)fillArray { several[2] = self; }
- (void)watchSelf { seen = self; }
- (void)ownSelf { self.owner = self; }
- (void)borrowSelf { self.borrowed = self; }
@end
"""


@pytest.fixture(autouse=True)
def world():
    with rt.scope():
        yield


def edge_names(*roots):
    return [[edge.name for edge in cycle] for cycle in rt.find_cycles(*roots)]


@pytest.mark.parametrize("arc", [True, False])
def test_compiled_references(arc):
    holder_class = rt.compile(HOLDER, arc=arc).Holder
    expected = {
        "captureSelf": [["action", "capture at +32"]],
        "captureInInnerBlock": [["action", "capture at +32", "capture at +32"]],
        "ownSelf": [["owner"]],
        # Without ARC, neither a __block variable nor a bare ivar retains.
        "captureByReference": [["action", "capture at +32", "capture at +40"]] if arc else [],
        "fillArray": [["several[2]"]] if arc else [],
        "captureWeakly": [],
        "watchSelf": [],
        "borrowSelf": [],
    }
    for selector, cycles in expected.items():
        holder = holder_class()
        rt.send(holder, selector)
        assert edge_names(holder) == cycles, selector
        holder.action = holder.owner = None


class Plain:
    def __init__(self, held):
        self.held = held


class Slotted(Plain):
    __slots__ = ("slot",)

    def __init__(self, held):
        self.slot = held


@pytest.mark.parametrize(
    ("wrap", "name"),
    [
        (lambda obj: obj, "extra"),
        (lambda obj: {"key": [1, obj]}, "extra['key'][1]"),
        (lambda obj: lambda: obj, "extra<closure obj>"),
        (Plain, "extra.held"),
        (Slotted, "extra.slot"),
        (lambda obj: functools.partial(print, obj), "extra<in partial>[0]"),
        (rt.Weak, None),
    ],
)
def test_python_attributes(wrap, name):
    class Thing(rt.NSObject):
        pass

    thing = Thing()
    thing.extra = wrap(thing)
    assert edge_names(thing) == ([[name]] if name else [])


def test_associations_collections_and_boxes():
    owner, dictionary = rt.NSObject(), rt.foundation.NSMutableDictionary()
    dictionary["key"] = Plain(owner)
    runtime.objc_setAssociatedObject(owner, "info", dictionary, runtime.OBJC_ASSOCIATION_RETAIN)
    runtime.objc_setAssociatedObject(owner, 8, owner, runtime.OBJC_ASSOCIATION_ASSIGN)
    assert edge_names(owner) == [["association info", "value 0", "value.held"]]
    assert any(rt.address_of(owner) == c.nodes[0].address for c in rt.find_cycles())
    runtime.objc_removeAssociatedObjects(owner)
    assert edge_names(owner) == []


def test_a_long_ring_and_a_shared_list_take_no_recursion_and_no_square():
    class Link(rt.NSObject):
        next = rt.objc_property()

    links = [Link() for _ in range(3000)]
    for link, following in itertools.pairwise([*links, links[0]]):
        link.next = following
    [ring] = rt.find_cycles(links[0])
    assert len(ring) == 3000 and "(2988 more)" in str(ring)
    for link in links:
        link.next, link.everyone = None, links
    assert len(object_graph([rt.address_of(links[0])]).edges) == 6000
    links.clear()


def test_looking_changes_no_count_and_respects_the_limit():
    items = rt.foundation.ns_from_py([rt.NSObject() for _ in range(10)])
    graph = object_graph([rt.address_of(items)])
    assert {node.retain_count for node in graph.nodes.values()} == {1}
    assert not graph.truncated and len(graph.nodes) == 11
    assert object_graph([rt.address_of(items)]) == graph
    part = object_graph([rt.address_of(items)], max_nodes=4)
    assert part.truncated and len(part.nodes) <= 4
    assert object_graph([16]).nodes[16].kind == "unknown"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(object_graphs(max_objects=6))
def test_the_objects_in_cycles_are_those_that_reach_themselves(graph):
    reach = {(holder, held) for holder, kind, held in graph.links if kind != "weak"}
    for via, start, end in itertools.product(range(graph.size), repeat=3):
        if (start, via) in reach and (via, end) in reach:
            reach.add((start, end))
    nodes = graph.build()
    found = {member.address for cycle in rt.find_cycles(*nodes) for member in cycle.members}
    assert [rt.address_of(node) in found for node in nodes] == [
        (index, index) in reach for index in range(graph.size)
    ]


def invocation_keeping(target):
    signature = target.methodSignatureForSelector("self")
    invocation = rt.foundation.NSInvocation.invocationWithMethodSignature(signature)
    invocation.target = target
    invocation.retainArguments()
    return invocation


@pytest.mark.parametrize(
    ("role", "holder_of"),
    [
        ("target", invocation_keeping),
        ("object", lambda obj: obj.mutableArrayValueForKey("holder")),
        (
            "target",
            lambda obj: rt.foundation.NSThread.alloc().initWithTarget(
                obj, selector="isEqual:", object=None
            ),
        ),
        (
            "comparator",
            lambda obj: rt.foundation.NSSortDescriptor.sortDescriptorWithKey(
                "holder", ascending=True, comparator=lambda a, b: obj
            ),
        ),
    ],
)
def test_a_cycle_through_one_of_foundations_objects_is_found(role, holder_of):
    class Owner(rt.NSObject):
        holder = rt.objc_property()

    owner = Owner()
    owner.holder = holder_of(owner)
    [cycle] = rt.find_cycles(owner)
    assert {"holder", role} <= {edge.name for edge in cycle}
    owner.holder = None
