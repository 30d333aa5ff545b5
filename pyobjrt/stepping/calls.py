"""Nests what one run of a line made the runtime do, and folds Foundation's own work away."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from pyobjrt.stepping.journal import Call, Happening
from pyobjrt.stepping.naming import Moment
from pyobjrt.tracing import EventKind
from pyobjrt.tracing._route import LOOKUPS

if TYPE_CHECKING:
    from pyobjrt.stepping.story import Step

LIFE = ("counts", "weak", "pool", "handshake", "lifetime")  # groups of events
FIRST_USES = (EventKind.REALIZE, EventKind.INITIALIZE, EventKind.CATEGORY_ATTACH)
MOST_LEVELS = 24  # a chain of deallocs can be nested to any depth
END_OF_LOOKUP = (EventKind.CLASS_SEARCH, EventKind.CACHE_FILL)


@dataclass(eq=False)
class Node:
    kind: Literal["call", "send", "event", "function", "fold", "note"]
    step: "Step"
    text: str = ""
    call: Call | None = None
    happening: Happening | None = None  # for a send, the start of its lookup
    moment: Moment = field(default_factory=Moment)
    children: list["Node"] = field(default_factory=list)
    target: "Step | None" = None  # where a function begins
    is_open: bool = True

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def event_kind(self) -> EventKind | None:
        return self.happening.event.kind if self.happening and self.kind == "event" else None


@dataclass(eq=False)
class Tree:
    """One run of one line, or what a thread did outside any."""

    nodes: list[Node] = field(default_factory=list)
    _call: Node | None = None
    _open: list[tuple[str | None, Node]] = field(default_factory=list)  # sends and deallocs

    def _siblings(self, calls: list[str]) -> list[Node]:
        """A send is over once its call is no longer in progress."""
        for index, (key, _) in enumerate(self._open):
            if key and key not in calls:
                del self._open[index:]
                break
        if self._open:
            return self._open[:MOST_LEVELS][-1][1].children
        return self._call.children if self._call else self.nodes

    def add_call(self, call: Call, step: "Step") -> None:
        node, before = Node("call", step, call=call), self._call
        if call.is_claim and before:
            node.children = take_claim(before)
        self._call, self._open = node, []
        if node.children or not call.is_claim:
            self.nodes.append(node)

    def add_function(self, node: Node, calls: list[str]) -> None:
        self._siblings(calls).append(node)

    def add_event(self, happening: Happening, moment: Moment, step: "Step") -> None:
        node, calls, own = (
            Node("event", step, "", None, happening, moment),
            happening.calls,
            self._call,
        )
        if happening.is_send and calls:  # it has none if the stack could not be read
            is_own = len(calls) == 1 and own and own.call and "msgSend" in own.call.function
            if own and is_own and not own.children:
                own.happening, own.moment = happening, moment
            else:
                send = replace(node, kind="send", children=[])
                # One that takes another's place in the stack comes after it, and not inside it.
                self._siblings(calls[:-1]).append(send)
                self._open.append((calls[-1], send))
        self._siblings(calls).append(node)
        if happening.event.kind is EventKind.DEALLOC:
            self._open.append((None, node))

    def end_dealloc(self, address: int) -> None:
        for index, (key, node) in enumerate(self._open):
            if not key and node.happening and node.happening.event.object == address:
                del self._open[index:]
                return


def take_claim(call: Node) -> list[Node]:
    """A claim is announced after its events, which were taken for the last of the call before."""
    kinds = (EventKind.HANDSHAKE_CLAIM, EventKind.HANDSHAKE_MISS, EventKind.RETAIN)
    last = next((each.happening for each in call.children[::-1] if each.happening), None)
    site = last.calls[:1] if last else None
    taken = [each for each in call.children if each.happening and each.happening.calls[:1] == site]
    if not taken or not any(each.event_kind in kinds for each in taken[0].walk()):
        return []
    if call.happening and call.happening.calls[:1] == site:
        return []
    call.children = [each for each in call.children if each not in taken]
    return taken


def runs_code(node: Node) -> bool:
    return any(each.kind == "function" for each in node.walk())


def is_only_a_lookup(node: Node) -> bool:
    kinds = (each.event_kind for each in node.walk() if each.kind not in ("send", "fold"))
    return all(kind and (kind.group in ("cache", "lookup") or kind in FIRST_USES) for kind in kinds)


def end_of_lookup(nodes: list[Node], start: int, selector: str | None) -> int:
    end = start + 1
    for position in range(end, len(nodes)):
        later = nodes[position]
        if later.happening and later.happening.event.selector == selector:
            if later.event_kind in LOOKUPS:
                break
            end = position + 1 if later.event_kind in END_OF_LOOKUP else end
    return end


def with_lookups_nested(nodes: list[Node]) -> list[Node]:
    """All that a miss leads to, up to the filling of the cache, goes under it."""
    nested, index = [], 0
    while index < len(nodes):
        node, end = nodes[index], index + 1
        if node.event_kind is EventKind.CACHE_MISS and node.happening:
            end = end_of_lookup(nodes, index, node.happening.event.selector)
        children = with_lookups_nested(node.children + nodes[index + 1 : end])
        nested.append(replace(node, children=children))
        index = end
    return nested


def is_inner_working(node: Node, is_inside: bool) -> bool:
    """`is_inside` says that what it belongs to is one."""
    happening = node.happening
    if not happening or node.kind == "call":
        return False
    event, identity = happening.event, node.moment.objects.get(happening.event.object)
    if node.kind == "send":
        is_idle = happening.is_in_foundation and is_only_a_lookup(node)
        is_users = any(
            each.happening and each.happening.has_found_users_method for each in node.walk()
        )
        return not happening.concerns_user or (is_idle and not is_users)
    if event.kind in LOOKUPS and not happening.is_send:
        return happening.is_in_foundation
    if event.kind.group in ("cache", "lookup"):
        return is_inside
    if happening.concerns_user or event.kind.group in ("kvo", "forwarding"):
        return False
    if event.kind.group in LIFE and identity and identity.variable:
        return False
    return happening.is_in_foundation or event.kind in FIRST_USES


def separate(nodes: list[Node], is_inside: bool) -> tuple[list[Node], list[Node]]:
    """What is to be seen at once, and what is folded. Each keeps its own nesting."""
    shown, hidden = [], []
    for node in nodes:
        if is_inner_working(node, is_inside):
            within, folded = separate(node.children, True)
            shown += within
            hidden.append(replace(node, children=folded))
        else:
            node = replace(node, children=folded_away(node.children))
            node.is_open = is_worth_opening(node)
            shown.append(node)
    return shown, hidden


def is_worth_opening(node: Node) -> bool:
    """The way to a method matters if the line itself sends the message, to a class of its own."""
    if node.event_kind is EventKind.CACHE_MISS and node.happening:
        is_own = node.happening.concerns_user and not node.happening.is_in_foundation
        return is_own or runs_code(node)
    return node.kind != "send" or not is_only_a_lookup(node)


def folded_away(nodes: list[Node]) -> list[Node]:
    """What is folded comes after the lookup that led into Foundation."""
    shown, hidden = separate(nodes, False)
    if hidden:
        fold = Node("fold", hidden[0].step, children=hidden, is_open=False)
        shown.insert(bool(shown) and shown[0].event_kind in LOOKUPS, fold)
    return shown


def arranged(tree: Tree) -> list[Node]:
    """As the page shows it."""
    return folded_away(with_lookups_nested(tree.nodes))
