"""LifetimeMachine: the runtime's retain counts, pools and weak references against a model."""

import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.stateful import Bundle, consumes, invariant, precondition, rule

import pyobjrt as rt
from pyobjrt import _testing, runtime
from pyobjrt.foundation import ns_from_py
from pyobjrt.testing import _specimens
from pyobjrt.testing._checking import raise_for_leaks
from pyobjrt.testing._lifetime_model import Handle, LifetimeModel, Place
from pyobjrt.testing._machine import ClassMachine, expect
from pyobjrt.testing._properties import Property, writable_properties
from pyobjrt.testing.graph import object_graph

# Around the limits of the inline count (255, in halves of 128) and of a pool page (505).
_TIMES = st.sampled_from([1, 2, 127, 128, 255, 300, 600])
# Around the four referrers that a weak entry holds inline, and its table's growth.
_SLOT_COUNTS = st.sampled_from([1, 2, 4, 5, 9, 40])
_WEAK_SOURCES = st.sampled_from(["store", "copy", "move"])
_KEYS = st.sampled_from(["a", "b"])
_POLICIES = st.sampled_from(["RETAIN_NONATOMIC", "RETAIN", "COPY"])
_DEALLOC_ACTIONS = st.sampled_from(
    ["load_weak", "store_weak", "retain_and_release", "associate", "set_property", "autorelease"]
)
_CHOICES = st.integers(0, 15)

_warmed_up: set[tuple[type, int]] = set()


@dataclass(eq=False)
class _Slot:
    variable: rt.Weak[Any]
    target: Handle | None


class LifetimeMachine(ClassMachine):
    """Fuzzes retain, release, pools, weak variables, properties, associations, blocks and dealloc.

    To test your own classes, subclass it and set `classes` or override `make`. Your rules draw
    handles from the bundle `objects`, and `self[handle]` is the object.

    Alone, the machine predicts every count and death exactly. Your code may hold references that it
    cannot see, so in a subclass the model's counts are lower bounds: nothing may die early, and all
    must be dead at the end.
    """

    objects: Bundle[Handle] = Bundle("objects")  # from make(), and alive
    anything: Bundle[Handle] = Bundle("anything")  # of any kind; a dead one acts as nil
    retains: Bundle[tuple[Handle, int]] = Bundle("retains")
    weak_slots: Bundle[list[_Slot]] = Bundle("weak_slots")

    def __init__(self) -> None:
        super().__init__()
        self._is_exact = type(self) is LifetimeMachine
        self._model = LifetimeModel()
        self._names: dict[Handle, Any] = {}
        self._slots: list[_Slot] = []
        self._functions: dict[Handle, weakref.ref[Callable[[], object]]] = {}
        self._properties: dict[Handle, dict[str, Property]] = {}
        self._actions: dict[int, str] = {}
        self._deallocs = Counter[int]()
        self._autoreleased_in_dealloc: list[tuple[int, int]] = []  # address, number of pools
        self._kind = 0
        self._excused: set[int] = set()
        self._pools = [rt.autoreleasepool().__enter__()]
        specimen = _specimens.define_specimen()
        self._witness = _specimens.define_witness(specimen, self._in_dealloc)
        self._classes = list(self.classes) or [specimen, self._witness, rt.NSObject]

    def _warm_up(self) -> None:
        """What a class makes once, on first use, is no leak. So its first object is not tested."""
        key = (type(self), self._kind % len(self._classes))
        if key not in _warmed_up and not self._is_exact:
            _warmed_up.add(key)
            before = object_graph().nodes.keys()
            self.make()
            self._excused |= object_graph().nodes.keys() - before

    # For subclasses.

    def make(self) -> Any:
        """A new object to test. By default, an instance of one of `classes`."""
        return self._classes[self._kind % len(self._classes)]()

    def is_leak(self, obj: Any) -> bool:
        """Whether an object that outlives its example is a fault. Excuse a cache's objects here."""
        return True

    def __getitem__(self, handle: Handle) -> Any:
        """The object, or None if the model has it dead."""
        if handle in self._names:
            return self._names[handle]
        return rt.from_address(handle.address) if handle in self._alive() else None

    def track(self, obj: Any, kind: str = "object") -> Handle:
        """Adds an object to the model, for a rule whose target is `objects`."""
        if not isinstance(obj, rt.ObjCInstance):
            raise TypeError(f"expected an Objective-C object, not {type(obj).__name__}")
        if kind == "object" and not _testing.is_live(rt.address_of(obj)):
            kind = "immortal"  # a tagged pointer, a constant string or a shared empty collection
        handle = Handle(type(obj).__name__, kind, rt.address_of(obj))
        cls: Any = type(obj)
        declared = writable_properties(cls, self.ignored_properties) if kind == "object" else []
        self._properties[handle] = {
            each.name: each
            for each in declared
            if each.ownership != "assign" and each.accepts(None)
        }
        self._model.handles.append(handle)
        self._names[handle] = obj
        return handle

    # Birth, and Python's names.

    @rule(targets=(objects, anything), kind=_CHOICES)
    def create(self, kind: int = 0) -> Handle:
        self._kind = kind
        self._warm_up()
        return self.track(self.make())

    @rule(target=anything, action=_DEALLOC_ACTIONS)
    def create_with_dealloc(self, action: str) -> Handle:
        handle = self.track(self._witness())
        self._actions[handle.address] = action
        return handle

    @rule(target=anything, value=st.sampled_from([1, "tag"]))
    def create_tagged(self, value: int | str) -> Handle:
        obj = ns_from_py(value)
        same = (h for h in self._model.handles if h.kind == "immortal" and self._names[h] is obj)
        return next(same, None) or self.track(obj)

    @rule(target=anything, captured=anything)
    def create_block(self, captured: Handle) -> Handle:
        obj = self[captured]

        def function() -> object:
            return obj

        handle = self.track(rt.Block(function), "block")
        handle.captures += [captured] if obj is not None else []
        self._functions[handle] = weakref.ref(function)
        return handle

    @rule(obj=consumes(objects))
    def drop(self, obj: Handle) -> None:
        self._drop(obj)

    def _drop(self, obj: Handle) -> None:
        if obj.kind != "immortal":
            obj.is_named = False
            del self._names[obj]

    @rule(obj=anything)
    def drop_helper(self, obj: Handle) -> None:
        if obj.is_named and (obj.kind == "block" or obj.address in self._actions):
            self._drop(obj)

    @precondition(lambda self: self._is_exact)
    @rule(obj=consumes(objects))
    def release_name(self, obj: Handle) -> None:
        """Gives up the proxy's own reference, and then tries one release too many."""
        if obj.retains or any(obj in block.captures for block in self._alive()):
            self._drop(obj)
            return
        obj.is_named = False
        proxy = self._names.pop(obj)
        proxy.release()
        refusal = rt.OverReleaseError if obj in self._alive() else rt.ZombieError
        try:
            proxy.release()
        except refusal:
            self.saw(f"a release too many raised {refusal.__name__}")
        else:
            raise AssertionError(f"{obj} took a release that Python did not hold")

    # Counts and pools.

    @rule(target=retains, obj=anything, times=_TIMES)
    def retain(self, obj: Handle, times: int = 1) -> tuple[Handle, int]:
        if obj.kind == "immortal" or obj not in self._alive():
            return obj, 0
        self._repeat(obj, "retain", times)
        obj.retains += times
        return obj, times

    @rule(held=consumes(retains))
    def release(self, held: tuple[Handle, int]) -> None:
        obj, times = held
        self._repeat(obj, "release", times)
        obj.retains -= times

    @rule(held=consumes(retains))
    def autorelease(self, held: tuple[Handle, int]) -> None:
        obj, times = held
        self._repeat(obj, "autorelease", times)
        obj.retains -= times
        self._model.pools[-1][obj] += times

    def _repeat(self, handle: Handle, selector: str, times: int) -> None:
        obj = self[handle]
        for _ in range(times):
            rt.send(obj, selector)

    @rule()
    def push_pool(self) -> None:
        self._pools.append(rt.autoreleasepool().__enter__())
        self._model.pools.append(Counter())

    @precondition(lambda self: len(self._pools) > 1)
    @rule(levels=st.integers(1, 2))
    def pop_pool(self, levels: int = 1) -> None:
        self._pop_pools_above(max(len(self._pools) - levels, 1))

    def _pop_pools_above(self, kept: int) -> None:
        if sum(pool.total() for pool in self._model.pools[kept:]) > 505:
            self.saw("a pop crossed a page")
        self._pools[kept].__exit__(None, None, None)
        for address, depth in self._autoreleased_in_dealloc:
            expect(
                depth <= _testing.pool_depth() or not _testing.is_live(address),
                "an object that a dealloc autoreleased outlived its pool",
            )
        del self._pools[kept:], self._model.pools[kept:]

    # Weak variables.

    @rule(target=weak_slots, obj=anything, count=_SLOT_COUNTS, by=_WEAK_SOURCES)
    def make_weak(self, obj: Handle, count: int = 1, by: str = "store") -> list[_Slot]:
        target = self[obj]
        slots = [_Slot(rt.Weak(target), None if target is None else obj) for _ in range(count)]
        if by != "store":
            source = slots[0]
            slots.append(_Slot(rt.Weak(), source.target))
            _specimens.initialize_weak(by, slots[-1].variable, source.variable)
            source.target = None if by == "move" else source.target
        self._slots += slots
        return slots

    @rule(slots=weak_slots, obj=anything, count=_SLOT_COUNTS)
    def store_weak(self, slots: list[_Slot], obj: Handle, count: int = 1) -> None:
        target = self[obj]
        for slot in slots[:count]:
            slot.variable.store(target)
            slot.target = None if target is None else obj

    @rule(slots=consumes(weak_slots))
    def destroy_weak(self, slots: list[_Slot]) -> None:
        self._slots = [slot for slot in self._slots if slot not in slots]
        for slot in slots:
            del slot.variable

    # References between objects.

    @rule(owner=anything, which=_CHOICES, value=anything)
    def set_property(self, owner: Handle, which: int, value: Handle) -> None:
        new = self[value]
        choices = [
            each
            for each in self._properties[owner].values()
            if each.accepts(new) and (each.ownership != "copy" or value.kind != "object")
        ]
        if choices and owner in self._alive():
            chosen = choices[which % len(choices)]
            is_weak = chosen.ownership == "weak"
            if is_weak or not self._would_close_cycle(owner, value):
                rt.send(self[owner], chosen.setter, new)
                places = owner.weak if is_weak else owner.strong
                _store(places, ("property", chosen.name), None if new is None else value)

    @rule(owner=anything, which=_CHOICES)
    def clear_property(self, owner: Handle, which: int) -> None:
        places = sorted(place for place in [*owner.strong, *owner.weak] if place[0] == "property")
        if places and owner in self._alive():
            place = places[which % len(places)]
            rt.send(self[owner], self._properties[owner][place[1]].setter, None)
            _store(owner.weak if place in owner.weak else owner.strong, place, None)

    @rule(owner=anything, key=_KEYS, value=anything, policy=_POLICIES)
    def associate(self, owner: Handle, key: str, value: Handle, policy: str = "RETAIN") -> None:
        if owner not in self._alive() or self._would_close_cycle(owner, value):
            return
        new = self[value]
        policy = "RETAIN" if policy == "COPY" and value.kind == "object" else policy
        constant = getattr(runtime, f"OBJC_ASSOCIATION_{policy}")
        runtime.objc_setAssociatedObject(self[owner], key, new, constant)
        _store(owner.strong, ("association", key), None if new is None else value)

    @rule(owner=anything)
    def remove_associations(self, owner: Handle) -> None:
        self._remove_associations(owner)

    def _remove_associations(self, owner: Handle) -> None:
        if owner not in self._alive():
            return
        obj = self[owner]
        if self._is_exact:
            runtime.objc_removeAssociatedObjects(obj)
        for place in [place for place in owner.strong if place[0] == "association"]:
            if not self._is_exact:  # the class may have associations of its own
                runtime.objc_setAssociatedObject(obj, place[1], None, 0)
            del owner.strong[place]

    def _would_close_cycle(self, owner: Handle, value: Handle) -> bool:
        """A cycle that these rules made on purpose would be nobody's bug."""
        if value not in self._alive():
            return False
        if self._is_exact:
            return owner in self._model.reachable([value])
        edges = [edge for edge in object_graph([value.address]).edges if edge.strength == "strong"]
        reached, size = {value.address}, 0
        while size < len(reached):
            size = len(reached)
            reached |= {edge.target for edge in edges if edge.source in reached}
        return owner.address in reached

    def _in_dealloc(self, dying: Any) -> None:
        address = rt.address_of(dying)
        self._deallocs[address] += 1
        action = self._actions.get(address)
        if action:
            self.saw(f"{action} inside dealloc")
        if action == "load_weak":
            for slot in self._slots:
                if slot.target and slot.target.address == address:
                    expect(slot.variable() is None, "a weak load gave an object in its dealloc")
        elif action == "autorelease":
            spawn = rt.NSObject().autorelease()
            self._autoreleased_in_dealloc.append((rt.address_of(spawn), _testing.pool_depth()))
        elif action:
            getattr(_specimens, action)(dying)

    # Comparing.

    def _alive(self) -> list[Handle]:
        return self._model.alive()

    def _is_really_alive(self, handle: Handle) -> bool:
        if handle.kind == "block":
            return self._functions[handle]() is not None
        return handle.is_named or _testing.is_live(handle.address)

    def _read(self, owner: Handle, place: Place) -> int:
        expect(self._is_really_alive(owner), f"{owner} died while something held it")
        obj = rt.from_address(owner.address)
        if place[0] == "association":
            return rt.address_of(runtime.objc_getAssociatedObject(obj, place[1]))
        with rt.autoreleasepool():
            value = rt.send(obj, self._properties[owner][place[1]].getter)
        return rt.address_of(value) if isinstance(value, rt.ObjCInstance) else 0

    def _still_holds(self, owner: Handle, place: Place) -> bool:
        with rt.autoreleasepool():
            holds = self._read(owner, place) == owner.strong[place].address
        expect(holds or not self._is_exact, f"{owner} has lost its {' '.join(place)}")
        return holds

    def _expect_weak(self, loaded: int, target: Handle | None, what: str) -> None:
        wanted = target.address if target and self._is_really_alive(target) else 0
        expect(loaded == wanted, f"{what} to {target} gives {loaded:#x}, not {wanted:#x}")

    @invariant()
    def check_model(self) -> None:
        self._sandbox.check()
        alive = self._model.reachable(self._model.roots(), self._still_holds)
        for handle, count in self._model.counts(alive).items():
            self._verify_count(handle, count)
            for place, target in handle.weak.items():
                loaded = self._read(handle, place)
                if self._is_exact or (loaded == target.address):
                    self._expect_weak(loaded, target, f"the weak property {place[1]}")
        for slot in self._slots:
            self._verify_slot(slot)
        for handle in self._model.handles:
            is_alive = self._is_really_alive(handle)
            expect(handle in alive or not (is_alive and self._is_exact), f"{handle} should be dead")
            if handle.name == self._witness.__name__:
                deallocs = self._deallocs[handle.address]
                expect(deallocs == (not is_alive), f"{handle} got dealloc {deallocs} times")

    def _verify_count(self, handle: Handle, count: int) -> None:
        expect(self._is_really_alive(handle), f"{handle} died while something held it")
        if handle.kind == "immortal":
            return
        actual = rt.send(rt.from_address(handle.address), "retainCount")
        expect(
            actual == count or (actual > count and not self._is_exact),
            f"{handle} has a retain count of {actual}, but {count} references are held",
        )
        if count > 255:
            self.saw("a count in the side table")

    def _verify_slot(self, slot: _Slot) -> None:
        if slot.target and not self._is_really_alive(slot.target):
            # The variable is read raw, since loading a dangling one could crash.
            held, _ = _testing.native_target(slot.variable) or (0, "")
            self._expect_weak(held, slot.target, "a weak variable")
            slot.target = None
            self.saw("a weak variable was cleared")
        self._expect_weak(rt.address_of(slot.variable()), slot.target, "a weak variable")

    # The end.

    def _make_last_checks(self) -> None:
        self._let_go()
        if self._is_exact:
            self.check_model()
        self._sandbox.check()
        self._slots.clear()
        self._names.clear()
        self._sandbox.close()
        leaked = [o for o in self._sandbox.scope.leaked if rt.address_of(o) not in self._excused]
        raise_for_leaks([obj for obj in leaked if self.is_leak(obj)])

    def _let_go(self) -> None:
        for handle in self._alive():
            self._remove_associations(handle)
        for handle in self._model.handles:
            self._repeat(handle, "release", handle.retains)
            handle.retains = 0
            if handle.is_named:
                self._drop(handle)
        self._pop_pools_above(0)

    def _abandon(self) -> None:
        self._actions.clear()
        for handle in self._model.handles:
            with suppress(rt.ObjCError):  # after a failure, the model may be wrong
                while handle.retains and self._is_really_alive(handle):
                    handle.retains -= 1
                    rt.from_address(handle.address).release()
        for handle, obj in self._names.items():
            if handle.kind == "immortal":  # its associations would stay
                runtime.objc_removeAssociatedObjects(obj)
        self._names.clear()
        self._slots.clear()


def _store(places: dict[Place, Handle], place: Place, value: Handle | None) -> None:
    if value is None:
        places.pop(place, None)
    else:
        places[place] = value
