"""Runs random steps under Hypothesis, and cuts a crash down to the lines that cause it.

    python tests/safety/campaign.py run STEPS JOURNAL [--seed N]
    python tests/safety/campaign.py replay JOURNAL
    python tests/safety/campaign.py minimize JOURNAL

A crash leaves Hypothesis nothing to shrink, so each line goes to the journal before it runs.
"""

import argparse
import faulthandler
import gc
import multiprocessing
import os
import random
import sys
import warnings
from pathlib import Path

import steps
from example import Example

import pyobjrt as rt

STEPS_PER_EXAMPLE = 100
STEPS_PER_CHECK = 1000  # damage stays, and a check takes longer with each class that is kept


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
    @hypothesis.given(st.booleans(), st.booleans(), st.binary(min_size=16, max_size=16))
    def example(tidy, is_compiled, entropy):
        nonlocal done
        if done % 20_000 == 0:
            print(f"{done} steps", flush=True)
            gc.freeze()  # so that each scope's collection passes over the modules
        session, source = Example(), random.Random(entropy + bytes([tidy, is_compiled]))
        writer = steps.Writer(session.namespace, tidy)

        def lines():
            for step in range(STEPS_PER_EXAMPLE):
                line = writer.line(source) if step else f"Seed = seed_class({is_compiled=})"
                journal.write(f"{line}\n".encode())
                yield line

        with journal_path.open("wb", buffering=0) as journal:
            journal.write(b"# tidy\n" if tidy else b"# untidy\n")
            session.run(lines(), tidy)
        done += STEPS_PER_EXAMPLE
        if done % STEPS_PER_CHECK == 0:
            rt.check()

    example()
    print(f"{done} steps")


def replay(journal_path):
    header, *lines = journal_path.read_text().splitlines()
    Example().run(lines, tidy=header == "# tidy")
    rt.check()


def minimize(journal_path):
    header, *lines = journal_path.read_text().splitlines()

    def replay_quietly():
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        replay(journal_path)

    def outcome(kept):
        journal_path.write_text("\n".join([header, *kept, ""]))
        child = multiprocessing.get_context("fork").Process(target=replay_quietly)
        child.start()
        child.join()
        return child.exitcode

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
