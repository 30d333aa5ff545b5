"""Runs random steps in a confined process, and cuts a failure down to the lines that cause it.

    python tests/safety/campaign.py run STEPS JOURNAL [--seed N]
    python tests/safety/campaign.py replay JOURNAL
    python tests/safety/campaign.py minimize JOURNAL

A crash leaves nothing behind, so each line goes to the journal before it runs.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import confinement

OUTPUT_SHOWN = 12_000


def in_child(function):
    """Returns the child's exit status."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        function()
        os._exit(0)
    except BaseException as error:
        traceback.print_exc()
        os._exit(getattr(error, "status", 1))


def minimize(running, journal, report):
    mode, lines = journal.read()

    def outcome(kept):
        journal.write(mode, kept)
        return in_child(lambda: running.replay(journal))

    failure = outcome(lines)
    if failure == 0:
        sys.exit("the journal runs cleanly on its own")
    for size in (32, 8, 2, 1):
        for start in reversed(range(0, len(lines), size)):
            fewer = lines[:start] + lines[start + size :]
            if outcome(fewer) == failure:
                lines = fewer
    journal.write(mode, lines)
    print(*lines, sep="\n", file=report)


def work(options, scratch, output):
    with open(confinement.private_copy(sys.stdout.fileno()), "w", buffering=1) as report:
        with options.journal.open("ab+" if options.command == "run" else "rb+") as file:
            descriptor = confinement.private_copy(file.fileno())
        confinement.confine(scratch, output)
        faulthandler.enable()
        warnings.simplefilter("ignore")
        import running  # only now, as importing the package may start threads

        journal = running.Journal(descriptor)
        if options.command == "run":
            running.run(options.steps, journal, options.seed, report)
        elif options.command == "replay":
            running.replay(journal)
        else:
            running.prepare_to_fork()
            minimize(running, journal, report)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=["run", "replay", "minimize"])
    parser.add_argument("steps", type=int, nargs="?")
    parser.add_argument("journal", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("ab+") as output:
        status = in_child(lambda: work(options, Path(scratch), output))
        if status:
            output.seek(max(0, os.fstat(output.fileno()).st_size - OUTPUT_SHOWN))
            sys.exit(f"{output.read().decode(errors='replace')}\nfailed with status {status}")


if __name__ == "__main__":
    main()
