"""Ownership, weak references, pools, associations, exceptions and hooks through the C API."""

import sys
import threading
import weakref

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, Weak
from pyobjrt import runtime as r
from pyobjrt.foundation import NSException, NSMutableString, ns_from_py


def test_python_gives_up_only_what_it_holds():
    obj = NSObject()
    holder = ns_from_py([obj])
    assert r.objc_retain(obj) is obj and obj.retainCount() == 3
    r.objc_release(obj)
    r.objc_release(obj)
    with pytest.raises(rt.OverReleaseError):
        r.objc_release(obj)
    del holder
    with pytest.raises(rt.ZombieError):
        r.object_getClass(obj)


def test_a_custom_retain_can_use_the_root_functions():
    calls = []

    class CapiCounted(NSObject):
        def retain(self):
            calls.append("retain")
            return r._objc_rootRetain(self)

    obj = CapiCounted()
    calls.clear()
    r.objc_retain(obj)
    assert calls == ["retain"] and r._objc_rootRetainCount(obj) == 2
    r.objc_release(obj)
    assert r.objc_isUniquelyReferenced(obj)


def test_only_an_object_that_python_alone_holds_is_disposed_of():
    obj = r.class_createInstance(NSObject)
    holder, weak = ns_from_py([obj]), Weak(obj)
    with pytest.raises(rt.RuntimeFault, match="still referred to"):
        r.object_dispose(obj)
    del holder
    r.object_dispose(obj)
    assert weak() is None
    with pytest.raises(rt.ZombieError):
        r.object_dispose(obj)


def test_a_copy_knows_when_an_assigned_object_dies():
    class CapiLoose(NSObject):
        loose = rt.objc_property(assign=True)

    original, target = CapiLoose(), NSObject()
    original.loose = target
    copy = r.object_copy(original, 0)
    assert copy.loose is target
    del target
    with pytest.raises(rt.ZombieError):
        _ = copy.loose


def test_weak_locations():
    obj, first, second, third = NSObject(), Weak(None), Weak(None), Weak(None)
    assert r.objc_initWeak(first, obj) is obj
    r.objc_copyWeak(second, first)
    r.objc_moveWeak(third, first)
    assert [r.objc_loadWeak(each) for each in (first, second, third)] == [None, obj, obj]
    r.objc_destroyWeak(second)
    assert r.objc_loadWeakRetained(third) is obj and obj.retainCount() == 1
    del obj
    assert second() is third() is None


def test_a_weak_store_in_dealloc():
    outcomes = []

    class CapiDying(NSObject):
        def dealloc(self):
            outcomes.append(r.objc_storeWeakOrNil(Weak(None), self))
            with pytest.raises(rt.ObjCError, match="weak reference"):
                r.objc_storeWeak(Weak(None), self)
            outcomes.append("raised")

    CapiDying()
    assert outcomes == [None, "raised"]


def test_pools():
    outer, inner = r.objc_autoreleasePoolPush(), r.objc_autoreleasePoolPush()
    weak = Weak(r.objc_retainAutorelease(NSObject()))
    assert weak() is not None
    r.objc_autoreleasePoolPop(outer)
    assert weak() is None
    with pytest.raises(rt.RuntimeFault, match="in order"):
        r.objc_autoreleasePoolPop(inner)
    with pytest.raises(TypeError, match="token"):
        r.objc_autoreleasePoolPop(1)


def test_association_keys():
    owner = NSObject()
    keys = ["name", 7, None, NSObject(), object(), (1, 2)]
    for number, key in enumerate(keys):
        r.objc_setAssociatedObject(owner, key, number, r.OBJC_ASSOCIATION_RETAIN)
    assert [r.objc_getAssociatedObject(owner, key) for key in keys] == list(range(len(keys)))
    assert r.objc_getAssociatedObject(owner, rt.SEL("name")) == 0
    r.objc_removeAssociatedObjects(owner)
    assert r.objc_getAssociatedObject(owner, "name") is None


def test_a_dead_key_is_let_go_and_never_mistaken_for_a_new_one():
    class Key:
        pass

    owner, keys = NSObject(), []
    for _ in range(1000):
        key = Key()
        assert r.objc_getAssociatedObject(owner, key) is None
        r.objc_setAssociatedObject(owner, key, 1, r.OBJC_ASSOCIATION_RETAIN)
        keys.append(weakref.ref(key))
    assert sum(key() is not None for key in keys) < 200


def test_association_policies():
    owner, value, text = NSObject(), NSObject(), NSMutableString.stringWithString_("a")
    r.objc_setAssociatedObject(owner, "copy", text, r.OBJC_ASSOCIATION_COPY_NONATOMIC)
    text.appendString_("b")
    assert r.objc_getAssociatedObject(owner, "copy") == "a"
    r.objc_setAssociatedObject(owner, "assign", value, r.OBJC_ASSOCIATION_ASSIGN)
    assert r.objc_getAssociatedObject(owner, "assign") is value and value.retainCount() == 1
    del value
    with pytest.raises(rt.ZombieError, match="OBJC_ASSOCIATION_ASSIGN"):
        r.objc_getAssociatedObject(owner, "assign")
    with pytest.raises(ValueError, match="policy"):
        r.objc_setAssociatedObject(owner, "copy", text, 2)
    with pytest.raises(TypeError, match="Objective-C object"):
        r.objc_setAssociatedObject([], "key", text, r.OBJC_ASSOCIATION_RETAIN)


def test_threads_race_on_a_nonatomic_association():
    owner, seen = NSObject(), set()

    def churn():
        for _ in range(2000):
            r.objc_setAssociatedObject(owner, 1, NSObject(), r.OBJC_ASSOCIATION_RETAIN_NONATOMIC)
            seen.add(type(r.objc_getAssociatedObject(owner, 1)))

    threads = [threading.Thread(target=churn) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == {NSObject}


def test_sync():
    obj = NSObject()
    assert r.objc_sync_enter(obj) == r.objc_sync_exit(obj) == r.OBJC_SYNC_SUCCESS
    assert r.objc_sync_exit(obj) == r.OBJC_SYNC_NOT_OWNING_THREAD_ERROR


def test_exceptions_and_their_preprocessor(monkeypatch):
    def exception(name):
        return NSException.exceptionWithName_reason_userInfo_(name, "why", None)

    unraisable = []
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    for hook, name in [(lambda thrown: exception("Swapped"), "Swapped"), (lambda: 0, "Plain")]:
        assert r.objc_setExceptionPreprocessor(hook) is None
        try:
            with pytest.raises(rt.ObjCException) as caught:
                r.objc_exception_throw(exception("Plain"))
        finally:
            assert r.objc_setExceptionPreprocessor(None) is hook
        assert caught.value.name == name
    assert [each.exc_type for each in unraisable] == [TypeError]
    for function in (r.objc_terminate, r.objc_exception_rethrow, r.objc_end_catch):
        with pytest.raises(rt.RuntimeFault):
            function()


def test_class_and_mutation_hooks():
    r.objc_setHook_getClass({"CapiAlias": NSObject}.get)
    r.objc_setEnumerationMutationHandler(lambda collection: 1 / 0)
    try:
        assert r.objc_getClass("CapiAlias") is NSObject and r.objc_getClass("CapiOther") is None
        with pytest.raises(ZeroDivisionError):
            r.objc_enumerationMutation(NSObject())
    finally:
        r.objc_setHook_getClass(None)
        r.objc_setEnumerationMutationHandler(None)
    assert r.objc_getClass("CapiAlias") is None
    with pytest.raises(rt.ObjCException, match="mutated while being enumerated"):
        r.objc_enumerationMutation(NSObject())


def test_images():
    headers = []
    r.objc_addLoadImageFunc(headers.append)
    assert len(headers) == len(r.objc_copyImageNames())
    image = rt.compile("""
        #import <objc/NSObject.h>
        @interface CapiBase : NSObject @end
        @implementation CapiBase @end
        @interface CapiLeaf : CapiBase @end
        @implementation CapiLeaf @end
    """)
    assert len(headers) == len(r.objc_copyImageNames())
    path, found = r.class_getImageName(image.CapiBase), []
    assert sorted(r.objc_copyClassNamesForImage(path)) == ["CapiBase", "CapiLeaf"]
    r.objc_enumerateClasses(path, "Capi", None, image.CapiBase, lambda c, stop: found.append(c))
    assert found == [image.CapiLeaf]


def test_an_object_is_not_disposed_of_during_a_native_call_to_it():
    class Rash(NSObject):
        @rt.objc_method
        def ending(self):
            r.object_dispose(self)

    rash = Rash()
    with pytest.raises(rt.RuntimeFault, match="in progress"):
        rash.valueForKey("ending")
    assert rash.retainCount() == 1


def test_an_object_at_a_dead_keys_address_is_another_key():
    owner, key = NSObject(), NSObject()
    address = rt.address_of(key)
    r.objc_setAssociatedObject(owner, key, "old", r.OBJC_ASSOCIATION_RETAIN)
    assert r.objc_getAssociatedObject(owner, address) == "old"
    del key
    assert r.objc_getAssociatedObject(owner, address) is None
    assert r.objc_getAssociatedObject(owner, NSObject()) is None


@pytest.fixture(scope="module")
def compiled_holder():
    source = """
        #import <objc/NSObject.h>
        @interface CompiledHolder : NSObject
        @property id held;
        @end
        @implementation CompiledHolder
        @end
    """
    return rt.compile(source).CompiledHolder()


@pytest.mark.parametrize(
    "keep",
    [
        lambda holder, obj: setattr(holder, "held", obj),
        lambda holder, obj: r.objc_setAssociatedObject(holder, 1, obj, r.OBJC_ASSOCIATION_RETAIN),
        lambda holder, obj: r.object_setInstanceVariable(holder, "_held", obj),
        lambda holder, obj: r.objc_setProperty(holder, None, 8, obj, True, 0),
        lambda holder, obj: r.objc_retainAutorelease(obj),
        lambda holder, obj: r.objc_exception_throw(obj),
        lambda holder, obj: rt.foundation.NSArray.arrayWithObjects([obj], count=1),
    ],
)
def test_nothing_keeps_an_object_that_is_being_deallocated(compiled_holder, keep):
    refusals = []

    class Dying(NSObject):
        def dealloc(self):
            with pytest.raises(rt.RuntimeFault, match="being deallocated") as caught:
                keep(compiled_holder, self)
            refusals.append(caught.type)

    Dying()
    assert refusals == [rt.RuntimeFault] and compiled_holder.held is None
