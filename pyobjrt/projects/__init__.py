"""Builds the code that people already have, from its folder. docs/projects.md is the manual.

The readers (xcode, swift_package, podspec, plain) turn descriptions into targets, `discovery`
chooses among them, `builder` compiles and links, and `products` packs the result. No script of a
project's is executed, and nothing is written into its folder.
"""

from pyobjrt.projects.discovery import is_project, read_project
from pyobjrt.projects.model import Project, ProjectError
from pyobjrt.projects.products import build_image, build_program, build_tests

__all__ = [
    "Project",
    "ProjectError",
    "build_image",
    "build_program",
    "build_tests",
    "is_project",
    "read_project",
]
