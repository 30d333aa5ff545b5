import gc
import os
from pathlib import Path

import pyobjrt as rt

SCOPES = int(os.environ.get("SCOPES", "3000"))


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def experiment():
    with rt.scope():

        class Subject(rt.NSObject):
            name = rt.objc_property()

        class Louder(rt.Category, of=rt.NSObject):
            def loud(self) -> int:
                return 2

            def quiet(self) -> int:
                return 1

        rt.swizzle(rt.NSObject, "loud", "quiet")
        assert Subject().loud() == 1


def repeat_experiment(count):
    for index in range(count):
        # Python's types are cycles, and the free-threaded collector lets thousands pile up.
        if index % 500 == 0:
            gc.collect()
        experiment()


def test_scopes_that_define_and_swizzle_leave_memory_flat():
    repeat_experiment(1000)
    before = resident_bytes()
    repeat_experiment(SCOPES)
    assert resident_bytes() - before < 1_500_000
    rt.check()
