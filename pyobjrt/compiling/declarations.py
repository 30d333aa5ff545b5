"""Works out, from clang's syntax tree, what a caller must know of each method of a source.

clang has already copied attributes from interfaces, protocols and superclasses to the methods that
implement them, and has declared the accessors of properties.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pyobjrt.compiling import syntax_tree, type_probe
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.compiling.contracts import Method
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.compiling.type_probe import Type

IMPLEMENTATIONS = {"ObjCImplementationDecl", "ObjCCategoryImplDecl"}
CONTAINERS = {"ObjCInterfaceDecl", "ObjCCategoryDecl", "ObjCProtocolDecl", *IMPLEMENTATIONS}
FILE_LOCATION = re.compile(r"(?<!line):\d+:\d+")
OWNING_FAMILIES = {"OMF_alloc", "OMF_copy", "OMF_mutableCopy", "OMF_new"}
INIT_FAMILY = re.compile(r"_*init(?![a-z])")
RETURNS_UNOWNED = ("NSReturnsNotRetainedAttr", "NSReturnsAutoreleasedAttr")
FIRST_ARGUMENT = 2  # after self and _cmd


def is_in_kit(dump: str, start: int, kit: str) -> bool:
    """Whether the declaration at `start` is in our own headers. The dump names a file only when it
    differs from the last one named."""
    first_location = re.compile(r":\d+[,>]").search(dump, start)
    end = first_location.end() if first_location else start
    named = max(dump.rfind(prefix + kit, 0, end) for prefix in ("<", ", ", "> "))
    location = FILE_LOCATION.search(dump, named, end) if named >= 0 else None
    return location is not None and not FILE_LOCATION.search(dump, location.end(), end)


def result_rule(method: Node, is_synthesized: bool) -> str:
    """Empty where the selector's own family decides."""
    attribute = method.first("ObjCMethodFamilyAttr")
    family = attribute.line.split()[-1] if attribute else None
    if any(map(method.first, RETURNS_UNOWNED)):
        return "lent"
    if method.first("NSReturnsRetainedAttr") or family in (*OWNING_FAMILIES, "OMF_init"):
        is_init = family == "OMF_init" if family else INIT_FAMILY.match(method.name)
        return "initialized" if is_init and method.heading[0] == "-" else "owned"
    return "lent" if family or is_synthesized else ""


def variadic_form(method: Node) -> str:
    if "variadic" not in method.flags:
        return ""
    parameters = method.all("ParmVarDecl")
    formats = [each.line.split()[-3:-1] for each in method.all("FormatAttr")]
    if ["NSString", str(len(parameters))] in formats:
        return "format"
    ends_with_nil = any(each.line.split()[-2] == "0" for each in method.all("SentinelAttr"))
    is_of_objects = parameters and type_probe.is_object(parameters[-1].plain_type)
    return "list" if ends_with_nil and is_of_objects else "other"


def pointer_use(parameter: Node) -> str | None:
    """The field of a contract that describes a pointer to an object variable, or a va_list."""
    if re.search(r"\b__va_list(_tag)?\b", parameter.plain_type):
        return "raw"
    qualifiers = type_probe.pointee_qualifiers(parameter.plain_type)
    if "const" in qualifiers:  # an array to read
        return None
    uses = {"__autoreleasing": "out", "__strong": "strong_out", "__weak": "raw"}
    return next((use for word, use in uses.items() if word in qualifiers), None)


def read_method(container: Node, owner: str, node: Node) -> Method:
    is_implemented = container.kind in IMPLEMENTATIONS
    method = Method(
        owner=owner,
        selector=node.name,
        is_class_method=node.heading[0] == "+",
        is_in_protocol=container.kind == "ObjCProtocolDecl",
        is_implemented=is_implemented,
        category=container.name if container.kind == "ObjCCategoryImplDecl" else "",
        result=result_rule(node, is_implemented and node.is_implicit),
        variadic=variadic_form(node),
    )
    if node.first("NSConsumesSelfAttr") and method.result != "initialized":
        method.consumes.append(0)
    for index, parameter in enumerate(node.all("ParmVarDecl"), FIRST_ARGUMENT):
        if parameter.first("NSConsumedAttr"):
            method.consumes.append(index)
        if use := pointer_use(parameter):
            getattr(method, use).append(index)
    return method


def types_of(method: Node, generics: dict[str, str]) -> list[Type]:
    """Its result and its arguments, spelled so that they mean the same outside of the class."""

    def outside(text: str) -> str:
        return re.sub(r"\w+", lambda word: generics.get(word[0], word[0]), text)

    nodes = [method, *method.all("ParmVarDecl")]
    return [Type(outside(node.type), outside(node.plain_type)) for node in nodes]


def read_container(
    container: Node, generics: dict[str, dict[str, str]]
) -> Iterator[tuple[Method, list[Type]]]:
    interface = container.first("ObjCInterface")
    owner = interface.type if interface else container.name
    names = generics.setdefault(owner, {"instancetype": "id"})
    for parameter in container.all("ObjCTypeParamDecl"):
        variance = ("covariant", "contravariant", "bounded")
        name = [word for word in parameter.heading if word not in variance][-1]
        names[name] = parameter.type
    for node in container.all("ObjCMethodDecl"):
        yield read_method(container, owner, node), types_of(node, names)


def declared_methods(dump: str, unit: Compilation, scratch: Path) -> list[Method]:
    found: list[tuple[Method, list[Type]]] = []
    generics: dict[str, dict[str, str]] = {}
    typedefs: dict[str, str] = {}
    for kind, start, end in syntax_tree.top_level(dump):
        if kind in CONTAINERS and not is_in_kit(dump, start, unit.kit_headers):
            found += read_container(syntax_tree.read_node(dump, start, end), generics)
        elif kind in ("TypedefDecl", "TypeAliasDecl") and dump.find("(^", start, end) >= 0:
            node = syntax_tree.read_node(dump, start, end)
            typedefs[node.name] = node.plain_type
    answers = type_probe.examine([types for _, types in found], typedefs, unit, scratch)
    for (method, _), (types, unsupported) in zip(found, answers, strict=True):
        method.types, method.unsupported = types, unsupported
    return [method for method, _ in found]
