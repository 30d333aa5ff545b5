"""Runs lines that share variables, and judges what they raise and what they leave behind."""

import copy
import ctypes
import faulthandler
import gc
import importlib
import itertools
import operator
import pickle
import resource
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from contextlib import ExitStack, suppress

import confinement
import exceptions
import laws
import props
import steps
import survivors
from findings import Finding, Leak, OutOfFuel, WrongException

import pyobjrt as rt
from pyobjrt import _testing, foundation, runtime

CALLBACKS_PER_STEP = 30
HANG_SECONDS = 120
TICK_SECONDS = 0.01
# A step that waits is interrupted at once if it is in a native call. Python code, which may be
# waiting for a compiler or for a thread that is only slow, gets longer.
PATIENCE_SECONDS = 5
SETTLING_SECONDS = 0.5
HOOK_SETTERS = [
    function
    for name, function in vars(runtime).items()
    if name.startswith("objc_set") and "hook(" in function.__doc__
]
# These go on calling back until they are told to stop, which would slow every later example.
STOPPERS = {
    foundation.NSTimer: "each.invalidate()",
    foundation.NSFileHandle: "each.readabilityHandler = each.writeabilityHandler = None",
}
NAMES = {alias: importlib.import_module(name) for alias, name in steps.MODULES.items()}
NAMES |= {name: value for name, value in vars(props).items() if callable(value)}
NAMES |= {
    "copy": copy,
    "ctypes": ctypes,
    "delitem": operator.delitem,
    "echoes": laws.echoes,
    "gc": gc,
    "islice": itertools.islice,
    "ns_from_py": foundation.ns_from_py,
    "pickle": pickle,
    "same_under": laws.same_under,
    "setitem": operator.setitem,
    "valid": laws.valid,
}


class Interrupted(KeyboardInterrupt):
    pass


def forget_class_attribute(cls, name):
    if name in vars(cls):
        with suppress(AttributeError, TypeError):  # it has become a property, or is special
            delattr(cls, name)


def forget_attributes(weak):
    getattr(weak(), "__dict__", {}).clear()


def sleeps_so_far():
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw


def step_threads():
    return {thread for thread in threading.enumerate() if thread.name == "step"}


class Example:
    """Lines that share variables, in a scope that undoes their definitions."""

    def __init__(self, mode):
        self.mode, self.is_tidy = mode, "untidy" not in mode
        self.lines, self.findings, self.counts = [], [], Counter()
        self.fuel = self.step_count = 0
        self.may_interrupt = False
        self.first_tick = None
        self.namespace = NAMES | dict.fromkeys(steps.VARIABLES) | {"fuel": self.take_fuel}
        self.namespace["setattr"] = self.set_attribute
        self.undo = ExitStack()

    def set_attribute(self, target, name, value):
        """What is set on a built-in class or a singleton must not reach later examples."""
        setattr(target, name, value)
        if isinstance(target, type):
            self.undo.callback(forget_class_attribute, target, name)
        elif type(target).__name__ in steps.FOUNDATION_CLASSES:
            self.undo.callback(forget_attributes, rt.Weak(target))

    def take_fuel(self):
        """Callbacks go quiet when the fuel is spent, and then raise, to end any long loop."""
        self.fuel -= 1
        if self.fuel < -10 * CALLBACKS_PER_STEP:
            raise OutOfFuel
        return self.fuel > 0

    def tick(self, number, frame):
        """Interrupts any step that sleeps, as Ctrl-C would. One that cannot be is a hang."""
        if not self.may_interrupt:
            return
        now = time.monotonic(), sleeps_so_far()
        self.first_tick = started, sleeps = self.first_tick or now
        is_native = frame.f_code.co_filename in ("<step>", laws.__file__, props.__file__)
        if now[0] - started > PATIENCE_SECONDS or (is_native and now[1] > sleeps):
            raise Interrupted

    def judge(self, error):
        if isinstance(error, Finding):
            self.findings.append(error)
        elif isinstance(error, Interrupted | OutOfFuel) or exceptions.is_rightful(
            error, self.lines
        ):
            self.counts["exceptions accepted"] += 1
        else:
            self.findings.append(WrongException("".join(traceback.format_exception(error))))

    def run_line(self, line):
        code = compile(line, "<step>", "exec")
        self.lines.append(line)
        self.fuel, self.first_tick = CALLBACKS_PER_STEP, None
        try:
            try:
                self.may_interrupt = True
                exec(code, self.namespace)
            finally:
                self.may_interrupt = False
        except BaseException as error:
            if type(error) is KeyboardInterrupt:
                raise
            self.judge(error)
        # A ctypes pointer is a raw address: merely iterating over one reads until it crashes.
        variable = line.partition(" ")[0]
        if issubclass(type(self.namespace.get(variable)), ctypes._Pointer):
            self.namespace[variable] = None

    def clean_up(self, scope):
        self.run_line("foundation.NSRunLoop.mainRunLoop.runUntilDate_(None)")
        self.fuel = 0
        self.undo.close()
        for setter in HOOK_SETTERS:
            setter(None)
        self.namespace.update(dict.fromkeys([*steps.VARIABLES, "Seed"]))
        try:
            scope.__exit__(None, None, None)
        except Exception as error:  # its pool held an object that throws when it is released
            self.judge(error)
        for each in (*scope.leaked, *survivors.ROOTS):
            for cls, line in STOPPERS.items():
                if issubclass(type(each), cls):
                    self.namespace["each"] = each
                    self.run_line(f"{line}; del each")

    def run_in_scope(self, lines):
        """Returns the survivors that nothing explains."""
        confinement.go_home()
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        # A step's errors from a dealloc or from another thread are judged too.
        sys.unraisablehook = threading.excepthook = lambda report: self.judge(report.exc_value)
        signal.signal(signal.SIGALRM, self.tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        earlier_threads = step_threads()
        scope = rt.scope().__enter__()
        for line in lines:
            self.run_line(line)
            if self.findings:
                break
        self.step_count = len(self.lines)
        self.clean_up(scope)
        signal.setitimer(signal.ITIMER_REAL, 0)
        if self.findings:
            raise self.findings[0]
        # What a thread that is still waiting holds cannot be seen.
        if not self.is_tidy or not step_threads() <= earlier_threads:
            return {}
        self.counts["survivors judged"] += len(scope.leaked)
        return survivors.unexplained(scope.leaked)

    def run(self, lines):
        """A singleton or a cache is unexplained too, but a leak grows when the lines run again."""
        first = self.run_in_scope(lines)
        if not first:
            return
        self.counts["examples run again"] += 1
        second = Example(self.mode).run_in_scope(self.lines[: self.step_count])
        for pause in (0, SETTLING_SECONDS):  # a worker may be using an object still
            if not set(first.values()) & set(second.values()):
                return
            time.sleep(pause)
            first, second = still_unexplained(first), still_unexplained(second)
        if names := set(first.values()) & set(second.values()):
            raise Leak(f"leaked {sorted(names)}")


def still_unexplained(suspects):
    alive = [rt.from_address(address) for address in suspects if _testing.is_live(address)]
    return dict(survivors.unexplained(alive).items() & suspects.items())
