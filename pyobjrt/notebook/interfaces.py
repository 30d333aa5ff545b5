"""Writes the `@interface` of a class that no cell declared, such as one defined in Python."""

from pyobjrt import _core, runtime
from pyobjrt._core import ObjCClass

C_TYPES = {
    "v": "void", "c": "BOOL", "B": "bool", "C": "unsigned char",
    "s": "short", "S": "unsigned short", "i": "int", "I": "unsigned", "l": "int",
    "L": "unsigned", "q": "long", "Q": "unsigned long", "f": "float", "d": "double",
    "D": "long double", "@": "id", "#": "Class", ":": "SEL", "*": "const char *",
}  # fmt: skip
FOUNDATION_STRUCTS = {"CGPoint", "CGSize", "CGRect", "_NSRange"}
# ARC forbids declaring or sending these.
RESERVED = {"retain", "release", "autorelease", "retainCount", "dealloc"}


def c_type(encoding: str) -> str:
    """Raises KeyError for a type that a cell could not name."""
    code, tag, _, _, element, _ = _core.parse_type(encoding)
    if code == "^":
        return "id *" if element == "@" else "void *"
    return f"struct {tag}" if tag in FOUNDATION_STRUCTS else C_TYPES[code]


def argument_type(method: runtime.Method, index: int) -> str:
    return runtime.method_copyArgumentType(method, index) or "?"


def method_declaration(method: runtime.Method, sign: str) -> str:
    name = str(runtime.method_getName(method))
    result = c_type(runtime.method_copyReturnType(method))
    parts = [
        f"{part}:({c_type(argument_type(method, index))})argument{index}"
        for index, part in enumerate(name.split(":")[:-1], start=2)
    ]
    return f"{sign} ({result}){' '.join(parts) or name};"


def is_inherited(cls: ObjCClass, name: str) -> bool:
    return bool(runtime.class_getInstanceMethod(runtime.class_getSuperclass(cls), name))


def interface_of(cls: ObjCClass) -> str:
    lines = []
    for sign, side in (("-", cls), ("+", runtime.object_getClass(cls))):
        for method in runtime.class_copyMethodList(side):
            name = str(runtime.method_getName(method))
            is_nameable = all(part.isidentifier() for part in name.removesuffix(":").split(":"))
            if is_nameable and name not in RESERVED and not is_inherited(side, name):
                try:
                    lines.append(method_declaration(method, sign))
                except KeyError:
                    continue
    superclass = runtime.class_getSuperclass(cls)
    heading = f"@interface {runtime.class_getName(cls)}"
    heading += f" : {runtime.class_getName(superclass)}" if superclass else ""
    return "\n".join([heading, *sorted(set(lines)), "@end"])
