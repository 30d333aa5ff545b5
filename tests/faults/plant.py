"""Plants each fault of faults.py in a scratch copy, and times how long `pyobjrt fuzz` needs for it.

    python tests/faults/plant.py            all of them
    python tests/faults/plant.py storeWeak  those with this in their name

It prints a Markdown table, and exits with 1 if any fault was missed.
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from faults import FAULTS

ROOT = Path(__file__).resolve().parents[2]


def build(scratch, target):
    subprocess.run([sys.executable, "csrc/build.py", target], cwd=scratch, check=True)


def fuzz(scratch, machine, seconds, options):
    """Returns how the fault showed, or None, and the seconds that took, start-up included."""
    command = [sys.executable, "-m", "pyobjrt", "fuzz", machine, "--time", str(seconds)]
    command += ["--seed", str(options.seed), *([] if options.shrink else ["--no-shrink"])]
    started = time.monotonic()
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, timeout=600)
    elapsed = time.monotonic() - started
    if options.verbose:
        print(done.stdout, done.stderr, file=sys.stderr)
    if done.returncode < 0:
        return signal.Signals(-done.returncode).name, elapsed
    if done.returncode and "FAILED" not in done.stdout:
        sys.exit(f"pyobjrt fuzz did not run:\n{done.stderr}")
    errors = re.findall(r"^(?:[\w.]+\.)?(\w+(?:Error|Fault)|Deadlock)\b", done.stdout, re.M)
    return (errors or ["an error"])[0] if done.returncode else None, elapsed


def plant_each(scratch, faults, options):
    missed, longest = 0, Counter()
    print("| Fault | Machine | Seen as | Seconds |\n|---|---|---|---:|")
    for fault in faults:
        path = scratch / "csrc" / "runtime" / fault.file
        source = path.read_text()
        if source.count(fault.correct) != 1:
            sys.exit(f"{fault.file} has changed: update the fault {fault.name!r}")
        path.write_text(source.replace(fault.correct, fault.faulty))
        build(scratch, "runtime")
        symptom, elapsed = fuzz(scratch, fault.machine, options.time, options)
        path.write_text(source)
        missed += symptom is None or elapsed > options.time
        longest[fault.machine] = max(longest[fault.machine], elapsed)
        row = [fault.name, fault.machine, symptom or "MISSED", f"{elapsed:.1f}"]
        print(f"| {' | '.join(row)} |", flush=True)
    return missed, longest


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="plant only the faults with one of these words")
    parser.add_argument("--time", type=float, default=60, help="seconds for each fault (60)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shrink", action="store_true", help="shrink each failure too")
    parser.add_argument("--verbose", action="store_true", help="show what the fuzzer prints")
    options = parser.parse_args()
    faults = [f for f in FAULTS if any(word in f.name for word in options.words or [""])]
    if not faults:
        parser.error("no fault has such a name")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for part in ("csrc", "pyobjrt"):
            shutil.copytree(ROOT / part, scratch / part)
        build(scratch, "python")
        missed, longest = plant_each(scratch, faults, options)

        # With the same seed, these runs go through the examples that failed above.
        build(scratch, "runtime")
        for machine, seconds in longest.items():
            if fuzz(scratch, machine, min(2 * seconds, options.time), options)[0]:
                sys.exit(f"the {machine} machine fails with no fault planted")
        print("\nWith no fault planted, the same campaigns pass.")
        sys.exit(missed > 0)


if __name__ == "__main__":
    main()
