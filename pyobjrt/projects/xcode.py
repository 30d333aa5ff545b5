"""Reads the targets of an Xcode project. Its script phases are never run."""

import plistlib
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pyobjrt.projects import code, files, flags
from pyobjrt.projects.model import Kind, ProjectError, Target
from pyobjrt.projects.settings import Settings, identifier

Node = dict[str, Any]

KINDS = {
    "framework": Kind.LIBRARY,
    "framework.static": Kind.LIBRARY,
    "library.static": Kind.LIBRARY,
    "library.dynamic": Kind.LIBRARY,
    "bundle.unit-test": Kind.TESTS,
    "bundle.ocunit-test": Kind.TESTS,
    "tool": Kind.PROGRAM,
    "application": Kind.APP,
}
PLATFORMS = ((3, "tv|watch|xros|vision"), (2, "iphone|ios|mobile|touch"), (0, "mac|os ?x"))


def parse(path: Path) -> Node:
    from openstep_parser import OpenStepDecoder

    text = files.read_text(path).lstrip()
    if text.startswith("<?xml"):  # as CocoaPods once saved them
        return dict(plistlib.loads(files.encode_text(text)))
    # The parser takes neither line comments, nor two comments in a row, nor \U escapes.
    tree = OpenStepDecoder.ParseFromString(
        re.sub(
            r'("(?:\\.|[^"\\])*")|/\*.*?\*/|(?<!\S)//[^\n]*',
            lambda match: re.sub(r"\\U(\w{4})", lambda u: chr(int(u[1], 16)), match[1] or " "),
            text,
            flags=re.S,
        ).strip()
    )
    return dict(tree)


class Reader:
    def __init__(self, bundle: Path) -> None:
        tree = parse(bundle / "project.pbxproj")
        self.bundle = bundle
        self.objects: dict[str, Node] = tree["objects"]
        self.root = self.objects[tree["rootObject"]]
        self.folder = files.normal(bundle.parent / self.root.get("projectDirPath", ""))
        self.paths: dict[str, Path] = {}
        self.locate(self.root["mainGroup"], self.folder)

    def nodes(self, owner: Node, key: str) -> list[Node]:
        return [self.objects[each] for each in owner.get(key, ()) if each in self.objects]

    def locate(self, key: str, parent: Path) -> None:
        """Finds the files of a group. Products and the SDK's files have no place."""
        node = self.objects.get(key, {})
        tree = node.get("sourceTree", "<group>")
        if key not in self.paths and tree in ("<group>", "<absolute>", "SOURCE_ROOT", "SRCROOT"):
            base = parent if tree == "<group>" else self.folder
            self.paths[key] = files.normal(base / node.get("path", ""))
            parent = self.paths[key]
        for child in node.get("children", ()):
            if child not in self.paths:
                self.locate(child, parent)

    def settings(self, node: Node) -> Settings:
        folder = str(self.folder)
        settings = Settings(
            dict.fromkeys(("SRCROOT", "SOURCE_ROOT", "PROJECT_DIR"), folder)
            | {"PROJECT_NAME": self.bundle.stem, "TARGET_NAME": node["name"]}
            | {"CONFIGURATION": "Debug", "PLATFORM_NAME": "macosx", "DEVELOPMENT_LANGUAGE": "en"}
            | {"PRODUCT_NAME": "$(TARGET_NAME)", "EXECUTABLE_NAME": "$(PRODUCT_NAME)"}
            | {"PRODUCT_MODULE_NAME": "$(PRODUCT_NAME:c99extidentifier)"}
        )
        for owner in (self.root, node):
            listed = self.objects.get(owner.get("buildConfigurationList", ""), {})
            choices = self.nodes(listed, "buildConfigurations")
            for chosen in sorted(choices, key=lambda each: each["name"] != "Debug")[:1]:
                if base := self.paths.get(chosen.get("baseConfigurationReference", "")):
                    settings.include(base)
                elif base := self.paths.get(chosen.get("baseConfigurationReferenceAnchor", "")):
                    settings.include(base / chosen["baseConfigurationReferenceRelativePath"])
                settings.update(chosen.get("buildSettings", {}))
        return settings

    def build_files(self, node: Node, phase_name: str) -> Iterator[Node]:
        for phase in self.nodes(node, "buildPhases"):
            if phase["isa"] == f"PBX{phase_name}BuildPhase":
                for entry in self.nodes(phase, "files"):
                    platforms = entry.get("platformFilters", [entry.get("platformFilter", "macos")])
                    if "macos" in platforms and entry.get("fileRef") in self.objects:
                        yield entry

    def phase_paths(self, node: Node, phase_name: str) -> Iterator[tuple[Path, Node]]:
        """Each file, with its own settings. A localized resource is a group of files."""
        for entry in self.build_files(node, phase_name):
            for key in self.objects[entry["fileRef"]].get("children", [entry["fileRef"]]):
                if key in self.paths:
                    yield self.paths[key], entry.get("settings", {})

    def synchronized_paths(self, key: str) -> Iterator[tuple[Path, Node]]:
        """Xcode 16 gives a target whole folders, with exceptions that remove or add files."""
        owned = self.objects[key].get("fileSystemSynchronizedGroups", ())
        for group, folder in self.paths.items():
            if self.objects.get(group, {}).get("isa") != "PBXFileSystemSynchronizedRootGroup":
                continue
            sets = self.nodes(self.objects[group], "exceptions")
            rules = next((each for each in sets if each.get("target") == key), {})
            excepted = files.contents(folder / n for n in rules.get("membershipExceptions", ()))
            own_flags = rules.get("additionalCompilerFlagsByRelativePath", {})
            for path in files.walk(folder):
                if (group in owned) != (path in excepted):
                    yield path, {"COMPILER_FLAGS": own_flags.get(str(path.relative_to(folder)), "")}

    def linked_names(self, node: Node) -> list[str]:
        linked = (self.objects[entry["fileRef"]] for entry in self.build_files(node, "Frameworks"))
        return [Path(each.get("path", "")).name for each in linked]

    def kind(self, node: Node, settings: Settings) -> Kind | None:
        product = node.get("productType", "").removeprefix("com.apple.product-type.")
        hints = f"{settings['WRAPPER_EXTENSION']} {node['name']}".lower()
        is_old_test = product == "bundle" and "test" in hints
        return Kind.TESTS if is_old_test else KINDS.get(product)

    def target(self, key: str) -> Target | None:
        node = self.objects[key]
        settings = self.settings(node)
        if not (kind := self.kind(node, settings)):
            return None
        synchronized = dict(self.synchronized_paths(key))
        compiled = dict(self.phase_paths(node, "Sources"))
        compiled |= {path: own for path, own in synchronized.items() if files.is_code(path)}
        excluded = settings.words("EXCLUDED_SOURCE_FILE_NAMES")
        paths = [p for p in compiled if not any(fnmatchcase(p.name, each) for each in excluded)]
        target = Target(node["name"], kind, self.bundle, paths)
        target.arc = False if settings.is_whole else None
        settings.apply(target)
        for path, own in compiled.items():
            words = settings.split(own.get("COMPILER_FLAGS", ""))
            target.file_flags[path] = list(flags.compiler_flags(words, self.folder))

        listed = [p for name in ("Headers", "CopyFiles") for p, _ in self.phase_paths(node, name)]
        beside = (p for folder in {p.parent for p in paths} for p in sorted(folder.glob("*")))
        target.headers = files.headers_among(files.unique([*listed, *paths, *sorted(beside)]))
        target.headers = [header for header in target.headers if header.is_file()]
        names = (settings["PRODUCT_MODULE_NAME"], settings["PRODUCT_NAME"], self.bundle.stem)
        target.modules = list(dict.fromkeys(names if kind is Kind.LIBRARY else names[:2]))
        public = [header for header in target.headers if header in listed] or target.headers
        target.module_headers = code.module_headers(identifier(names[0]), public)
        if module_map := settings.path("MODULEMAP_FILE"):
            target.module_headers = code.module_map_headers(module_map, target.headers)

        linked = [name for name in self.linked_names(node) if name.endswith((".tbd", ".dylib"))]
        target.libraries += flags.system_libraries(n for n in linked if n.startswith("lib"))
        resources = [path for path, _ in self.phase_paths(node, "Resources")]
        resources += [path for path in synchronized if not files.is_code(path)]
        target.resources = files.flat_resources(resources)
        target.is_framework = node["productType"].endswith(".framework")
        target.info = read_info(settings)
        target.platform_rank = platform_rank(settings["SDKROOT"], target.name)
        return target

    def targets(self) -> list[Target]:
        read = {key: self.target(key) for key in self.root["targets"] if key in self.objects}
        targets = {key: target for key, target in read.items() if target}
        products = {self.objects[key].get("productReference"): key for key in targets}
        for key, target in targets.items():
            node = self.objects[key]
            needed = [each.get("target") for each in self.nodes(node, "dependencies")]
            needed += [products.get(e["fileRef"]) for e in self.build_files(node, "Frameworks")]
            found = (targets[each] for each in dict.fromkeys(needed) if each in targets)
            target.needs = [each for each in found if each.kind is Kind.LIBRARY]
        return list(targets.values())


def platform_rank(sdk: str, name: str) -> int:
    """The name serves where a missing xcconfig hides the SDK."""
    ranks = (rank for rank, pattern in PLATFORMS if re.search(pattern, sdk or name, re.I))
    return next(ranks, 1)


def read_info(settings: Settings) -> dict[str, object]:
    info: dict[str, object] = {"CFBundleIdentifier": settings["PRODUCT_BUNDLE_IDENTIFIER"]}
    path = settings.path("INFOPLIST_FILE")
    content = path.read_bytes() if path else b""
    if b"<plist" in content:
        info |= plistlib.loads(content[content.index(b"<") :])
    return {k: settings.expand(v) if isinstance(v, str) else v for k, v in info.items() if v != ""}


def read_targets(bundle: Path) -> list[Target]:
    try:
        return Reader(bundle).targets()
    except (ProjectError, OSError):
        raise
    except Exception as error:  # the parser raises Exception itself, and IndexError at the end
        raise ProjectError(f"{bundle} is not a whole Xcode project: {error!r}") from error
