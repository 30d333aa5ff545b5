"""The model behind DispatchMachine: method lookup in plain Python, with no cache."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class ModelMethod:
    answer: int  # what its IMP returns; no two IMPs return the same


@dataclass(eq=False, repr=False)
class ModelClass:
    """A name that starts with + is a class method's."""

    name: str
    superclass: "ModelClass | None"
    # In lookup order: each list's category, or None, and its methods.
    lists: list[tuple[str | None, dict[str, ModelMethod]]] = field(default_factory=list)
    resolvable: dict[str, int] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<class {self.name}>"

    def lineage(self) -> Iterator["ModelClass"]:
        cls: ModelClass | None = self
        while cls:
            yield cls
            cls = cls.superclass

    @property
    def root(self) -> "ModelClass":
        return list(self.lineage())[-1]

    def own(self, name: str) -> ModelMethod | None:
        return next((methods[name] for _, methods in self.lists if name in methods), None)

    def find(self, name: str) -> ModelMethod | None:
        return next(filter(None, (cls.own(name) for cls in self.lineage())), None)

    def attach(self, answers: dict[str, int], category: str | None = None) -> None:
        kept = [each for each in self.lists if category is None or each[0] != category]
        self.lists = [(category, {name: ModelMethod(n) for name, n in answers.items()}), *kept]

    def resolver_for(self, name: str) -> "ModelClass | None":
        return next((cls for cls in self.lineage() if name in cls.resolvable), None)

    def find_or_resolve(self, name: str) -> ModelMethod | None:
        if not self.find(name) and (resolver := self.resolver_for(name)):
            resolver.attach({name: resolver.resolvable[name]})
        return self.find(name)


@dataclass(eq=False, repr=False)
class ModelObject:
    number: int
    cls: ModelClass
    forwards_to: "ModelObject | None" = None

    def __repr__(self) -> str:
        return f"<object {self.number} of {self.cls.name}>"

    def forwarding_chain(self) -> Iterator["ModelObject"]:
        obj: ModelObject | None = self
        while obj:
            yield obj
            obj = obj.forwards_to

    def answer(self, name: str) -> int | None:
        """None if nothing recognizes the selector."""
        methods = (obj.cls.find_or_resolve(name) for obj in self.forwarding_chain())
        return next((method.answer for method in methods if method), None)
