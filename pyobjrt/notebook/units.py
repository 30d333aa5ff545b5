"""A cell, read by clang and ready to compile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pyobjrt.compiling import Source
from pyobjrt.compiling.snippets.program import program_text
from pyobjrt.compiling.snippets.reading import Reading
from pyobjrt.compiling.snippets.snippet import FUNCTION, IMPORTS, KEEP_RESULT, Snippet
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.notebook.declarations import Declaration, passed_on
from pyobjrt.notebook.variables import TABLE, keeping

CELL_NAME = "cell"
ENTRY = "pyobjrt_cell"


@dataclass(eq=False)
class Unit:
    snippet: Snippet
    reading: Reading
    preface: str
    """The earlier declarations that it uses."""
    arc: bool
    cxx: bool
    flags: Sequence[str]
    uses: list["Unit"] = field(default_factory=list)
    """The earlier cells whose code it may need, each after those that it needs itself."""
    foreign_classes: list[str] = field(default_factory=list)
    """The classes that it uses and no cell defined."""
    image_content: bytes = b""

    @cached_property
    def declarations(self) -> list[Declaration]:
        return list(passed_on(self.snippet, self.reading, self.cxx))

    @cached_property
    def kept(self) -> list[tuple[Node, bool]]:
        """The variables that live on, each with whether it is local. Any result comes last."""
        is_moved = {each.key: each.is_moved for each in self.declarations if each.is_variable}
        nodes = [node for nodes in self.reading.nodes.values() for node in nodes]
        nodes += filter(None, [self.reading.own_self])
        defined = {n.name: n for n in nodes if n.kind == "VarDecl" and "extern" not in n.flags}
        kept = [(node, is_moved[name]) for name, node in defined.items() if name in is_moved]
        return kept + [(result, True) for result in filter(None, [self.reading.result])]

    def _source(self, text: str) -> Source:
        return Source(IMPORTS + self.preface + text, "earlier cells", self.cxx)

    def plain_source(self) -> Source:
        """With nothing of ours around its statements, for looking at."""
        return self._source(self.snippet.arranged(result="(void)({});"))

    def program_source(self) -> Source:
        return self._source(program_text(self.snippet, self.reading))

    def image_source(self) -> Source:
        """If there is anything to run, ENTRY runs it and fills in TABLE."""
        if not self.kept and not self.snippet.has_statements:
            return self.plain_source()
        ending = [
            keeping(node, number, is_local=is_local, arc=self.arc, cxx=self.cxx)
            for number, (node, is_local) in enumerate(self.kept)
        ]
        run = f"objcrt_snippet_run({FUNCTION})" if self.snippet.has_statements else f"{FUNCTION}()"
        linkage = 'extern "C" ' if self.cxx else ""
        return self._source(
            f"objcrt_snippet_variable {TABLE}[{len(ending) or 1}];\n"
            + self.snippet.arranged(
                result=KEEP_RESULT if self.reading.result else "{};", ending=ending
            )
            + f"{linkage}int {ENTRY}(void) {{ return {run}; }}\n"
        )
