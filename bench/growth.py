"""How the time of every collection method grows at ten times the size.

The methods are found by reflection, and their arguments are made from their keywords and types.
"""

import ctypes
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import pyobjrt as rt
from bench.report import print_table, ratio, target
from pyobjrt import foundation as f
from pyobjrt import runtime
from pyobjrt.foundation import ns_from_py

SIZES = (1000, 10_000)
LIMIT = 3  # on the growth of the time for each item; quadratic work would give 10
CALLS = 100

# With arguments of one member, these must take constant or logarithmic time.
QUICK = re.compile(
    r"count(ForObject:)?|(first|last|any)(Object|Index)|(object|pointer)At\w+:|subarrayWithRange:"
    r"|(add|insert|replace|exchange|set)(Object|Pointer|Index|Entries)\w*:.*"
    r"|remove(Last|ObjectAt|ObjectsAt|PointerAt|ObjectsInRange|ObjectsFor|ObjectFor|Index).*"
    r"|objectFor\w+:|member:|index(Greater|Less).*|(contains|intersects)Index.*"
    r"|intersects\w+:|(union|minus)\w+:|\w*[eE]numerator|isSubset.*|getObjects:range:"
)
QUICK_IF_HASHED = re.compile(r"(containsObject|indexOfObject|removeObject):")

# They are not about the members, or they take what only C can give, or
# need members with keys to set.
LEFT_OUT = re.compile(
    r"dealloc|.*(Observer|Coder|File|URL|Function|Delegate|countByEnumerating|ObjectsAndKeys).*"
    r"|setValue:forKey:|initWithObjects:|getObjects:(andKeys:)?|getIndexes:|(allowsWeak|retain|release|autorel).*"
)

# By the end of the keyword. Any other block is a test, which nothing passes.
BLOCKS: dict[str, Callable[..., object]] = {
    "Comparator": lambda a, b: a.compare_(b),
    "EquivalenceTest": lambda a, b: a == b,
    "Block": lambda *_: None,
}


@cache
def members(count: int, start: int = 0) -> Any:
    """They are out of order, and are on the heap."""
    return ns_from_py(tuple(f"member number {start + i * 7919 % count:06}" for i in range(count)))


def filled(collection: Any, selector: str, *columns: Any) -> Any:
    for arguments in zip(*columns, strict=True):
        rt.send(collection, selector, *arguments)
    return collection


def alternate_indexes(items: Any) -> Any:
    return filled(f.NSMutableIndexSet(), "addIndex:", range(0, 2 * len(items), 2))


def pointer_array(items: Any) -> Any:
    return filled(f.NSPointerArray.weakObjectsPointerArray(), "addPointer:", items)


MAKERS: dict[str, Callable[[Any], Any]] = {
    "NSMutableArray": lambda items: items.mutableCopy(),
    "NSMutableOrderedSet": lambda items: f.NSMutableOrderedSet.orderedSetWithArray_(items),
    "NSMutableSet": lambda items: f.NSMutableSet.setWithArray_(items),
    "NSCountedSet": lambda items: f.NSCountedSet.setWithArray_(items),
    "NSMutableDictionary": lambda items: f.NSMutableDictionary.dictionaryWithObjects_forKeys_(
        items, items
    ),
    "NSHashTable": lambda items: filled(
        f.NSHashTable.hashTableWithOptions_(0), "addObject:", items
    ),
    "NSMapTable": lambda items: filled(
        f.NSMapTable.strongToStrongObjectsMapTable(), "setObject:forKey:", items, items
    ),
    "NSPointerArray": pointer_array,
    "NSMutableIndexSet": alternate_indexes,
}


@cache
def model(name: str, count: int, start: int = 0) -> Any:
    return MAKERS[name](members(count, start))


def fresh(name: str, size: int) -> Any:
    original = model(name, size)
    return (
        original.copy()
        if name in ("NSHashTable", "NSMapTable", "NSPointerArray")
        else original.mutableCopy()
    )


def object_for(keyword: str, name: str, size: int, count: int, member: object) -> object:
    """Collections have `count` members, and overlap the receiver's by half."""
    start = size - count // 2 - 1
    choices: dict[str, Callable[[], object]] = {
        r"isEqual(To\w+)?$": lambda: model(name, size),
        "^differenceFrom": lambda: nearly_equal(name, size),
        "Indexes$|IndexSet$|^indexes": lambda: model("NSMutableIndexSet", count),
        "OrderedSet$": lambda: model("NSMutableOrderedSet", count, start),
        "HashTable$": lambda: model("NSHashTable", count, start),
        "Set$": lambda: model("NSMutableSet", count, start),
        "Dictionary$": lambda: model("NSMutableDictionary", count, start),
        "Descriptors$": lambda: [f.NSSortDescriptor.sortDescriptorWithKey_ascending_("self", True)],
        "Predicate$": lambda: f.NSPredicate.predicateWithFormat_("self ENDSWITH '0'"),
        "Difference$": lambda: changes(name, size),
        "^valueForKey": lambda: "length",
        "Locale$": lambda: None,
        "Array$|Objects$|Keys$|Extensions$": lambda: members(count, start),
    }
    return next((make() for end, make in choices.items() if re.search(end, keyword)), member)


def nearly_equal(name: str, size: int) -> Any:
    """Finding a difference takes time for each change too, as on Apple's systems."""
    changed = fresh(name, size)
    changed.removeObjectsInRange_((size // 2, 10))
    return changed


def changes(name: str, size: int) -> Any:
    selector = f"differenceFrom{name.removeprefix('NSMutable')}:"
    return rt.send(nearly_equal(name, size), selector, model(name, size))


def arguments_for(
    selector: str, types: Sequence[str], name: str, size: int, count: int, step: int
) -> Iterator[object]:
    """Calls take turns at the two ends, which are where a sequence is quick."""
    index = 0 if step % 2 else size - CALLS - 1
    for keyword, code in zip(selector.split(":"), types, strict=False):
        if code.startswith("@?"):
            yield BLOCKS.get(keyword.rpartition("sing")[2], lambda *_: False)
        elif code == "@" or code.endswith("^v"):
            yield object_for(keyword, name, size, count, members(size)[step])
        elif code == ":":
            yield "self" if selector.startswith("make") else "compare:"
        elif code.startswith("{_NSRange"):
            yield (0, count)
        elif code.endswith("^@"):
            yield (ctypes.c_void_p * count)(*map(rt.address_of, members(count)))
        elif code.endswith("^Q"):
            yield (ctypes.c_ulong * count)(*range(count))
        elif "^" in code:
            yield None
        elif re.search("[oO]ptions|indent|copyItems", keyword):
            yield 0
        else:
            yield (
                count
                if re.search("[cC]ount|Capacity|numIndices|by", keyword)
                else index
                if count == 1
                else 0
            )


def methods_of(name: str) -> dict[str, list[str]]:
    found = {}
    for cls in type(model(name, SIZES[0])).__mro__:
        for method in (
            runtime.class_copyMethodList(cls)
            if cls.__name__.startswith(("NS", "__NS")) and cls is not rt.NSObject
            else ()
        ):
            selector = str(runtime.method_getName(method))
            count = runtime.method_getNumberOfArguments(method)
            found[selector] = [
                str(runtime.method_copyArgumentType(method, i)) for i in range(2, count)
            ]
    return {
        selector: types for selector, types in found.items() if not LEFT_OUT.fullmatch(selector)
    }


def seconds(name: str, selector: str, types: Sequence[str], size: int, count: int) -> float:
    """For a run of calls with one member, or for one call with `count` of them."""
    steps = range(CALLS if count == 1 else 1)
    calls = [list(arguments_for(selector, types, name, size, count, step)) for step in steps]
    receiver = getattr(f, name).alloc() if selector.startswith("init") else fresh(name, size)
    start = time.thread_time()
    for arguments in calls:
        rt.send(receiver, selector, *arguments)
    return time.thread_time() - start


def growth(name: str, selector: str, types: Sequence[str], is_quick: bool, runs: int) -> float:
    """Of the time for each call if it must be quick, and else for each member."""
    best = [
        min(
            seconds(name, selector, types, size, 1 if is_quick else size // 2)
            for _ in range(runs + 1)
        )
        for size in SIZES
    ]
    return best[1] / best[0] / (1 if is_quick else SIZES[1] / SIZES[0])


def table(runs: int, wanted: Sequence[str]) -> None:
    def row(name: str) -> list[str]:
        growths, methods = {}, methods_of(name)
        is_hashed = "Array" not in name
        for selector, types in methods.items():
            growths[selector] = growth(name, selector, types, False, runs)
            if QUICK.fullmatch(selector) or (is_hashed and QUICK_IF_HASHED.fullmatch(selector)):
                growths[f"{selector}, of one"] = growth(name, selector, types, True, runs)
        worst = max(growths, key=growths.__getitem__)
        verdict = target(LIMIT, met=growths[worst] <= LIMIT)
        return [f"`{name}`", str(len(methods)), f"`{worst}`", ratio(growths[worst]), verdict]

    header = ["Class", "Methods", "The one that grows most", "Growth", "At most"]
    print_table("Growth", header, (row(name) for name in MAKERS if not wanted or name in wanted))
