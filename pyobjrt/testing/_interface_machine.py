"""What the machines that `machine_for` makes have in common: all but their methods' rules."""

import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ClassVar

from hypothesis.stateful import Bundle, consumes, invariant, precondition, rule

import pyobjrt as rt
from pyobjrt import _core, _testing, address_of, runtime
from pyobjrt.compiling.declarations import INIT_FAMILY
from pyobjrt.foundation import ns_from_py
from pyobjrt.foundation.dispatch import dispatch_queue_create
from pyobjrt.fuzzing.catalog_file import types_of
from pyobjrt.fuzzing.recipes import Call, Form, Recipe
from pyobjrt.testing._arguments import Described, handles_in
from pyobjrt.testing._checking import LeakError, holds_strongly, raise_for_leaks, zombies
from pyobjrt.testing._choices import Variable, among
from pyobjrt.testing._declared import Declared
from pyobjrt.testing._lifetime_model import Handle
from pyobjrt.testing._machine import ClassMachine
from pyobjrt.testing._programs import Rejected

NSDate, NSRunLoop = rt.ObjCClass("NSDate"), rt.ObjCClass("NSRunLoop")
FINDINGS = (rt.ZombieError, rt.OverReleaseError, rt.RuntimeFault, rt.InvariantError)
BRIEFLY = 0.005  # seconds


@contextmanager
def _rejecting() -> Iterator[None]:
    try:
        yield
    except (Rejected, *FINDINGS):
        raise
    except Exception as error:
        raise Rejected(f"{type(error).__name__}: {error}") from error


class InterfaceMachine(ClassMachine):
    objects: Bundle[Handle] = Bundle("objects")  # of the classes under test
    others: Bundle[Handle] = Bundle("others")  # any other results that can serve as arguments

    left_out: ClassVar[Mapping[str, str]]  # why each of these methods has no rule
    patience: ClassVar[float] = 0.25  # the seconds that queued and delayed work may take

    _declared: ClassVar[Declared]
    _bundles_by_class: ClassVar[Mapping[str, Bundle[Handle]]]
    _stand_in_classes: ClassVar[dict[tuple[str, ...], Any]]
    _has_callbacks: ClassVar[bool]

    def __init__(self) -> None:
        super().__init__()
        self._objects: dict[Handle, Any] = {}
        self._helpers: list[Any] = []  # made as arguments, and perhaps held only weakly
        self._unretained: list[Any] = []  # their holders declare that the caller keeps them alive
        self._defers = False
        self._deferred: Callable[[], object] | None = None
        self._deferred_error: Exception | None = None
        self._thread = threading.current_thread()
        # Waiting cannot tell this example's work from a long delay that an earlier one left.
        self._patience = (
            min(self.patience, BRIEFLY) if _testing.has_pending_work() else self.patience
        )
        self._pool = rt.autoreleasepool().__enter__()

    # For subclasses.

    @classmethod
    def objects_of(cls, subject: rt.ObjCClass) -> Bundle[Handle]:
        """The bundle of that class's instances, which its methods' rules draw from."""
        if getattr(subject, "__name__", None) not in cls._bundles_by_class:
            raise ValueError(
                f"this machine tests {', '.join(cls._bundles_by_class)}, not {subject!r}"
            )
        return cls._bundles_by_class[subject.__name__]

    def __getitem__(self, handle: Handle) -> Any:
        """The object, or None if the machine has dropped it."""
        return self._objects.get(handle)

    def instances(self, cls: rt.ObjCClass) -> list[Any]:
        """Those that the machine holds now."""
        return [obj for obj in self._objects.values() if issubclass(type(obj), cls)]

    def track(self, obj: Any) -> Handle:
        """A handle for an object that your rule made. The machine keeps it until it drops it."""
        if not isinstance(obj, rt.ObjCInstance):
            raise TypeError(f"expected an Objective-C object, not {type(obj).__name__}")
        handle = Handle(type(obj).__name__, "object", address_of(obj))
        self._objects[handle] = obj
        return handle

    # Descriptions of arguments, as scripts spell them.

    def made(self, cls: str, selector: str, *arguments: object) -> Described:
        """An object from an initializer or a factory."""
        return Described("made", (cls, selector, *arguments))

    def block(self, result: object = None) -> Described:
        return Described("block", (result,))

    def stand_in(self, *protocols_and_results: str | dict[str, object]) -> Described:
        """An object that adopts the protocols. A last argument has its methods' results."""
        return Described("stand_in", protocols_and_results)

    def class_named(self, name: str) -> Described:
        return Described("class_named", (name,))

    def protocol_named(self, name: str) -> Described:
        return Described("protocol_named", (name,))

    def out(self) -> Described:
        return Described("out")

    def queue(self) -> Described:
        return Described("queue")

    def _make(self, value: Any) -> Any:
        if isinstance(value, list):
            return [*map(self._make, value)]
        if isinstance(value, dict):
            return {self._make(key): self._make(each) for key, each in value.items()}
        match value:
            case Handle():
                made = self[value]
            case Described("made", (cls, selector, *arguments)):
                made = self._send(cls, selector, [*map(self._make, arguments)])
                self._helpers.append(made)
            case Described("block", result):
                made = _block(weakref.ref(self), result[0] if result else None)
            case Described("stand_in", parts):
                made = self._stand_in_class(tuple(p for p in parts if isinstance(p, str)))()
                made.machine = weakref.ref(self)
                made.results = parts[-1] if parts and isinstance(parts[-1], dict) else {}
                self._helpers.append(made)
            case Described("class_named", (name,)):
                made = self._declared.class_named(name)
            case Described("protocol_named", (name,)):
                made = runtime.objc_getProtocol(name)
            case Described(name):
                made = rt.Ref() if name == "out" else dispatch_queue_create("caller")
            case _:
                return value
        if made is None:
            raise Rejected("an argument that may not be nil is nil")
        return made

    @classmethod
    def _stand_in_class(cls, protocols: tuple[str, ...]) -> Any:
        if protocols not in cls._stand_in_classes:
            recipe = cls._declared.catalog.recipes[Form.STAND_IN, protocols]
            cls._stand_in_classes[protocols] = _core.call_outside_scopes(_define_stand_in, recipe)
        return cls._stand_in_classes[protocols]

    def _variables_that_fit(self, recipe: Recipe) -> list[Variable]:
        bundles: dict[str, list[Any]] = self.bundles
        variables = [*bundles["others"], *bundles["objects"]]
        classes = [type(self[self.names_to_values[each.name]]) for each in variables]
        fits = {cls: self._declared.fits(cls, recipe) for cls in set(classes)}
        return [each for each, cls in zip(variables, classes, strict=True) if fits[cls]]

    # Calls.

    def _send(self, receiver: Any, selector: str, arguments: Sequence[Any]) -> Any:
        """A receiver that is a name is a class, whose new instance gets any initializer."""
        if isinstance(receiver, str):
            receiver = self._declared.class_named(receiver)
            if selector == "init":
                return receiver(*arguments)
            if INIT_FAMILY.match(selector):
                receiver = rt.send(receiver, "alloc")
        return rt.send(receiver, selector, *arguments)

    def _call(self, call: Call, receiver: Handle | str, values: Sequence[Any]) -> Any:
        assert call.entry
        if not call.entry.method.is_initializer:
            self._refuse_own_cycle([*handles_in(receiver)], [*handles_in(values)])
        with _rejecting():
            target = receiver if isinstance(receiver, str) else self._make(receiver)
            arguments = [*map(self._make, values)]
            if call.kept_parameters:
                arguments = [None if each is None else ns_from_py(each) for each in arguments]
                self._unretained += arguments
            result = self._send(target, call.entry.method.selector, arguments)
        self._raise_deferred_error()
        return result

    def _refuse_own_cycle(self, receivers: list[Handle], passed: list[Handle]) -> None:
        """A cycle that the caller closes would be nobody's bug."""
        classes = self._declared.interfaces.classes.values()
        is_exact = all(each.has_arc for each in classes)  # or any ivar may be strong
        for index, holder in enumerate(passed):
            for held in (*receivers, *passed[:index], *passed[index + 1 :]):
                if holds_strongly(holder.address, held.address, or_might=not is_exact):
                    raise Rejected(f"{holder} holds {held}")

    def _now_or_in_a_callback(self, work: Callable[[], object]) -> object:
        if not self._defers:
            return work()
        self._defers, self._deferred = False, work
        return None

    def _answer(self, result: object) -> Any:
        """What a block or a stand-in does when it is called."""
        try:
            if self._deferred and threading.current_thread() is self._thread:
                work, self._deferred = self._deferred, None
                self.saw("a callback called back in")
                work()
        except Exception as error:  # it is not for the caller to catch
            self._deferred_error = error
        return self._make(result)

    def _raise_deferred_error(self) -> None:
        error, self._deferred_error = self._deferred_error, None
        if error:
            raise error

    # The rules between calls.

    @rule(obj=consumes(objects))
    def drop(self, obj: Handle) -> None:
        for bundle in self.bundles.values():
            bundle[:] = [each for each in bundle if self.names_to_values[each.name] is not obj]
        self._now_or_in_a_callback(partial(self._let_go, obj))

    def _let_go(self, obj: Handle) -> None:
        del self._objects[obj]

    @rule(obj=consumes(others))
    def drop_other(self, obj: Handle) -> None:
        self._let_go(obj)

    @precondition(lambda self: self._helpers)
    @rule()
    def drop_arguments(self) -> None:
        """Lets go of the delegates and other objects that were made for earlier calls."""
        self._helpers.clear()

    @precondition(lambda self: self._has_callbacks and not (self._defers or self._deferred))
    @rule()
    def save_next_call_for_a_callback(self) -> None:
        """The next call or drop happens when one of the machine's blocks or stand-ins is called."""
        self._defers = True

    @rule()
    def pop_pool(self) -> None:
        try:
            self._pool.__exit__(None, None, None)
        finally:
            self._pool = rt.autoreleasepool().__enter__()

    @rule(waits=among(*[False] * 7, True))
    def run_queues(self, waits: bool = False) -> None:
        """Runs the main queue and timers, while other queues finish or delayed work arrives."""
        deadline = time.monotonic() + (self._patience if waits else BRIEFLY)
        while True:
            with _rejecting(), rt.autoreleasepool():
                rt.send(
                    rt.send(NSRunLoop, "currentRunLoop"), "runUntilDate:", rt.send(NSDate, "now")
                )
            self._raise_deferred_error()
            if not _testing.has_pending_work() or time.monotonic() > deadline:
                return
            time.sleep(BRIEFLY / 25)

    @invariant()
    def check_runtime(self) -> None:
        self._check_runtime()

    # The end.

    def _make_last_checks(self) -> None:
        self._deferred = None
        self._objects.clear()
        self._helpers.clear()
        self.pop_pool()
        self.run_queues(waits=True)
        self._unretained.clear()
        self._helpers.clear()  # callbacks may have made more
        self.pop_pool()
        self._sandbox.check()
        self._close_and_find_leaks()

    def _close_and_find_leaks(self) -> None:
        """What a worker is using just now looks like a missing release, so that gets time."""
        try:
            return super()._close_and_find_leaks()
        except LeakError as error:
            if not (addresses := error._addresses) or not _testing.has_pending_work():
                raise
        with zombies():  # so that no address is used again
            self._sandbox.scope.leaked = []
            self._patience = self.patience
            self.run_queues(waits=True)
            raise_for_leaks([*map(rt.from_address, filter(_testing.is_live, addresses))])

    def _abandon(self) -> None:
        """What is still queued must not fail in some later example."""
        self._deferred = None
        if self._sandbox.is_open:
            self._objects.clear()
            self._helpers.clear()
            deadline = time.monotonic() + self._patience
            while True:
                with suppress(Rejected, *FINDINGS):
                    self.pop_pool()
                with suppress(Rejected, *FINDINGS):
                    self.run_queues()
                if not _testing.has_pending_work() or time.monotonic() > deadline:
                    break
        self._unretained.clear()


def _block(machine: "weakref.ref[InterfaceMachine]", result: object) -> Callable[..., Any]:
    """Like a stand-in, it holds no object, so that no cycle goes through it."""

    def block(*arguments: object) -> object:
        return alive._answer(result) if (alive := machine()) else None

    return block


def _define_stand_in(recipe: Recipe) -> Any:
    def declare(selector: str, encoding: str) -> Any:
        def answer(self: Any, *arguments: object) -> object:
            return _block(self.machine, self.results.get(selector))()

        return rt.objc_method(answer, selector=selector, encoding=encoding)

    entries = [(call.entry.method.selector, types_of(call)) for call in recipe.calls if call.entry]
    body = {f"answer{index}": declare(*entry) for index, entry in enumerate(entries)}
    protocols = filter(None, map(runtime.objc_getProtocol, recipe.type.protocols))
    return rt.ObjCClass(recipe.type.name, (rt.NSObject,), body, protocols=[*protocols])
