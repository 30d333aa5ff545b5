"""Turns a story into a page: its data, its text for where scripts do not run, and its HTML."""

import base64
import codecs
import gzip
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from pyobjrt.compiling.snippets.snippet import END
from pyobjrt.pictures import drawing
from pyobjrt.pictures.model import Diagram
from pyobjrt.pictures.words import counted, printable, shorten
from pyobjrt.stepping import plain
from pyobjrt.stepping.calls import Node, arranged
from pyobjrt.stepping.instrumenting import EXCEPTION, POOL, Hook
from pyobjrt.stepping.recorder import MOST_STOPS, OUTER_FRAME
from pyobjrt.stepping.story import Step, Story
from pyobjrt.stepping.structures import Structures
from pyobjrt.tracing import EventKind
from pyobjrt.tracing._showing import TONES

MOST_PICTURES, MOST_IN_STEP, MOST_OUTPUT, LONGEST_TEXT = 600, 6, 100_000, 160
MOST_RUNS = 10  # OBJCRT_STEP_MOST_RUNS
TITLES = {
    END: "After the last line, the variables go out of scope",
    POOL: "After the last line, the pool is drained",
}
DOCUMENT_STYLE = (
    "html{color-scheme:light dark;color:#1f2328;background:#fff;font-family:system-ui,sans-serif}"
    "@media(prefers-color-scheme:dark){html{color:#e6edf3;background:#0d1117}}"
    "body{max-width:1400px;margin:0 auto;padding:12px}"
)


class SourceText(NamedTuple):
    name: str
    text: str
    first_line: int = 1


class Contents:
    """What the page's script shows. All of it is text, but for the pictures, which are SVG."""

    def __init__(self, story: Story, sources: Mapping[str, SourceText], output: bytes) -> None:
        self._story, self._names, self._known_sources = story, story.names, sources
        self._numbers = {step: number for number, step in enumerate(story.steps)}
        self._structures = Structures(story.names)
        self._threads = list(dict.fromkeys(step.thread for step in story.steps))
        self._weak = {
            each.event.detail
            for step in story.steps
            for each in step.happenings
            if each.event.kind is EventKind.WEAK_REGISTER
        }
        self._output, self._output_size = output, 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._values: dict[tuple[int, str, int], str] = {}
        self._sources: dict[str, int] = {}
        self._trees: dict[object, int] = {}
        self._pictures: dict[str, int] = {}
        self.sources: list[dict[str, Any]] = []
        self.trees: list[list[dict[str, Any]]] = []
        self.pictures: list[str] = []
        self.steps = [self._step(step) for step in story.steps]

    def _source(self, file: str) -> int:
        if file not in self._sources:
            source = self._known_sources.get(file) or SourceText(
                os.path.basename(file), Path(file).read_text("utf-8-sig", "replace")
            )
            self._sources[file] = len(self.sources)
            lines = source.text.rstrip().split("\n")
            self.sources.append({"name": source.name, "first": source.first_line, "lines": lines})
        return self._sources[file]

    def _send_text(self, node: Node) -> str:
        selector = node.call and node.call.selector
        if not node.happening:
            is_nil = node.step.is_finished and not node.children and not node.step.events_left_out
            return f"[nil {selector or '…'}] does nothing" if is_nil else f"[… {selector or '…'}]"
        event = node.happening.event
        identity = node.moment.objects.get(event.object)
        receiver = self._names.short(identity) if identity else event.class_name
        is_super = node.call and "Super" in node.call.function
        return f"[{'super' if is_super else receiver} {event.selector}]"

    def _words(self, node: Node) -> dict[str, Any]:
        function = node.call.function if node.call else ""
        if node.kind == "send" or "objc_msgSend" in function:
            return {"text": self._send_text(node), "name": function or "objc_msgSend"}
        if node.happening:
            event, step = node.happening.event, node.step
            following = self._story.steps[self._numbers.get(step, 0) + 1 :][:1]
            nearby = [step.after.moment, step.before.moment, *(s.after.moment for s in following)]
            text = self._names.in_words(event.text, node.moment, *nearby)
            if node.happening.is_in_foundation:
                text = re.sub(
                    r"the weak variable at 0x\w+", "a weak variable of Foundation's", text
                )
            return {"text": text, "name": event.objc4_name, "event": event.kind.value}
        if node.kind == "fold":
            count = sum(each.kind == "event" for each in node.walk())
            return {"text": f"Foundation's own work: {counted(count, 'event')}"}
        if node.kind == "function":
            is_left_out = node.target and node.target.is_left_out
            return {"text": f"{node.text} runs" + ", and is left out" * bool(is_left_out)}
        if function == EXCEPTION:
            return {"text": function, "kind": "note"}
        return {"text": f"{function}()" if function else "a call of a block or through a pointer"}

    def _node(self, node: Node) -> dict[str, Any]:
        if node.kind == "call" and [each.kind for each in node.children] == ["function"]:
            node = node.children[0] if not node.call or "objc_" not in node.call.function else node
        facts = {"kind": node.kind, "step": self._numbers.get(node.step, 0), **self._words(node)}
        facts["text"] = shorten(facts["text"], LONGEST_TEXT)
        facts |= {"target": self._numbers[node.target]} if node.target in self._numbers else {}
        if node.children:
            facts |= {"children": list(map(self._node, node.children)), "open": node.is_open}
        return facts

    def _tree(self, step: Step) -> int:
        if step.tree not in self._trees:
            self._trees[step.tree] = len(self.trees)
            self.trees.append(list(map(self._node, arranged(step.tree))))
        return self._trees[step.tree]

    def _variables(self, step: Step) -> Iterator[dict[str, Any]]:
        frames = [(f.serial, f"in {f.function or 'the statements'}") for f in step.frames[::-1]]
        name_of = partial(self._names.value, moment=step.after.moment)
        for level, (serial, heading) in enumerate([*frames, (OUTER_FRAME, "from earlier cells")]):
            rows, uses = [], Counter[str]()
            for value in step.variables.get(serial, ()):
                uses[value.name] += 1  # an inner variable may hide an outer one
                key = serial, value.name, uses[value.name]
                text, last = shorten(value.spelled(name_of), LONGEST_TEXT), self._values.get(key)
                if serial not in step.after.state.variables:  # its frame has gone
                    text = last or text
                self._values[key] = text
                is_changed = text != last and (last is not None or serial != OUTER_FRAME)
                is_weak = value.is_object and value.address in self._weak
                rows.append([value.name, text, is_changed, is_weak])
            if rows:
                is_own = not level and serial != OUTER_FRAME
                yield {"heading": "" if is_own else printable(heading), "rows": rows}

    def _picture(self, diagrams: list[Diagram]) -> int | None:
        key = repr(diagrams)
        if key not in self._pictures and len(self.pictures) < MOST_PICTURES:
            self._pictures[key] = len(self.pictures)
            self.pictures.append(drawing.render(diagrams))
        return self._pictures.get(key)

    def _title(self, step: Step) -> str:
        if step.is_left_out:
            return "Left out"
        if not step.frames:
            is_first = not any(each.frames for each in self._story.steps[: self._numbers[step]])
            return "Loading" if is_first else "Outside the program's own lines"
        frame = step.frames[-1]
        if frame.file in TITLES:
            return TITLES[frame.file]
        if step.kind is Hook.ENTER:
            return f"Line {frame.line}: {frame.function} begins"
        return f"Line {frame.line}" + " goes on" * (step.kind is Hook.LEAVE)

    def _notes(self, step: Step, pictures_left_out: int) -> Iterator[str]:
        events = counted(step.events_left_out, "event")
        if step.is_left_out and step.lines_left_out:
            yield (
                f"A line is shown only the first {MOST_RUNS} times that it runs. Left out here: "
                f"{counted(step.lines_left_out, 'run')} of lines, with {events}."
            )
        elif step.is_left_out:
            yield "What ran here is left out."
        elif step.events_left_out:
            yield f"Left out: {events} more."
        if pictures_left_out:
            yield f"Left out: {counted(pictures_left_out, 'picture')}."
        changes_pool = any(each.event.kind.group == "pool" for each in step.happenings)
        if changes_pool and step.after is not step.before and not step.after.state.pool:
            yield "The pool has too many pages to draw."
        if not step.is_finished:
            yield "The program ended while this was running."
        elif step.after is step.before:
            yield "The variables and objects are as they were last read."

    def _step(self, step: Step) -> dict[str, Any]:
        graph, changed = self._structures.graph(step), self._structures.changed(step)
        wanted = [*step.shown, *([each] for each in changed[:MOST_IN_STEP])]
        graph_number = graph and self._picture([graph])
        pictures = [number for each in wanted if (number := self._picture(each)) is not None]
        left_out = (
            len(step.shown) + len(changed) - len(pictures) + bool(graph and graph_number is None)
        )
        output = self._decode(self._output[self._output_size : step.output_size])
        self._output_size = step.output_size
        lines = [each for each in step.frames if each.line]
        return {
            "title": printable(self._title(step)),
            "thread": self._threads.index(step.thread) + 1 if len(self._threads) > 1 else None,
            "stack": [[self._source(f.file), f.line, printable(f.function)] for f in lines],
            "depth": len(step.frames),
            "marked": bool(step.line),
            "tree": self._tree(step),
            "variables": list(self._variables(step)),
            "graph": graph_number,
            "pictures": pictures,
            "output": output,
            "notes": list(self._notes(step, left_out)),
        }


def resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Page:
    """A program's run, to step through. It shows itself in a notebook, and prints as text.

    `ending` says how the program ended, if that was badly.
    """

    def __init__(
        self, story: Story, sources: Mapping[str, SourceText], output: int, ending: str = ""
    ) -> None:
        size = os.fstat(output).st_size
        contents = Contents(story, sources, os.pread(output, MOST_OUTPUT, 0))
        notes = [ending] * bool(ending)
        if story.ending and story.ending.is_full:
            runs = counted(story.ending.lines_left_out, "run")
            notes.append(
                f"The page stops after about {MOST_STOPS:,} steps, and the program went on. "
                f"In all, {runs} of lines are left out."
            )
        if size > MOST_OUTPUT:
            notes.append(f"The last {counted(size - MOST_OUTPUT, 'byte')} of output are left out.")
        if not story.steps:
            notes.append("No line of the program ran.")
        self.data: dict[str, Any] = {
            "sources": contents.sources,
            "steps": contents.steps,
            "trees": contents.trees,
            "pictures": contents.pictures,
            "events": {kind: [TONES[kind.group], kind.meaning] for kind in EventKind},
            "notes": notes,
        }

    def __repr__(self) -> str:
        return plain.text(self.data)

    def _repr_html_(self) -> str:
        """Packed, the data is small, and no text of the user's can be taken for markup."""
        more = {"style": resource("page.css"), "frame": self._frame()}  # the second is for saving
        data = json.dumps(self.data | more, separators=(",", ":"))
        packed = base64.b64encode(gzip.compress(data.encode(), 6, mtime=0)).decode()
        # The classes keep MathJax away from dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" data-pyobjrt-steps-1="{packed}">'
            f"{plain.html(self.data)}</div>"
            f"<script>{resource('page.js')}</script>"
        )

    def _frame(self) -> tuple[str, str]:
        title = ", ".join(each["name"] for each in self.data["sources"]) or "A program"
        return (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width,initial-scale=1">'
            f"<title>{escape(printable(title))}, line by line</title>"
            f"<style>{DOCUMENT_STYLE}</style>"
            "</head><body data-pyobjrt-page>",
            "</body></html>\n",
        )

    def document(self) -> str:
        """A whole HTML file, which needs no other."""
        return self._repr_html_().join(self._frame())
