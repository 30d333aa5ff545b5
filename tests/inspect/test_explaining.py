import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method


def test_an_inherited_method_is_found_and_then_cached(dog):
    first, second = rt.explain(dog, "speak"), rt.explain(dog, "speak")
    assert (first.outcome, first.searched, first.result) == ("found", ("Dog", "Animal"), "...")
    assert (second.outcome, second.searched, second.implementer) == ("cached", (), "Animal")
    assert first.story[-1] == second.story[-1] == "-[Animal speak] runs."


def test_a_first_message_realizes_and_initializes(image):
    told = rt.explain(image.Dog, "new")
    assert told.method == "+[NSObject new]"
    assert "Dog is realized" in told.story[0]
    assert "Dog is sent +initialize" in told.story[0]


def test_a_resolver_adds_the_method(image):
    told = rt.explain(image.Lazy(), "wake")
    assert (told.outcome, told.searched) == ("resolved", ("Lazy", "NSObject"))
    assert told.method == "-[Lazy wake]"


def test_forwarding_targets_are_followed(image, dog):
    near, far = image.Relay(), image.Relay()
    near.next, far.next = far, dog
    told = rt.explain(near, "roll")
    assert (told.outcome, told.method) == ("redirected", "-[Dog(Tricks) roll]")
    assert sum("is forwarded there" in sentence for sentence in told.story) == 2


def test_an_invocation_is_forwarded_even_from_the_cache(image):
    sponge = image.Sponge()
    first, *_, second = (rt.explain(sponge, "soak") for _ in range(4))  # until the cache is grown
    assert first.outcome == second.outcome == "forwarded"
    assert (first.searched, second.searched) == (("Sponge", "NSObject"), ())


def test_an_unrecognized_selector_is_told_and_keeps_nothing_alive(image):
    dog = image.Dog()
    weak, told = rt.Weak(dog), rt.explain(dog, "fly")
    del dog
    assert told.outcome == "unrecognized"
    assert isinstance(told.error, rt.UnrecognizedSelector)
    assert weak() is None


def test_nil_and_python_values_are_receivers():
    assert rt.explain(None, "speak").outcome == "nil"
    told = rt.explain("hello", "length")
    assert (told.result, told.method.endswith(" length]")) == (5, True)


def test_what_the_method_itself_sends_is_not_in_the_story():
    class Counter(NSObject):
        @objc_method
        def down_(self, n: int) -> int:
            return n and 1 + self.down_(n - 1)

    told = rt.explain(Counter(), "down:", 3)
    assert (told.result, told.outcome, len(told.story)) == (3, "found", 3)


def test_the_same_message_sent_by_initialize_is_not_in_the_story():
    class Eager(NSObject):
        def initialize(cls):
            cls.description()

    assert rt.explain(Eager, "description").searched == ("Eager", "NSObject")


def test_a_mistake_in_the_arguments_is_raised(dog):
    with pytest.raises(TypeError):
        rt.explain(dog, "speak", 1)


def test_each_stage_gives_objc4s_names():
    class Named(rt.NSObject):
        pass

    told = rt.explain(Named(), "nowhere")
    names = [sentence.rpartition(" (")[2].rstrip(")").split(", ") for sentence in told.story[:4]]
    assert [each[0] for each in names] == [
        "lookUpImpOrForward",
        "getMethodNoSuper_nolock",
        "resolveMethod_locked",
        "___forwarding___",
    ]
    assert names[2][-1] == "cache_t::insert"
