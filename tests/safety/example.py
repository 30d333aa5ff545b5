"""Runs lines that share variables, and judges what they leave behind.

A line may raise anything but SystemError. It may not crash, hang, break an invariant or leak.
"""

import copy
import ctypes
import faulthandler
import functools
import gc
import importlib
import itertools
import operator
import signal
import time
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import steps

import pyobjrt as rt
from pyobjrt import foundation, runtime
from pyobjrt.testing import object_graph

CALLBACKS_PER_STEP = 30
IMMORTAL = 2**62
HANG_SECONDS = 60
INTERRUPT_SECONDS = 0.01
HOOK_SETTERS = [
    function
    for name, function in vars(runtime).items()
    if name.startswith("objc_set") and "hook(" in function.__doc__
]


class Interrupted(KeyboardInterrupt):
    pass


def define(name, members, base, **keywords):
    return types.new_class(name, (base,), keywords, lambda namespace: namespace.update(members))


def taking(count, function):
    """A function with exactly that many parameters after self."""
    parameters = ", ".join(f"p{number}" for number in range(count + 1))
    return eval(f"lambda {parameters}: function({parameters})", {"function": function})


def within(manager, function):
    with manager as value:
        function(value)
    return value


def on_thread(function):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, None).result()


@functools.cache
def compiled_seed():
    return rt.compile(Path(__file__).with_name("seed.m").read_text()).CompiledSeed


def seed_class(is_compiled):
    if is_compiled:
        return define("Seed", {}, compiled_seed())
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


def count_referrers(value):
    gc.unfreeze()  # or a module or class that holds it would be passed over
    count = len(gc.get_referrers(value))
    gc.freeze()
    return count


def counts_in_python(obj):
    """An untidy example's class can reach a later one, as that of a singleton."""
    bases = runtime.object_getClass(obj).__mro__
    return any(vars(base).keys() & {"retain", "release", "autorelease"} for base in bases)


def strongly_held(graph):
    return {edge.target for edge in graph.edges if edge.strength == "strong"}


def held_by_nothing(survivors):
    """An object may outlive its scope in a cycle, or in an attribute of an immortal object."""
    held = strongly_held(object_graph(map(rt.address_of, survivors)))
    if not held.issuperset(map(rt.address_of, survivors)):
        held = strongly_held(object_graph())
    lost = {
        rt.address_of(each): type(each).__name__
        for each in survivors
        if rt.address_of(each) not in held
        and not counts_in_python(each)
        and not type(each).__name__.endswith("_Storage")  # a category's, which a class may own
        and 1 < each.retainCount() < IMMORTAL
        and count_referrers(each) == 1
    }
    # Such a survivor may be of a class whose references the graph cannot see, and hold the rest.
    reached = object_graph(lost).nodes
    return list(lost.values()) if all(rt.address_of(each) in reached for each in survivors) else []


class Example:
    """Lines that share variables, in a scope that undoes their definitions."""

    def __init__(self):
        self.fuel = self.ticks = 0
        self.may_interrupt = False
        self.namespace = {alias: importlib.import_module(m) for alias, m in steps.MODULES.items()}
        self.namespace |= dict.fromkeys(steps.VARIABLES)
        self.namespace |= {
            "copy": copy,
            "ctypes": ctypes,
            "define": define,
            "delitem": operator.delitem,
            "fuel": self.take_fuel,
            "gc": gc,
            "islice": itertools.islice,
            "ns_from_py": foundation.ns_from_py,
            "on_thread": on_thread,
            "seed_class": seed_class,
            "setitem": operator.setitem,
            "taking": taking,
            "while_dying": while_dying,
            "within": within,
        }

    def take_fuel(self):
        """Callbacks go quiet when the fuel is spent, and then raise, to end any long loop."""
        self.fuel -= 1
        if self.fuel < -10 * CALLBACKS_PER_STEP:
            raise TimeoutError
        return self.fuel > 0

    def interrupt(self, number, frame):
        """Interrupts a step that is waiting at once, and the library's Python after a while."""
        self.ticks += 1
        if self.may_interrupt and (
            frame.f_code.co_filename in ("<step>", __file__) or self.ticks > 100
        ):
            raise Interrupted

    def run_line(self, line):
        code = compile(line, "<step>", "exec")
        self.fuel, self.ticks = CALLBACKS_PER_STEP, 0
        waits = steps.WAITS.search(line)
        try:
            try:
                if waits:
                    self.may_interrupt = True
                    signal.setitimer(signal.ITIMER_REAL, INTERRUPT_SECONDS, INTERRUPT_SECONDS)
                exec(code, self.namespace)
            finally:
                self.may_interrupt = False
        except SystemError:
            raise
        except (Exception, Interrupted):
            pass
        if waits:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def run(self, lines, tidy):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        signal.signal(signal.SIGALRM, self.interrupt)
        compiled_seed()  # a scope would take its name away
        scope = rt.scope().__enter__()
        for line in lines:
            self.run_line(line)
        self.run_line("foundation.NSRunLoop.mainRunLoop.runUntilDate_(None)")
        self.fuel = 0
        for setter in HOOK_SETTERS:
            setter(None)
        self.namespace.update(dict.fromkeys([*steps.VARIABLES, "Seed"]))
        try:
            scope.__exit__(None, None, None)
        except rt.ObjCError:  # its pool held an object that throws when it is released
            tidy = False
        for survivor in scope.leaked:
            if runtime.object_getClass(survivor) is foundation.NSTimer:
                self.namespace["timer"] = survivor
                self.run_line("timer.invalidate(); del timer")  # or it would fire in later examples
        if tidy and scope.leaked and held_by_nothing(scope.leaked):
            time.sleep(1)  # a worker of an earlier example may be using it still
            lost = held_by_nothing(scope.leaked)
            assert not lost, f"leaked {lost}"
