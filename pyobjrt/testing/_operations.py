"""A machine's rules in the form that programs use, and the choice of the next one to run."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any, Literal

from hypothesis.stateful import Bundle

from pyobjrt.testing._choices import Chosen
from pyobjrt.testing._hypothesis import definitions_of, is_consumed, is_whole_bundle

# Each example leaves out some rules, since one that undoes another's work keeps deep states out of
# reach. Such a swarm keeps each rule with one of these chances.
CHANCES_TO_KEEP = (1.0, 1.0, 0.7, 0.4)
SWARMS = 32


class Operation:
    def __init__(self, definition: Any, kind: Literal["initializer", "rule", "invariant"]) -> None:
        self.kind = kind
        self.function: Callable[..., Any] = definition.function
        self.name: str = self.function.__name__
        self.is_built_in = self.function.__module__.startswith("pyobjrt.testing.")
        self.weight = 1
        self.preconditions: Sequence[Callable[[Any], object]] = definition.preconditions
        self.runs_early: bool = getattr(definition, "check_during_init", False)
        self.targets: Sequence[str] = getattr(definition, "targets", ())

        strategies: dict[str, Any] = getattr(definition, "arguments", {})
        self.parameters = list(strategies)
        self.picked = [
            (k, v.name, is_consumed(v)) for k, v in strategies.items() if is_whole_bundle(v)
        ]
        self.chosen = [(k, v.function) for k, v in strategies.items() if isinstance(v, Chosen)]
        others = strategies.keys() - {each[0] for each in (*self.picked, *self.chosen)}
        self.drawn = [(k, v) for k, v in strategies.items() if k in others]

        bundles = [each for each in strategies.values() if isinstance(each, Bundle)]
        consumed = Counter(bundle.name for bundle in bundles if is_consumed(bundle))
        self.least_sizes = list((consumed | Counter({each.name: 1 for each in bundles})).items())
        self.is_source = bool(self.targets) and not bundles and not self.preconditions

    def can_run(self, machine: Any) -> bool:
        for bundle, size in self.least_sizes:
            if len(machine.bundles[bundle]) < size:
                return False
        return not self.preconditions or all(holds(machine) for holds in self.preconditions)


class Operations:
    """Those of one class of machine."""

    def __init__(self, machine: Any) -> None:
        initializers, rules, invariants = definitions_of(machine)
        self.initializers = [Operation(each, "initializer") for each in initializers]
        self.rules = [Operation(each, "rule") for each in rules]
        self.invariants = [Operation(each, "invariant") for each in invariants]
        for rule in self.rules:
            rule.weight = machine._weights.get(rule.name, 1)
        self._swarms: dict[tuple[int, int], Swarm] = {}

    def swarm(self, below: Callable[[int], int]) -> "Swarm":
        key = chance, number = below(len(CHANCES_TO_KEEP)), below(SWARMS) * SWARMS + below(SWARMS)
        if key not in self._swarms:
            self._swarms[key] = Swarm(self.rules, CHANCES_TO_KEEP[chance], Random(number))
        return self._swarms[key]


operations_of = cache(Operations)


class Swarm:
    """The rules of one example. A user's get two steps in three. If none of those can run for want
    of an object, that step goes to a built-in rule that makes one."""

    def __init__(self, rules: Sequence[Operation], chance: float, random: Random) -> None:
        def wheel(group: list[Operation]) -> list[Operation]:
            kept = [rule for rule in group if rule.is_source or random.random() < chance]
            slots = [rule for rule in kept or group for _ in range(rule.weight)]
            random.shuffle(slots)
            return slots

        self._all = rules
        self._built_in = wheel([rule for rule in rules if rule.is_built_in])
        self._users = wheel([rule for rule in rules if not rule.is_built_in])
        self._suppliers = {
            bundle: [rule for rule in rules if rule.is_built_in and bundle in rule.targets]
            for rule in self._users
            for bundle, _ in rule.least_sizes
        }

    def choose(self, machine: Any, below: Callable[[int], int]) -> Operation | None:
        if self._users and below(3) < 2:
            if rule := _spin(self._users, machine, below):
                return rule
            for bundle, suppliers in self._suppliers.items():
                if not machine.bundles[bundle] and (rule := _spin(suppliers, machine, below)):
                    return rule
        return _spin(self._built_in, machine, below) or _spin(self._all, machine, below)


def _spin(
    wheel: Sequence[Operation], machine: Any, below: Callable[[int], int]
) -> Operation | None:
    """The first that can run, from a random place on."""
    start = below(len(wheel)) if wheel else 0
    for index in range(start - len(wheel), start):
        if wheel[index].can_run(machine):
            return wheel[index]
    return None
