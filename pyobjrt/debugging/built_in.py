"""Finds the C functions behind a built-in method, which has no symbol of its own to break on.

This process has the same libraries as the debugged one, so it can answer before that one starts.
"""

from pyobjrt import inspect, runtime
from pyobjrt.compiling import elf
from pyobjrt.debugging.mappings import file_at


def function_name(address: int) -> str:
    content, offset = file_at("self", address)
    return elf.SharedObject(content).function_at(offset)


def functions_for(class_name: str, selector: str, is_class_method: bool) -> list[str]:
    """Those of its subclasses count too, since an instance of NSArray is always of one of them."""
    imps = set()
    wanted = runtime.objc_getClass(class_name)
    for cls in runtime.objc_copyClassList() if wanted else ():
        if class_name in inspect.hierarchy(cls).names:
            methods = inspect.methods(cls, meta=is_class_method, inherited=True)
            imps.update([each.imp for each in methods if each.selector == selector][:1])
    return sorted(set(map(function_name, imps)))
