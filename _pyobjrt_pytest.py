"""pyobjrt's pytest plugin. It imports the package only when a test asks for a fixture."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pyobjrt import scope

_PASSED = pytest.StashKey[bool]()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    item.stash[_PASSED] = True


@contextmanager
def _scope_for(request: pytest.FixtureRequest) -> Iterator["scope"]:
    from pyobjrt import scope

    arguments = getattr(request.node, "funcargs", {})
    earlier = set(arguments)
    with scope() as world:
        yield world
        # Fixtures that began inside the scope have ended, but pytest still holds their values.
        for name in set(arguments) - earlier:
            del arguments[name]


@pytest.fixture
def objc_scope(request: pytest.FixtureRequest) -> Iterator["scope"]:
    """Runs the test in a pyobjrt.scope(), which undoes its classes, categories and swizzles."""
    with _scope_for(request) as world:
        yield world


@pytest.fixture
def objc_no_leaks(request: pytest.FixtureRequest) -> Iterator["scope"]:
    """Like objc_scope, and fails a test that leaves objects alive or the runtime inconsistent."""
    from pyobjrt.testing._checking import check, raise_for_leaks, recording_origins

    with recording_origins(), _scope_for(request) as world:
        yield world
    if request.node.stash.get(_PASSED, False):  # a failed test's traceback holds its objects
        check()
        raise_for_leaks(world.leaked, has_origins=True)
