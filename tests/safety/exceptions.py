"""Which exceptions a step may rightly raise."""

import contextlib
import dis
import pickle
import re
from pathlib import Path

import steps

import pyobjrt as rt
from pyobjrt import testing
from pyobjrt.projects.model import ProjectError

PACKAGE = str(Path(rt.__file__).parent)

# The documented answers to a wrong argument, a wrong message, and a misuse of the runtime.
REFUSALS = (
    TypeError,
    ValueError,
    OverflowError,
    rt.ObjCException,
    rt.UnrecognizedSelector,
    rt.RuntimeFault,
)
# Python's own answers to an operation that a step asked for.
PYTHON_ERRORS = (AttributeError, LookupError, ZeroDivisionError, BufferError, StopIteration)

# These need a cause, in the step or in an earlier one of its example.
LETS_GO = (
    r"[rR]elease|dealloc|dispose|destruct|given_up|drain|while_dying|loose|assign|[nN]onretained|"
    r"[oO]paque|setIvar|InstanceVariable|setAssociated|Delegate|Target|Invocation|invocation"
)
# Records are results. They do not check their fields, so one that a step fills may hold anything.
MAKES_A_RECORD = re.compile("|".join(rf"{name}\(" for name in steps.RECORDS))
CAUSES = {
    NotImplementedError: MAKES_A_RECORD,
    rt.ZombieError: LETS_GO,
    rt.OverReleaseError: LETS_GO,
    rt.CompileError: r"rt\.compile|rt\.load",
    ProjectError: r"rt\.load",
    OSError: r"rt\.load|rt\.compile",
    NameError: r"ObjCClass|ObjCProtocol|seeing\.",
    RecursionError: r"lambda|setClass|Implementation|Method|swizzle",
    pickle.PicklingError: r"pickle",
    MemoryError: r"2\*\*|1e300",
    testing.LeakError: r"no_leaks|explore",
    AssertionError: r"explore",
}


def last_place(error):
    """The file and the instruction at which it was raised."""
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    if entry is None:
        return "", ""
    code, place = entry.tb_frame.f_code, entry.tb_lasti
    while dis.opname[code.co_code[place]] == "CACHE":
        place -= 2
    return code.co_filename, dis.opname[code.co_code[place]]


def is_slip(error):
    """Whether the package's own Python tripped over a value, rather than raised or passed on."""
    file, instruction = last_place(error)
    return file.startswith(PACKAGE) and not re.search("RAISE|CALL", instruction)


def is_rightful(error, lines):
    if type(error) is RuntimeError:  # contextlib's answer to leaving what was not entered
        return last_place(error)[0] == contextlib.__file__
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return any(re.search(cause, line) for line in lines)
    if isinstance(error, REFUSALS):
        return True
    if not isinstance(error, PYTHON_ERRORS):
        return False
    return not is_slip(error) or any(MAKES_A_RECORD.search(line) for line in lines)
