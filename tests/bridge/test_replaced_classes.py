"""A class that is defined again is freed when nothing can use it, and no sooner."""

import gc
import sysconfig
import weakref

import pytest

import pyobjrt as rt
from pyobjrt import foundation, runtime


class Captured:
    size = 7


def define(base=rt.NSObject, name="Model"):
    captured = Captured()

    class Model(base):
        title = rt.objc_property()

        @rt.objc_method
        def size(self) -> int:
            return captured.size

        @rt.objc_classmethod
        def sample(cls):
            return captured

        def init(self):
            return super().init()

    class Extras(rt.Category, of=Model):
        note = rt.objc_property()

        def extra(self):
            return captured

    return Model, weakref.ref(captured)


def replace():
    define()
    gc.collect()


def test_what_a_replaced_class_captured_is_freed():
    cls, captured = define()
    with foundation.observe(instance := cls(), "title", lambda change: None):
        instance.title = "used"
    del cls, instance
    gc.collect()
    assert captured() and rt.ObjCClass("Model")().size() == 7
    replace()
    assert captured() is None
    rt.check()


def test_a_replaced_hierarchy_goes_in_one_collection():
    captured = define(define(define()[0])[0])[1]
    replace()
    assert captured() is None


def test_young_collections_keep_up():
    gc.collect()
    references = []
    for count in range(1000):
        references.append(define()[1])
        # Without the GIL, CPython waits until the whole heap has grown, however large it was.
        if count % 100 == 0 and sysconfig.get_config_var("Py_GIL_DISABLED"):
            gc.collect(0)
    assert sum(each() is not None for each in references) < 300


HOLDERS = {
    "the class": (lambda cls: cls, lambda held: held()),
    "an instance": (lambda cls: cls(), lambda held: held),
    "a native instance": (lambda cls: foundation.ns_from_py([cls()]), lambda held: held[0]),
    "a collection": (lambda cls: foundation.ns_from_py([cls]), lambda held: held[0]()),
    "a subclass": (
        lambda cls: rt.ObjCClass("ModelChild", (cls,), {}).__name__,
        lambda held: rt.ObjCClass(held)(),
    ),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_replaced_class_works_while_it_is_held(holder):
    hold, instance_from = HOLDERS[holder]
    held = hold(define()[0])
    replace()
    assert instance_from(held).size() == 7


def test_a_class_goes_after_its_last_instance():
    cls, captured = define()
    array = foundation.ns_from_py([cls()])
    del cls
    replace()
    array.clear()
    gc.collect()
    assert captured() is None


def test_an_imp_outlives_its_replaced_class():
    imp = runtime.class_getMethodImplementation(define()[0], "size")
    replace()
    assert imp(rt.NSObject(), "size") == 7


def test_a_scope_gives_the_name_back_to_a_whole_class():
    define()
    with rt.scope():
        replace()
    assert rt.ObjCClass("Model")().size() == 7


KEEPER = """
#import <Foundation/Foundation.h>
@interface ClassKeeper : NSObject
@property Class kept;
@end
@implementation ClassKeeper
- (void)keepByName { _kept = NSClassFromString(@"Model"); }
- (id)make { return [_kept new]; }
@end
"""


def test_compiled_code_may_keep_a_replaced_class():
    keeper = rt.compile(KEEPER).ClassKeeper()
    keeper.kept = define()[0]
    replace()
    assert keeper.make().size() == 7
    keeper.keepByName()
    replace()
    with pytest.raises(rt.UnrecognizedSelector):
        keeper.make().size()
