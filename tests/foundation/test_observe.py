import subprocess
import sys

import pytest

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import observe


class Watched(rt.NSObject):
    name = rt.objc_property()
    age = rt.objc_property(int)
    friend = rt.objc_property()


def test_changes_arrive_only_inside_the_block():
    person, seen = Watched(), []
    with observe(person, "age", lambda change: seen.append((change.old, change.new))):
        person.age = 1
        person.age = 2
    person.age = 3
    assert seen == [(0, 1), (1, 2)]
    assert rt.runtime.object_getClass(person) is Watched


def test_a_key_path_with_nil_and_options():
    person, friend, seen = Watched(), Watched(), []
    friend.name = "Ada"
    with observe(person, "friend.name", seen.append, initial=True, prior=True):
        person.friend = friend
    assert [(c.old, c.new, c.is_prior) for c in seen] == [
        (None, None, False),
        (None, None, True),
        (None, "Ada", False),
    ]
    assert seen[-1].object is person and seen[-1].key_path == "friend.name"


def test_to_many_changes_have_a_kind_and_indexes():
    person, seen = Watched(), []
    person.friend = ["a"]
    with observe(person, "friend", seen.append):
        person.mutableArrayValueForKey_("friend").append("b")
    [change] = seen
    assert (change.kind, list(change.indexes), change.new) == (
        f.NSKeyValueChangeInsertion,
        [1],
        ["b"],
    )


def test_the_object_may_die_and_stop_may_be_repeated():
    person = Watched()
    weak = rt.Weak(person)
    with observe(person, "age", print) as observation:
        del person
        assert weak() is None
        observation.stop()


def test_an_error_in_the_function_reaches_the_setter():
    person = Watched()
    with observe(person, "age", lambda change: 1 / 0), pytest.raises(ZeroDivisionError):
        person.age = 1


@pytest.mark.parametrize("arguments", [(None, "a", print), ([], "a", print), (Watched(), "a", 3)])
def test_wrong_arguments_are_refused(arguments):
    with pytest.raises(TypeError):
        observe(*arguments)


def test_it_outlives_the_scope_that_first_used_it():
    script = """
import pyobjrt as rt
for _ in range(2):
    with rt.scope():
        d = rt.foundation.ns_from_py({})
        with rt.foundation.observe(d, "k", lambda change: print(change.new)):
            d["k"] = 7
        del d
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "7\n7\n"
