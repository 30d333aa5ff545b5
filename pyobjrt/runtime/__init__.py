"""The runtime's C API: every public function of objc4 under its C name, with the constants.

Selectors may be `str`. Names come back as `str`, arrays as lists, and NO and NULL as `False` and
`None`. A weak location is a `pyobjrt.Weak`, and an IMP is a callable of `(self, _cmd, ...)`.

A wrong argument raises and changes nothing. Only a function that takes an `Address` can crash.
"""

from pyobjrt._capi import *  # noqa: F403
from pyobjrt.runtime._adapted import *  # noqa: F403
from pyobjrt.runtime._images import *  # noqa: F403
from pyobjrt.runtime._symbols import *  # noqa: F403
from pyobjrt.runtime._tables import *  # noqa: F403
