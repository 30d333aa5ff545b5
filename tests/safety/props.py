"""What steps can call besides the package: ways to define classes, and to use other threads."""

import ctypes
import enum
import functools
import queue
import sys
import threading
import types
from contextlib import contextmanager, suppress
from pathlib import Path

import pyobjrt as rt
from pyobjrt import _core

RACE_ROUNDS = 6
RACE_SWITCH_SECONDS = 1e-6


class Level(enum.Enum):
    high = 8


def define(name, members, base, **keywords):
    return types.new_class(name, (base,), keywords, lambda namespace: namespace.update(members))


@functools.cache
def _adapter(count):
    parameters = ", ".join(f"p{number}" for number in range(count + 1))
    return eval(compile(f"lambda f: lambda {parameters}: f({parameters})", "<step>", "eval"))


def taking(count, function):
    """A function with exactly that many parameters after self."""
    return _adapter(count)(function)


def within(manager, function):
    with manager as value:
        function(value)
    return value


@functools.cache
def compiled():
    return rt.compile(Path(__file__).with_name("seed.m").read_text())


def seed_class(is_compiled):
    if is_compiled:
        return define("Seed", {}, compiled().CompiledSeed)
    members = {
        "name": rt.objc_property(copy=True),
        "friend": rt.objc_property(),
        "age": rt.objc_property(int),
        "faint": rt.objc_property(weak=True),
        "loose": rt.objc_property(assign=True),
        "first": rt.objc_method(lambda self: self),
    }
    return define("Seed", members, rt.NSObject)


def while_dying(cls, function):
    define("Dying", {"dealloc": taking(0, function)}, cls)()


def retain_natively(obj):
    """A reference that the bridge knows nothing of, as a fault in it would leave."""
    ctypes.CDLL(_core.__file__).objc_retain(ctypes.c_void_p(rt.address_of(obj)))


@contextmanager
def beside(function):
    """Runs the function on another thread meanwhile. Its errors go to threading.excepthook."""
    thread = threading.Thread(target=function, name="step", daemon=True)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(RACE_SWITCH_SECONDS)
    try:
        thread.start()
        yield
    finally:
        sys.setswitchinterval(interval)
        if thread.ident:
            thread.join()


def on_thread(function):
    with beside(lambda: function(None)):
        pass


def racing(first, second):
    with beside(lambda: first(None)):
        return second(None)


def given_up_meanwhile(make, use):
    """Another thread releases each object while this one uses it."""
    objects = queue.SimpleQueue()

    def release_each():
        while held := objects.get():
            rt.send(held.pop(), "release")

    with beside(release_each):
        try:
            for _ in range(RACE_ROUNDS):
                objects.put([obj := make()])
                with suppress(rt.ZombieError):
                    use(obj)
                    use(obj)
        finally:
            objects.put([])


def disposed_of_meanwhile(use):
    """Another thread defines classes and leaves their scopes, while this one uses them."""
    classes = queue.SimpleQueue()

    def define_each():
        try:
            for _ in range(RACE_ROUNDS):
                with rt.scope():
                    classes.put(define("Alpha", {"first": taking(0, id)}, rt.NSObject))
        finally:
            classes.put(None)

    with beside(define_each):
        while cls := classes.get():
            with suppress(rt.RuntimeFault):
                use(cls)


def left_elsewhere(function):
    """A scope that this thread enters, and another leaves while this one goes on."""
    world = rt.scope().__enter__()
    value = function(None)
    with beside(lambda: world.__exit__(None, None, None)):
        return function(value)


def left_first(function):
    """A scope that is left while a later one is open."""
    world = rt.scope().__enter__()
    value = function(None)
    with rt.scope():
        function(value)
        world.__exit__(None, None, None)
        return function(value)
