"""Only the builtin `super` is rebound in a method, whatever else has that name."""

import types

import pytest

import pyobjrt as rt


def test_an_attribute_called_super_keeps_its_name():
    node = types.SimpleNamespace(super=1)

    class Climber(rt.NSObject):
        def init(self):
            self = super().init()
            node.super += 1
            self.seen = [node.super for _ in range(1)]
            self.super = 3
            del self.super
            return self

    assert Climber().seen == [2] and vars(node) == {"super": 2}


def define_with_many_names(first, last, **names):
    many = ", ".join(f"self.a{number}" for number in range(200))
    exec(
        f"""class Wordy(rt.NSObject):
        def init(self):
            {first}
            if self is None: {many}
            return {last}""",
        namespace := {"rt": rt, **names},
    )
    return namespace["Wordy"]


def test_a_method_may_have_more_names_than_a_byte_counts():
    assert define_with_many_names("self = super().init()", "self")().retainCount() == 1
    assert define_with_many_names(
        "pass", "setattr(self, 'super', 1) or self.super and super().init()"
    )()
    with pytest.raises(TypeError, match="too many names"):
        define_with_many_names("self.super = super().init()", "self")


def test_a_global_called_super_is_left_alone():
    other = rt.NSObject()
    assert define_with_many_names("pass", "super()", super=lambda: other)() is other
