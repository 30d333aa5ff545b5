"""Methods that Foundation calls by name are as safe as those that Python sends itself."""

import ctypes
import threading

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_ivar, objc_method, objc_property, runtime
from pyobjrt import foundation as f
from pyobjrt.foundation import ns_from_py

COMPILED = """
#import <Foundation/Foundation.h>
@interface Lender : NSObject { @public id _unknown; __unsafe_unretained id _bare; }
@property(assign) id delegate;
@property(retain) id newest, newValue;
@end
@implementation Lender
- (id)newAlias __attribute__((objc_method_family(none))) { return _newValue; }
+ (unsigned long)countAfterInvoking:(NSInvocation *)invocation
{
    id result;
    [invocation invoke];
    [invocation getReturnValue:&result];
    unsigned long count = [result retainCount];
    [result release];
    return count;
}
@end
"""


@pytest.fixture(scope="module")
def lender_class():
    return rt.compile(COMPILED, arc=False).Lender


class Maker(NSObject):
    delegate = objc_property(assign=True)
    bare = objc_ivar(assign=True)
    newValue = objc_property()

    @objc_method
    def newThing(self):
        return NSObject()

    @objc_method
    def newThingFor_(self, other):
        return NSObject()

    @objc_method
    def fill_(self, pointer: ctypes.POINTER(ctypes.c_long)) -> None:
        pass


class Relay(f.NSProxy):
    def methodSignatureForSelector_(self, selector):
        return self.target.methodSignatureForSelector(selector)

    def forwardInvocation_(self, invocation):
        self.seen.append(invocation)
        invocation.invokeWithTarget(self.target)


class Redirector(NSObject):
    def forwardingTargetForSelector_(self, selector):
        return self.target


def standing_for(target, cls=Relay):
    front = cls.alloc()
    front.target, front.seen = target, []
    return front


def invocation_of(target, selector, *arguments, types=None):
    if types is None:
        signature = rt.send(target, "methodSignatureForSelector:", selector)
    else:
        signature = f.NSMethodSignature.signatureWithObjCTypes(types)
    invocation = f.NSInvocation.invocationWithMethodSignature(signature)
    for index, value in enumerate((target, selector, *arguments)):
        invocation[index] = value
    return invocation


def invoke(target, selector, argument):
    invocation_of(target, selector, argument).invoke()


def perform_later(target, selector, argument):
    rt.send(target, "performSelector:withObject:afterDelay:", selector, argument, 0)
    f.NSRunLoop.currentRunLoop.runUntilDate_(f.NSDate.now)


def perform_and_wait(target, selector, argument):
    rt.send(target, "performSelectorOnMainThread:withObject:waitUntilDone:", selector, argument, 1)


def perform_on_members(target, selector, argument):
    rt.send((target,), "makeObjectsPerformSelector:withObject:", selector, argument)


def fire_timer(target, selector, argument):
    f.NSTimer.timerWithTimeInterval(
        1, target=target, selector=selector, userInfo=None, repeats=0
    ).fire()


def post_notification(target, selector, argument):
    center = f.NSNotificationCenter()
    center.addObserver(target, selector=selector, name=None, object=None)
    center.postNotificationName("name", object=None)


def sort(target, selector, argument):
    rt.send((target, argument), "sortedArrayUsingSelector:", selector)


def sort_by_descriptor(target, selector, argument):
    descriptor = f.NSSortDescriptor.sortDescriptorWithKey(None, ascending=True, selector=selector)
    descriptor.compareObject(target, toObject=argument)


every_way = pytest.mark.parametrize(
    "send",
    [
        invoke,
        perform_later,
        perform_and_wait,
        perform_on_members,
        fire_timer,
        post_notification,
        sort,
        sort_by_descriptor,
    ],
)


@every_way
@pytest.mark.parametrize(
    ("target", "selector"), [(f.NSString, "stringWithFormat:"), (f.NSArray, "arrayWithObjects:")]
)
def test_a_variadic_method_is_refused(send, target, selector):
    with pytest.raises(rt.ObjCException, match="is variadic"):
        send(target, selector, "%@ %@ %@ %@ %@ %@ %@ %@")


@pytest.mark.parametrize("cls", [Relay, Redirector])
def test_a_variadic_method_is_refused_behind_a_forwarder(cls):
    with pytest.raises(rt.ObjCException, match="is variadic"):
        perform_on_members(standing_for(f.NSString, cls), "stringWithFormat:", "%@ %@ %@ %@")


def test_a_variadic_method_is_no_setter():
    with pytest.raises(rt.ObjCException, match="not key value coding-compliant"):
        rt.send(f.NSSet, "setValue:forKey:", 1, "withObjects")


def test_a_variadic_method_stays_so_under_another_name():
    with rt.scope():
        rt.swizzle(f.NSString, "+stringWithFormat:", "+stringWithString:")
        assert f.NSString.stringWithString_("%d", 1) == "1"
        assert f.NSString.stringWithFormat_("%@") == "%@"
        with pytest.raises(TypeError, match="takes 2 arguments"):
            f.NSString.stringWithString_("%@ %@")


@every_way
def test_a_retained_result_is_released(send):
    with rt.scope() as scope:
        send(Maker(), "newThingFor:", NSObject())
    assert not scope.leaked


def test_a_key_in_a_retained_family_is_counted(lender_class):
    assert Maker().valueForKey("newThing").retainCount() == 1
    for cls in (Maker, lender_class):
        owner, value = cls(), NSObject()
        owner.setValue(value, forKey="newValue")
        assert owner.valueForKey("newValue") is value
        assert value.retainCount() == 2


def test_a_compiled_getter_may_have_left_its_family(lender_class):
    owner, value = lender_class(), NSObject()
    owner.setValue(value, forKey="newValue")
    assert owner.valueForKey("newAlias") is value
    assert value.retainCount() == 2


def test_a_read_only_property_with_a_strong_ivar_is_not_taken_for_assign():
    keeper = rt.compile("""
        #import <Foundation/Foundation.h>
        @interface Keeper : NSObject
        @property(readonly) id kept;
        @end
        @implementation Keeper
        - (void)setKept:(id)kept { _kept = kept; }
        - (void)renew { _kept = nil; _kept = [NSObject new]; }
        @end
    """).Keeper()
    keeper.kept = NSObject()
    keeper.renew()  # the new object usually has the address of the old
    assert keeper.kept is keeper.valueForKey("kept") is not None


def test_a_forwarded_message_keeps_to_its_family():
    with rt.scope() as scope:
        rt.send(standing_for(Maker()), "newThing")
        rt.send(standing_for(Maker.alloc()), "init")
        invocation = invocation_of(Maker(), "newThing")
        invocation.invoke()
        invocation.invoke()
        invocation.result = NSObject()
        del invocation
    assert not scope.leaked


def test_compiled_code_still_owns_what_it_invokes(lender_class):
    invocation = invocation_of(Maker(), "newThing")
    assert lender_class.countAfterInvoking(invocation) == 2  # its own, and the invocation's
    assert invocation.result.retainCount() == 2


def test_a_result_is_not_dropped_unreleased():
    with pytest.raises(rt.ObjCException, match="would leak"):
        invocation_of(Maker(), "newThing", types=b"v@:").invoke()


STORES = [
    lambda owner, key, value: setattr(owner, key, value),
    lambda owner, key, value: owner.setValue(value, forKey=key),
]


@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize("key", ["delegate", "bare"])
def test_coding_notices_that_an_unretained_object_has_died(store, key):
    owner, value = Maker(), NSObject()
    store(owner, key, value)
    assert owner.valueForKey(key) is value
    del value
    for read in (owner.valueForKey, lambda key: getattr(owner, key)):
        with pytest.raises(rt.ZombieError):
            read(key)
    with pytest.raises(rt.ZombieError):
        owner.mutableArrayValueForKey(key).addObject(1)


@pytest.mark.parametrize(
    "store",
    [
        *STORES,
        lambda owner, key, value: invoke(owner, "setDelegate:", value),
        lambda owner, key, value: perform_on_members(owner, "setDelegate:", value),
    ],
)
@pytest.mark.parametrize("is_observed", [False, True])
def test_a_compiled_assign_property_is_watched_however_it_is_set(lender_class, store, is_observed):
    owner, observer = lender_class(), Maker()
    if is_observed:
        owner.addObserver(observer, forKeyPath="delegate", options=0, context=None)
        del observer
    store(owner, "delegate", NSObject())
    for read in (
        lambda: owner.delegate,
        lambda: owner.valueForKey("delegate"),
        invocation_of(owner, "delegate").invoke,
    ):
        with pytest.raises(rt.ZombieError):
            read()


def test_coding_does_not_release_what_was_stored_unretained(lender_class):
    owner, value = lender_class(), NSObject()
    runtime.object_setIvar(
        owner, runtime.class_getInstanceVariable(lender_class, "_unknown"), value
    )
    owner.setValue(None, forKey="unknown")
    assert value.retainCount() == 1


def test_an_invocation_cannot_have_another_method_release():
    with pytest.raises(rt.ObjCException, match="cannot send release"):
        invoke(ns_from_py([NSObject()]), "makeObjectsPerformSelector:", "release")
    assert standing_for(Maker()).respondsToSelector("release")


@pytest.mark.parametrize("send", [perform_later, perform_on_members])
def test_a_block_of_another_type_is_refused(send):
    def takes_objects(member, other) -> None:
        pass

    with pytest.raises(rt.ObjCException, match="cannot be performed"):
        send(ns_from_py([1, 2]), "enumerateObjectsUsingBlock:", rt.Block(takes_objects))


def test_a_pointer_is_not_passed_on_after_its_call():
    relay = standing_for(Maker())
    rt.send(relay, "fill:", rt.Ref(0))
    with pytest.raises(rt.ObjCException, match="call that has returned"):
        relay.seen[0].invoke()
    relay.seen.clear()


def test_a_string_result_outlasts_the_pool():
    invocation = invocation_of(ns_from_py("é" * 50), "UTF8String")
    invocation.invoke()
    others = [ns_from_py(b"x" * 102) for _ in range(10)]
    assert invocation.result == ("é" * 50).encode()
    assert others


def test_a_target_lasts_through_its_call():
    arrays, alive = [ns_from_py([1, 2])], []
    weak = rt.Weak(arrays[0])

    def visit(member, index: ctypes.c_ulong, stop: ctypes.POINTER(ctypes.c_byte)) -> None:
        arrays.clear()
        alive.append(weak() is not None)

    invocation = invocation_of(None, "enumerateObjectsUsingBlock:", rt.Block(visit), types=b"v@:@?")
    invocation.target = arrays[0]
    invocation.invoke()
    assert alive == [True, True]


def test_threads_may_share_an_invocation():
    invocation, counts = invocation_of(NSObject(), "isEqual:", None), []

    def work():
        for _ in range(2000):
            invocation[0] = invocation[2] = NSObject()
            invocation.invoke()
            counts.append(invocation[2].retainCount())

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(counts) == 6000 and min(counts) >= 1


def test_a_center_that_posts_to_itself_runs_out_of_stack_safely():
    center = f.NSNotificationCenter()
    center.addObserver(center, selector="postNotification:", name=None, object=None)
    with pytest.raises(rt.ObjCException, match="nested too deeply"):
        center.postNotificationName("again", object=None)
