"""What a build left out or could not compile, in words."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyobjrt.pictures.words import counted
from pyobjrt.projects import absent, code
from pyobjrt.projects.model import Kind
from pyobjrt.projects.units import Problem, Unit


def shortened(text: str, folder: Path) -> str:
    return text.replace(f"{folder}{os.sep}", "")


def problems(units: Iterable[Unit]) -> Iterator[Problem]:
    """Those that make the build a failure. An application is only there for its tests to use."""
    for unit in units:
        found = [unit.problem] if unit.problem else unit.adjustments.gaps.values()
        yield from (each for each in found if not each.needs and unit.target.kind is not Kind.APP)


def errors(units: Iterable[Unit], folder: Path) -> list[str]:
    """Each error and each missing name, once."""
    found = list(problems(units))
    places: dict[str, str] = {}
    for problem in found:
        places = problem.missing | places
    lines = list(dict.fromkeys(problem.errors for problem in found if problem.errors))
    lines += (f"missing from pyobjrt: {name} ({places[name]})" for name in sorted(places))
    return [shortened(line, folder) for line in lines]


def omissions(units: Iterable[Unit], swift_files: Iterable[Path], folder: Path) -> list[str]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for unit in units:
        name, gaps = str(unit.path), unit.adjustments.gaps.values()
        if unit.problem and unit.problem.needs:
            tests = code.written_tests(unit.text) if unit.is_test else []
            name += f" ({counted(len(tests), 'test')})" if tests else ""
            groups[f"left out, needs {unit.problem.needs}"].append(name)
        elif unit.problem and unit.target.kind is Kind.APP:
            groups["left out of the host application, does not compile"].append(name)
        elif needs := sorted({gap.needs for gap in gaps if gap.needs}):
            groups[f"partly left out, needs {' and '.join(needs)}"].append(name)
        elif unit.object and unit.adjustments.mentions:
            spelled = code.imports(unit.text)
            if any(map(absent.framework_of_header, spelled)) or absent.ANY_NAME.search(
                code.bare_code(unit.text)
            ):
                groups[
                    f"built without {unit.adjustments.mentions[0]}, which it only mentions"
                ].append(name)
    for path in swift_files:
        groups[f"left out, needs {absent.SWIFT}"].append(str(path))
    return [
        shortened(f"{why}: {', '.join(names)}", folder) for why, names in sorted(groups.items())
    ]
