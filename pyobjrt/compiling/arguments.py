"""Sorts a compiler's command line into sources, flags for compiling and flags for linking."""

import json
import os
from collections.abc import Iterator, Sequence

from pyobjrt.compiling.toolchain import CXX_SUFFIXES, Kit
from pyobjrt.errors import CompileError

StrPath = str | os.PathLike[str]
Option = tuple[str, ...]  # a flag and its value, if that is a word of its own

LANGUAGES = {".m": "objective-c", ".mm": "objective-c++", ".M": "objective-c++", ".c": "c"}
LANGUAGES = dict.fromkeys(CXX_SUFFIXES, "c++") | LANGUAGES
SOURCE_SUFFIXES = tuple(LANGUAGES)
STOPS_BEFORE_LINKING = {"-c", "-S", "-E", "-fsyntax-only"}
SEARCH_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter", "-F")
TAKE_A_VALUE = {
    *SEARCH_FLAGS, "-D", "-U", "-include", "-imacros", "-include-pch", "-isysroot", "-iframework",
    "-ivfsoverlay", "--sysroot", "-target", "-x", "-o", "-MF", "-MT", "-MQ", "-MJ", "-B", "-mllvm",
    "--param", "-Xclang", "-Xpreprocessor", "-Xassembler", "-Xlinker", "-L", "-l", "-T", "-u", "-z",
    "-e", "-rpath", "-framework", "-weak_framework",
}  # fmt: skip
LINKER_PREFIXES = ("-l", "-L", "-Wl,", "-Xlinker", "-fuse-ld=", "-rpath", "-rdynamic", "-shared")

# These do nothing that the command and the list of headers do not show. Any other flag might name a
# file that the compiler reads or writes behind the cache's back.
PLAIN_PREFIXES = (
    *SEARCH_FLAGS, "-D", "-U", "-O", "-std=", "-W", "-fobjc-", "-fno-", "-fsanitize=",
    "-fsanitize-coverage=", "-fvisibility=", "-fdiagnostics-", "-ferror-limit=", "-march=",
)  # fmt: skip
# Given to the driver, -fsanitize=thread would link ThreadSanitizer itself.
WATCH_ACCESSES = ("-Xclang", "-fsanitize=thread")
# And -fsanitize-coverage would link UndefinedBehaviorSanitizer.
COUNT_BLOCKS = [
    ("-Xclang", f"-fsanitize-coverage-{name}")
    for name in ("type=3", "inline-8bit-counters", "pc-table", "no-prune", "trace-cmp")
]
DUMP_PRECOMPILED = ("-Xclang", "-ast-dump-all")
PLAIN_FLAGS = {
    "-g", "-g0", "-g1", "-g2", "-g3", "-gline-tables-only", "-gdwarf-4", "-gdwarf-5", "-w", "-x",
    "-include", "-pthread", "-pedantic", "-lm", "-fmodules", "-fblocks", "-fexceptions", "-fcommon",
    "-fPIC", "-fwrapv", "-fcolor-diagnostics", "-fstandalone-debug", "-fstack-protector",
}  # fmt: skip


class Source:
    """Source text that is in no file. Diagnostics call it by `name`."""

    def __init__(self, text: str, name: str = "<source>", cxx: bool = False) -> None:
        if not isinstance(text, str):
            raise TypeError(f"source must be a str, not {type(text).__name__}")
        self.text, self.name, self.cxx = text, name, cxx

    def encode(self) -> bytes:
        name = json.dumps(self.name, ensure_ascii=False)  # as good as a C string literal
        return f"#line 1 {name}\n".encode() + self.text.removeprefix("\ufeff").encode()


Input = StrPath | Source


def framework_libraries(name: str) -> list[Option]:
    """Most frameworks are in the libraries that every image is linked to anyway."""
    library = Kit().lib / f"lib{'XCTest' if name == 'SenTestingKit' else name}.so"
    if not (Kit().package / "include" / name / f"{name}.h").exists():
        raise CompileError(f"pyobjrt has no framework named {name}")
    return [(str(library),)] if library.exists() else []


def options_in(words: Sequence[str]) -> Iterator[Option]:
    if isinstance(words, str):
        raise TypeError(f"flags must be a list of strings, such as {words.split()!r}")
    rest = map(os.fspath, words)
    for word in rest:
        value = next(rest, None) if word in TAKE_A_VALUE else None
        option = (word,) if value is None else (word, value)
        if option == ("-Xclang", "-remap-file"):
            yield (*option, next(rest, ""), next(rest, ""))
        elif word in ("-framework", "-weak_framework"):
            yield from framework_libraries(option[-1])
        elif "".join(option) not in ("-lobjc", "-ldispatch", "-lSystem"):
            yield option


def flatten(options: Sequence[Option]) -> list[str]:
    return [word for option in options for word in option]


def is_file_name(option: Option) -> bool:
    return not option[0].startswith(("-", "@"))


def is_for_linker(option: Option) -> bool:
    return is_file_name(option) or option[0].startswith(LINKER_PREFIXES)


def is_cacheable(option: Option) -> bool:
    flag = option[0]
    is_plain = flag.startswith(PLAIN_PREFIXES) and not flag.startswith(("-Wl,", "-Wa,", "-Wp,"))
    is_ours = option in (WATCH_ACCESSES, DUMP_PRECOMPILED, *COUNT_BLOCKS)
    return is_plain or flag in PLAIN_FLAGS or is_remapping(option) or is_ours


def is_remapping(option: Option) -> bool:
    """`-Xclang -remap-file -Xclang "FROM;TO"`, which makes clang read one file for another."""
    return option[:2] == ("-Xclang", "-remap-file")


def remapped_files(options: Sequence[Option]) -> dict[str, str]:
    pairs = (option[-1].partition(";") for option in options if is_remapping(option))
    return {os.path.abspath(original): replacement for original, _, replacement in pairs}


def search_folders(options: Sequence[Option]) -> list[str]:
    return [
        "".join(option).removeprefix(flag)
        for option in options
        for flag in SEARCH_FLAGS
        if option[0].startswith(flag)
    ]
