"""The interfaces of classes that Python defined, with their annotations spelled as C types."""

import collections.abc
import inspect
from collections.abc import Iterator, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pyobjrt import (
    ObjCClass,
    ObjCProtocol,
    _core,
    _signatures,
    runtime,
    send,
)
from pyobjrt.compiling.declarations import INIT_FAMILY
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.fuzzing import foundation_values
from pyobjrt.fuzzing.declared_types import SCALAR_CODES
from pyobjrt.fuzzing.interfaces import Interfaces, Method, Parameter
from pyobjrt.testing._properties import writable_properties

PYTHON_FILE = "Python"
C_TYPES = {code: name for name, code in reversed(SCALAR_CODES.items())}
C_TYPES |= {"v": "void", "B": "bool", "#": "Class", ":": "SEL", "*": "const char *"}
C_TYPES |= {"@?": "void (^)(void)", "^@": "id *"}
FOUNDATION_CLASSES: dict[object, str] = {
    str: "NSString",
    bytes: "NSData",
    int: "NSNumber",
    float: "NSNumber",
    bool: "NSNumber",
    list: "NSArray",
    collections.abc.Sequence: "NSArray",
    set: "NSSet",
    dict: "NSDictionary",
    collections.abc.Mapping: "NSDictionary",
}
ANYTHING = (object, Any, inspect.Parameter.empty)


def is_defined_in_python(cls: ObjCClass) -> bool:
    return cls.__module__ != "pyobjrt"


class PythonReader:
    """Reads these classes, their ancestors, and the classes that their annotations name."""

    def __init__(self, classes: Sequence[ObjCClass]) -> None:
        self.classes: dict[str, ObjCClass] = {}
        self.other_classes: list[ObjCClass] = []
        self._methods: dict[str, list[Method]] = {}
        self._protocols: dict[str, list[Method]] = {}
        self._structs: dict[str, list[Node]] = {}
        for cls in classes:
            self._read_class(cls)

    def add_to(self, interfaces: Interfaces) -> None:
        """With no compiler's help, Foundation's classes are read from the runtime too."""
        for name in (*foundation_values.COMMON, *foundation_values.FACTORIES):
            self._read_class(runtime.objc_getClass(name))
        for cls in (*self.other_classes, *self.classes.values()):
            name, parent = cls.__name__, runtime.class_getSuperclass(cls)
            if name in self.classes or name not in interfaces.class_names:
                interfaces.class_names.add(name)
                interfaces.classes.pop(name, None)
                container = interfaces.classes[name]
                container.superclass = parent.__name__ if parent else ""
                adopted = runtime.class_copyProtocolList(cls)
                container.protocols = [*map(runtime.protocol_getName, adopted)]
        for name, methods in self._methods.items():
            container = interfaces.classes[name]
            container.path = container.implemented_in = PYTHON_FILE
            container.implemented = {method.key: method for method in methods}
            container.methods = {method.key: method for method in methods if method.path}
        for name, methods in self._protocols.items():
            if name not in interfaces.protocols:
                interfaces.protocols[name].path = PYTHON_FILE
                interfaces.protocols[name].methods = {method.key: method for method in methods}
        interfaces.structs |= self._structs
        interfaces.typedefs = {
            "NSInteger": "long",
            "NSUInteger": "unsigned long",
        } | interfaces.typedefs

    def _read_class(self, cls: ObjCClass | None) -> None:
        if cls is None or cls in self.other_classes or cls in self.classes.values():
            return
        if is_defined_in_python(cls):
            self.classes[cls.__name__] = cls
            self._methods[cls.__name__] = list(self._methods_of(cls))
        else:
            self.other_classes.append(cls)
        self._read_class(runtime.class_getSuperclass(cls))

    def _methods_of(self, cls: Any) -> Iterator[Method]:
        """An override is not public for that alone, and nor is a name with a leading underscore."""
        setters = {each.setter: each for each in writable_properties(cls, ())}
        for is_class_method, side in enumerate((cls, runtime.object_getClass(cls))):
            parent = runtime.class_getSuperclass(side)
            for each in runtime.class_copyMethodList(side):
                selector = str(runtime.method_getName(each))
                function = getattr(vars(cls).get(selector.replace(":", "_")), "__wrapped__", None)
                types = _types_in(runtime.method_getTypeEncoding(each))
                if not is_class_method and (declared := setters.get(selector)):
                    types[1] = declared.encoding
                method = self._method(cls.__name__, selector, types, function)
                method.is_class_method = bool(is_class_method)
                if not is_class_method and INIT_FAMILY.match(selector):
                    method.ownership = "initialized"
                elif not is_class_method and (declared := setters.get(selector)):
                    method.sets = "unretained" if declared.ownership == "assign" else "retained"
                is_override = parent and runtime.class_getInstanceMethod(parent, selector)
                is_public = selector[0] not in "_." and (method.is_initializer or not is_override)
                method.path = PYTHON_FILE * is_public
                yield method
        if inspect.isfunction(cls.__init__):  # calling the class stands for -init
            count = _signatures.arity(cls.__init__)[0] - 1
            method = self._method(cls.__name__, "init", ["@"] * (count + 1), cls.__init__)
            method.result, method.ownership, method.path = "id", "initialized", PYTHON_FILE
            yield method

    def _method(self, owner: str, selector: str, types: list[str], function: Any) -> Method:
        count = len(types) - 1
        annotations: list[object] = [object] * len(types)
        names: list[str] = []
        if function is not None:
            function = inspect.unwrap(function)
            annotations = _signatures.annotations_of(function, 1, count)
            names = list(inspect.signature(function).parameters)[1:]
        result, *spelled = map(self._spell, types, annotations)
        parameters = map(Parameter, (names + ["value"] * count)[:count], spelled)
        return Method(owner, selector, result=result or "id", parameters=list(parameters))

    def _spell(self, encoding: str, annotation: object = object) -> str:
        if encoding == "@":
            return self._spell_object(annotation)
        if encoding.startswith('@"'):
            return self._spell_object(runtime.objc_getClass(encoding.split('"')[1]) or object)
        if encoding == "c" and annotation in (bool, object):
            return "BOOL"
        if encoding[0] == "{" and (members := _core.parse_type(encoding)[5]):
            name = f"Struct{len(self._structs)}"
            fields = self._structs[name] = []
            fields += (Node("FieldDecl", f"field '{self._spell(each)}'") for _, each in members)
            return name
        return C_TYPES.get(encoding, "void *" if encoding[0] == "^" else "Unknown")

    def _spell_object(self, annotation: object) -> str:
        origin, parts = get_origin(annotation) or annotation, get_args(annotation)
        if origin is Annotated:
            return self._spell_object(parts[0])
        if origin in (Union, UnionType):
            text = self._spell_object(next(part for part in parts if part is not NoneType))
            if NoneType not in parts:
                return text
            return text.replace("(^)", "(^ _Nullable)", 1) if "(^)" in text else f"{text} _Nullable"
        if origin is collections.abc.Callable:
            return "id (^)(void)"  # a Python method gets the function itself, which takes anything
        if isinstance(origin, ObjCClass):
            self._read_class(origin)
            return f"{origin.__name__} *"
        if isinstance(origin, ObjCProtocol):
            return f"id<{self._read_protocol(origin)}>"
        if name := next(
            (name for kind, name in FOUNDATION_CLASSES.items() if kind is origin), None
        ):
            return (
                f"{name}<{', '.join(map(self._spell_object, parts))}> *" if parts else f"{name} *"
            )
        if origin is Self:
            return "instancetype"
        return "id" if origin in ANYTHING else getattr(origin, "__name__", "Unknown") + " (*)()"

    def _read_protocol(self, protocol: ObjCProtocol) -> str:
        name = runtime.protocol_getName(protocol)
        self._protocols[name] = [
            self._method(name, str(selector), _types_in(encoding), None)
            for is_required in (True, False)
            for selector, encoding in runtime.protocol_copyMethodDescriptionList(
                protocol, is_required, True
            )
        ]
        return name


def _types_in(encoding: str) -> list[str]:
    """Of the result, and of the arguments after self and _cmd."""
    signature = send(ObjCClass("NSMethodSignature"), "signatureWithObjCTypes:", encoding)
    arguments = map(signature.getArgumentTypeAtIndex_, range(2, signature.numberOfArguments))
    return [each.decode() for each in (signature.methodReturnType, *arguments)]
