"""Proxies, counts, pools, weak references, attributes and cycles."""

import gc

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property


@pytest.fixture
def deaths():
    return []


@pytest.fixture
def Node(deaths):
    class Node(NSObject):
        name = objc_property()
        next = objc_property()
        loose = objc_property(assign=True)

        @objc_method
        def initWithName_(self, name):
            self = super().init()
            self.name = name
            return self

        def dealloc(self):
            deaths.append(str(self.name))

    return Node


def test_an_object_dies_with_its_last_name(Node, deaths):
    first = second = Node.alloc().initWithName("a name too long to be tagged")
    weak = rt.Weak(first)
    assert first.retainCount() == 1 and weak() is first is first.self()
    del first
    assert deaths == []
    del second
    assert deaths == ["a name too long to be tagged"] and weak() is None


def test_many_retains_and_many_weak_slots():
    thing = NSObject()
    slots = [rt.Weak(thing) for _ in range(1000)]
    for _ in range(100_000):
        thing.retain()
    assert thing.retainCount() == 100_001
    for _ in range(100_000):
        thing.release()
    assert thing.retainCount() == 1
    slots[0].store(NSObject)
    del thing
    assert [slot() for slot in slots] == [NSObject] + [None] * 999


def test_results_follow_the_method_families(native):
    shape, before = native.Shape(), native.Witness.alive()
    for selector in ("newWitness", "borrowedWitness", "pooledWitness"):
        assert rt.send(shape, selector).retainCount() in (1, 2)
        assert native.Witness.alive() == before
    with rt.autoreleasepool():
        shape.borrowedWitness()
        assert native.Witness.alive() == before
        shape.pooledWitness()
        assert native.Witness.alive() == before + 1
    assert native.Witness.alive() == before


def test_python_results_follow_the_method_families(native):
    class Maker(NSObject):
        @objc_method
        def work(self):
            return native.Witness()

        @objc_method
        def copyThing(self):
            return native.Witness()

    before = native.Witness.alive()
    made = [native.Caller.work(Maker()), native.Caller.copyThingOf(Maker())]
    assert [each.retainCount() for each in made] == [1, 1]
    made.clear()
    assert native.Witness.alive() == before


def test_python_gives_up_only_what_it_holds(Node, deaths):
    holder, node = Node(), Node.alloc().initWithName("held")
    holder.next = node.retain()
    node.release()
    node.release()
    assert node.retainCount() == 1
    with pytest.raises(rt.OverReleaseError, match="release"):
        node.release()
    with pytest.raises(rt.OverReleaseError, match="release"):
        node.performSelector("release")
    assert holder.next is node and node.retainCount() == 2
    node.release()
    holder.next = None
    assert deaths == ["held"] and "deallocated" in repr(node)
    for use in (lambda: node.name, lambda: rt.send(node, "hash"), lambda: holder.setNext(node)):
        with pytest.raises(rt.ZombieError, match="deallocated instance"):
            use()


def test_a_retain_belongs_to_the_object():
    weak = rt.Weak(NSObject().retain())
    weak().release()
    assert weak() is None


def test_autorelease(Node, deaths):
    with rt.autoreleasepool():
        Node.alloc().initWithName("pooled").autorelease()
        assert deaths == []
    Node.alloc().initWithName("loose").autorelease()
    assert deaths == ["pooled", "loose"]


def test_a_release_waits_for_the_native_call_that_needs_the_object(native):
    shape = native.Shape.alloc().initWithName("in use", sides=0)

    class Dropper(NSObject):
        @objc_method
        def work(self):
            shape.release()

    assert native.Caller.work(Dropper(), thenRead=shape) == "in use"
    assert "deallocated" in repr(shape)


@pytest.mark.parametrize("result", ["another", "nil"])
@pytest.mark.parametrize("from_compiled_code", [False, True])
def test_init_may_return_something_else(Node, deaths, native, result, from_compiled_code):
    class Swapper(Node):
        def init(self):
            self.name = "first"
            return Node.alloc().initWithName("second") if result == "another" else None

    made = native.Caller.make(Swapper) if from_compiled_code else Swapper()
    assert deaths == ["first"] and (made is None) == (result == "nil")
    del made
    assert deaths == ["first", "second"][: 1 + (result == "another")]


@pytest.mark.parametrize("selector", ["initAsAnother", "initAsNil"])
def test_the_proxy_from_alloc_never_dangles(native, selector):
    allocated = native.Shape.alloc()
    weak, result = rt.Weak(allocated), rt.send(allocated, selector)
    assert result is not allocated and (allocated.area(), allocated.retainCount()) == (1, 1)
    del allocated
    assert weak() is None


def test_a_reused_address_gets_a_new_proxy():
    class One(NSObject): ...

    class Other(NSObject): ...

    dead = One()
    dead.mark = 1
    dead.release()
    others = [Other() for _ in range(100)]
    assert all(type(each) is Other and not hasattr(each, "mark") for each in others)
    with pytest.raises(rt.ZombieError):
        dead.hash()


def test_an_isa_change_keeps_the_proxy(Node):
    from pyobjrt import runtime

    class Sub(Node):
        def helper(self):
            return self.mark

    node = Node()
    node.mark, weak = 1, rt.Weak(node)
    runtime.object_setClass(node, Sub)
    assert weak() is node and type(node) is Sub and node.helper() == 1


def test_attributes_belong_to_the_object(Node, deaths):
    holder, node = Node(), Node()
    node.extra = Node.alloc().initWithName("attribute")
    holder.next = node
    del node
    gc.collect()
    assert holder.next.extra.name == "attribute"
    holder.next = None
    assert deaths == ["None", "attribute"]


def test_a_cycle_of_attributes_is_collected_with_deallocs_first():
    seen = []

    class Partner(NSObject):
        def dealloc(self):
            seen.append((self.names[0], self.other.names[0]))

    a, b = Partner(), Partner()
    a.names, a.other, b.names, b.other = ["a"], b, ["b"], a
    del a, b
    gc.collect()
    assert sorted(seen) == [("a", "b"), ("b", "a")]


def test_a_cycle_that_native_code_holds_stays_whole(Node):
    holder, a, b = Node(), NSObject(), NSObject()
    a.other, b.other, holder.next, weak = b, a, a, rt.Weak(b)
    del a, b
    gc.collect()
    assert holder.next.other.other is holder.next
    holder.next = None
    gc.collect()
    assert weak() is None


def test_a_cycle_of_strong_properties_leaks(Node):
    node = Node()
    node.next, weak = node, rt.Weak(node)
    del node
    gc.collect()
    weak().next = None
    assert weak() is None


def test_super_dealloc_may_be_called_and_runs_once(Node, deaths):
    class Explicit(Node):
        def dealloc(self):
            super().dealloc()
            deaths.append("explicit")

    Explicit.alloc().initWithName("base")
    assert deaths == ["explicit", "base"]


def test_counting_in_dealloc(unraisable):
    class Fidgety(NSObject):
        def dealloc(self):
            self.retain().release()
            self.retain().autorelease()
            self.release()

    Fidgety()
    assert [type(error) for error in unraisable] == [rt.OverReleaseError]


def test_custom_retain_and_release(Node, deaths):
    calls = []

    class Counted(Node):
        def retain(self):
            calls.append("retain")
            return super().retain()

        def release(self):
            calls.append("release")
            super().release()

    holder, counted = Node(), Counted.alloc().initWithName("counted")
    calls.clear()
    holder.next = counted
    counted.retain()
    assert (calls, counted.retainCount()) == (["retain", "retain"], 3)
    counted.release()
    holder.next, weak = None, rt.Weak(counted)
    assert weak() is counted and counted.retainCount() == 1
    del counted
    assert deaths == ["counted"] and calls[-1] == "release"


def test_a_wrong_override_cannot_free_an_object_in_use(Node, unraisable):
    class Careless(NSObject):
        def retain(self):
            return self

        def release(self):
            for _ in range(vars(self).pop("times", 1)):
                super().release()

    holder = Node()
    holder.next = Careless()
    assert holder.next.retainCount() == 2
    holder.next.times = 2
    assert holder.next.retainCount() == 2
    assert [type(error) for error in unraisable] == [rt.OverReleaseError]


def test_an_assign_property_whose_object_died_raises(Node, native):
    for owner, name in ((Node(), "loose"), (native.Shape(), "delegate")):
        target = NSObject()
        setattr(owner, name, target)
        assert getattr(owner, name) is target and target.retainCount() == 1
        del target
        successors = [NSObject() for _ in range(10)]
        for attribute in (name, f"_{name}"):
            with pytest.raises(rt.ZombieError, match="assign"):
                getattr(owner, attribute)
        setattr(owner, name, successors[0])
        assert getattr(owner, name) is successors[0]


def test_a_dying_object_cannot_be_kept(Node, deaths):
    holder, array, errors = Node(), rt.ObjCClass("NSMutableArray").array(), []

    class Clinging(NSObject):
        def dealloc(self):
            for keep in (rt.Weak, holder.setNext, array.addObject, lambda x: holder.setName([x])):
                with pytest.raises(rt.RuntimeFault):
                    keep(self)
                errors.append(keep)
            array.removeObject(self)
            holder.escaped = self

    Clinging()
    assert len(errors) == 4 and holder.next is None and len(array) == 0
    with pytest.raises(rt.ZombieError):
        holder.escaped.hash()


@pytest.mark.parametrize("link", ["next", "attribute"])
def test_releasing_a_long_chain(run_script, link):
    assert (
        run_script(f"""
        class Link(NSObject):
            next = objc_property()
        class Clearing(Link):
            def dealloc(self): self.{link} = None
        for cls, length in ((Link, {1_000_000 if link == "next" else 200_000}), (Clearing, 20_000)):
            head = cls()
            tail = rt.Weak(head)
            for _ in range(length):
                link = cls()
                link.{link}, head = head, link
            del head, link
            print(tail(), end=" ")
    """)
        == "None None"
    )


def test_a_cycle_through_python_overrides_of_counting_is_collected(Node, deaths):
    class Counted(Node):
        def retain(self):
            return super().retain()

        def release(self):
            released.append(self.names[0])
            super().release()

    released, counted = [], Counted.alloc()
    counted.names = ["whole"]
    counted = counted.initWithName("counted")
    counted.me = counted
    del counted
    gc.collect()
    assert deaths == ["counted"] and set(released) == {"whole"}


def test_a_cycle_through_a_count_that_compiled_code_keeps_is_left_alone():
    image = rt.compile(
        """
        #import <Foundation/Foundation.h>
        @interface OwnCount : NSObject { long extra; }
        @end
        @implementation OwnCount
        - (id)retain { extra++; return self; }
        - (oneway void)release { if (extra-- == 0) [self dealloc]; }
        @end
        """,
        arc=False,
    )

    class Logged(image.OwnCount):
        def retain(self):
            return super().retain()

    for cls in (image.OwnCount, Logged):
        member = cls()
        member.names, member.me = ["whole"], member
        holder = rt.foundation.ns_from_py([member])
        del member
        gc.collect()
        assert holder[0].me.names == ["whole"]
        del holder[0].me


def test_a_compiled_property_can_opt_out_of_its_family():
    image = rt.compile(
        """
        #import <objc/NSObject.h>
        @interface Change : NSObject
        @property id newValue;
        - (id)newValue __attribute__((objc_method_family(none)));
        @end
        @implementation Change
        @end
        """
    )
    change, value = image.Change(), NSObject()
    change.newValue = value
    assert change.newValue is value and value.retainCount() == 2


def test_an_object_that_keeps_its_own_lock_is_collected():
    obj = NSObject()
    obj.lock, weak = rt.synchronized(obj), rt.Weak(obj)
    del obj
    gc.collect()
    assert weak() is None


def test_a_class_that_counts_by_itself_may_inherit_autorelease():
    block = rt.Block(lambda: None, None)
    weak = rt.Weak(block)
    with rt.autoreleasepool():
        block.autorelease()
        assert weak() is not None
    del block
    assert weak() is None
