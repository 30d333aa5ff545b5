"""Reads a podspec as CocoaPods would for macOS: its default subspecs, and its test specs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyobjrt.projects import files, flags
from pyobjrt.projects.model import Kind, ProjectError, Target
from pyobjrt.projects.ruby import Spec, read_podspec
from pyobjrt.projects.settings import Settings, identifier

INHERITED = ("requires_arc", "compiler_flags")
PREFIX = "#ifdef __OBJC__\n#import <Foundation/Foundation.h>\n#endif\n"


def strings(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for each in value for text in strings(each)]
    return [value] if isinstance(value, str) else []


def field(spec: Spec, *names: str) -> list[str]:
    """Under any of its spellings, for all platforms and for macOS."""
    return [
        text for n in names for part in (spec, spec.get("osx", {})) for text in strings(part.get(n))
    ]


def all_specs(spec: Spec, name: str) -> Iterator[tuple[str, Spec]]:
    yield name, spec
    for child in spec.get("subspecs", ()):
        inherited = {key: spec[key] for key in INHERITED if key in spec}
        yield from all_specs(inherited | child, f"{name}/{child['name']}")


def default_specs(root: Spec) -> list[Spec]:
    specs = dict(all_specs(root, root["name"]))
    names = [root["name"]]
    for name in names:
        spec = specs[name]
        children = [child["name"] for child in spec.get("subspecs", ())]
        children = field(spec, "default_subspec", "default_subspecs") or children
        wanted = [f"{name}/{child}" for child in children] + list(spec.get("dependencies", ()))
        names += (each for each in wanted if each in specs and each not in names)
    return [specs[name] for name in names]


def matched_files(folder: Path, spec: Spec, name: str) -> list[Path]:
    """A folder stands for the files directly in it."""
    found = files.glob(folder, field(spec, name))
    found = [each for p in found for each in (files.glob(p, ["*"]) if p.is_dir() else [p])]
    excluded = set(files.contents(files.glob(folder, field(spec, "exclude_files"))))
    return [path for path in found if path.is_file() and path not in excluded]


def add_spec(target: Target, spec: Spec, folder: Path) -> None:
    paths = matched_files(folder, spec, "source_files")
    target.files += (path for path in paths if path not in target.files)
    headers = files.headers_among(paths)
    target.headers += headers
    private = [
        path
        for name in ("private_header_files", "project_header_files")
        for path in matched_files(folder, spec, name)
    ]
    public = matched_files(folder, spec, "public_header_files") or headers
    target.module_headers += (header for header in public if header not in private)

    arc = spec.get("requires_arc", True)
    with_arc = paths if arc is True else matched_files(folder, spec, "requires_arc")
    words = flags.split(" ".join(field(spec, "compiler_flags")))
    for path in paths:
        own = [] if path in with_arc else ["-fno-objc-arc"]
        target.file_flags[path] = [*own, *flags.compiler_flags(words, folder)]

    for part in (spec, spec.get("osx", {})):
        for name in ("xcconfig", "pod_target_xcconfig"):
            roots = dict.fromkeys(("SRCROOT", "PODS_TARGET_SRCROOT"), str(folder))
            Settings(roots | part.get(name, {})).apply(target)
    target.libraries += flags.system_libraries(field(spec, "library", "libraries"))
    target.prefix_text += "".join(f"{line}\n" for line in field(spec, "prefix_header_contents"))
    for path in files.glob(folder, field(spec, "prefix_header_file")):
        target.prefix_header = path
    resources = files.glob(folder, field(spec, "resource", "resources"))
    target.resources |= files.flat_resources(resources)
    for bundle, patterns in (
        spec.get("resource_bundle", {}) | spec.get("resource_bundles", {})
    ).items():
        placed = files.flat_resources(files.glob(folder, strings(patterns)))
        target.resources |= {f"{bundle}.bundle/{place}": path for place, path in placed.items()}


def make_target(name: str, kind: Kind, specs: list[Spec], path: Path) -> Target:
    target = Target(name, kind, path, [], arc=True, flags=["-DCOCOAPODS=1", "-DDEBUG=1"])
    target.prefix_text = "" if specs[0].get("prefix_header_file") is False else PREFIX
    for spec in specs:
        add_spec(target, spec, path.parent)
    return target


def read_targets(path: Path) -> list[Target]:
    try:
        text = files.read_text(path)
        root: Spec = {"name": path.name.partition(".podspec")[0]}
        root |= json.loads(text) if path.suffix == ".json" else read_podspec(text)
        library = make_target(root["name"], Kind.LIBRARY, default_specs(root), path)
        tests = [
            make_target(f"{root['name']}-{spec['name']}", Kind.TESTS, [spec], path)
            for _, owner in all_specs(root, root["name"])
            for spec in owner.get("testspecs", ())
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ProjectError(f"{path} is not a podspec that can be read: {error}") from error
    names = [*field(root, "module_name", "header_dir"), identifier(root["name"]), root["name"]]
    library.modules = list(dict.fromkeys(name.strip("./") for name in names if name.strip("./")))
    for each in tests:
        each.needs = [library]
    return [library, *tests]
