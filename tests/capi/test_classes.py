"""Classes, methods, ivars, properties and protocols through the C API."""

import ctypes
import itertools

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property
from pyobjrt import runtime as r
from pyobjrt.foundation import NSArray, NSMutableArray, ns_from_py

numbers = itertools.count()


def new_class(superclass=NSObject, ivars=(), register=True):
    cls = r.objc_allocateClassPair(superclass, f"CapiClass{next(numbers)}", 0)
    for name, types in ivars:
        assert r.class_addIvar(cls, name, 8, 3, types) is True
    if register:
        r.objc_registerClassPair(cls)
    return cls


def test_a_class_is_built_used_and_disposed_of():
    cls = new_class(ivars=[("count", "q")])
    name = r.class_getName(cls)
    assert r.objc_getClass(name) is cls and cls in r.objc_copyClassList()
    assert r.objc_allocateClassPair(NSObject, name, 0) is None
    assert r.class_addIvar(cls, "late", 8, 3, "q") is False
    assert r.class_addMethod(cls, "twice:", lambda self, cmd, n: 2 * n, "q@:q") is True
    assert r.class_addMethod(cls, "twice:", lambda self, cmd, n: 0, "q@:q") is False

    obj = r.class_createInstance(cls, 0)
    assert obj.retainCount() == 1 and r.objc_msgSend(obj, "twice:", 21) == 42
    (method,), (ivar,) = r.class_copyMethodList(cls), r.class_copyIvarList(cls)
    assert method == r.class_getInstanceMethod(cls, "twice:")
    assert r.method_getDescription(method) == ("twice:", "q@:q")
    assert r.method_invoke(obj, method, 4) == 8
    assert (r.ivar_getName(ivar), r.ivar_getOffset(ivar)) == ("count", 8)

    with pytest.raises(rt.RuntimeFault, match="instance"):
        r.objc_disposeClassPair(cls)
    subclass = new_class(cls)
    del obj
    with pytest.raises(rt.RuntimeFault, match="subclass"):
        r.objc_disposeClassPair(cls)
    r.objc_disposeClassPair(subclass)
    r.objc_disposeClassPair(cls)

    assert r.objc_getClass(name) is None
    for use in (lambda: r.method_getName(method), lambda: r.ivar_getName(ivar)):
        with pytest.raises(rt.ZombieError, match="no longer exists"):
            use()
    with pytest.raises(rt.ObjCError, match="disposed"):
        r.class_getName(cls)


def test_questions_about_nil_have_c_answers():
    assert r.class_getName(None) == r.object_getClassName(None) == "nil"
    assert r.class_getSuperclass(None) is r.object_getClass(None) is None
    assert r.class_copyMethodList(None) == [] and r.class_isMetaClass(None) is False
    assert r.objc_msgSend(None, "anything") is None


def test_the_root_loop():
    meta = r.object_getClass(NSObject)
    assert r.class_isMetaClass(meta) and r.objc_getMetaClass("NSObject") is meta
    assert r.object_getClass(meta) is meta and r.class_getSuperclass(meta) is NSObject


def test_imps_are_replaced_exchanged_and_called():
    class CapiGreeter(NSObject):
        @objc_method
        def a(self) -> int:
            return 1

        @objc_method
        def b(self) -> int:
            return 2

    obj = CapiGreeter()
    a, b = (r.class_getInstanceMethod(CapiGreeter, name) for name in "ab")
    r.method_exchangeImplementations(a, b)
    assert (obj.a(), obj.b()) == (2, 1)
    old = r.method_setImplementation(a, lambda self, cmd: 10 * old(self, cmd))
    assert obj.a() == 20
    tenfold = r.class_replaceMethod(CapiGreeter, "a", old, "q@:")
    assert (obj.a(), tenfold(obj, "a")) == (2, 20)
    assert r.class_getMethodImplementation(CapiGreeter, "a") == old
    assert r.class_getMethodImplementation(CapiGreeter, "missing") == r._objc_msgForward

    r.method_setImplementation(b, r._objc_msgForward)
    with pytest.raises(rt.UnrecognizedSelector):
        obj.b()


def test_a_block_imp_takes_its_methods_signature():
    cls, block = new_class(), lambda self, n: n + 1
    imp = r.imp_implementationWithBlock(block)
    r.class_addMethod(cls, "next:", imp, "q@:q")
    installed = r.class_getMethodImplementation(cls, "next:")
    assert cls().next_(1) == 2 and installed == imp and r.imp_getBlock(installed) is block
    assert r.imp_removeBlock(imp) and not r.imp_removeBlock(imp)
    with pytest.raises(rt.RuntimeFault, match="next: has lost its block"):
        cls().next_(1)


def test_a_sealed_cache_lasts_until_a_method_changes():
    cls = new_class()
    r.class_addMethod(cls, "level", lambda self, cmd: 1, "q@:")
    assert r.objcrt_class_seal(cls) and r.objcrt_class_is_sealed(cls) and cls().level() == 1
    r.class_replaceMethod(cls, "level", lambda self, cmd: 2)
    assert not r.objcrt_class_is_sealed(cls) and cls().level() == 2


def test_super_sends():
    parent = new_class()
    child = new_class(parent)
    r.class_addMethod(parent, "level", lambda self, cmd: 1, "q@:")
    r.class_addMethod(child, "level", lambda self, cmd: 2)
    assert r.objc_msgSendSuper(r.objc_super(child(), parent), "level") == 1
    assert r.objc_msgSendSuper2(r.objc_super(child(), child), "level") == 1
    with pytest.raises(TypeError, match=r"count.*is not an instance of NSArray"):
        r.objc_msgSendSuper(r.objc_super(child(), NSArray), "count")


def test_isa_and_superclass_change_only_between_compatible_layouts():
    cat, dog = (new_class(ivars=[("friend", "@")]) for _ in range(2))
    counter = new_class(ivars=[("count", "q")])
    obj = cat()
    assert r.object_setClass(obj, dog) is cat and type(obj) is dog
    for other, cause in [
        (counter, "kinds of pointer"),
        (new_class(dog, [("more", "q")]), "larger"),
        (NSMutableArray, "built-in"),
        (r.object_getClass(dog), "metaclass"),
    ]:
        with pytest.raises(TypeError, match=cause):
            r.object_setClass(obj, other)
    assert r.object_getClass(obj) is dog

    kitten = new_class(cat)
    assert r.class_setSuperclass(kitten, dog) is cat
    with pytest.raises(ValueError, match="superclass loop"):
        r.class_setSuperclass(dog, kitten)
    with pytest.raises(TypeError, match="kinds of pointer"):
        r.class_setSuperclass(kitten, counter)
    assert r.class_getSuperclass(kitten) is dog


def test_built_in_code_stays_with_its_class():
    array = ns_from_py([1, 2])
    count = r.object_getMethodImplementation(array, "count")
    assert count(array, "count") == 2
    with pytest.raises(TypeError):
        count(NSObject(), "count")
    with pytest.raises(TypeError, match="cannot run on an instance of"):
        r.class_addMethod(new_class(), "count", count, "Q@:")
    with pytest.raises(TypeError):
        r.object_getMethodImplementation(object(), "description")(NSObject(), "description")
    with pytest.raises(TypeError, match="send it copy"):
        r.object_copy(array, 0)


def test_properties():
    class CapiPerson(NSObject):
        name = objc_property(copy=True)

    declared = r.class_getProperty(CapiPerson, "name")
    assert r.class_copyPropertyList(CapiPerson) == [declared]
    assert r.property_copyAttributeValue(declared, "C") == ""
    assert r.property_copyAttributeValue(declared, "W") is None
    assert r.class_addProperty(CapiPerson, "age", {"T": "q", "N": ""})
    r.class_replaceProperty(CapiPerson, "age", [("T", "d"), ("R", "")])
    age = r.class_getProperty(CapiPerson, "age")
    assert r.property_getAttributes(age) == "Td,R"
    assert [(each.name, each.value) for each in r.property_copyAttributeList(age)] == [
        ("T", "d"),
        ("R", ""),
    ]


def test_protocols():
    name = f"CapiProtocol{next(numbers)}"
    protocol, root, cls = r.objc_allocateProtocol(name), r.objc_getProtocol("NSObject"), new_class()
    r.protocol_addMethodDescription(protocol, "greet:", "v@:@", True, True)
    r.protocol_addProperty(protocol, "name", {"T": "@"}, True, True)
    r.protocol_addProtocol(protocol, root)
    with pytest.raises(ValueError, match="not registered yet"):
        r.class_addProtocol(cls, protocol)
    r.objc_registerProtocol(protocol)
    with pytest.raises(ValueError, match="already registered"):
        r.protocol_addMethodDescription(protocol, "late", "v@:", True, True)

    assert r.objc_getProtocol(name) is protocol and r.protocol_copyProtocolList(protocol) == [root]
    assert r.protocol_copyMethodDescriptionList(protocol, True, True) == [("greet:", "v@:@")]
    assert r.protocol_getMethodDescription(protocol, "greet:", False, True) is None
    assert [r.property_getName(p) for p in r.protocol_copyPropertyList2(protocol, 1, 1)] == ["name"]
    assert r.class_addProtocol(cls, protocol) and isinstance(cls(), protocol)


def test_ivars_of_any_type():
    cls = new_class(ivars=[("count", "q"), ("friend", "@")])
    obj, friend = cls(), NSObject()
    count, slot = r.class_copyIvarList(cls)
    r.object_setIvar(obj, count, -5)
    assert ctypes.c_long.from_address(rt.address_of(obj) + 8).value == -5
    assert r.object_getInstanceVariable(obj, "count") == -5

    r.object_setIvar(obj, slot, friend)
    assert r.object_getIvar(obj, slot) is friend and friend.retainCount() == 1
    r.object_setIvarWithStrongDefault(obj, slot, friend)
    assert friend.retainCount() == 2
    r.object_setIvarWithStrongDefault(obj, slot, None)
    assert friend.retainCount() == 1
    r.object_setIvar(obj, slot, friend)
    del friend
    with pytest.raises(rt.ZombieError, match="friend"):
        r.object_getIvar(obj, slot)
    with pytest.raises(TypeError, match="not one of class NSObject's"):
        r.object_getIvar(NSObject(), slot)


def nothing(self, cmd, *args):
    pass


MISUSES = [
    (lambda c: r.class_getName(), TypeError, "takes 1 argument"),
    (lambda c: r.class_getName("NSObject"), TypeError, "argument 'cls'"),
    (lambda c: r.class_addMethod(None, "m", nothing, "v@:"), TypeError, "'cls'.*nil"),
    (lambda c: r.class_addMethod(c, "m\0", nothing, "v@:"), ValueError, "NUL"),
    (lambda c: r.class_addMethod(c, "m", nothing, "{v@:"), ValueError, "{v@:"),
    (lambda c: r.class_addMethod(c, "m:", nothing, "v@:"), ValueError, "m:"),
    (lambda c: r.class_addMethod(c, "m", 5, "v@:"), TypeError, "callable"),
    (lambda c: r.class_addMethod(c, "m", lambda: 0, "v@:"), TypeError, " m]"),
    (lambda c: r.class_replaceMethod(c, "hash", nothing, "d@:"), TypeError, "hash"),
    (lambda c: r.class_setVersion(c, 2**31), OverflowError, "version"),
    (lambda c: r.class_createInstance(c, -1), OverflowError, "extraBytes"),
    (lambda c: r.class_createInstance(c, 2**40), OverflowError, "limit"),
    (lambda c: r.class_createInstance(new_class(register=False)), ValueError, "not registered"),
    (lambda c: r.object_copy(c(), 100), ValueError, "100 extra bytes"),
    (
        lambda c: r.class_addMethod(c, "copy", r.class_getMethodImplementation(c, "autorelease")),
        TypeError,
        "autorelease cannot serve as copy",
    ),
    (
        lambda c: r.class_replaceMethod(NSObject, "dealloc", r._objc_msgForward),
        TypeError,
        "forward",
    ),
    (lambda c: r.objc_registerClassPair(c), ValueError, "already registered"),
    (lambda c: r.objc_disposeClassPair(NSObject), rt.RuntimeFault, "NSObject"),
    (lambda c: r.objc_allocateClassPair(c, "x" * 70000), ValueError, "65535"),
    (lambda c: r.class_addIvar(c, "i", 4, 3, "@"), ValueError, "needs 8 bytes"),
    (lambda c: r.class_addProperty(c, "p", {"T": "{"}), ValueError, "property p"),
    (lambda c: r.objc_getRequiredClass("NoSuchClass"), rt.RuntimeFault, "NoSuchClass"),
    (lambda c: r.objc_getProperty(c(), None, 8, True), ValueError, "offset 8"),
    (
        lambda c: r.method_exchangeImplementations(
            r.class_getInstanceMethod(c, "hash"), r.class_getInstanceMethod(c, "isEqual:")
        ),
        TypeError,
        "hash.*isEqual:|isEqual:.*hash",
    ),
]


@pytest.mark.parametrize(("misuse", "error", "cause"), MISUSES)
def test_misuse_names_its_cause_and_changes_nothing(misuse, error, cause):
    cls = new_class()
    with pytest.raises(error, match=cause):
        misuse(cls)
    assert r.class_copyMethodList(cls) == r.class_copyPropertyList(cls) == []
    assert r.class_getVersion(cls) == 0 and cls().isEqual_(None) is False


def test_a_class_is_not_disposed_of_while_later_arguments_are_read():
    cls = new_class()

    class Version:
        def __index__(self):
            r.objc_disposeClassPair(cls)
            return 1

    with pytest.raises(rt.RuntimeFault, match="in progress"):
        r.class_setVersion(cls, Version())
    assert r.class_getVersion(cls) == 0


def test_a_superclass_that_python_cannot_order_changes_nothing():
    class Mixin: ...

    class Parent(NSObject): ...

    class Other(Mixin, NSObject): ...

    class Child(Mixin, Parent): ...

    with pytest.raises(TypeError, match="method resolution"):
        r.class_setSuperclass(Child, Other)
    assert r.class_getSuperclass(Child) is Parent


def test_compiled_code_stays_with_the_ivars_that_it_uses():
    image = rt.compile(
        """
        #import <objc/NSObject.h>
        @interface Bare : NSObject
        @end
        @implementation Bare
        - (long)one { return 1; }
        @end
        @interface Aged : Bare
        @property long age;
        @end
        @implementation Aged
        - (long)two { return 2; }
        @end
        """
    )
    age, one, two = (r.class_getInstanceMethod(image.Aged, name) for name in ("age", "one", "two"))
    with pytest.raises(TypeError, match="compiled for <class Aged>"):
        r.method_invoke(NSObject(), age)
    with pytest.raises(TypeError, match="compiled for <class Aged>"):
        r.class_addMethod(new_class(), "age", r.method_getImplementation(age))
    assert r.class_getMethodImplementation(image.Aged, "one")(NSObject(), "one") == 1
    r.method_exchangeImplementations(one, two)
    assert image.Bare().one() == 2


def test_a_superclass_that_the_runtime_refuses_changes_nothing():
    duplicate = r.objc_duplicateClass(new_class(), f"CapiClass{next(numbers)}")
    with pytest.raises(rt.RuntimeFault):
        r.class_setSuperclass(duplicate, new_class())
    assert duplicate.__bases__ == (NSObject,)


def test_a_duplicate_has_working_properties():
    class Original(NSObject):
        number = objc_property(int)

    twin = r.objc_duplicateClass(Original, f"CapiClass{next(numbers)}")()
    twin.number = 3
    assert twin.number == 3


def test_an_object_that_was_made_smaller_can_go_back():
    class Animal(NSObject): ...

    class Dog(Animal):
        name = objc_property()

    dog = Dog()
    dog.name = "Rex"
    r.object_setClass(dog, r.object_setClass(dog, Animal))
    assert dog.name == "Rex"
    with pytest.raises(TypeError, match="larger"):
        r.object_setClass(Animal(), Dog)


def test_a_class_that_a_singleton_has_taken_on_is_not_disposed_of():
    center_class = rt.foundation.NSNotificationCenter
    center, subclass = center_class.defaultCenter, new_class(center_class)
    r.object_setClass(center, subclass)
    try:
        with pytest.raises(rt.RuntimeFault, match="instances"):
            r.objc_disposeClassPair(subclass)
    finally:
        r.object_setClass(center, center_class)


def test_an_assign_accessor_knows_of_a_death_when_called_as_an_imp():
    source = """
        #import <objc/NSObject.h>
        @interface Loose : NSObject
        @property (assign) id delegate;
        @end
        @implementation Loose
        @end
    """
    obj = rt.compile(source).Loose()
    getter, setter = (r.class_getInstanceMethod(type(obj), s) for s in ("delegate", "setDelegate:"))
    r.method_invoke(obj, setter, NSObject())
    with pytest.raises(rt.ZombieError):
        r.method_getImplementation(getter)(obj, "anything")
