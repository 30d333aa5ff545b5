"""Python uses built-in strings and collections with no message, unless one could be noticed."""

import gc
import threading

import pytest

import pyobjrt as rt
from pyobjrt import _foundation
from pyobjrt import foundation as f
from pyobjrt.foundation import ns_from_py, py_from_ns

USES = [
    ([1], "count", len),
    ([1], "objectAtIndex:", lambda array: array[0]),
    ((1, 2), "objectAtIndex:", list),
    ([1], "addObject:", lambda array: array.append(2)),
    ({"a": 1}, "objectForKey:", lambda table: table["a"]),
    ({"a": 1}, "objectForKey:", lambda table: list(table.values())),
    ({"a": 1}, "setObject:forKey:", lambda table: table.__setitem__("a", 2)),
    ({"a": 1}, "keyEnumerator", list),
    ({1}, "containsObject:", lambda members: 1 in members),
    ({1}, "objectEnumerator", list),
]


@pytest.mark.parametrize(("value", "selector", "use"), USES)
def test_a_replaced_method_is_called(value, selector, use):
    obj = ns_from_py(value)
    use(obj)
    method = rt.runtime.class_getInstanceMethod(type(obj), selector)
    original, calls = rt.runtime.method_getImplementation(method), []

    def spy(self, *args):
        calls.append(args)
        return original(self, selector, *args)

    with rt.scope():
        rt.runtime.method_setImplementation(method, rt.runtime.imp_implementationWithBlock(spy))
        use(obj)
    assert calls


@pytest.mark.parametrize(("value", "selector", "use"), USES)
def test_a_trace_shows_the_send(value, selector, use):
    obj = ns_from_py(value)
    use(obj)
    with rt.trace() as trace:
        use(obj)
    assert selector in str(trace)


def test_an_observed_dictionary_notifies():
    table, seen = ns_from_py({"a": 1}), []
    with f.observe(table, "a", lambda change: seen.append((change.old, change.new))):
        table["a"] = 2
    assert seen == [(1, 2)]


def test_members_with_their_own_retain():
    class Counted(rt.NSObject):
        def retain(self):
            return super().retain()

    member = Counted()
    table, array = ns_from_py({"a": 1, "b": member, "c": 3}), ns_from_py([1, member])
    table["d"] = member
    array.append(member)
    assert list(table.items()) == [("a", 1), ("b", member), ("c", 3), ("d", member)]
    assert list(array) == [1, member, member] and table["b"] is member
    assert member.retainCount() == 5


def test_every_kind_of_key():
    keys = ["", "a", "a" * 50, "é" * 20, "a" * 9000, 1, 2**60, 1.5, None, (1, 2), b"x"]
    table = ns_from_py({})
    for round_ in range(2):
        for key in keys:
            table[key] = round_
    table[f.literal("a constant that is longer than forty bytes, with an é")] = 1
    table[True] = table[1.0] = 1
    assert len(table) == len(keys) + 1 and set(table.values()) == {1}
    assert all(table[key] == table.get(ns_from_py([key])[0]) == 1 for key in [*keys, *table])
    assert table.get("absent") is None and table.get(key=7, default=2) == 2
    with pytest.raises(KeyError) as caught:
        table[3, 4]
    assert caught.value.args == ((3, 4),)
    for copy in (table.copy(), table.mutableCopy()):
        assert copy == table and list(copy) == list(table)


def test_a_table_that_changes_during_a_loop_raises():
    table = ns_from_py({1: 2, 3: 4})
    with pytest.raises(rt.ObjCException, match="mutated while being enumerated"):
        for key, _ in table.items():
            del table[key]


def test_a_mutable_string_is_read_afresh_after_each_edit():
    string = f.NSMutableString.stringWithString_("😀a")
    assert (hash(string), string[1], "b" in string) == (hash("😀a"), "a", False)
    string.replaceCharactersInRange_withString_((2, 1), "b")
    assert (hash(string), string[1], "b" in string) == (hash("😀b"), "b", True)
    assert string == "😀b" and string.upper() == "😀B" and string + "c" == "😀bc"


def test_a_dead_object_is_not_read():
    text, array, table = ns_from_py("a long enough text"), ns_from_py([1]), ns_from_py({1: 2})
    loops = [iter(array), iter(table)]
    assert hash(text) == hash("a long enough text")
    for obj in (text, array, table):
        obj.release()
    uses = [(hash, text), (len, text), (str, text), (len, array), (table.get, 1)]
    for use, argument in [*uses, *((next, loop) for loop in loops)]:
        with pytest.raises(rt.ZombieError):
            use(argument)


@pytest.mark.parametrize("base", [name for name in dir(_foundation) if name.endswith("Slots")])
def test_the_slots_refuse_what_they_do_not_suit(base):
    slots = getattr(_foundation, base)
    stranger = rt.ObjCClass(f"Stranger{base}", (slots, rt.NSObject), {})()
    unary = ["hash", "str", "int", "float", "bool", "index", "neg", "pos", "abs", "len", "iter"]
    for name in filter(lambda name: callable(vars(slots)[name]), vars(slots)):
        arguments = [] if name.strip("_") in unary else [1, 1] if name == "__setitem__" else [1]
        with pytest.raises((TypeError, rt.ObjCError)):
            list(getattr(stranger, name)(*arguments))


def test_a_cycle_through_an_iterator_is_collected():
    array = ns_from_py([1])
    array.loop, weak = iter(array), rt.Weak(array)
    del array
    gc.collect()
    assert weak() is None


def test_threads_share_collections():
    array, table = ns_from_py([]), ns_from_py({})

    def work():
        for i in range(3000):
            array.append(f"a member, number {i}")
            table[f"a key, number {i % 50}"] = array[-1]
            if i % 100 == 0:
                array.insertObject_atIndex_("a member", 0)
                assert all(value.startswith("a member") for value in py_from_ns(table).values())

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(array), len(table)) == (3 * 3030, 50)


@pytest.mark.parametrize("wrap", [lambda x: [x, x], lambda x: {"a": x, "b": x}])
def test_shared_members_are_compared_once(wrap):
    def chain(end):
        obj = ns_from_py([end])
        for _ in range(200):
            obj = ns_from_py(wrap(obj))
        return obj

    assert chain(1) == chain(1) != chain(2)


def test_an_answer_is_not_remembered_for_what_a_member_compares():
    left, right = ([ns_from_py([[0]]) for _ in range(40)] for _ in range(2))
    left, right = ns_from_py(left), ns_from_py(right)

    class Reuser(rt.NSObject):
        def isEqual_(self, other):
            left[-1][0][0], right[-1][0][0] = self.value, other.value
            return left == right

    def reusers(last):
        members = [Reuser() for _ in range(30)]
        for member in members:
            member.value = last if member is members[-1] else 0
        return ns_from_py(members)

    assert reusers(1) == reusers(1) != reusers(2)
