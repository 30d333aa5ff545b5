"""machine_for(): a rule for each method that the fuzzer would call."""

import keyword
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from hypothesis.stateful import Bundle, multiple, rule

from pyobjrt import ObjCClass, ObjCError, ObjCInstance
from pyobjrt.compiling.image import Image
from pyobjrt.foundation import ns_from_py
from pyobjrt.fuzzing.declared_types import Kind
from pyobjrt.fuzzing.public_api import Entry
from pyobjrt.fuzzing.recipes import Action, Call, Recipe
from pyobjrt.testing._arguments import Arguments
from pyobjrt.testing._choices import Chooser, Chosen
from pyobjrt.testing._declared import Declared
from pyobjrt.testing._interface_machine import InterfaceMachine

RESERVED = ("self", "receiver", "target", "targets")  # the last two by @rule


def machine_for(*classes: ObjCClass | Image, skip: Iterable[str] = ()) -> Any:
    """A Hypothesis machine that makes these classes' objects and calls their public methods.

    An image stands for all of its public classes and categories. `skip` names methods to leave
    alone, as `pyobjrt fuzz --skip` does. Subclass the result to add rules and invariants.
    """
    if not classes or not all(isinstance(each, ObjCClass | Image) for each in classes):
        raise TypeError(f"machine_for() takes Objective-C classes or images, not {classes!r}")
    declared = Declared(classes, [skip] if isinstance(skip, str) else list(skip))
    if not declared.calls:
        reasons = "".join(f"\n  {name}: {why}" for name, why in declared.left_out.items())
        raise ObjCError(f"no public method of {classes!r} can be called{reasons}")
    rules = _Rules(declared)
    for name in rules.never_made():
        warnings.warn(f"nothing public makes a {name}, so add a rule that does", stacklevel=2)
    body = {
        **rules.by_name,
        "__module__": sys._getframe(1).f_globals.get("__name__"),
        "_weights": rules.weights,
        "left_out": declared.left_out,
        "_declared": declared,
        "_bundles_by_class": rules.bundles,
        "_stand_in_classes": {},
        "_has_callbacks": any(c.action is Action.ANSWER for c in declared.catalog.calls),
    }
    return type(f"{declared.subjects[0]}Machine", (InterfaceMachine,), body)


class _Rules:
    def __init__(self, declared: Declared) -> None:
        self._declared, self._arguments = declared, Arguments(declared.catalog)
        names = [*map(_variable_name, declared.receivers)]
        self.bundles: dict[str, Bundle[Any]] = {
            cls: Bundle(
                name if [*names, "objects", "others"].count(name) == 1 else f"{cls}_objects"
            )
            for cls, name in zip(declared.receivers, names, strict=True)
        }
        if len(declared.subjects) == 1:
            self.bundles = dict.fromkeys(declared.receivers, InterfaceMachine.objects)
        self.by_name: dict[str, Any] = {}
        self.weights: dict[str, int] = {}
        self._made: set[str] = set()

        calls = {call: call.entry for call in declared.calls if call.entry}
        on_instances = [call for call, entry in calls.items() if not _is_for_class(entry)]
        # However many ways there are to make an object, most steps use one.
        instance_weight = max(
            1, -(-4 * (len(calls) - len(on_instances)) // (len(on_instances) or 1))
        )
        for call, entry in calls.items():
            self._add_call(call, entry, 1 if _is_for_class(entry) else instance_weight)
            if call in on_instances and entry.receiver not in declared.api.classes:
                self._add_maker(entry.receiver, call.arguments[0])
        # The rules between calls keep their share too.
        share = max(1, instance_weight * len(on_instances) // 10)
        for name in ("drop", "pop_pool", "run_queues", "save_next_call_for_a_callback"):
            self.weights[name] = share

    def never_made(self) -> list[str]:
        receivers = {
            c.entry.receiver for c in self._declared.calls if c.entry and not _is_for_class(c.entry)
        }
        return [name for name in self._declared.subjects if name in receivers - self._made]

    def _targets(self, made: str) -> list[Bundle[Any]]:
        ancestry = self._declared.interfaces.ancestry(made) if made else []
        if not any(name in self._declared.subjects for name in ancestry):
            return []
        self._made.update(ancestry)
        bundles = [
            *(self.bundles[name] for name in ancestry if name in self.bundles),
            InterfaceMachine.objects,
        ]
        return list({bundle.name: bundle for bundle in bundles}.values())

    def _add(
        self,
        name: str,
        function: Callable[..., Any],
        targets: Sequence[Bundle[Any]],
        strategies: dict[str, Any],
    ) -> None:
        function.__name__ = function.__qualname__ = name
        self.by_name[name] = rule(targets=targets, **strategies)(function)

    def _add_maker(self, cls: str, recipe: Recipe) -> None:
        """For one of Foundation's classes, which has a category to test."""

        def make(self: InterfaceMachine, value: object) -> Any:
            return self.track(ns_from_py(self._make(value)))

        def draw(chooser: Chooser) -> Any:
            return self._arguments.draw(chooser.among(recipe.parts), chooser, 1)

        if recipe.parts:
            self._add(f"make_{cls}", make, self._targets(cls), {"value": Chosen(draw)})

    def _add_call(self, call: Call, entry: Entry, times: int) -> None:
        names = _parameter_names(entry)
        is_object = entry.result.kind is Kind.OBJECT and call.action is Action.SEND
        targets = self._targets(entry.made_class or (entry.result.name if is_object else ""))
        if not targets and is_object and self._may_serve(entry):
            targets = [InterfaceMachine.others]

        def function(self: InterfaceMachine, **arguments: Any) -> Any:
            receiver = arguments.get("receiver", entry.receiver)
            work = partial(self._call, call, receiver, [arguments[name] for name in names])
            result = self._now_or_in_a_callback(work)
            is_kept = targets and isinstance(result, ObjCInstance)
            return self.track(result) if is_kept else multiple()

        strategies: dict[str, Any] = (
            {} if _is_for_class(entry) else {"receiver": self.bundles[entry.receiver]}
        )
        for name, recipe in zip(names, call.arguments[1:], strict=False):
            strategies[name] = Chosen(partial(self._arguments.draw, recipe))
        name = f"{entry.receiver}_{entry.method.selector.replace(':', '_')}"
        name += "_again" * (name in self.by_name)  # both + and -
        self.weights[name] = times
        self._add(name, function, targets, strategies)

    def _may_serve(self, entry: Entry) -> bool:
        """Foundation's values can be made afresh, but not a token, a task or a helper."""
        name = entry.result.name
        return not name or bool(self._declared.interfaces.classes[name].implemented_in)


def _variable_name(cls: str) -> str:
    """Such as mutable_data, for NSMutableData."""
    words = re.findall(r"[A-Z]?[a-z\d]+", cls) or [cls]
    return "_".join(words).lower()


def _is_for_class(entry: Entry) -> bool:
    return entry.method.is_class_method or entry.method.is_initializer


def _parameter_names(entry: Entry) -> list[str]:
    names: list[str] = []
    for parameter in entry.method.parameters:
        name = parameter.name if parameter.name.isidentifier() else "value"
        while name in (*names, *RESERVED) or keyword.iskeyword(name):
            name += "_"
        names.append(name)
    return names
