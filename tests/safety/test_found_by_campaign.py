"""What the random campaign has found, each cut down to its cause."""

import subprocess
import sys

import pytest

import pyobjrt as rt
from pyobjrt import foundation, runtime


@pytest.mark.parametrize(
    ("make", "selector", "alias"),
    [
        (lambda: foundation.NSSet, "copy", "copyAgain"),
        (foundation.NSNull.null, "copy", "copyAgain"),
        (foundation.NSIndexSet.alloc, "init", "initAgain"),
    ],
)
def test_a_shared_function_can_take_another_name_of_its_family(make, selector, alias):
    receiver = make()
    cls = runtime.object_getClass(receiver)
    method = runtime.class_getInstanceMethod(cls, selector)
    with rt.scope():
        assert runtime.class_addMethod(cls, alias, runtime.method_getImplementation(method), "@@:")
        assert rt.send(receiver, alias) is receiver


def test_a_shared_function_keeps_the_facts_of_its_arguments():
    meta = runtime.object_getClass(foundation.NSSet)
    imp = runtime.class_getMethodImplementation(meta, "copyWithZone:")
    with rt.scope():
        runtime.class_addMethod(meta, "copyInto:", imp, "@@:^v")
        assert foundation.NSSet.copyInto_(None) is foundation.NSSet


def test_a_write_only_variable_does_not_leak_its_old_object():
    old = rt.NSObject()
    description = rt.Ref(old)
    write = foundation.NSPropertyListSerialization.dataFromPropertyList_format_errorDescription_
    assert write("text", 0, description) is None and "format" in description.value
    assert old.retainCount() == description.value.retainCount() == 1


def test_a_wrong_type_is_a_type_error():
    with pytest.raises(TypeError, match="real number"):
        foundation.CGRectMake(None, 0, 0, 0)
    with pytest.raises(TypeError, match="expected an Image"):
        runtime.objc_enumerateClasses([], None, None, None, print)
    with pytest.raises(TypeError, match="as an integer"):
        runtime.NXHashTable(runtime.NXPtrPrototype, 0.5, None)


def test_an_override_does_not_read_a_write_only_variable():
    class Describing(foundation.NSPropertyListSerialization):
        def dataFromPropertyList_format_errorDescription_(cls, plist, kind, description):
            description.value = f"the variable held {description.value}"

    caller = rt.compile(
        """
        #import <Foundation/Foundation.h>
        @interface UnsetCaller : NSObject
        @end
        @implementation UnsetCaller
        + (id)describe:(Class)cls {
            NSString *unset = (NSString *)8;
            [cls dataFromPropertyList:@"" format:0 errorDescription:&unset];
            return [unset autorelease];
        }
        @end""",
        arc=False,
    ).UnsetCaller
    description = caller.describe_(Describing)
    assert description == "the variable held None" and description.retainCount() == 1


@pytest.mark.parametrize("selector", ["release", "autorelease"])
def test_nsobject_cannot_release_what_it_does_not_count(selector):
    text = foundation.literal("constant")
    with pytest.raises(TypeError, match="manages its own memory"):
        rt.send_super(foundation.NSString, text, selector)
    assert foundation.NSArray.arrayWithObject_(text) == ["constant"]


def test_the_graph_shows_what_a_singleton_holds():
    queue, operation = foundation.NSOperationQueue.mainQueue, foundation.NSOperation()
    queue.suspended = True
    queue.addOperation_(operation)
    for roots in ([rt.address_of(queue)], None):
        edges = [edge[:2] for edge in rt.testing.object_graph(roots).edges]
        assert edges.count((rt.address_of(queue), rt.address_of(operation))) == 1
    queue.suspended = False
    while not operation.isFinished():
        foundation.NSRunLoop.mainRunLoop.runUntilDate_(None)


def test_a_dropped_association_key_is_no_leak():
    with rt.testing.no_leaks():
        assert runtime.objc_getAssociatedObject(rt.NSObject(), [rt.NSObject()]) is None


def initializers_of(cls):
    """Those that take only objects."""
    for base in cls.__mro__:
        for method in runtime.class_copyMethodList(base) if isinstance(base, rt.ObjCClass) else ():
            selector = runtime.method_getName(method)
            types = {
                runtime.method_copyArgumentType(method, 2 + n) for n in range(selector.count(":"))
            }
            if selector.startswith("initWith") and types == {"@"}:
                yield selector


def test_an_initializer_that_throws_gives_up_its_receiver():
    leaks, thrown = [], 0
    with rt.scope():
        for name in foundation.__all__:
            base = getattr(foundation, name)
            if not isinstance(base, rt.ObjCClass) or not issubclass(base, rt.NSObject):
                continue
            cls = rt.ObjCClass("Throwing", (base,), {})
            for selector in initializers_of(base):
                receiver = cls.alloc()
                try:
                    rt.send(receiver, selector, *[1] * selector.count(":"))
                except (rt.ObjCException, rt.UnrecognizedSelector, TypeError):
                    thrown += 1
                    if 1 < receiver.retainCount() < 2**62:  # some are immortal
                        leaks.append(f"{name} {selector}")
    assert leaks == [] and thrown > 50


def test_a_run_loop_shows_the_background_read_that_it_holds():
    script = """if True:
        import pyobjrt as rt
        from pyobjrt import foundation, testing
        with rt.scope():
            handle = foundation.NSPipe.pipe().fileHandleForReading
            handle.readInBackgroundAndNotifyForModes_(["a mode that never runs"])
            loop = foundation.NSRunLoop.currentRunLoop
            graph = testing.object_graph([rt.address_of(loop)])
            print(rt.address_of(handle) in graph.nodes)
    """
    assert subprocess.check_output([sys.executable, "-c", script]) == b"True\n"
