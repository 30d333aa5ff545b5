"""Runs random steps under Hypothesis, and cuts a crash down to the lines that cause it.

    python tests/safety/campaign.py run STEPS JOURNAL [--seed N]
    python tests/safety/campaign.py replay JOURNAL
    python tests/safety/campaign.py minimize JOURNAL

A crash leaves Hypothesis nothing to shrink, so each line goes to the journal before it runs. A
line may raise anything but SystemError. It may not crash, hang, break an invariant or leak.
"""

import argparse
import copy
import ctypes
import faulthandler
import gc
import importlib
import itertools
import operator
import random
import signal
import subprocess
import sys
import types
import warnings
from pathlib import Path

import steps

import pyobjrt as rt
from pyobjrt import foundation, runtime
from pyobjrt.testing.graph import object_graph

STEPS_PER_EXAMPLE = 100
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


def count_referrers(value):
    gc.unfreeze()  # or a module or class that holds it would be passed over
    count = len(gc.get_referrers(value))
    gc.freeze()
    return count


def held_by_nothing(survivors):
    """An object may outlive its scope in a cycle, or in an attribute of an immortal object."""
    graph = object_graph()
    held = {edge.target for edge in graph.edges if edge.strength == "strong"}
    lost = {
        rt.address_of(each): type(each).__name__
        for each in survivors
        if rt.address_of(each) not in held
        and each.retainCount() < IMMORTAL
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
            "setitem": operator.setitem,
            "taking": taking,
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
        with rt.scope() as scope:
            members = {
                "name": rt.objc_property(copy=True),
                "friend": rt.objc_property(),
                "age": rt.objc_property(int),
                "first": rt.objc_method(lambda self: self),
            }
            self.namespace["Seed"] = define("Seed", members, rt.NSObject)
            for line in lines:
                self.run_line(line)
            self.run_line("foundation.NSRunLoop.mainRunLoop.runUntilDate_(None)")
            self.fuel = 0
            for setter in HOOK_SETTERS:
                setter(None)
            self.namespace.update(dict.fromkeys([*steps.VARIABLES, "Seed"]))
        rt.check()
        if tidy and scope.leaked and (lost := held_by_nothing(scope.leaked)):
            raise AssertionError(f"leaked {lost}")


def run(total, journal_path, seed):
    import hypothesis
    from hypothesis import strategies as st

    done = 0

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=total // STEPS_PER_EXAMPLE,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.booleans(), st.binary(min_size=16, max_size=16))
    def example(tidy, entropy):
        nonlocal done
        if done % 20_000 == 0:
            print(f"{done} steps", flush=True)
            gc.freeze()  # so that each scope's collection passes over the modules
        session, source = Example(), random.Random(entropy)
        writer = steps.Writer(session.namespace, tidy)

        def lines():
            for _ in range(STEPS_PER_EXAMPLE):
                line = writer.line(source)
                journal.write(f"{line}\n".encode())
                yield line

        with journal_path.open("wb", buffering=0) as journal:
            journal.write(b"# tidy\n" if tidy else b"# untidy\n")
            session.run(lines(), tidy)
        done += STEPS_PER_EXAMPLE

    example()
    print(f"{done} steps")


def replay(journal_path):
    header, *lines = journal_path.read_text().splitlines()
    Example().run(lines, tidy=header == "# tidy")


def minimize(journal_path):
    header, *lines = journal_path.read_text().splitlines()

    def outcome(kept):
        journal_path.write_text("\n".join([header, *kept, ""]))
        command = [sys.executable, __file__, "replay", journal_path]
        return subprocess.run(command, capture_output=True, check=False).returncode

    failure = outcome(lines)
    if failure == 0:
        sys.exit("the journal runs cleanly on its own")
    for size in (32, 8, 2, 1):
        for start in reversed(range(0, len(lines), size)):
            fewer = lines[:start] + lines[start + size :]
            if outcome(fewer) == failure:
                lines = fewer
    outcome(lines)
    print(*lines, sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=["run", "replay", "minimize"])
    parser.add_argument("steps", type=int, nargs="?")
    parser.add_argument("journal", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    faulthandler.enable()
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda unraisable: None
    if options.command == "run":
        run(options.steps, options.journal, options.seed)
    else:
        {"replay": replay, "minimize": minimize}[options.command](options.journal)


if __name__ == "__main__":
    main()
