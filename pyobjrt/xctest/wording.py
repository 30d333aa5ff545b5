"""Words a test's failures."""

import os
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path

from pyobjrt.compiling.symbolizer import MARK, resolve
from pyobjrt.pictures.words import counted
from pyobjrt.projects.report import shortened
from pyobjrt.xctest.process import Issue
from pyobjrt.xctest.stacks import Address, Frame, frame_at

MAX_ISSUES = 100
XCTEST = "libXCTest.so"


def frames_of(stack: tuple[Address, ...], program: str) -> list[Frame]:
    """Without those that led up to the user's outermost frame, and without XCTest's own."""
    outer = list(takewhile(lambda each: not each.is_users(program), reversed(stack)))
    inner = stack[: len(stack) - len(outer)]
    frames = [frame_at(each, program) for each in inner if not each.image.endswith(XCTEST)]
    while frames and not frames[-1].file:
        frames.pop()
    return frames


def stack_lines(frames: list[Frame]) -> Iterator[str]:
    for frame, repeats in groupby(frames):
        count = len(list(repeats))
        place = f"{frame.file}:{frame.line}" if frame.file else frame.image
        yield f"    {frame.function}  {place}" + (f"  ({count} times)" if count > 1 else "")


def issue_lines(issue: Issue, program: str) -> Iterator[str]:
    if MARK.search(issue.description):  # a leak
        yield resolve(issue.description, os.path.normpath)
        return
    if issue.file:
        yield f"{issue.file}:{issue.line}: {issue.description}"
        return
    distinct = dict.fromkeys(map(tuple, issue.stacks))
    stacks = [frames for stack in distinct if (frames := frames_of(stack, program))]
    for frames in () if issue.is_fatal else stacks:
        while frames[0].image.startswith("libobjcrt"):  # the machinery of a throw
            del frames[0]
    if issue.is_fatal and not stacks and issue.stacks:  # none of it is the user's
        stacks = [[frame_at(address, program) for address in issue.stacks[0]]]
    places = (f"{each.file}:{each.line}: " for frames in stacks for each in frames if each.file)
    yield next(places, "") + issue.description
    for number, frames in enumerate(stacks):
        if len(stacks) > 1:
            yield f"  thread {number + 1}:"
        if len(frames) > 1 or issue.is_fatal:
            yield from stack_lines(frames)


def describe(issues: list[Issue], program: str, folder: Path) -> str:
    shown = issues[:MAX_ISSUES] + [each for each in issues[MAX_ISSUES:] if each.is_fatal]
    lines = [line for issue in shown for line in issue_lines(issue, program)]
    if len(issues) > len(shown):
        lines.append(f"and {counted(len(issues) - len(shown), 'more failure')}")
    return shortened("\n".join(lines), folder)
