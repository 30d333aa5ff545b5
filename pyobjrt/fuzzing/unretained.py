"""Which arguments a method keeps without retaining them, so that its caller must keep them."""

import re
from collections.abc import Iterator

from pyobjrt.compiling.argument_flows import OWNED
from pyobjrt.fuzzing.foundation_values import COLLECTIONS
from pyobjrt.fuzzing.interfaces import Interfaces
from pyobjrt.fuzzing.public_api import Entry

UNRETAINED = "unretained"
# Targets are not retained by convention. Other arguments should be, by -retainArguments.
FOUNDATIONS_UNRETAINED = {"NSInvocation.setTarget:.0"}


def unretained_parameters(interfaces: Interfaces, entry: Entry) -> list[int]:
    stored = (
        index
        for index in range(len(entry.parameters))
        if ends_of(interfaces, f"{entry.receiver}.{entry.method.selector}.{index}") == {UNRETAINED}
    )
    return sorted({*assigned_parameters(interfaces, entry), *stored})


def assigned_parameters(interfaces: Interfaces, entry: Entry) -> list[int]:
    """Without ARC, or where the code sets one itself, the caller must clear an assign property
    in time. Otherwise it should have been weak, or for a value, copied."""
    method, classes = entry.method, interfaces.classes
    has_arc = classes[entry.receiver].has_arc
    if method.sets:
        is_callers_duty = not has_arc or method.selector in interfaces.sent
        return [0] if method.sets == "unretained" and is_callers_duty else []
    ancestry = interfaces.ancestry(entry.receiver) if entry.made_class else []
    names = tuple(name for each in ancestry for name in classes[each].unretained_properties)
    keywords = enumerate(re.findall(r"(\w*):", method.selector.lower()))
    return [index for index, word in keywords if not has_arc and word.endswith(names)]


def ends_of(interfaces: Interfaces, argument: str) -> set[str]:
    """Whether it comes to be owned, or to lie unretained, or both, as a missing retain does."""
    places = [argument]
    for place in places:
        places += (each for each in next_places(interfaces, place) if each not in places)
    return {OWNED, UNRETAINED}.intersection(places)


def next_places(interfaces: Interfaces, place: str) -> Iterator[str]:
    cls, _, rest = place.partition(".")
    if not rest:
        return
    name, _, index = rest.partition(".")
    if not index or place in FOUNDATIONS_UNRETAINED:
        yield UNRETAINED
    if cls in COLLECTIONS:
        yield OWNED
    for each in interfaces.ancestry(cls):
        yield from interfaces.flows.get(f"{each}.{rest}", ())
        if not (container := interfaces.classes.get(each)):
            continue
        if name.lstrip("_") in container.owning_properties:
            yield OWNED
        if (setter := container.methods.get(f"-{name}")) and setter.sets and not container.has_arc:
            yield UNRETAINED if setter.sets == "unretained" else OWNED
