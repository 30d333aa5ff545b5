"""pyobjrt.toml: what a project's own files do not say."""

import dataclasses
import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from pyobjrt.projects import files
from pyobjrt.projects.model import ProjectError

FILE_NAME = "pyobjrt.toml"


@dataclass
class Config:
    """Each field is a key. docs/projects.md explains them."""

    folder: Path
    project: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    name: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)
    no_arc: list[str] = field(default_factory=list)
    prefix_header: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    resources: list[str] = field(default_factory=list)

    def error(self, problem: str) -> ProjectError:
        return ProjectError(f"{self.folder / FILE_NAME}: {problem}")

    def paths(self, key: str) -> list[Path]:
        """What a key's patterns match. A pattern that matches nothing is a mistake."""
        found = []
        for pattern in getattr(self, key):
            literal = [path for path in [files.normal(self.folder / pattern)] if path.exists()]
            if not (matches := literal or files.glob(self.folder, [pattern])):
                raise self.error(f"`{key}` names {pattern}, which matches nothing")
            found += matches
        return found


def read_config(folder: Path) -> Config:
    config = Config(folder)
    if not (folder / FILE_NAME).exists():
        return config
    try:
        table = tomllib.loads(files.read_text(folder / FILE_NAME))
    except tomllib.TOMLDecodeError as error:
        raise config.error(str(error)) from None
    keys = [each.name for each in dataclasses.fields(Config)][1:]
    for key, value in table.items():
        values = value if isinstance(value, list) else [value]
        if key not in keys:
            near = get_close_matches(key, keys, 1)
            advice = f"did you mean `{near[0]}`?" if near else f"the keys are {', '.join(keys)}"
            raise config.error(f"there is no key `{key}`; {advice}")
        if not all(isinstance(each, str) for each in values):
            raise config.error(f"`{key}` must be a string or a list of strings")
        setattr(config, key, values)
    return config
