"""scope(): a world for one experiment."""

import gc
from collections import Counter
from functools import partial
from importlib import _bootstrap

from pyobjrt import _core

# Python keeps a module after the scope that imported it, so the module must keep its classes. No
# public hook encloses the running of a module's code; every import or reload goes through one of
# these two. The wrappers have no frames, so tracebacks and warnings look as they did.
for _name in ("_load_unlocked", "_exec"):
    setattr(_bootstrap, _name, partial(_core.call_outside_scopes, getattr(_bootstrap, _name)))


class scope(_core.Scope):
    """A context manager that pushes a pool, and on leaving undoes what was defined or changed.

    Classes, categories and protocols lose their names, and methods get their old IMPs back. Objects
    that were made inside and are still alive keep working, and are listed in `leaked`.
    """

    __module__ = "pyobjrt"

    def _collect(self) -> bool:
        """A full collection takes milliseconds, so it is made only if it might free something."""
        for generation in (1, 2):
            survivors = tuple(map(_core.address_of, self._survivors()))
            if not survivors:
                return False
            if generation == 2 and _hold_only_one_another(survivors):
                break
            gc.collect(generation)
        return True


def _hold_only_one_another(addresses: tuple[int, ...]) -> bool:
    """Whether native references among these objects and their blocks make up all their counts."""
    from pyobjrt import _testing

    nodes, edges = _testing.scan(addresses)
    held = Counter(target for _, target, _, strength, _, _ in edges if strength == "strong")
    return all(0 < count <= held[address] for address, _, _, count, _, _ in nodes)
