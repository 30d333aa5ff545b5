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
    if not found.result:
        return UNBUFFERED + snippet.arranged(ending=[""]) + ("" if found.has_main else MAIN)
    show = f"objcrt_snippet_print({as_object(found.result.plain_type)});\n"
    return UNBUFFERED + snippet.arranged(result=KEEP_RESULT, ending=[show]) + MAIN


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
    if not snippet.has_statements and not snippet.seems_a_program:
        return None
    cxx = path.endswith(CXX_SUFFIXES)
    flags = ["-iquote", os.path.dirname(path) or os.curdir, *flags]
    found = reading.read(snippet, flags, arc=arc, cxx=cxx)
    sys.stderr.write(advice.for_idle_methods(snippet))
    return Source(IMPORTS + program_text(snippet, found), "the snippet's preface", cxx), flags
