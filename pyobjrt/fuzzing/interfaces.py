"""Reads classes, protocols and types from clang's dumps of syntax trees."""

import bisect
import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyobjrt.compiling import syntax_tree
from pyobjrt.compiling.argument_flows import flows_in
from pyobjrt.compiling.arguments import DUMP_PRECOMPILED, Source
from pyobjrt.compiling.declarations import (
    ENDS_AT_NAME,
    IMPLEMENTATIONS,
    INIT_FAMILY,
    owner_of,
    result_rule,
    type_parameters,
    variadic_form,
)
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.compiling.toolchain import Kit

FOUNDATION = Source("#import <Foundation/Foundation.h>\n#import <CoreGraphics/CoreGraphics.h>\n")
SYSTEM_HEADERS = (str(Kit().package / "include"), "/usr/include/")
# A comma parts two locations only after the end of one, since a path may have commas too.
NAMED_FILE = re.compile(r"(?:<|:\d+, |>,? )(?!line:|col:)((?:(?!:\d+, |>,? )[^<\n])+?)(?=:\d+:\d+)")
CLASS_NAME = re.compile(r"\n[|`]-ObjCInterfaceDecl .* (\w+)(?=\n)")
RELATIVE = re.compile(r"-(super ObjCInterface|ObjCProtocol) 0x\w+ '(\w+)'")
CONSTANT = re.compile(r"EnumConstantDecl [^'\n]* (\w+) '((?:(?!EnumConstantDecl).)*)", re.DOTALL)
STRING = re.compile(r'-StringLiteral [^"\n]*(?<= )"(.*)"$', re.MULTILINE)
NUMBER = re.compile(r"-(?:Integer|Floating|Character)Literal .*' ([-+.\de]+)$", re.MULTILINE)
SELECTOR = re.compile(r"-ObjCSelectorExpr .*' ([\w:]+)$", re.MULTILINE)
SENT = re.compile(r"-ObjCMessageExpr .* selector=([\w:]+)")
RETAINABLE = re.compile(r"(__kindof )?(id\b|instancetype|[A-Z]\w*(<.*>)? \*$|.*\(\^)")
OWNING_FAMILY = re.compile(r"_*(new|copy|mutableCopy|alloc)(?![a-z])")
ACCESSOR = re.compile(r"-setter ObjCMethod 0x\w+ '(\S+)'")


class Parameter(NamedTuple):
    name: str
    type: str
    is_consumed: bool = False
    is_nonnull: bool = False


@dataclass
class Method:
    owner: str  # a class or a protocol
    selector: str
    is_class_method: bool = False
    result: str = "void"
    parameters: list[Parameter] = field(default_factory=list)
    ownership: str = ""  # as in a contract: owned, initialized, lent, or empty
    variadic: str = ""
    is_unavailable: bool = False
    sets: str = ""  # for a property's setter, "unretained" or "retained"
    path: str = ""  # of the file that declares it
    is_in_extension: bool = False

    @property
    def key(self) -> str:
        return "-+"[self.is_class_method] + self.selector

    @property
    def is_initializer(self) -> bool:
        return self.ownership == "initialized"


@dataclass
class Container:
    """A class with its categories, or a protocol."""

    superclass: str = ""
    protocols: list[str] = field(default_factory=list)
    bounds: dict[str, str] = field(default_factory=dict)  # of its type parameters
    path: str = ""
    methods: dict[str, Method] = field(default_factory=dict)  # by key
    implemented: dict[str, Method] = field(default_factory=dict)
    implemented_in: str = ""  # the class itself, if it is in the code that was read
    has_arc: bool = True
    unretained_properties: set[str] = field(default_factory=set)  # in lower case
    owning_properties: set[str] = field(default_factory=set)


def ownership_of(node: Node) -> str:
    """Only ARC turns a method's family into attributes."""
    if node.first("CFReturnsRetainedAttr") or node.first("CFReturnsNotRetainedAttr"):
        return "owned" if node.first("CFReturnsRetainedAttr") else "lent"
    if (rule := result_rule(node, False)) or node.is_implicit:
        return rule
    if not RETAINABLE.match(node.plain_type):
        return ""
    if node.heading[0] == "-" and INIT_FAMILY.match(node.name):
        return "initialized"
    return "owned" if OWNING_FAMILY.match(node.name) else ""


def read_method(owner: str, node: Node) -> Method:
    nonnull = [re.findall(r"\d+", attribute.text) for attribute in node.all("NonNullAttr")]
    parameters = [
        Parameter(
            each.name,
            each.plain_type if "typeof" in each.type else each.type,
            bool(each.first("NSConsumedAttr") or each.first("CFConsumedAttr")),
            bool(each.first("NonNullAttr")) or any(not n or str(i) in n for n in nonnull),
        )
        for i, each in enumerate(node.all("ParmVarDecl"), 1)
    ]
    return Method(
        *(owner, node.name, node.heading[0] == "+", node.type, parameters),
        ownership=ownership_of(node),
        variadic=variadic_form(node),
        is_unavailable=bool(node.first("UnavailableAttr")),
    )


def setters_in(text: str) -> Iterator[tuple[str, str, set[str]]]:
    """Each property's name, its setter, and its attributes."""
    for part in text.split("-ObjCPropertyDecl ")[1:]:
        node = Node("", part.partition("\n")[0].partition(" ")[2])
        custom = ACCESSOR.search(part.partition("-ObjCMethodDecl ")[0])
        setter = custom[1] if custom else f"set{node.name[:1].upper()}{node.name[1:]}:"
        yield node.name, setter, set(node.flags)


def constants_in(text: str) -> dict[str, int]:
    constants, value = {}, -1
    for name, rest in CONSTANT.findall(text):
        given = re.search(r"value: Int (-?\d+)", rest)
        value = int(given[1]) if given else value + 1
        if "UnavailableAttr" not in rest:
            constants[name] = value
    return constants


class Interfaces:
    """Foundation's declarations, and then those of each dump that is read."""

    def __init__(self, *, reads_foundation: bool = True) -> None:
        self.classes: dict[str, Container] = defaultdict(Container)
        self.class_names: set[str] = set()  # those of @class too
        self.protocols: dict[str, Container] = defaultdict(Container)
        self.typedefs: dict[str, str] = {}
        self.structs: dict[str, list[Node]] = {}  # the fields
        self.enums: dict[str, tuple[str, dict[str, int]]] = {}  # the integer type and constants
        self.properties: dict[str, None] = {}  # these four keep the order of their first uses
        self.strings: dict[str, None] = {}
        self.numbers: dict[str, None] = {}
        self.selectors: dict[str, None] = {}
        self.sent: set[str] = set()  # the selectors that the code itself sends
        self.flows: dict[str, set[str]] = defaultdict(set)  # see argument_flows.py
        self._seen: set[tuple[str, str, str, int]] = set()
        if reads_foundation:  # which takes clang
            dump = syntax_tree.dump_of(FOUNDATION, DUMP_PRECOMPILED, arc=True)
            self.read(dump, is_foundation=True)
            self.properties.clear()

    def read(self, dump: str, *, has_arc: bool = True, is_foundation: bool = False) -> None:
        files = [] if is_foundation else list(NAMED_FILE.finditer(dump))
        self.class_names.update(CLASS_NAME.findall(dump))
        unnamed = ""
        for kind, start, end in syntax_tree.top_level(dump):
            # The dump names a file only when it differs from the last one named.
            line_end = dump.find("\n", start + 1, end)
            if line_end < 0 and kind == "ObjCProtocolDecl":  # which need not have any member
                line_end = end
            last = bisect.bisect(files, max(line_end, start), key=lambda match: match.start())
            path = files[last - 1][1] if last else ""
            if kind in ("TypedefDecl", "RecordDecl", "CXXRecordDecl", "EnumDecl"):
                unnamed = self._read_type(kind, dump[start:end], unnamed)
            elif line_end > 0 and not path.startswith(SYSTEM_HEADERS):
                if kind.startswith("ObjC"):
                    self._read_container(kind, dump[start:end], path, has_arc)
                if path and (kind in IMPLEMENTATIONS or kind.startswith(("Func", "Var"))):
                    self._read_literals(dump[start:end])

    def _read_literals(self, text: str) -> None:
        self.numbers |= dict.fromkeys(NUMBER.findall(text))
        self.selectors |= dict.fromkeys(SELECTOR.findall(text))
        self.sent.update(SENT.findall(text))
        for escaped in STRING.findall(text):
            content = codecs.escape_decode(escaped.encode())[0]
            self.strings[content.decode(errors="ignore").partition("\0")[0]] = None

    def _read_type(self, kind: str, text: str, unnamed: str) -> str:
        """Returns the text of a struct or enum with no name, which the next typedef may give."""
        node = Node(kind, text[1:].partition("\n")[0].split(" ", 2)[2])
        if kind == "TypedefDecl":
            self.typedefs[node.name] = node.plain_type if "typeof" in node.type else node.type
            if unnamed and node.type.split()[1:] == [node.name]:
                self._define(node.name, unnamed)
            return ""
        words = [word for word in node.heading if word not in ("struct", "definition")]
        if words and "union" not in words:
            self._define(words[-1], text)
        return "" if words else text

    def _define(self, name: str, text: str) -> None:
        if "-EnumConstantDecl " in text and "-FieldDecl " not in text:
            self.enums[name] = (syntax_tree.read_node(text, 0, len(text)).type, constants_in(text))
        elif "-FieldDecl " in text and "-ConstantExpr " not in text:  # which is a bit-field's width
            self.structs[name] = syntax_tree.read_node(text, 0, len(text)).all("FieldDecl")

    def _read_container(self, kind: str, text: str, path: str, has_arc: bool) -> None:
        heading = Node(kind, text[1:].partition("\n")[0].split(" ", 2)[2])
        identity = (kind, heading.name, path, text.count("-ObjCMethodDecl "))
        may_repeat = kind in IMPLEMENTATIONS or (kind == "ObjCProtocolDecl" and not identity[3])
        if identity in self._seen and heading.name and not may_repeat:
            return
        self._seen.add(identity)
        is_protocol = kind == "ObjCProtocolDecl"
        is_wanted = bool(path) or is_protocol  # Foundation's classes are known by their names
        text = text if is_wanted else text.partition("-ObjCMethod")[0]
        node = syntax_tree.read_node(text, 0, len(text))
        owner = heading.name if kind == "ObjCInterfaceDecl" else owner_of(node)
        container = (self.protocols if is_protocol else self.classes)[owner]
        methods = [read_method(owner, each) for each in node.all("ObjCMethodDecl")]
        if kind in IMPLEMENTATIONS:
            container.implemented |= {method.key: method for method in methods}
            if kind == "ObjCImplementationDecl":
                container.implemented_in, container.has_arc = path, has_arc
            for source, destination in () if has_arc else flows_in(text):
                self.flows[source].add(destination)
            return

        is_extension = kind == "ObjCCategoryDecl" and not heading.name
        for relation, name in RELATIVE.findall(text):
            if relation != "ObjCProtocol":
                container.superclass = name
            elif not is_extension and name not in container.protocols:
                container.protocols.append(name)
        has_body = is_protocol and not ENDS_AT_NAME.search(text[1:].partition("\n")[0])
        if kind != "ObjCCategoryDecl" and (container.superclass or methods or has_body):
            container.path = container.path or path
        container.bounds |= type_parameters(node)
        setters = {}
        for name, setter, attributes in setters_in(text) if is_wanted else ():
            self.properties[name] = None
            is_unretained = bool(attributes & {"assign", "unsafe_unretained"})
            if attributes & {"retain", "strong", "copy"}:
                container.owning_properties.add(name)
            container.unretained_properties |= {name.lower()} if is_unretained else set()
            setters[setter] = "unretained" if is_unretained else "retained"
        for method in methods:
            method.path, method.is_in_extension = path, is_extension
            method.sets = setters.get(method.selector, "")
            known = container.methods.setdefault(method.key, method)
            if known.is_in_extension and not is_extension:
                container.methods[method.key] = method

    def ancestry(self, name: str) -> list[str]:
        """The class, and then its superclasses."""
        names = [name]
        while names[-1] in self.classes and (parent := self.classes[names[-1]].superclass):
            names.append(parent)
        return names

    def with_inherited(self, protocols: list[str]) -> list[str]:
        found = list(dict.fromkeys(protocols))
        for name in found:
            found += (each for each in self.protocols[name].protocols if each not in found)
        return found

    def protocols_of(self, name: str) -> list[str]:
        containers = (self.classes[each] for each in self.ancestry(name) if each in self.classes)
        return self.with_inherited([name for each in containers for name in each.protocols])
