"""No wrong argument, half-made object or race between threads crashes Foundation's classes."""

import contextlib
import functools
import random
import sys
import threading

import pytest

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt import runtime
from pyobjrt._core import parse_type
from pyobjrt.foundation import ns_from_py

CLASSES = """
    NSString NSMutableString NSCharacterSet NSValue NSNumber NSNull NSData NSMutableData NSError
    NSException NSArray NSMutableArray NSDictionary NSMutableDictionary NSSet NSMutableSet
    NSCountedSet NSHashTable NSMapTable NSEnumerator NSJSONSerialization NSIndexSet
    NSMutableIndexSet NSSortDescriptor NSScanner NSInvocation NSMethodSignature NSNotification
    NSNotificationCenter NSTimer NSDate NSOrderedSet NSMutableOrderedSet NSPointerFunctions NSCache
    NSIndexPath NSUUID NSDecimalNumber NSDecimalNumberHandler NSPredicate NSComparisonPredicate
    NSCompoundPredicate NSExpression NSOrderedCollectionChange NSOrderedCollectionDifference
""".split()  # noqa: SIM905

# NSObject's own methods that are worth sending, and keys for them.
CODING = """
    valueForKey: valueForKeyPath: setValue:forKey: setValue:forKeyPath: mutableArrayValueForKey:
    mutableSetValueForKey: addObserver:forKeyPath:options:context: removeObserver:forKeyPath:
    willChangeValueForKey: didChangeValueForKey: forwardInvocation: methodSignatureForSelector:
""".split()  # noqa: SIM905
KEYS = ["held", "lent", "meddle", "held.lent", "held.@sum.meddle", "@count", "copy", "allKeys"]

SELECTORS = """
    compare: count objectAtIndex: addObject: release dealloc rectValue init copy meddle invoke fire
    appendFormat: setLent: postNotification: removeAllObjects
""".split()  # noqa: SIM905

# A buffer's length is the caller's word; an index set may be too long to walk; and a scheduled
# timer would outlive the test.
UNSENT = ("getCString", "enumerateIndexes", "scheduledTimer", "writeTo")
UNSENT += ("indexPassing", "indexesPassing", "indexWith", "indexesWith", "indexIn", "indexesIn")

NUMBERS = [0, 1, 2, 4, 5, 10, 258, 512, 2**31, 2**63 - 1, 2**64 - 1]


class Meddler(rt.NSObject):
    """Whenever Foundation calls it, it empties or drops one of the objects in play."""

    held = rt.objc_property()
    lent = rt.objc_property(assign=True)
    play = None

    @rt.objc_method
    def meddle(self):
        rng, objects = self.play
        victim = objects.pop(rng.randrange(len(objects)))
        if len(objects) < 80 or rng.random() < 0.5:
            objects.append(victim)
            with contextlib.suppress(rt.ObjCError):
                victim.removeAllObjects()

    def hash(self):
        self.meddle()
        return 1

    def isEqual_(self, other):
        return self.meddle() or isinstance(other, Meddler)

    def description(self):
        return self.meddle() or "meddler"

    def observeValueForKeyPath_ofObject_change_context_(self, path, obj, change, context):
        self.meddle()


def invocation(types):
    signature = f.NSMethodSignature.signatureWithObjCTypes_(types)
    return f.NSInvocation.invocationWithMethodSignature_(signature)


def samples():
    values = [
        "",
        "a",
        "é😀 %@",
        "a long string, on the heap",
        1,
        2.5,
        True,
        b"[1]",
        bytearray(b"ab"),
    ]
    values += [(), (1, "a"), [None, [2]], {}, {"a": 1}, {1, 2}, frozenset("a")]
    objects = [ns_from_py(value) for value in values]
    objects += [f.literal("é"), f.NSMutableString.stringWithString_("ab"), rt.NSObject()]
    objects += [f.NSValue.valueWithRange_((1, 2)), f.NSCharacterSet.letterCharacterSet]
    objects += [f.NSHashTable.weakObjectsHashTable(), f.NSMapTable.weakToWeakObjectsMapTable()]
    objects += [ns_from_py({1: 2}).keyEnumerator(), ns_from_py([1]).reverseObjectEnumerator()]
    objects += [Meddler(), Meddler(), ns_from_py([Meddler(), Meddler()]), f.NSNotificationCenter()]
    objects += [invocation(b"@@:"), invocation(b"v@:@"), *map(ns_from_py, KEYS)]
    return objects + [getattr(f, name).alloc() for name in CLASSES]


def with_types(method):
    indexes = range(2, runtime.method_getNumberOfArguments(method))
    types = [runtime.method_copyArgumentType(method, index) for index in indexes]
    return runtime.method_getName(method), types


@functools.cache
def own_methods(cls):
    """The selector and argument types of each method that NSObject does not supply, and CODING."""
    if cls in (rt.NSObject, runtime.object_getClass(rt.NSObject)):
        return [with_types(runtime.class_getInstanceMethod(cls, name)) for name in CODING]
    found = [with_types(method) for method in runtime.class_copyMethodList(cls)]
    return found + own_methods(runtime.class_getSuperclass(cls))


def argument(encoding, objects, rng):
    code = parse_type(encoding)[0]
    if encoding.startswith("@?"):
        victim = rng.choice(objects)
        return rng.choice([None, lambda *_: 1, lambda *_: victim.removeAllObjects() or 0])
    if code == "@":
        return rng.choice([*objects, *KEYS, None, None, rt.NSObject, object()])
    if code == "{":
        return tuple(argument(member, objects, rng) for _, member in parse_type(encoding)[5])
    if code == ":":
        return rng.choice([None, *SELECTORS])
    if code == "*":
        return rng.choice([None, b"", b"\xff", b"{?=", b"v"])
    return None if code == "^" else rng.choice(NUMBERS)


def misuse(seed, steps):
    """Returns how many sends went through, and how many were refused."""
    rng, done, refused = random.Random(seed), 0, 0
    objects = []
    Meddler.play = rng, objects
    objects += samples()
    for _ in range(steps):
        receiver = rng.choice([*objects, getattr(f, rng.choice(CLASSES))])
        try:
            selector, types = rng.choice(own_methods(runtime.object_getClass(receiver)))
            arguments = [argument(encoding, objects, rng) for encoding in types]
            if selector.startswith(UNSENT):
                continue
            result = rt.send(receiver, selector, *arguments)
            if isinstance(result, rt.ObjCInstance):
                objects.append(result)
                repr(result)
            done += 1
        except (rt.ObjCError, TypeError, ValueError, OverflowError, IndexError, RecursionError):
            refused += 1
    for obj in list(objects):
        with contextlib.suppress(rt.ObjCError):
            obj.removeAllObjects()
    return done, refused


@pytest.mark.parametrize("seed", range(10))
def test_random_messages_with_random_arguments(seed):
    done, refused = misuse(seed, 600)
    assert done > 100 and refused > 100


def test_an_unretained_member_never_dangles():
    value = f.NSValue.valueWithNonretainedObject_(rt.NSObject())
    with pytest.raises(rt.ZombieError):
        _ = value.nonretainedObjectValue
    table = f.NSHashTable.hashTableWithOptions_(f.NSPointerFunctionsOpaqueMemory)
    table.add(rt.NSObject())
    assert table.allObjects == []


@pytest.mark.parametrize(
    "selector",
    [
        "release",
        "autorelease",
        "dealloc",
        "init",
        "initWithObjects:",
        "objectAtIndex:",
        "rectValue",
    ],
)
def test_members_are_not_sent_what_would_corrupt_them(selector):
    array = ns_from_py([[1], f.NSValue.valueWithRect_(f.CGRect())])
    with pytest.raises(rt.ObjCError):
        array.makeObjectsPerformSelector_(selector)
    assert array[0] == [1]


def test_a_value_gives_only_objects_that_live():
    value = f.NSValue.valueWithNonretainedObject_(rt.Block(lambda: None))
    with pytest.raises(rt.ZombieError):
        _ = value.nonretainedObjectValue
    with pytest.raises(rt.ObjCException, match="no live object"):
        _ = ns_from_py(b"some bytes").valueForKey_("bytes").nonretainedObjectValue


@pytest.mark.parametrize(
    "keep",
    [
        lambda self: self.performSelector("self", withObject=None, afterDelay=0),
        lambda self: self.performSelectorInBackground("self", withObject=None),
        lambda self: self.mutableArrayValueForKey("key"),
        lambda self: self.objectEnumerator(),
    ],
)
def test_an_object_in_its_dealloc_is_not_kept(keep):
    refusals = []

    class Dying(f.NSArray):
        def count(self):
            return 0

        def dealloc(self):
            with pytest.raises(rt.RuntimeFault) as refusal:
                keep(self)
            refusals.append(str(refusal.value))

    Dying()
    assert len(refusals) == 1 and "being deallocated" in refusals[0]


def test_coding_does_not_collect_an_object_in_its_dealloc():
    kept = []

    class Parent(rt.NSObject):
        def dealloc(self):
            child = self.child
            kept.append(ns_from_py([child]).valueForKey_("lent"))
            kept.append(child.dictionaryWithValuesForKeys_(["lent"]))
            kept.append(ns_from_py([child]).valueForKeyPath_("@max.lent"))
            with f.observe(child, "lent", lambda change: kept.append(change.old)):
                child.lent = None

    parent = Parent()
    parent.child = Meddler()
    parent.child.lent = parent
    del parent
    assert f.py_from_ns(ns_from_py(kept)) == [[None], {"lent": None}, None, None]


def test_a_subclass_must_give_a_real_enumerator():
    class Counter(rt.NSObject):
        @rt.objc_method
        def nextObject(self) -> int:
            return 16

    class Odd(f.NSSet):
        def count(self):
            return 1

        def objectEnumerator(self):
            return Counter()

    for selector in ("allObjects", "anyObject"):
        with pytest.raises(rt.ObjCException, match="not an NSEnumerator"):
            rt.send(Odd(), selector)


def test_a_class_that_lies_is_not_taken_at_its_word():
    class Unmade(f.NSDate):
        def alloc(cls):
            return None

    class Boaster(f.NSMutableData):
        def isKindOfClass_(self, cls):
            return True

    assert Unmade.date() is None
    with pytest.raises(rt.ObjCException, match="abstract class"):
        Boaster().resetBytesInRange_((0, 1))


def test_reading_a_string_does_not_ask_its_class():
    class Secretive(f.NSString):
        def length(self):
            return 0

        def class_(self):
            questions.append("class")
            return Secretive

    questions = []
    string = Secretive()
    questions.clear()
    assert f.py_from_ns(string) == "" and questions == []


def test_a_key_path_outlasts_a_getter_that_cuts_it():
    class Cutter(rt.NSObject):
        @rt.objc_method
        def cut(self):
            outer["inner"].clear()
            return 1

    outer = ns_from_py({"inner": {"list": [Cutter(), Cutter()]}})
    assert outer.valueForKeyPath_("inner.list.@sum.cut") == 2


def test_raising_needs_no_working_copy():
    with rt.scope():
        copy = runtime.class_getInstanceMethod(rt.NSObject, "copy")
        runtime.method_setImplementation(copy, lambda self, _cmd: self.nonesuch())
        with pytest.raises(rt.ObjCException, match="beyond bounds"):
            ns_from_py([]).objectAtIndex_(0)


def test_threads_may_share_mutable_objects():
    array, dictionary, text = ns_from_py([]), ns_from_py({}), f.NSMutableString.string()
    rounds = 1000

    def work(number):
        for i in range(rounds):
            array.append(rt.NSObject())
            assert isinstance(array.lastObject, rt.NSObject)
            array.removeLastObject()
            dictionary[i % 7] = [number]
            assert len(dictionary[i % 7]) == 1
            dictionary.copy()
            text.appendString_("é")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        threads = [threading.Thread(target=work, args=(n,)) for n in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert (len(array), len(dictionary), text.length) == (0, 7, 4 * rounds)
