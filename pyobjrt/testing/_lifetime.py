"""LifetimeMachine: the runtime's retain counts, pools and weak references against a model."""

import weakref
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import repeat, starmap
from typing import Any

from hypothesis.stateful import Bundle, consumes, invariant, precondition, rule

import pyobjrt as rt
from pyobjrt import _testing, address_of, from_address, runtime
from pyobjrt.foundation import ns_from_py
from pyobjrt.testing import _specimens
from pyobjrt.testing._checking import holds_strongly
from pyobjrt.testing._choices import among
from pyobjrt.testing._lifetime_model import NIL, Handle, LifetimeModel, Link
from pyobjrt.testing._machine import ClassMachine, expect
from pyobjrt.testing._properties import Property, object_properties

# Around the limits of the inline count (255, in halves of 128).
_TIMES = among(1, 2, 127, 128, 255, 300, 600)
_PAGE_SLOTS = 505
_INNER_POOLS = among(*[0] * 14, _PAGE_SLOTS - 5, _PAGE_SLOTS)
# Around the four referrers that a weak entry holds inline, and its table's growth.
_SLOT_COUNTS = among(1, 2, 4, 5, 9, 40)
_WEAK_SOURCES = among("store", "copy", "move")
_KEYS = among("a", "b")
_POLICIES = among("RETAIN", "RETAIN_NONATOMIC", "COPY")
_DEALLOC_ACTIONS = among(
    "load_weak", "store_weak", "retain_and_release", "associate", "set_property", "autorelease"
)
_CHOICES = among(*range(12))

_Slots = list[rt.Weak[Any]]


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
    weak_slots: Bundle[_Slots] = Bundle("weak_slots")

    _campaign_steps = 200
    _weights = {
        **dict.fromkeys(["create", "drop", "drop_helper", "release", "autorelease", "pop_pool"], 2),
        **dict.fromkeys(["store_weak", "set_property", "associate"], 2),
    }

    def __init__(self) -> None:
        super().__init__()
        self._is_exact = type(self) is LifetimeMachine
        self._model = LifetimeModel()
        self._names: dict[Handle, Any] = {}
        self._slots: list[_Slots] = []
        self._functions: dict[Handle, weakref.ref[Callable[[], object]]] = {}
        self._properties: dict[Handle, dict[str, Property]] = {}
        self._properties_by_class: dict[Any, dict[str, Property]] = dict(_specimens.PROPERTIES)
        self._actions: dict[int, str] = {}
        self._deallocated: set[int] = set()
        self._autoreleased_in_dealloc: list[tuple[int, int]] = []  # address, number of pools
        self._tagged: dict[int | str, Handle] = {}
        self._made: list[int] = []  # the addresses of objects
        self._kind = 0
        self._pools = [rt.autoreleasepool().__enter__()]
        self._classes: Sequence[Any] = self.classes or _specimens.CLASSES

    # For subclasses.

    def make(self) -> Any:
        """A new object to test. By default, an instance of one of `classes`."""
        return self._classes[self._kind % len(self._classes)]()

    def __getitem__(self, handle: Handle) -> Any:
        """The object, or None if the model has it dead."""
        if handle in self._names:
            return self._names[handle]
        is_there = handle in self._model.counts and self._is_alive(handle)
        return from_address(handle.address) if is_there else None

    def track(self, obj: Any, kind: str = "object") -> Handle:
        """Adds an object to the model, for a rule whose target is `objects`."""
        if not isinstance(obj, rt.ObjCInstance):
            raise TypeError(f"expected an Objective-C object, not {type(obj).__name__}")
        address = address_of(obj)
        if kind == "object" and not _testing.is_live(address):
            kind = "immortal"  # a tagged pointer, a constant string or a shared empty collection
        handle = Handle(type(obj).__name__, kind, address)
        self._model.use_proxy(handle)
        self._names[handle] = obj
        cls: Any = type(obj)
        if kind == "object":
            if cls not in self._properties_by_class:
                self._properties_by_class[cls] = object_properties(cls, self.ignored_properties)
            self._properties[handle] = self._properties_by_class[cls]
            self._made.append(address)
        if cls is _specimens.FuzzedWitness:
            _specimens.on_dealloc[address] = self._in_dealloc
        return handle

    # Birth, and Python's names.

    @rule(targets=(objects, anything), kind=_CHOICES)
    def create(self, kind: int = 0) -> Handle:
        self._kind = kind
        return self.track(self.make())

    @rule(target=anything, action=_DEALLOC_ACTIONS)
    def create_with_dealloc(self, action: str) -> Handle:
        handle = self.track(_specimens.FuzzedWitness())
        self._actions[handle.address] = action
        return handle

    @rule(target=anything, value=among(1, "tag"))
    def create_tagged(self, value: int | str) -> Handle:
        if value not in self._tagged:
            self._tagged[value] = self.track(ns_from_py(value))
        return self._tagged[value]

    @rule(target=anything, captured=anything)
    def create_block(self, captured: Handle) -> Handle:
        self._verify_deaths()  # a dead block's address may be used again
        obj = self[captured]

        def function() -> object:
            return obj

        handle = self.track(rt.Block(function), "block")
        if obj is not None:
            handle.captured = captured
            self._model.use_proxy(captured)
        self._functions[handle] = weakref.ref(function)
        return handle

    @rule(obj=consumes(objects))
    def drop(self, obj: Handle) -> None:
        self._drop(obj)

    def _drop(self, obj: Handle) -> None:
        if obj.kind != "immortal":
            self._model.drop_proxy(obj)
            del self._names[obj]

    @rule(obj=anything)
    def drop_helper(self, obj: Handle) -> None:
        if obj in self._names and (obj.kind == "block" or obj.address in self._actions):
            self._drop(obj)

    @precondition(lambda self: self._is_exact)
    @rule(obj=consumes(objects))
    def release_name(self, obj: Handle) -> None:
        """Gives up the proxy's own reference, and then tries one release too many."""
        if obj.retains or obj.proxy_users > 1:
            self._drop(obj)
            return
        self._model.drop_proxy(obj)
        proxy = self._names.pop(obj)
        proxy.release()
        refusal = rt.OverReleaseError if self._is_alive(obj) else rt.ZombieError
        try:
            proxy.release()
        except refusal:
            self.saw(f"a release too many raised {refusal.__name__}")
        else:
            raise AssertionError(f"{obj} took a release that Python did not hold")

    # Counts and pools.

    @rule(target=retains, obj=anything, times=_TIMES)
    def retain(self, obj: Handle, times: int = 1) -> tuple[Handle, int]:
        if obj not in self._model.counts:
            return obj, 0
        self._repeat(obj, "retain", times)
        obj.retains += times
        self._model.hold(obj, times)
        if self._model.counts[obj] > 255:
            self.saw("a count in the side table")
        return obj, times

    @rule(held=consumes(retains))
    def release(self, held: tuple[Handle, int]) -> None:
        self._release(*held)

    def _release(self, obj: Handle, times: int) -> None:
        self._repeat(obj, "release", times)
        obj.retains -= times
        self._model.let_go(obj, times)

    @rule(held=consumes(retains))
    def autorelease(self, held: tuple[Handle, int]) -> None:
        obj, times = held
        self._repeat(obj, "autorelease", times)
        obj.retains -= times
        self._model.pools[-1][obj] += times

    def _repeat(self, handle: Handle, selector: str, times: int) -> None:
        if times:
            deque(starmap(getattr(self[handle], selector), repeat((), times)), maxlen=0)

    @rule(inner=_INNER_POOLS)
    def push_pool(self, inner: int = 0) -> None:
        """The inner ones fill pages, as the repeated autoreleases of one object do not."""
        self._pools.append(rt.autoreleasepool().__enter__())
        self._model.pools.append(defaultdict(int))
        for _ in range(inner):
            runtime.objc_autoreleasePoolPush()

    @precondition(lambda self: len(self._pools) > 1)
    @rule(levels=among(1, 2))
    def pop_pool(self, levels: int = 1) -> None:
        self._pop_pools_above(max(len(self._pools) - levels, 1))

    def _pop_pools_above(self, kept: int) -> None:
        self._model.pop_pools_above(kept)
        depth_before = _testing.pool_depth()
        self._pools[kept].__exit__(None, None, None)
        if depth_before - _testing.pool_depth() > _PAGE_SLOTS:
            self.saw("a pop crossed a page")
        for address, depth in self._autoreleased_in_dealloc:
            expect(
                depth <= _testing.pool_depth() or not _testing.is_live(address),
                "an object that a dealloc autoreleased outlived its pool",
            )
        del self._pools[kept:]

    # Weak variables.

    @rule(target=weak_slots, obj=anything, count=_SLOT_COUNTS, by=_WEAK_SOURCES)
    def make_weak(self, obj: Handle, count: int = 1, by: str = "store") -> _Slots:
        target, variables = self[obj], self._model.variables
        slots = [*map(rt.Weak, repeat(target, count))]
        variables.update(zip(slots, repeat(address_of(target))))
        if by != "store":
            slots.append(rt.Weak())
            _specimens.initialize_weak(by, slots[-1], slots[0])
            variables[slots[-1]] = variables[slots[0]]
            if by == "move":
                variables[slots[0]] = 0
        self._slots.append(slots)
        return slots

    @rule(slots=weak_slots, obj=anything, count=_SLOT_COUNTS)
    def store_weak(self, slots: _Slots, obj: Handle, count: int = 1) -> None:
        target = self[obj]
        for variable in slots[:count]:
            variable.store(target)
        self._model.variables.update(zip(slots[:count], repeat(address_of(target))))

    @rule(slots=consumes(weak_slots))
    def destroy_weak(self, slots: _Slots) -> None:
        while slots:
            del self._model.variables[slots.pop()]

    # References between objects.

    @rule(owner=anything, which=_CHOICES, value=anything)
    def set_property(self, owner: Handle, which: int, value: Handle) -> None:
        if owner not in self._properties or (obj := self[owner]) is None:
            return
        new = self[value]
        choices = [
            each
            for each in self._properties[owner].values()
            if each.accepts(new) and (each.ownership != "copy" or value.kind != "object")
        ]
        if choices:
            chosen, target = choices[which % len(choices)], NIL if new is None else value
            is_weak, place = chosen.ownership == "weak", ("property", chosen.name)
            if is_weak or not self._would_close_cycle(owner, target):
                rt.send(obj, chosen.setter, new)
                link = Link(owner.address, chosen.getter, False, owner, place, target, is_weak)
                self._model.link(link)

    @rule(owner=anything, which=_CHOICES)
    def clear_property(self, owner: Handle, which: int) -> None:
        if links := [link for link in owner.links.values() if not link.is_association]:
            link = links[which % len(links)]
            rt.send(self[owner], self._properties[owner][link.place[1]].setter, None)
            self._model.unlink(link)

    @rule(owner=anything, key=_KEYS, value=anything, policy=_POLICIES)
    def associate(self, owner: Handle, key: str, value: Handle, policy: str = "RETAIN") -> None:
        obj, new = self[owner], self[value]
        target = NIL if new is None else value
        if obj is None or self._would_close_cycle(owner, target):
            return
        policy = "RETAIN" if policy == "COPY" and value.kind == "object" else policy
        constant = getattr(runtime, f"OBJC_ASSOCIATION_{policy}")
        runtime.objc_setAssociatedObject(obj, key, new, constant)
        self._model.link(Link(owner.address, key, True, owner, ("association", key), target))

    @rule(owner=anything)
    def remove_associations(self, owner: Handle) -> None:
        self._remove_associations(owner)

    def _remove_associations(self, owner: Handle) -> None:
        if (obj := self[owner]) is None:
            return
        if self._is_exact:
            runtime.objc_removeAssociatedObjects(obj)
        for link in [link for link in owner.links.values() if link.is_association]:
            if not self._is_exact:  # the class may have associations of its own
                runtime.objc_setAssociatedObject(obj, link.getter_or_key, None, 0)
            self._model.unlink(link)

    def _would_close_cycle(self, owner: Handle, value: Handle) -> bool:
        """A cycle that these rules made on purpose would be nobody's bug."""
        if value.leads_to(owner):
            return True
        return not (self._is_exact or value is NIL) and holds_strongly(value.address, owner.address)

    def _in_dealloc(self, dying: Any) -> None:
        address = address_of(dying)
        expect(address not in self._deallocated, "an object got dealloc twice")
        self._deallocated.add(address)
        action = self._actions.get(address)
        if action:
            self.saw(f"{action} inside dealloc")
        if action == "load_weak":
            for variable, target in self._model.variables.items():
                if target == address:
                    expect(variable() is None, "a weak load gave an object in its dealloc")
        elif action in ("store_weak", "retain_and_release"):
            getattr(_specimens, action)(dying)
        elif action:
            spawn = rt.NSObject()
            self._made.append(address_of(spawn))
            if action == "autorelease":
                spawn.autorelease()
                self._autoreleased_in_dealloc.append((self._made[-1], _testing.pool_depth()))
            else:
                getattr(_specimens, action)(dying, spawn)

    # Comparing.

    def _is_alive(self, handle: Handle) -> bool:
        """In fact, whatever the model says. Zombies keep an object's address from being reused."""
        if handle.kind == "block":
            return self._functions[handle]() is not None
        return handle in self._names or _testing.is_live(handle.address)

    @invariant()
    def check_model(self) -> None:
        self._check_runtime()
        model = self._model
        if model.unheld:
            self._verify_deaths()
        if model.links and (changed := _testing.compare_links(model.links)):
            self._forget_changed_links(changed)
        for handle, found in _testing.compare_counts(model.counts):
            self._verify_count(handle, found)
        for variable, found in _testing.compare_weak(model.variables):
            wanted = model.variables[variable]
            raise AssertionError(f"a weak variable gives {found:#x}, not {wanted:#x}")

    def _verify_deaths(self) -> None:
        for handle in self._model.unheld.copy():
            if self._is_alive(handle):
                expect(not self._is_exact, f"{handle} should be dead")
                continue
            if self._model.note_death(handle):
                self.saw("a weak variable was cleared")
            if handle.address in _specimens.on_dealloc and handle.address not in self._deallocated:
                raise AssertionError(f"{handle} died with no dealloc")

    def _forget_changed_links(self, changed: list[tuple[Link, int]]) -> None:
        """A user's code may have changed them."""
        model = self._model
        for link, found in changed:
            if link in model.links:
                wanted, what = model.links[link], f"the {' '.join(link.place)} of {link.owner}"
                is_dangling = not wanted and found == link.target.address
                if self._is_exact or is_dangling:
                    raise AssertionError(f"{what} gives {found:#x}, not {wanted:#x}")
                model.unlink(link)
        self._verify_deaths()

    def _verify_count(self, handle: Handle, found: int) -> None:
        expect(found, f"{handle} died while something held it")
        held = self._model.counts[handle]
        expect(
            found > held and not self._is_exact,
            f"{handle} has a retain count of {found}, but {held} references are held",
        )

    # The end.

    def _make_last_checks(self) -> None:
        self._let_go()
        self._unchecked_steps = self._steps_between_checks
        if self._is_exact:
            self.check_model()
        else:
            self._sandbox.check()
        self._clear()
        self._close_and_find_leaks()
        if self._is_exact:  # a long campaign would fill memory with them
            for address in self._made:
                _testing.free_zombie(address)

    def _let_go(self) -> None:
        for owner in dict.fromkeys(link.owner for link in self._model.links if link.is_association):
            self._remove_associations(owner)
        for handle in [each for each in self._model.counts if each.retains]:
            self._release(handle, handle.retains)
        for handle in [*self._names]:
            self._drop(handle)
        self._pop_pools_above(0)

    def _abandon(self) -> None:
        for address in self._made:
            _specimens.on_dealloc.pop(address, None)
        for handle in self._model.counts:
            with suppress(rt.ObjCError):  # after a failure, the model may be wrong
                while handle.retains and self._is_alive(handle):
                    handle.retains -= 1
                    from_address(handle.address).release()
        for handle in self._names:
            if handle.kind == "immortal":  # its associations would stay
                runtime.objc_removeAssociatedObjects(self[handle])
        self._clear()

    def _clear(self) -> None:
        self._names.clear()
        for slots in self._slots:
            slots.clear()
        self._model.variables.clear()
