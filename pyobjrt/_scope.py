"""scope(): a world for one experiment."""

import gc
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
            from pyobjrt._survivors import are_all_in_use

            if are_all_in_use(survivors, looks_far=generation == 2):
                break
            gc.collect(generation)
        return True
