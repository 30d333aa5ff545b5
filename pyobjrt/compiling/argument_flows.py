"""Where the methods of a class with no ARC put their arguments, read from clang's dump.

Such a class has no way to declare that an ivar is not retained, so only its code can say. A flow
goes from one place to another. A place is written `Class.ivar`, `Class.selector.index` for an
argument, `Class.selector.name` for a local variable, or as `OWNED`, which is where whatever is
retained or released goes. An outline has no code, and so lists its flows.
"""

import re
from collections.abc import Iterator

from pyobjrt.compiling import syntax_tree
from pyobjrt.compiling.declarations import owner_of
from pyobjrt.compiling.syntax_tree import Node

Flow = tuple[str, str]
OWNED = "owned"
LISTED = re.compile(r"-Flow (\S+) (\S+)")
TRANSPARENT = ("ImplicitCastExpr", "CStyleCastExpr", "ParenExpr", "OpaqueValueExpr")
RELEASING = ("release", "autorelease", "CFRelease")
RETAINING = ("retain", "CFRetain")


def listing(implementation: str) -> list[str]:
    flows = dict.fromkeys(flows_in(implementation))
    return [f"\n| |-Flow {source} {destination}" for source, destination in flows]


def flows_in(implementation: str) -> Iterator[Flow]:
    yield from LISTED.findall(implementation)
    node = syntax_tree.read_node(implementation, 0, len(implementation), with_bodies=True)
    for method in node.all("ObjCMethodDecl"):
        yield from _Body(owner_of(node), method).flows(method)


def _bare(node: Node) -> Node:
    return _bare(node.children[0]) if node.kind in TRANSPARENT and node.children else node


def _referent(node: Node, kind: str) -> str:
    named = re.search(rf" {kind} 0x\w+ '(\w+)'", _bare(node).line)
    return named[1] if named else ""


class _Body:
    def __init__(self, owner: str, method: Node) -> None:
        self.owner, self.prefix = owner, f"{owner}.{method.name}"
        self.parameters = {
            each.name: f"{self.prefix}.{index}"
            for index, each in enumerate(method.all("ParmVarDecl"))
        }

    def argument(self, node: Node) -> str:
        return self.parameters.get(_referent(node, "ParmVar"), "")

    def place(self, node: Node) -> str:
        if ivar := re.search(r"""ObjCIvarDecl=["'](\w+)""", _bare(node).line):
            return f"{self.owner}.{ivar[1]}"
        local = _referent(node, "Var")
        return f"{self.prefix}.{local}" if local else self.argument(node)

    def flows(self, node: Node) -> Iterator[Flow]:
        yield from filter(all, self.own_flows(node))
        for child in node.children:
            yield from self.flows(child)

    def counted(self, name: str, node: Node) -> Iterator[Flow]:
        """To retain an ivar says nothing, since a getter may do that to a delegate."""
        if name in RELEASING or name in RETAINING:
            yield self.place(node) if name in RELEASING else self.argument(node), OWNED

    def own_flows(self, node: Node) -> Iterator[Flow]:
        parts = node.children
        if node.kind == "BinaryOperator" and node.line.endswith("'='") and len(parts) == 2:
            yield self.place(parts[1]), self.place(parts[0])
        elif node.kind == "VarDecl" and parts:
            yield self.place(parts[0]), f"{self.prefix}.{node.name}"
        elif node.kind == "CallExpr" and len(parts) == 2:
            yield from self.counted(_referent(parts[0], "Function"), parts[1])
        elif node.kind == "ObjCMessageExpr":
            sent = re.search(r"selector=(\S*)(?: class='(\w+)'| (super))?", node.line)
            if not (sent and parts):
                return
            selector, cls, is_to_super = sent.groups()
            if not (cls or is_to_super):
                receiver, *parts = parts
                yield from self.counted(selector, receiver)
                typed = re.match(r"(?:__kindof )?([A-Z]\w*).*\*", _bare(receiver).type)
                cls = typed[1] if typed else ""
            for index, each in enumerate(parts):
                yield self.argument(each), f"{cls or self.owner}.{selector}.{index}"
