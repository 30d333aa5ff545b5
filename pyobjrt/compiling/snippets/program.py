"""Makes a whole program of a snippet, for `pyobjrt run` and for a cell's child process."""

import os
import re
import sys
from collections.abc import Sequence

from pyobjrt.compiling.arguments import Source
from pyobjrt.compiling.snippets import advice, items, reading
from pyobjrt.compiling.snippets.reading import Reading
from pyobjrt.compiling.snippets.snippet import FUNCTION, IMPORTS, KEEP_RESULT, RESULT, Snippet
from pyobjrt.compiling.toolchain import CXX_SUFFIXES
from pyobjrt.compiling.type_probe import SCALAR, is_object, unqualified
from pyobjrt.runtime import objc_lookUpClass

MAIN = f"int main(void) {{ return objcrt_snippet_run({FUNCTION}); }}\n"
# An app's window holds its controller while queued work runs. What its dealloc starts runs too.
HELD, HOLD_SELF = "static id pyobjrt_held;\n", "pyobjrt_held = self;\n"
MAIN_THAT_LETS_GO = (
    "static int pyobjrt_let_go(void) { pyobjrt_held = nil; return 0; }\n"
    f"int main(void) {{ objcrt_snippet_run({FUNCTION}); "
    "return objcrt_snippet_run(pyobjrt_let_go); }\n"
)
# A crash must not lose what printf had buffered, and NSLog must not overtake it.
UNBUFFERED = (
    "__attribute__((constructor(101))) static void pyobjrt_unbuffer(void) { setbuf(stdout, 0); }\n"
)


def as_object(plain_type: str) -> str:
    """An expression for an object whose description shows the result."""
    bare = unqualified(plain_type)
    if bare in ("SEL", "SEL *"):
        return f"NSStringFromSelector({RESULT})"
    if is_object(bare) or bare == "Class" or "(^" in bare:
        return RESULT
    if SCALAR.fullmatch(bare) or re.fullmatch(r"char ?(\*|\[\d+\])|enum .*", bare):
        return f"@({RESULT})"
    return f"[NSValue valueWithBytes:&{RESULT} objCType:@encode(__typeof__({RESULT}))]"


def program_text(snippet: Snippet, found: Reading) -> str:
    """What follows the imports and any earlier declarations."""
    result, ending = "{};", [""]
    if found.result:
        result = KEEP_RESULT
        ending = [f"objcrt_snippet_print({as_object(found.result.plain_type)});\n"]
    if snippet.self_class and not found.has_main:
        text = snippet.arranged(result=result, ending=[*ending, HOLD_SELF])
        return UNBUFFERED + HELD + text + MAIN_THAT_LETS_GO
    return UNBUFFERED + snippet.arranged(result=result, ending=ending) + MAIN * (not found.has_main)


def program_in(path: str, flags: Sequence[str], *, arc: bool) -> tuple[Source, list[str]] | None:
    """The source and the flags to compile in place of a file, unless that is no snippet."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
    except UnicodeError:  # clang has the words for that
        return None
    has_libraries = any(flag.startswith("-l") for flag in flags)
    snippet = Snippet(
        items.split(text), path, 1, (), lambda name: not (has_libraries or objc_lookUpClass(name))
    )
    if has_libraries and not snippet.has_statements and not snippet.seems_a_program:
        return None  # one of them may have the main
    cxx = path.endswith(CXX_SUFFIXES)
    flags = ["-iquote", os.path.dirname(path) or os.curdir, *flags]
    found = reading.read(snippet, flags, arc=arc, cxx=cxx)
    sys.stderr.write(advice.for_snippet(snippet))
    if not (snippet.has_statements or found.has_main):
        print(f"{path} has no main and no statements, so only +load methods run.", file=sys.stderr)
    return Source(IMPORTS + program_text(snippet, found), "the snippet's preface", cxx), flags
