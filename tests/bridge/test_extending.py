"""Categories, protocols, swizzling, resolution, forwarding and scopes."""

import gc

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_classmethod, objc_method, objc_property


@pytest.fixture
def Animal():
    class Animal(NSObject):
        @objc_method
        def speak(self):
            return "noise"

        @objc_method
        def whisper(self):
            return "hush"

        @objc_method
        def add_to_(self, a: int, b: float) -> float:
            return a + b

        @objc_classmethod
        def legs(cls) -> int:
            return 4

        @objc_classmethod
        def eyes(cls) -> int:
            return 2

    return Animal


def test_a_redefined_category_replaces_itself_and_goes_to_the_front(Animal):
    class First(rt.Category, of=Animal):
        def speak(self):
            return "first"

        def gone(self): ...

        def size(self) -> int:
            return 1

    class Second(rt.Category, of=Animal):
        def speak(self):
            return "second"

    assert Animal().speak() == "second"

    class First(rt.Category, of=Animal):  # noqa: F811
        def speak(self):
            return "first again"

        def size(self) -> float:
            return 1.5

        def legs(cls):
            return 3

    animal = Animal()
    assert (animal.speak(), animal.size(), Animal.legs()) == ("first again", 1.5, 3)
    assert not hasattr(animal, "gone")


def test_a_category_can_have_properties(Animal):
    class Tagged(rt.Category, of=Animal):
        tag = objc_property()
        weight = objc_property(float)

    animal, tag = Animal(), NSObject()
    assert (animal.tag, animal.weight) == (None, 0)
    animal.tag, animal.weight, weak = tag, 2.5, rt.Weak(tag)
    del tag
    assert (animal.tag, animal.valueForKey("weight"), Animal().weight) == (weak(), 2.5, 0)
    del animal
    assert weak() is None


def test_protocols(native):
    class Greeter(rt.Protocol):
        def greet_(self, times: int) -> float: ...

        @objc_method(optional=True)
        def wave(self) -> bool: ...

    class Host(Greeter): ...

    class Butler(NSObject, protocols=[Host, rt.ObjCProtocol("Named")]):
        def greet_(self, times):
            return times

        def wave(self):
            return 1

        def rankAmong_(self, count):
            return count - 1

    class Footman(Butler): ...

    footman = Footman()
    assert isinstance(footman, Greeter) and not isinstance(NSObject(), Greeter)
    assert issubclass(Footman, Host) and issubclass(Host, Greeter) and not issubclass(Greeter, Host)
    assert footman.conformsToProtocol(Greeter) and rt.ObjCProtocol("Host") is Host
    assert (repr(footman.greet(2)), footman.wave(), native.Caller.rank(footman)) == ("2.0", True, 9)
    assert native.Caller.echo(Greeter) is Greeter


def test_swizzling_never_changes_a_superclass(Animal):
    class Dog(Animal): ...

    rt.swizzle(Dog, "speak", "whisper")
    rt.swizzle(Dog, "+legs", "+eyes")
    assert (Dog().speak(), Dog().whisper(), Dog.legs()) == ("hush", "noise", 2)
    assert (Animal().speak(), Animal.legs()) == ("noise", 4)


def test_a_swizzled_dealloc_runs_each_body_once():
    calls = []

    class Mortal(NSObject):
        def dealloc(self):
            calls.append("original")

    class Spying(rt.Category, of=Mortal):
        def spy_dealloc(self) -> None:
            calls.append("spy")
            self.spy_dealloc()

    rt.swizzle(Mortal, "dealloc", "spy_dealloc")
    weak = rt.Weak(Mortal())
    assert (calls, weak()) == (["spy", "original"], None)


def test_an_imp_is_a_callable(Animal, native):
    add = Animal.instanceMethodForSelector("add:to:")
    assert add(Animal(), "add:to:", 1, 0.5) == 1.5
    area = native.Shape().methodForSelector("area")
    assert area(native.Shape(), "area") == 1 and int(area) > 0
    with pytest.raises(TypeError, match="compiled for <class Shape>"):
        area(Animal(), "area")


def test_resolution():
    from pyobjrt import runtime

    asked = []

    class Lazy(NSObject):
        def resolveInstanceMethod_(cls, selector):
            asked.append(selector)
            if selector != "triple:":
                return False
            return runtime.class_addMethod(cls, selector, lambda self, cmd, x: 3 * x, "q@:q")

    assert Lazy().triple_(2) == Lazy().triple(2) == 6
    assert asked == ["triple:"]
    assert not hasattr(Lazy(), "other")


def test_forwarding_to_a_target_asks_once(Animal, native):
    asked = []

    class Stand(NSObject):
        def forwardingTargetForSelector_(self, selector):
            asked.append(selector)
            return self.target

    stand = Stand()
    stand.target = Animal()
    assert (stand.speak(), rt.send(stand, "add:to:", 1, 2)) == ("noise", 3)
    assert asked == ["setTarget:", "speak", "add:to:"]
    assert stand.add(1, to=2) == 3
    asked.clear()
    assert not hasattr(stand, "_private") and not asked
    assert not hasattr(stand, "fly")
    stand.target = native.Shape.alloc().initWithName("oval", sides=0)
    assert stand.name == "oval"


def test_forwarding_an_invocation(Animal, native):
    steps, animal = [], Animal()

    class Relay(NSObject):
        def methodSignatureForSelector_(self, selector):
            steps.append("signature")
            return animal.methodSignatureForSelector(selector)

        def forwardInvocation_(self, invocation):
            steps.append("invocation")
            invocation.invokeWithTarget(animal)

    assert Relay().add_to_(1, 0.25) == 1.25
    assert steps == ["signature", "invocation"]
    assert rt.send(Relay(), "speak") == "noise"
    with pytest.raises(rt.UnrecognizedSelector, match="fly"):
        rt.send(Relay(), "fly")


def test_a_scope_undoes_what_was_done_in_it(Animal):
    with rt.scope() as outer:

        class Fleeting(Animal): ...

        class Loud(rt.Category, of=Animal):
            def shout(self): ...

        with rt.scope():
            rt.swizzle(Animal, "speak", "whisper")
            assert Animal().speak() == "hush"
        assert Animal().speak() == "noise"
        cycle = Fleeting()
        cycle.me = cycle
        del cycle
    assert outer.leaked == []
    assert not hasattr(Animal(), "shout")
    with pytest.raises(NameError):
        rt.ObjCClass("Fleeting")
    with pytest.raises(rt.RuntimeFault, match="disposed"):
        Fleeting()


def test_what_survives_a_scope_keeps_working():
    with rt.scope() as scope:

        class Survivor(NSObject):
            @objc_method
            def answer(self) -> int:
                return 42

        survivor = Survivor()
    assert scope.leaked == [survivor]
    gc.collect()
    assert survivor.answer() == Survivor().answer() == 42


def test_a_class_with_a_deferred_message_is_not_disposed_of():
    with rt.scope():

        class Pending(NSObject): ...

        Pending.performSelector("self", withObject=None, afterDelay=1000)
    NSObject.cancelPreviousPerformRequestsWithTarget(Pending)
    assert Pending().class_() is Pending


def test_a_class_that_a_collection_holds_is_not_disposed_of():
    array = rt.ObjCClass("NSMutableArray").array()
    with rt.scope():

        class Held(NSObject): ...

        array.addObject(Held)
    assert array.objectAtIndex(0)().class_() is Held


def test_scopes_leave_memory_flat(run_script):
    growth = run_script("""
        def churn(count):
            for index in range(count):
                if index % 500 == 0: gc.collect()
                with rt.scope():
                    class Thing(NSObject):
                        size = objc_property(int)
                        def description(self): return super().description()
                    class Extras(rt.Category, of=NSObject):
                        def one(self): return 1
                        def two(self): return 2
                    rt.swizzle(Thing, "one", "two")
                    Thing().one()
            gc.collect()
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        before = churn(2000)
        print((churn(8000) - before) // 8000)
    """)
    assert int(growth) < 200  # bytes for each scope, where a class alone takes thousands


def test_a_category_cannot_skip_a_built_in_dealloc():
    deaths, info = [], NSObject()
    error_class = rt.foundation.NSError
    with rt.scope():

        class Logging(rt.Category, of=error_class):
            def dealloc(self):
                deaths.append(self.code)

        error_class.errorWithDomain("Test", code=7, userInfo={"info": info})
    assert deaths == [7] and info.retainCount() == 1


def test_a_built_in_dealloc_is_one_under_any_name():
    info, error_class = NSObject(), rt.foundation.NSError
    with rt.scope():

        class Logging(rt.Category, of=error_class):
            def parked(self) -> None:
                self.parked()

        rt.swizzle(error_class, "dealloc", "parked")
        with rt.autoreleasepool():
            error = error_class.errorWithDomain("Test", code=7, userInfo={"info": info})
        with pytest.raises(rt.RuntimeFault, match="it runs once"):
            error.parked()
        del error
    assert info.retainCount() == 1


def test_the_keyword_form_is_resolved_and_forwarded():
    class Adder(NSObject):
        @objc_method
        def add_to_(self, a: int, b: int) -> int:
            return a + b

    class Front(NSObject):
        def forwardingTargetForSelector_(self, selector):
            return Adder() if Adder.instancesRespondToSelector(selector) else None

    class Lazy(NSObject):
        def resolveInstanceMethod_(cls, selector):
            return selector == "take:from:" and rt.runtime.class_addMethod(
                cls, selector, lambda self, cmd, a, b: b - a, "q@:qq"
            )

    assert Front().add(1, to=2) == 3 and Lazy().take(1, from_=5) == 4
    assert not hasattr(Front(), "subtract")


def test_a_class_that_key_value_coding_collected_is_not_disposed_of():
    with rt.scope():

        class Passing(NSObject): ...

        classes = rt.foundation.ns_from_py([Passing()]).valueForKey("class")
    assert repr(classes[0]) == "<class Passing>"


def test_a_class_whose_metaclass_a_collection_holds_is_not_disposed_of():
    with rt.scope():

        class Passing(NSObject): ...

        classes = rt.foundation.ns_from_py([rt.runtime.object_getClass(Passing)])
    assert repr(classes[0]) == "<metaclass Passing>"
