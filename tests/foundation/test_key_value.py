"""Key-value coding, observing and forwarding, with classes and mistakes made in Python."""

import ctypes
from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import NSObject, objc_classmethod, objc_ivar, objc_method, objc_property, runtime
from pyobjrt.foundation import (
    NSIndexSet,
    NSInvocation,
    NSMethodSignature,
    NSProxy,
    NSSet,
    ns_from_py,
    observe,
)


class Extent(ctypes.Structure):
    _fields_ = (("width", ctypes.c_double), ("height", ctypes.c_double))


class Account(NSObject):
    name = objc_property(copy=True)
    balance = objc_property(int)
    extent = objc_property(Extent)
    owner = objc_property(weak=True)
    entries = objc_property()
    visits = objc_ivar(int)

    @objc_method
    def doubled(self) -> int:
        return 2 * self.balance

    @objc_classmethod
    def keyPathsForValuesAffectingDoubled(cls):
        return NSSet.setWithObject("balance")

    @objc_method
    def countOfDigits(self):
        return 3

    @objc_method
    def objectInDigitsAtIndex_(self, index: int):
        return index

    @objc_method
    def validateName_error_(self, value, error) -> bool:
        return True


class Relay(NSProxy):
    def methodSignatureForSelector_(self, selector):
        return self.target.methodSignatureForSelector(selector)

    def forwardInvocation_(self, invocation):
        self.last = invocation
        invocation.invokeWithTarget(self.target)


def relay_to(target):
    relay = Relay.alloc()
    relay.target = target
    return relay


def invocation_of(types, target, selector):
    signature = NSMethodSignature.signatureWithObjCTypes(types)
    invocation = NSInvocation.invocationWithMethodSignature(signature)
    invocation.target, invocation.selector = target, selector
    return invocation


def test_properties_and_ivars_are_coded():
    account, other = Account(), Account()
    account.setValuesForKeysWithDictionary({"name": "Ada", "balance": 5, "visits": 2})
    assert (account.name, account.balance, account.visits) == ("Ada", 5, 2)
    assert ns_from_py([account, account]).valueForKeyPath("@sum.doubled") == 20
    assert list(account.valueForKey("digits")) == [0, 1, 2]
    account.extent = Extent(1, 2)
    other.setValue(account.valueForKey("extent"), forKey="extent")
    assert other.extent.height == 2


def test_a_key_that_makes_an_object_does_not_leak_it():
    assert ns_from_py([1]).valueForKey("@mutableCopy").retainCount() == 1
    assert rt.send(Account, "valueForKey:", "new").retainCount() == 1


def test_python_setters_notify_along_paths_and_dependent_keys():
    account, owner = Account(), Account()
    heard = []
    with observe(account, "owner.doubled", lambda change: heard.append((change.old, change.new))):
        account.owner = owner
        owner.balance = 4
        assert type(owner) is Account
    owner.balance = 5
    assert heard == [(None, 0), (0, 8)]


def test_the_mutable_array_proxy_notifies():
    account = Account()
    heard = []
    with observe(account, "entries", lambda change: heard.append(list(change.new))):
        account.mutableArrayValueForKey("entries").addObject("a")
        account.mutableArrayValueForKey("entries").addObject("b")
    assert heard == [["a"], ["b"]]
    assert list(account.entries) == ["a", "b"]


def test_an_observers_exception_reaches_the_setters_caller():
    account = Account()
    with observe(account, "balance", lambda change: 1 / 0), pytest.raises(ZeroDivisionError):
        account.balance = 1
    assert account.balance == 1


def test_observing_keeps_neither_side_alive():
    account, observer = Account(), NSObject()
    account.addObserver(observer, forKeyPath="balance", options=3, context=None)
    weak_account, weak_observer = rt.Weak(account), rt.Weak(observer)
    del observer
    assert weak_observer() is None
    account.balance = 1
    del account
    assert weak_account() is None


def test_a_will_with_no_did_lets_go_with_its_observer():
    account = Account()
    account.entries = NSObject()
    old = rt.Weak(account.entries)
    with observe(account, "entries", print):
        account.willChangeValueForKey("entries")
    account.entries = None
    assert old() is None


def test_members_are_observed_all_or_none():
    account, observer = Account(), NSObject()
    both = NSIndexSet.indexSetWithIndexesInRange((0, 2))
    with pytest.raises(rt.ObjCException, match="not supported"):
        ns_from_py([account, []]).addObserver(
            observer, toObjectsAtIndexes=both, forKeyPath="balance", options=0, context=None
        )
    assert runtime.object_getClass(account) is Account


def test_a_to_many_proxy_needs_a_collection():
    class Lookalike(NSObject):
        @objc_method
        def count(self) -> int:
            return 2

        @objc_method
        def objectAtIndex_(self, index):
            return index

    account = Account()
    account.entries = Lookalike()
    with pytest.raises(rt.ObjCException, match="not an array"):
        account.mutableArrayValueForKey("entries").objectAtIndex(1)


def test_a_class_that_was_observed_can_be_disposed_of_and_made_again():
    for _ in range(2):
        cls = runtime.objc_allocateClassPair(Account, "Brief", 0)
        runtime.objc_registerClassPair(cls)
        heard, instance = [], cls()
        with observe(instance, "balance", heard.append):
            instance.balance = 1
        assert len(heard) == 1
        del instance, heard
        runtime.objc_disposeClassPair(cls)
        assert runtime.objc_getClass("NSKVONotifying_Brief") is None


def test_the_subclass_outlives_the_scope_that_made_it():
    class Scoped(Account):
        pass

    instance, heard = Scoped(), []
    with rt.scope(), observe(instance, "balance", heard.append):
        instance.balance = 1
    with observe(instance, "balance", heard.append):
        instance.balance = 2
    assert len(heard) == 2


def test_a_python_proxy_forwards_values_of_each_kind():
    account = Account()
    relay = relay_to(account)
    rt.send(relay, "setExtent:", Extent(3, 4))
    rt.send(relay, "setBalance:", 21)
    assert rt.send(relay, "extent").width == 3
    assert relay.doubled() == 42
    assert relay.isKindOfClass(Account)


def test_an_invocations_values_are_python_values():
    account = Account()
    invocation = invocation_of(b"v@:@", account, "setName:")
    invocation[2] = "a name that is too long to be tagged"
    invocation.invoke()
    assert invocation.arguments == (account.name,) == ("a name that is too long to be tagged",)
    assert invocation.result is None

    invocation = invocation_of(b"@@:", account.name, "uppercaseString")
    invocation.invoke()
    assert invocation.result == "A NAME THAT IS TOO LONG TO BE TAGGED"
    with pytest.raises(IndexError):
        invocation[2]
    with pytest.raises(TypeError, match="must be None"):
        invocation_of(b"v@:^v", account, "x:")[2] = 1


def test_a_forwarder_can_answer_for_itself():
    class Mock(NSProxy):
        def methodSignatureForSelector_(self, selector):
            return NSMethodSignature.signatureWithObjCTypes(b"@@:d")

        def forwardInvocation_(self, invocation):
            invocation.result = Account()
            invocation.result.balance = int(2 * invocation[2])

    for selector in ("accountWith:", "newAccountWith:"):
        made = rt.send(Mock.alloc(), selector, 1.5)
        assert (made.balance, made.retainCount()) == (3, 1)


def test_an_invocation_notices_that_its_objects_have_died():
    invocation = invocation_of(b"q@:", Account(), "balance")
    with pytest.raises(rt.ZombieError, match="retainArguments"):
        invocation.invoke()

    relay = relay_to(Account())
    rt.send(relay, "setOwner:", Account())
    with pytest.raises(rt.ZombieError, match="argument 2"):
        relay.last.invoke()


@pytest.mark.parametrize(
    ("types", "selector"),
    [(b"v@:", "setName:"), (b"v@:q", "setName:"), (b"@@:", "balance"), (b"v@:", "extent")],
)
def test_an_invocation_refuses_a_method_of_another_type(types, selector):
    account = Account()
    with pytest.raises(rt.ObjCException, match=f"cannot call {selector}"):
        invocation_of(types, account, selector).invoke()
    relay = relay_to(account)
    with pytest.raises(rt.ObjCException, match=f"cannot call {selector}"):
        invocation_of(types, relay, selector).invoke()


@pytest.mark.parametrize("selector", ["release", "autorelease", "dealloc"])
def test_an_invocation_cannot_take_away_pythons_reference(selector):
    account = Account()
    invocation = invocation_of(b"v@:", account, "self")
    invocation[1] = selector
    with pytest.raises(rt.ObjCException, match=f"cannot send {selector}"):
        invocation.invoke()
    assert account.retainCount() == 1


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda account: account.valueForKey(None), "needs a string"),
        (lambda account: account.valueForKey("autorelease"), "not key value coding-compliant"),
        (lambda account: account.setValue(NSObject, forKey="isa"), "not key value coding"),
        (lambda account: account.setValue("wide", forKey="extent"), "cannot take"),
        (lambda account: account.setValue(None, forKey="balance"), "could not set nil"),
        (lambda account: account.validateValue(None, forKey="name", error=None), "needs a pointer"),
        (
            lambda account: account.validateValue(rt.Ref(), forKey="name", error=None),
            "has the type",
        ),
        (lambda account: account.removeObserver(account, forKeyPath="name"), "not registered"),
        (lambda account: account.willChange(9, valuesAtIndexes=1, forKey="name"), "NSIndexSet"),
        (lambda account: NSInvocation.invocationWithMethodSignature(account), "NSMethodSignature"),
    ],
)
def test_mistakes_raise(mistake, cause):
    with pytest.raises(rt.ObjCException, match=cause):
        mistake(Account())


def test_a_notifying_setter_that_is_copied_into_its_own_class_raises():
    class Looped(Account):
        pass

    instance = Looped()
    with observe(instance, "balance", print):
        setter = runtime.class_getMethodImplementation(
            runtime.object_getClass(instance), "setBalance:"
        )
    with pytest.raises(TypeError, match="compiled for"):
        runtime.class_addMethod(Looped, "setBalance:", setter, "v@:q")
    library = ctypes.CDLL("libobjcrt.so")  # compiled code is not refused
    library.sel_registerName.restype = ctypes.c_void_p
    addresses = rt.address_of(Looped), library.sel_registerName(b"setBalance:"), int(setter)
    library.class_addMethod(*map(ctypes.c_void_p, addresses), b"v@:q")
    with pytest.raises(rt.ObjCException, match="nested too deeply"):
        instance.balance = 1


PATHS = ("balance", "doubled", "owner.balance", "owner.owner.doubled")
NODES = st.integers(0, 3)
STEPS = st.one_of(
    st.tuples(st.just("balance"), NODES, st.integers(0, 9)),
    st.tuples(st.just("owner"), NODES, st.none() | NODES),
    st.tuples(st.just("toggle"), NODES, st.sampled_from(PATHS)),
)


def keys_along(node, path):
    """The (object, stored key) pairs that the path's value is read from."""
    for key in path.replace("doubled", "balance").split("."):
        if node is not None:
            yield node, key
            node = node.owner


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(STEPS, min_size=10, max_size=40))
def test_an_observer_hears_exactly_the_changes_along_its_path(steps):
    nodes = [Account() for _ in range(4)]
    heard, observations = [], {}
    for key, index, argument in steps:
        node = nodes[index]
        if key != "toggle":
            before = {
                (root, path): nodes[root].valueForKeyPath(path)
                for root, path in observations
                if (node, key) in keys_along(nodes[root], path)
            }
            setattr(
                node, key, nodes[argument] if key == "owner" and argument is not None else argument
            )
            expected = {
                (root, path, old, nodes[root].valueForKeyPath(path))
                for (root, path), old in before.items()
            }
            assert (len(heard), set(heard)) == (len(expected), expected)
            heard.clear()
        elif (index, argument) in observations:
            observations.pop((index, argument)).close()
        else:
            stack = observations[index, argument] = ExitStack()
            stack.enter_context(
                observe(
                    node,
                    argument,
                    lambda c, at=(index, argument): heard.append((*at, c.old, c.new)),
                )
            )
    for stack in observations.values():
        stack.close()
    assert {runtime.object_getClass(node) for node in nodes} == {Account}
