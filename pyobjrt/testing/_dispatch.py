"""DispatchMachine: the runtime's method lookup, through its caches, against a model."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from types import new_class
from typing import Any

from hypothesis.stateful import Bundle, consumes, initialize, invariant, multiple, rule

import pyobjrt as rt
from pyobjrt import _testing, runtime
from pyobjrt.foundation import observe
from pyobjrt.testing._choices import among, some_of
from pyobjrt.testing._dispatch_model import ModelClass, ModelObject
from pyobjrt.testing._machine import ClassMachine, expect
from pyobjrt.testing._properties import Property, writable_properties

# Few, so that they often meet; enough to make a cache grow.
_INSTANCE_SELECTORS = ["alpha", "beta", "gamma", "delta"]
_CLASS_SELECTORS = ["+omega", "+psi"]
_SELECTORS = among(*_INSTANCE_SELECTORS, *_CLASS_SELECTORS)
_SELECTOR_LISTS = some_of(*_INSTANCE_SELECTORS, *_CLASS_SELECTORS)
_ENCODING = "@@:"


@dataclass(eq=False)
class _Observation:
    owner: ModelObject
    watched: Property
    values: list[Any] = field(default_factory=list)  # reported since the last change
    observing: ExitStack = field(default_factory=ExitStack)


class DispatchMachine(ClassMachine):
    """Fuzzes hierarchies, categories, swizzles, resolution, forwarding, isa changes and observers.

    After each step it sends every selector to every object and class, so caches are always warm.
    To test your own classes, subclass it and set `classes` or override `make`: hierarchies then
    grow below them, and their integer properties are observed. Your rules draw handles from the
    bundles `objects` and `types`, and `self[handle]` is the object or class.
    """

    types: Bundle[ModelClass] = Bundle("types")
    objects: Bundle[ModelObject] = Bundle("objects")
    observations: Bundle[_Observation] = Bundle("observations")

    def __init__(self) -> None:
        super().__init__()
        self._real: dict[Any, Any] = {}
        self._roots: dict[rt.ObjCClass, ModelClass] = {}
        self._types: list[ModelClass] = []
        self._objects: list[ModelObject] = []
        self._observations: list[_Observation] = []
        self._answers = itertools.count(1)
        self._base = self.classes[0] if self.classes else _define_base()

    def make(self) -> Any:
        """A new object, whose class the machine then changes to a subclass of its own making."""
        return self._base()

    def __getitem__(self, handle: ModelClass | ModelObject) -> Any:
        return self._real[handle]

    # Classes.

    @initialize(target=types)
    def define_roots(self) -> Any:
        bases: Sequence[Any] = self.classes or [type(self.make())]
        return multiple(*map(self._root_for, bases))

    def _root_for(self, base: Any) -> ModelClass:
        if base not in self._roots:
            hooks = _define_hooks(base, self._resolve, self._forwarding_target)
            self._roots[base] = self._define(None, hooks, {})
        return self._roots[base]

    def _define(self, parent: ModelClass | None, base: Any, body: dict[str, Any]) -> ModelClass:
        cls = ModelClass(f"Fuzzed{len(self._types)}", parent)
        self._real[cls] = rt.ObjCClass(cls.name, (base,), body)
        self._types.append(cls)
        return cls

    @rule(target=types, parent=types, methods=_SELECTOR_LISTS, resolves=_SELECTOR_LISTS)
    def define_class(
        self, parent: ModelClass, methods: list[str], resolves: list[str]
    ) -> ModelClass:
        answers = self._new_answers(methods)
        cls = self._define(parent, self[parent], _class_body(answers))
        cls.attach(answers)
        cls.resolvable = self._new_answers(resolves)
        return cls

    @rule(cls=types, name=among("First", "Second"), methods=_SELECTOR_LISTS)
    def define_category(self, cls: ModelClass, name: str, methods: list[str]) -> None:
        answers = self._new_answers(methods)
        body = _class_body(answers)
        new_class(name, (rt.Category,), {"of": self[cls]}, lambda space: space.update(body))
        if any(category == name for category, _ in cls.lists):
            self.saw("a category was replaced")
        cls.attach(answers, name)

    @rule(cls=types, parent=types)
    def set_superclass(self, cls: ModelClass, parent: ModelClass) -> None:
        if cls.root is parent.root and cls not in parent.lineage():
            runtime.class_setSuperclass(self[cls], self[parent])
            cls.superclass = parent

    @rule(cls=types)
    def flush_caches(self, cls: ModelClass) -> None:
        runtime._objc_flush_caches(self[cls])

    # Methods.

    def _new_answers(self, names: list[str]) -> dict[str, int]:
        return {name: next(self._answers) for name in names}

    def _side(self, cls: ModelClass, name: str) -> tuple[Any, str]:
        real = self[cls]
        return runtime.object_getClass(real) if name[0] == "+" else real, name.lstrip("+")

    def _method(self, cls: ModelClass, name: str) -> Any:
        return runtime.class_getInstanceMethod(*self._side(cls, name))

    @rule(cls=types, selector=_SELECTORS)
    def add_method(self, cls: ModelClass, selector: str) -> None:
        answer = next(self._answers)
        added = runtime.class_addMethod(*self._side(cls, selector), _imp(answer), _ENCODING)
        expect(added == (not cls.own(selector)), f"class_addMethod gave {added}")
        if added:
            cls.attach({selector: answer})

    @rule(cls=types, selector=_SELECTORS)
    def replace_method(self, cls: ModelClass, selector: str) -> None:
        answer = next(self._answers)
        runtime.class_replaceMethod(*self._side(cls, selector), _imp(answer), _ENCODING)
        if method := cls.own(selector):
            method.answer = answer
        else:
            cls.attach({selector: answer})

    @rule(cls=types, selector=_SELECTORS)
    def set_implementation(self, cls: ModelClass, selector: str) -> None:
        if method := cls.find(selector):
            method.answer = next(self._answers)
            runtime.method_setImplementation(self._method(cls, selector), _imp(method.answer))

    @rule(cls=types, selector=_SELECTORS, other=types, other_selector=_SELECTORS)
    def exchange(
        self, cls: ModelClass, selector: str, other: ModelClass, other_selector: str
    ) -> None:
        a, b = cls.find(selector), other.find(other_selector)
        if a and b:
            runtime.method_exchangeImplementations(
                self._method(cls, selector), self._method(other, other_selector)
            )
            a.answer, b.answer = b.answer, a.answer

    @rule(cls=types, a=_SELECTORS, b=_SELECTORS)
    def swizzle(self, cls: ModelClass, a: str, b: str) -> None:
        one, other = cls.find(a), cls.find(b)
        if one and other and (a[0] == "+") == (b[0] == "+"):
            rt.swizzle(self[cls], a, b)
            for name, answer in {a: other.answer, b: one.answer}.items():
                if method := cls.own(name):
                    method.answer = answer
                else:
                    cls.attach({name: answer})
                    self.saw("an inherited method was swizzled")

    def _resolve(self, real: Any, name: str) -> bool:
        """The runtime may ask an observed object's subclass, which the model does not have."""
        known = {self[cls]: cls for cls in self._types}
        while real is not None and real not in known:
            real = runtime.class_getSuperclass(real)
        resolver = known[real].resolver_for(name) if real else None
        if resolver:
            imp = _imp(resolver.resolvable[name])
            runtime.class_addMethod(*self._side(resolver, name), imp, _ENCODING)
            self.saw("a method was resolved")
        return bool(resolver)

    # Objects.

    @rule(target=objects, cls=types)
    def instantiate(self, cls: ModelClass) -> ModelObject:
        self._base = next(base for base, root in self._roots.items() if root is cls.root)
        real = self.make()
        if type(real) is not self._base:
            cls = self._root_for(type(real))
        runtime.object_setClass(real, self[cls])
        obj = ModelObject(len(self._objects), cls)
        self._real[obj] = real
        self._objects.append(obj)
        return obj

    @rule(obj=objects, cls=types)
    def set_class(self, obj: ModelObject, cls: ModelClass) -> None:
        if cls.root is obj.cls.root and not any(each.owner is obj for each in self._observations):
            runtime.object_setClass(self[obj], self[cls])
            obj.cls = cls

    @rule(obj=objects, to=objects)
    def forward(self, obj: ModelObject, to: ModelObject) -> None:
        obj.forwards_to = None if obj in to.forwarding_chain() else to

    def _forwarding_target(self, real: Any) -> Any:
        target = next((obj.forwards_to for obj in self._objects if self[obj] is real), None)
        if target:
            self.saw("a message was forwarded")
        return self[target] if target else None

    # Observers.

    def _observable(self, obj: ModelObject) -> list[Property]:
        declared = writable_properties(self[obj.cls], self.ignored_properties)
        return [each for each in declared if each.encoding in tuple("sSiIlLqQ")]

    @rule(target=observations, obj=objects, which=among(*range(4)))
    def observe(self, obj: ModelObject, which: int = 0) -> Any:
        if not (choices := self._observable(obj)):
            return multiple()
        new = _Observation(obj, choices[which % len(choices)])
        observing = observe(self[obj], new.watched.name, lambda it: new.values.append(it.new))
        new.observing.enter_context(observing)
        self._observations.append(new)
        return new

    @rule(observation=consumes(observations))
    def stop_observing(self, observation: _Observation) -> None:
        self._observations.remove(observation)
        observation.observing.close()

    @rule(obj=objects, which=among(*range(4)), value=among(*range(10)))
    def set_value(self, obj: ModelObject, which: int, value: int) -> None:
        if not (choices := self._observable(obj)):
            return
        changed = choices[which % len(choices)]
        for each in self._observations:
            each.values.clear()
        old = rt.send(self[obj], changed.getter)
        rt.send(self[obj], changed.setter, value)
        new = rt.send(self[obj], changed.getter)
        for each in self._observations:
            owner, watched, values = each.owner, each.watched, each.values
            wanted = [new] if (owner, watched) == (obj, changed) else []
            # A class of the user's may notify more often, and need not when nothing changes.
            passes = not wanted or old == new or values[-1:] == wanted
            expect(
                values == wanted or (passes and type(self) is not DispatchMachine),
                f"an observer of {watched.name} on {owner} saw {values}, not {wanted}",
            )
            if wanted:
                self.saw("an observer was notified")

    # Comparing.

    @invariant()
    def check_model(self) -> None:
        self._sandbox.check()
        for obj in self._objects:
            real = self[obj]
            expect(rt.send(real, "class") is self[obj.cls], f"{obj} names another class")
            for name in _INSTANCE_SELECTORS:
                _expect_answers(real, name, obj.answer(name), obj)
                if method := obj.cls.superclass and obj.cls.superclass.find(name):
                    found = rt.send_super(self[obj.cls], real, name)
                    expect(found == method.answer, f"[super {name}] in {obj} gives {found}")
        for cls, name in itertools.product(self._types, _CLASS_SELECTORS):
            method = cls.find_or_resolve(name)
            _expect_answers(self[cls], name[1:], method.answer if method else None, cls)

    def _abandon(self) -> None:
        while self._observations:
            self._observations.pop().observing.close()
        for obj in self._objects:
            del self._real[obj]
        self._objects.clear()


def _expect_answers(receiver: Any, selector: str, wanted: int | None, handle: object) -> None:
    """The bridge reads the cache from C, and compiled code from assembly."""
    for send in (rt.send, _testing.send_natively):
        try:
            found = send(receiver, selector)
        except rt.UnrecognizedSelector:
            found = None
        expect(found == wanted, f"{handle} answers {selector} with {found}, not {wanted}")


def _imp(answer: int) -> Callable[[Any, str], int]:
    return lambda self, _cmd: answer


def _class_body(answers: dict[str, int]) -> dict[str, Any]:
    def declare(name: str, answer: int) -> Any:
        kind = rt.objc_classmethod if name[0] == "+" else rt.objc_method
        return kind(lambda self: answer, selector=name.lstrip("+"), encoding=_ENCODING)

    return {name.lstrip("+"): declare(name, answer) for name, answer in answers.items()}


def _define_base() -> rt.ObjCClass:
    class FuzzedBase(rt.NSObject):
        level = rt.objc_property(int)
        rank = rt.objc_property(int)

    return FuzzedBase


def _define_hooks(
    base: Any, resolve: Callable[[Any, str], bool], forwarding_target: Callable[[Any], Any]
) -> Any:
    """Any selector but the machine's own is left to the user's class to resolve or forward."""

    class FuzzedHooks(base):  # type: ignore[misc]
        def resolveInstanceMethod_(cls, selector: rt.SEL) -> Any:
            if str(selector) in _INSTANCE_SELECTORS:
                return resolve(cls, str(selector))
            return super().resolveInstanceMethod_(selector)

        def resolveClassMethod_(cls, selector: rt.SEL) -> Any:
            if f"+{selector}" in _CLASS_SELECTORS:
                return resolve(cls, f"+{selector}")
            return super().resolveClassMethod_(selector)

        def forwardingTargetForSelector_(self, selector: rt.SEL) -> Any:
            if str(selector) in _INSTANCE_SELECTORS:
                return forwarding_target(self)
            return super().forwardingTargetForSelector_(selector)

    return FuzzedHooks
