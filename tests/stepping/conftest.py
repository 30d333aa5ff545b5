import base64
import gzip
import json
import os
import re
import subprocess
import sys

import pytest

import pyobjrt as rt
from pyobjrt.notebook.magic import ObjCMagic
from pyobjrt.notebook.native_output import unbuffer_c_output

LOG_PREFIX = re.compile(r"^[\d-]+ [\d:.]+ \S+\[\d+:\d+\] ", re.MULTILINE)


class Steps:
    """What a page's script is given, read back from its HTML."""

    def __init__(self, html):
        packed = re.search(r'data-pyobjrt-steps-1="([^"]*)"', html)[1]
        self.html, self.data = html, json.loads(gzip.decompress(base64.b64decode(packed)))
        self.steps, self.notes = self.data["steps"], self.data["notes"]
        self.output = LOG_PREFIX.sub("", "".join(step["output"] for step in self.steps))

    def code(self, step):
        if not step["marked"]:
            return ""
        file, line, _ = step["stack"][-1]
        source = self.data["sources"][file]
        return source["lines"][line - source["first"]].strip()

    def at(self, code):
        """The first step at the line that begins so."""
        return next(step for step in self.steps if self.code(step).startswith(code))

    def outline(self, step, *, folded=False):
        def lines(nodes, depth):
            for node in nodes:
                yield "  " * depth + node["text"]
                if node["kind"] != "fold" or folded:
                    yield from lines(node.get("children", ()), depth + 1)

        return list(lines(self.data["trees"][step["tree"]], 0))

    def events(self):
        def walk(nodes):
            for node in nodes:
                yield from [node] * ("event" in node)
                yield from walk(node.get("children", ()))

        return [node for tree in self.data["trees"] for node in walk(tree)]

    def variables(self, step):
        return {row[0]: row[1] for frame in step["variables"][::-1] for row in frame["rows"]}

    def pictures(self, step):
        """The words in each, by its title."""
        numbers = [step["graph"], *step["pictures"]]
        drawn = (self.data["pictures"][number] for number in numbers if number is not None)
        texts = (re.findall(r"<text[^>]*>(.*?)</text>", svg) for svg in drawn)
        return {words[0]: words[1:] for words in texts}


class Notebook:
    def __init__(self):
        self.names, self.shown = {}, []
        self.magic = ObjCMagic(self.names, self.shown.append)

    def run(self, cell, options=""):
        return self.magic(f"-w {options}", cell)

    def step(self, cell, options=""):
        self.run(cell, f"--step {options}")
        return self.page

    @property
    def page(self):
        return Steps(self.shown[-1]._repr_html_())


@pytest.fixture
def notebook():
    unbuffer_c_output()
    with rt.scope():
        notebook = Notebook()
        yield notebook
        notebook.names.clear()
        notebook.magic.variables.follow_python()


@pytest.fixture
def command(tmp_path):
    """Gives the finished process, with the page that it wrote as `page`."""

    def run(files, *words, stdin="", **environment):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        done = subprocess.run(
            [sys.executable, "-m", "pyobjrt", "run", *words],
            cwd=tmp_path,
            env=os.environ | environment,
            input=stdin,
            capture_output=True,
            text=True,
        )
        page = tmp_path / "page.html"
        done.page = Steps(page.read_text(encoding="utf-8")) if page.exists() else None
        return done

    return run
