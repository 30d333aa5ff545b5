"""The least that a member can cost if the bridge used only CPython's public API."""

from pathlib import Path

from bench.from_python import ROUNDS, best_of_each, load_extension, statement_timer
from bench.report import figure, print_table, ratio

ROUTES = {
    "plain method call": "plain.method()",
    "a property, by the type's own lookup, as the bridge reads one": "own.value",
    "a property of a type with `__getattr__`": "generic.value",
    "a method of a type with `__getattr__`": "generic.method()",
    "the same, if the object has a Python attribute": "with_attribute.method()",
}


def table(scratch: Path, runs: int) -> None:
    routes = load_extension("lookup_routes", scratch)

    class Plain:
        def method(self) -> None:
            pass

    members = {"method": routes.method, "__getattr__": lambda self, name: None}
    generic = type("Generic", (routes.GenericLookup,), members)
    namespace = {"plain": Plain(), "own": routes.OwnLookup(), "generic": generic()}
    namespace["with_attribute"] = generic()
    namespace["with_attribute"].note = 1
    timers = (statement_timer(each, namespace, 20_000) for each in ROUTES.values())
    times = best_of_each(runs * ROUNDS, *timers)
    rows = (
        [name, figure(ns), ratio(ns / times[0])] for name, ns in zip(ROUTES, times, strict=True)
    )
    print_table("Routes to a member", ["A member that does nothing", "ns", "Cost"], rows)
