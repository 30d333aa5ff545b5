"""Works out, from clang's syntax tree, what a caller must know of each method of a source.

clang has already copied attributes from interfaces, protocols and superclasses to the methods that
implement them, and has declared the accessors of properties.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from pyobjrt.compiling import syntax_tree, type_probe
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.compiling.contracts import Method
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.compiling.type_probe import Type

IMPLEMENTATIONS = {"ObjCImplementationDecl", "ObjCCategoryImplDecl"}
CONTAINERS = {"ObjCInterfaceDecl", "ObjCCategoryDecl", "ObjCProtocolDecl", *IMPLEMENTATIONS}
ENDS_AT_NAME = re.compile(r":(\d+)> col:\1 ")  # as a forward declaration does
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


def owner_of(container: Node) -> str:
    interface = container.first("ObjCInterface")
    return interface.type if interface else container.name


def type_parameters(container: Node) -> dict[str, str]:
    """The bound of each, by its name."""
    others = ("covariant", "contravariant", "bounded")
    return {
        [word for word in parameter.heading if word not in others][-1]: parameter.type
        for parameter in container.all("ObjCTypeParamDecl")
    }


def substituted(text: str, bounds: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: bounds.get(word[0], word[0]), text)


def declared_methods(dump: str, unit: Compilation, scratch: Path) -> list[Method]:
    containers: list[Node] = []
    aliases: list[Node] = []
    for kind, start, end in syntax_tree.top_level(dump):
        if kind in CONTAINERS and not is_in_kit(dump, start, unit.kit_headers):
            containers.append(syntax_tree.read_node(dump, start, end))
            aliases += containers[-1].all("TypedefDecl")
        elif kind in ("TypedefDecl", "TypeAliasDecl") and dump.find("(^", start, end) >= 0:
            aliases.append(syntax_tree.read_node(dump, start, end))

    # Type parameters mean nothing outside their class, where clang is asked about types. A typedef
    # inside a class takes them anywhere, so there they count unless a real type has the name.
    bounds: dict[str, dict[str, str]] = defaultdict(lambda: {"instancetype": "id"})
    for container in containers:
        bounds[owner_of(container)].update(type_parameters(container))
    anywhere = {name: bound for each in bounds.values() for name, bound in each.items()}
    for name in list(anywhere):
        if re.search(rf"\n[|`]-(Typedef|TypeAlias|CXXRecord|Enum)Decl [^'\n]* {name}\b", dump):
            del anywhere[name]

    methods, signatures = [], []
    for container in containers:
        owner = owner_of(container)
        own, every = bounds[owner], anywhere | bounds[owner]
        for node in container.all("ObjCMethodDecl"):
            methods.append(read_method(container, owner, node))
            parts = [node, *node.all("ParmVarDecl")]
            signatures.append(
                [Type(substituted(p.type, own), substituted(p.plain_type, every)) for p in parts]
            )
    typedefs = {alias.name: substituted(alias.plain_type, anywhere) for alias in aliases}
    answers = type_probe.examine(signatures, typedefs, unit, scratch)
    for method, (types, unsupported) in zip(methods, answers, strict=True):
        method.types, method.unsupported = types, unsupported
    return methods
