"""Finds the sources or the project among the words that are no options of ours."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pyobjrt import CompileError
from pyobjrt.compiling.arguments import SOURCE_SUFFIXES, is_file_name, options_in

if TYPE_CHECKING:
    import argparse


def is_source_file(word: str) -> bool:
    return word[:1] != "-" and word.endswith(SOURCE_SUFFIXES) and os.path.isfile(word)


def program_name(words: list[str]) -> str:
    return next((Path(word).stem for word in words if os.path.isfile(word)), "a.out")


def take_project(options: argparse.Namespace, words: list[str]) -> Path | None:
    """Removes a project's path from the words, if it is the only input."""
    inputs = [Path(option[0]) for option in options_in(words) if is_file_name(option)]
    if not any(
        path.is_dir() or ".podspec" in path.name or path.suffix == ".swift" for path in inputs
    ):
        return None
    if len(inputs) > 1:
        raise CompileError("name either one project's folder, or files")
    if options.no_arc:
        raise CompileError(
            "a project says which files use ARC; `no_arc` in pyobjrt.toml overrides it"
        )
    words[:] = [word for each in options_in(words) if not is_file_name(each) for word in each]
    return inputs[0]
