"""How the attribute that a frame is loading will be called, read from the frame's bytecode.

In `obj.add(1, to=2)` the name is looked up before the arguments are seen. A resolver or forwarder
must be asked about `add:to:`, and about no selector that the caller did not write.
"""

import dis
import functools
from collections.abc import Iterator
from types import CodeType

_LOADS = {"LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"}
_STORES = ("STORE_FAST", "STORE_NAME", "STORE_GLOBAL", "STORE_DEREF")
_FOLLOWED_JUMPS = {"JUMP_FORWARD", "FOR_ITER", "SEND"}  # the last two leave their loops
_NO_VALUE = {"NOP", "EXTENDED_ARG", "KW_NAMES", "POP_TOP", "NOT_TAKEN"}
_CALL = "PRECALL" if "PRECALL" in dis.opmap else "CALL"

Shape = tuple[int, tuple[str, ...]]
UNPACKED: Shape = (-1, ())


def _path_from(code: CodeType, offset: int) -> Iterator[dis.Instruction]:
    """The instruction at the offset, and then one way forward through those that follow."""
    for instruction in dis.get_instructions(code):
        if instruction.offset >= offset:
            yield instruction
            if instruction.opname in _FOLLOWED_JUMPS:
                offset = instruction.argval


def _shape_after(code: CodeType, offset: int) -> Shape | None:
    """For the call, if any, of the value that the instruction at the offset pushes."""
    path = _path_from(code, offset)
    load = next(path)
    above = 0  # values on the stack above that one
    previous = load
    for step in path:
        operation, argument = step.opname, step.arg or 0
        if operation == "PUSH_NULL" and previous is load and "CALL_KW" in dis.opmap:
            continue  # it belongs to this call, and stands for self
        if operation == _CALL and argument == above:
            keywords = code.co_consts[previous.arg or 0] if previous.opname == "KW_NAMES" else ()
            return above - len(keywords), keywords
        if operation == "CALL_KW" and argument + 1 == above:
            return argument - len(previous.argval), previous.argval
        if operation == "CALL_FUNCTION_EX" and above == (2 if step.arg is None else 1 + argument):
            return UNPACKED
        if operation in _LOADS and above == 0:
            return None
        above += dis.stack_effect(step.opcode, step.arg, jump=operation in _FOLLOWED_JUMPS)
        leaves_value = operation not in _NO_VALUE and "JUMP" not in operation
        if above < leaves_value:
            return None  # it has been used up as an operand
        previous = previous if operation == "EXTENDED_ARG" else step
    return None


def _variables(instruction: dis.Instruction) -> tuple[object, ...]:
    """One instruction may store or load two."""
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


def _keywords_after_store(code: CodeType, offset: int) -> Shape | None:
    """For `add = obj.add` and then `add(1, to=2)`, which is how pytest rewrites an assertion."""
    _, store, *rest = (i for i in _path_from(code, offset) if i.opname != "EXTENDED_ARG")
    if not store.opname.startswith(_STORES):
        return None
    for step in (store, *rest):
        if "LOAD" in step.opname and _variables(step)[-1] == _variables(store)[0]:
            shape = _shape_after(code, step.offset)
            if shape and shape[1]:
                return shape
    return None


@functools.lru_cache(maxsize=1024)
def shape_of_call(code: CodeType, offset: int, name: str) -> Shape | None:
    """The number of positional arguments and the keywords; `UNPACKED` if the call uses * or **.

    It is None unless the instruction loads this attribute in order to call it.
    """
    load = next(_path_from(code, offset), None)
    if load is None or load.opname not in _LOADS or load.argval != name:
        return None
    return _shape_after(code, offset) or _keywords_after_store(code, offset)
