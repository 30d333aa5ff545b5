"""Planted faults. Each run must catch them all, or its silence would mean nothing."""

from typing import NamedTuple

from findings import Difference, Leak, WrongException, WrongRefusal

OTHER_STEPS = 20

PLANTED = "Planted = define('Planted', {'friend': rt.objc_property()}, rt.NSObject)"
UNRELATED_CYCLE = "p = Seed(); p.friend = p; del p"


class Control(NamedTuple):
    name: str
    mode: str
    kind: type
    lines: list[str]

    def is_found_by(self, finding):
        return type(finding) is self.kind and "planted" in str(finding).lower()


def leak(name, line):
    return Control(name, "tidy", Leak, [PLANTED, UNRELATED_CYCLE, f"{line}; Planted = p = None"])


def planted_method(function):
    return f"Planted = define('Planted', {{'planted_': rt.objc_method({function})}}, rt.NSObject)"


CONTROLS = [
    leak("a native reference", "retain_natively(Planted())"),
    leak("a reference into a cycle", "p = Planted(); p.friend = p; retain_natively(p)"),
    leak(
        "a reference to a member",
        "p = Seed(); p.friend = p, Planted(); retain_natively(p.friend[1])",
    ),
    leak("a reference to a proxy", "ctypes.pythonapi.Py_IncRef(ctypes.py_object(Planted()))"),
    leak("a list of proxies", "ctypes.pythonapi.Py_IncRef(ctypes.py_object([Planted()]))"),
    Control(
        "an internal error",
        "untidy",
        WrongException,
        ["ctypes.pythonapi.PyErr_SetString(ctypes.py_object(SystemError), b'planted')"],
    ),
    Control(
        "a dead object where none was let go",
        "tidy",
        WrongException,
        ["ctypes.pythonapi.PyErr_SetString(ctypes.py_object(rt.ZombieError), b'planted')"],
    ),
    Control(
        "a refusal",
        "untidy lawful",
        WrongRefusal,
        [planted_method("lambda self, value: int('x')"), "valid(Planted(), 'planted:', 1)"],
    ),
    Control(
        "a method that goes by its name",
        "untidy lawful",
        Difference,
        [
            PLANTED,
            "runtime.class_addMethod(Planted, 'planted', lambda self, _cmd: _cmd, ':@:')",
            "same_under('other', lambda: (Planted(), 'planted'))",
        ],
    ),
]
