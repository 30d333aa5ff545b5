"""The campaign's loop: examples of a hundred steps, with controls among them."""

import gc
import itertools
import os
import random
from collections import Counter

import controls
import laws
import steps
from example import Example
from findings import Finding
from props import compiled

import pyobjrt as rt

STEPS_PER_EXAMPLE = 100
EXAMPLES_PER_CHECK = 10  # damage stays, and a check takes longer with each class that is kept
EXAMPLES_PER_ROUND = 200

# An untidy example may do anything. A tidy one avoids what may rightly leak, and so its survivors
# are judged. A lawful one makes only the calls of laws.py.
MODES = ["tidy lawful", *["tidy", "untidy"] * 2, "untidy lawful", *["tidy", "untidy"] * 2]


class Journal:
    """The lines of the example that is running, after one that gives its mode."""

    def __init__(self, descriptor):
        self.descriptor = descriptor

    def read(self):
        size = os.fstat(self.descriptor).st_size
        header, *lines = os.pread(self.descriptor, size, 0).decode().splitlines()
        return header.removeprefix("# "), lines

    def write(self, mode, lines):
        os.ftruncate(self.descriptor, 0)
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        for line in (f"# {mode}", *lines):
            self.add(line)

    def add(self, line):
        os.write(self.descriptor, f"{line}\n".encode())
        return line


def run_example(mode, source, journal, first_lines=(), count=STEPS_PER_EXAMPLE):
    example = Example(mode)
    kind = laws.Writer if "lawful" in mode else steps.Writer
    writer = kind(example.namespace, source, example.is_tidy)
    first = [f"Seed = seed_class(is_compiled={source.random() < 0.5})", *first_lines]
    lines = itertools.chain(first, (writer.line() for _ in range(count - 1)))
    journal.write(mode, [])
    example.run(map(journal.add, lines))
    return example.counts


def run_controls(source, journal):
    for control in controls.CONTROLS:
        try:
            run_example(control.mode, source, journal, control.lines, controls.OTHER_STEPS)
        except Finding as finding:
            if control.is_found_by(finding):
                continue
            raise
        raise Finding(f"a control was not caught: {control.name}")
    return len(controls.CONTROLS)


def run(total, journal, seed, report):
    compiled()  # a scope would take its name away
    counts = Counter()
    for number in range(total // STEPS_PER_EXAMPLE):
        source = random.Random(f"{seed} {number}")
        if number % EXAMPLES_PER_ROUND == 0:
            print(f"{number * STEPS_PER_EXAMPLE} steps", file=report)
            counts["controls caught"] += run_controls(source, journal)
        if number % EXAMPLES_PER_CHECK == 0:
            gc.freeze()  # so that each scope's collection passes over what is kept for good
        counts += run_example(MODES[number % len(MODES)], source, journal)
        if (number + 1) % EXAMPLES_PER_CHECK == 0:
            rt.check()
    counts += laws.tally
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n", file=report)
    print(f"{total} steps passed", file=report)


def replay(journal):
    compiled()
    mode, lines = journal.read()
    Example(mode).run(lines)
    rt.check()


def prepare_to_fork():
    compiled()
    rt.foundation.ns_from_py(
        ""
    )  # measures the stack, through /proc/self, which a child cannot read
