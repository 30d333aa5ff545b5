"""Makes the README's pictures, beside this file."""

from pathlib import Path

from pyobjrt import Block, NSObject, inspect, objc_property

HERE = Path(__file__).parent


class Animal(NSObject):
    owner = objc_property(weak=True)
    onCall = objc_property(copy=True)


class Dog(Animal):
    def learn_name(self) -> None:
        self.onCall = Block(lambda: print(self, "comes"))


class Person(NSObject):
    pet = objc_property()


ada, rex = Person(), Dog()
ada.pet, rex.owner = rex, ada
rex.learn_name()
inspect.hierarchy(rex).save(HERE / "hierarchy.svg")
inspect.graph(ada).save(HERE / "cycle.svg")
