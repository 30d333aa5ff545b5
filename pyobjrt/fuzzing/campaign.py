"""Runs the workers for the time that was given, and prints what they find."""

import contextlib
import os
import random
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from pyobjrt.exploring.wording import Wording
from pyobjrt.fuzzing import catalog_file, corpus, summary
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.shared_memory import BLOCKS_NOTED, COMMONS, NO_CALL, in_new_file
from pyobjrt.fuzzing.subject import Subject
from pyobjrt.fuzzing.triage import Finding, Triage
from pyobjrt.fuzzing.worker import Worker
from pyobjrt.pictures.words import counted

# A process's zombies pile up, and its statics drift from those of a replay.
PROCESS_SECONDS = 0.25
# Looking into what survives takes at most this share of the time, once the first second is past.
TRIAGE_SHARE = 0.5
TERMINAL_SECONDS, LOG_SECONDS = 0.2, 10.0


@dataclass
class Settings:
    seconds: float
    jobs: int
    seed: int | None = None
    uses_threads: bool = False
    stops_at_first: bool = False
    is_confined: bool = True


class Campaign(contextlib.ExitStack):
    def __init__(
        self, subject: Subject, catalog: Catalog, settings: Settings, folder: Path
    ) -> None:
        super().__init__()
        self.subject, self.catalog, self.settings = subject, catalog, settings
        (folder / "program").write_bytes(subject.program)
        (folder / "program").chmod(0o700)
        (folder / "catalog").write_bytes(catalog_file.encode(catalog))
        (folder / "empty").mkdir()
        self.folder, self.commons = folder, in_new_file(COMMONS, folder / "commons")
        self.workers: list[Worker] = []
        self.is_over = threading.Event()
        self.started = time.monotonic()
        self.seconds_taken = 0.0
        self.wording = Wording(str(folder / "program"))
        historian = self.start_worker("historian", OBJC_DEBUG_HISTORY="YES")
        self.triage = Triage(catalog, self.wording, historian)

    def start_worker(self, name: str, **environment: str) -> Worker:
        environment |= {} if self.settings.is_confined else {"PYOBJRT_FUZZ_UNCONFINED": "YES"}
        return self.enter_context(Worker(self.folder, name, environment))

    def start_workers(self) -> None:
        """Each keeps to the processor that it starts on."""
        processors = sorted(os.sched_getaffinity(0))
        for index in range(self.settings.jobs):
            if self.settings.jobs > 1:
                os.sched_setaffinity(0, {processors[index % len(processors)]})
            self.workers.append(self.start_worker(f"desk{index}"))
            self.workers[-1].desk.uses_threads = self.settings.uses_threads
        os.sched_setaffinity(0, processors)

    def work(self, worker: Worker, seeds: random.Random) -> None:
        examining = 0.0
        while not self.is_over.is_set() and (left := self.settings.seconds - self.elapsed) > 0:
            is_behind = examining > 1 + TRIAGE_SHARE * self.elapsed
            seconds, seed = min(left, PROCESS_SECONDS), seeds.getrandbits(64)
            stop = worker.search_for(seconds, seed, ignores_survivors=is_behind)
            if stop.call != NO_CALL:
                self.commons.calls[stop.call].endings += 1
            if self.triage.is_due(stop):
                began = self.elapsed
                for finding in self.triage.examine(worker, stop):
                    finding.seconds = began
                    with self.triage.lock:
                        self.show(finding)
                    if self.settings.stops_at_first:
                        return self.is_over.set()
                examining += self.elapsed - began
                self.publish_cycles()

    def publish_cycles(self) -> None:
        with self.triage.lock:
            cycles = [each.key for each in self.triage.known if each.kind == "retain cycle"]
        offsets = [sorted(key)[:BLOCKS_NOTED] for key in cycles if isinstance(key, frozenset)]
        for place, blocks in zip(self.commons.known_cycles, offsets, strict=False):
            place[:] = blocks + [0] * (BLOCKS_NOTED - len(blocks))

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def calls_made(self) -> int:
        return sum(worker.desk.calls_made for worker in self.workers)

    def clear_progress(self) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def show(self, finding: Finding) -> None:
        self.clear_progress()
        heading = f"Finding {finding.number}: {finding.kind}, after {finding.seconds:.1f} s"
        lines = [heading, *finding.explanation, "", *(f"    {line}" for line in finding.test), ""]
        print("\n".join(lines), flush=True)

    def show_progress(self) -> None:
        share = self.commons.blocks_covered / max(self.commons.counter_count, 1)
        line = (
            f"{self.elapsed:.0f} of {self.settings.seconds:.0f} s: {self.calls_made:,} calls, "
            f"{share:.0%} of the branches, {counted(len(self.triage.findings), 'finding')}"
        )
        with self.triage.lock:
            self.clear_progress()
            print(line, end="" if sys.stderr.isatty() else "\n", file=sys.stderr, flush=True)

    def search(self) -> None:
        """Ctrl-C ends the search early, and the summary follows as usual."""
        seeds = random.Random(self.settings.seed)
        pause = TERMINAL_SECONDS if sys.stderr.isatty() else LOG_SECONDS
        self.started = time.monotonic()
        with ThreadPoolExecutor(len(self.workers)) as pool:
            jobs = [
                pool.submit(self.work, worker, random.Random(seeds.getrandbits(64)))
                for worker in self.workers
            ]
            try:
                with contextlib.suppress(KeyboardInterrupt):
                    while (waited := wait(jobs, pause, FIRST_EXCEPTION)).not_done:
                        if any(job.exception() for job in waited.done):
                            break
                        self.show_progress()
            finally:
                self.is_over.set()
        self.clear_progress()
        for job in jobs:
            job.result()

    def run(self) -> list[Finding]:
        keeps_corpus = self.settings.seed is None
        if keeps_corpus:
            corpus.load(self.subject.name, self.catalog, self.commons)
        if count := self.commons.seed_count:
            print(f"Starting from {counted(count, 'program')} of the last campaign.", flush=True)
        self.start_workers()
        self.search()
        self.seconds_taken = self.elapsed
        if keeps_corpus:
            corpus.save(self.subject.name, self.catalog, self.commons)
        return self.triage.findings

    def closing_lines(self) -> Iterator[str]:
        files = summary.line_coverage(self.wording.image, self.commons)
        yield from summary.coverage_lines(files, self.subject.sources)
        yield from summary.uncalled_lines(self.catalog, self.commons)
        if unconfirmed := self.triage.unconfirmed:
            crashes = counted(unconfirmed.total(), "crash", "crashes")
            where = f"{'most often ' * (len(unconfirmed) > 1)}in {unconfirmed.most_common(1)[0][0]}"
            yield f"{crashes}, {where}, did not recur when run alone."
        findings = self.triage.findings
        found = counted(len(findings), "finding") if findings else "No findings"
        yield f"{found}, in {self.calls_made:,} calls and {self.seconds_taken:.1f} s."
