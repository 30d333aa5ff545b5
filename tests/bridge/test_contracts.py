"""Methods are called by what is declared of them, and never by their names or addresses."""

import ctypes
import subprocess

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property, runtime
from pyobjrt.foundation import (
    NSData,
    NSMethodSignature,
    NSMutableArray,
    NSProxy,
    ns_from_py,
    observe,
)

SOURCE = """
#import <Foundation/Foundation.h>
typedef struct __attribute__((packed)) { char kind; int size; } Header;
typedef struct { id object; } Holder;
@interface Declared : NSObject { Holder _holder; void (^_action)(int); }
@property const char *text;
@property Header header;
- (id)fresh NS_RETURNS_RETAINED;
- (id)newBorrowed NS_RETURNS_NOT_RETAINED;
- (void)swallow:(id) __attribute__((ns_consumed)) object;
- (void)replace:(__strong id *)slot;
- (NSString *)say:(NSString *)format, ... NS_FORMAT_FUNCTION(1, 2);
@end
@implementation Declared
- (id)fresh { return [NSObject new]; }
- (id)newBorrowed { return self; }
- (void)swallow:(id) __attribute__((ns_consumed)) object {}
- (void)replace:(__strong id *)slot { *slot = [NSObject new]; }
- (int)accepts:(BOOL (^)(id))test { return test(@"x") ? 1 : 0; }
- (void)tell:(void (^)(int))block { block(-1); }
- (void)settle:(const char *)text {}
- (void)drive:(id)object { [self swallow:object]; __strong id slot = object; [self replace:&slot]; }
- (id)callFresh { return [self fresh]; }
- (int)sum:(int)count, ...
{
    va_list rest;
    va_start(rest, count);
    int total = 0;
    while (count--) total += va_arg(rest, int);
    va_end(rest);
    return total;
}
- (NSString *)say:(NSString *)format, ...
{
    va_list rest;
    va_start(rest, format);
    NSString *text = [[NSString alloc] initWithFormat:format arguments:rest];
    va_end(rest);
    return text;
}
@end
"""


@pytest.fixture(scope="module")
def Declared():
    return rt.compile(SOURCE).Declared


@pytest.fixture(autouse=True)
def scope(Declared):
    with rt.scope():
        yield


class Spy(NSProxy):
    target = objc_property()

    def methodSignatureForSelector_(self, selector):
        return self.target.methodSignatureForSelector(selector)

    def forwardInvocation_(self, invocation):
        invocation.invokeWithTarget(self.target)


def spy_on(target):
    spy = Spy.alloc()
    spy.target = target
    return spy


def aliased(target, selector):
    cls = runtime.object_getClass(target)
    method = runtime.class_getInstanceMethod(cls, selector)
    alias = f"other{selector.title()}"
    imp, types = runtime.method_getImplementation(method), runtime.method_getTypeEncoding(method)
    runtime.class_addMethod(cls, alias, imp, types)
    return alias


def by_imp(target, selector, *args):
    return target.methodForSelector(selector)(target, selector, *args)


ROUTES = {
    "send": rt.send,
    "alias": lambda target, selector, *args: rt.send(target, aliased(target, selector), *args),
    "imp": by_imp,
    "proxy": lambda target, selector, *args: rt.send(spy_on(target), selector, *args),
}
on_each_route = pytest.mark.parametrize("call", ROUTES.values(), ids=ROUTES)


@on_each_route
def test_a_buffer_is_checked(call):
    data, buffer = ns_from_py(b"abcdefgh" * 1000), bytearray(8)
    with pytest.raises(ValueError, match="would use 8000 bytes of it, but it has 8"):
        call(data, "getBytes:length:", buffer, 8000)
    call(data, "getBytes:length:", buffer, 8)
    assert buffer == b"abcdefgh"


class Meddler(NSProxy):
    def methodSignatureForSelector_(self, selector):
        return self.target.methodSignatureForSelector(self.real_name)

    def forwardInvocation_(self, invocation):
        invocation.selector = self.real_name
        self.change(invocation)
        invocation.invokeWithTarget(self.target)


def meddler(target, real_name, change=lambda invocation: None):
    proxy = Meddler.alloc()
    proxy.target, proxy.real_name, proxy.change = target, real_name, change
    return proxy


def test_a_buffer_is_checked_again_when_its_invocation_has_changed():
    data, buffer = ns_from_py(b"abcdefgh" * 1000), bytearray(8)

    def read_with(index, value):
        proxy = meddler(data, "getBytes:length:", lambda call: call.__setitem__(index, value))
        proxy.getBytes_length_(buffer, 2)

    with pytest.raises(rt.ObjCException, match="would use 9 bytes of argument 2; it has 8"):
        read_with(3, 9)
    with pytest.raises(rt.ObjCException, match="would use 2 bytes of argument 2; it has 0"):
        read_with(2, None)
    read_with(3, 8)
    assert buffer == b"abcdefgh"


def test_a_buffer_is_checked_when_forwarded_under_a_signature_with_no_contract():
    class Renamer(Meddler):
        def methodSignatureForSelector_(self, selector):
            return NSMethodSignature.signatureWithObjCTypes("v@:^vQ")

    proxy = Renamer.alloc()
    proxy.target, proxy.real_name = ns_from_py(b"x" * 100), "getBytes:length:"
    proxy.change = lambda invocation: None
    with pytest.raises(rt.ObjCException, match="would use 100 bytes of argument 2; it has 8"):
        proxy.fill_count_(bytearray(8), 100)


def test_an_invocations_copy_of_a_string_is_not_overrun():
    name = "getCString:maxLength:encoding:"
    proxy = meddler(ns_from_py("x" * 99), name, lambda call: call.retainArguments())
    with pytest.raises(rt.ObjCException, match="would use 100 bytes of argument 2; it has 1"):
        rt.send(proxy, name, bytearray(100), 100, 4)


@on_each_route
def test_a_plain_function_gets_the_blocks_signature(call, Declared):
    got = []
    call(Declared(), "tell:", got.append)
    call(ns_from_py(["a"]), "enumerateObjectsUsingBlock:", lambda _, i, stop: got.append(i))
    assert got == [-1, 0]
    assert call(Declared(), "accepts:", lambda _: False) == 0


@on_each_route
def test_ownership_follows_the_declaration(call, Declared):
    subject, given = Declared(), NSObject()
    slot = rt.Ref(given)
    with rt.autoreleasepool():
        result = rt.Weak(call(subject, "fresh"))
        assert call(subject, "newBorrowed") is subject
        call(subject, "swallow:", given)
        call(subject, "replace:", slot)
    assert slot.value is not given and result() is None
    assert [each.retainCount() for each in (subject, given, slot.value)] == [1, 1, 1]


@on_each_route
def test_what_no_encoding_describes_is_refused(call, Declared):
    with pytest.raises(TypeError, match="packed struct"):
        call(Declared(), "header")


def test_the_same_is_refused_by_name(Declared):
    with pytest.raises(rt.ObjCException, match="packed struct"):
        Declared().valueForKey("header")
    with pytest.raises(TypeError, match=r"cannot implement header.*packed struct"):

        class Child(Declared):
            def header(self): ...


def test_a_compiled_ivar_is_not_set_by_a_guess(Declared):
    with pytest.raises(TypeError, match="holds objects"):
        Declared()._holder = (NSObject(),)
    with pytest.raises(TypeError, match="annotate number and its result"):
        Declared()._action = lambda number: None


def test_a_python_override_counts_as_its_callers_expect(Declared):
    class Child(Declared):
        def fresh(self):
            return NSObject()

        def swallow_(self, given): ...

        def replace_(self, slot):
            self.seen = rt.address_of(slot.value)
            slot.value = NSObject()

    child, given = Child(), NSObject()
    with rt.autoreleasepool():
        child.drive(given)
        result = child.callFresh()
    assert (given.retainCount(), result.retainCount()) == (1, 1)
    assert child.seen == rt.address_of(given)


def test_key_value_coding_releases_a_declared_result(Declared):
    with rt.autoreleasepool():
        result = rt.Weak(Declared().valueForKey("fresh"))
    assert result() is None


def test_variadic_forms(Declared):
    class Child(Declared): ...

    extra = [ctypes.c_int(5), ctypes.c_int(6)]
    assert Declared().say("%d %@", 1, "a") == "1 a"
    assert rt.send_super(Child, Child(), "sum:", 2, varargs=extra) == 11
    with pytest.raises(TypeError, match="not variadic"):
        rt.send(Declared(), "settle:", "a", varargs=[1])
    with pytest.raises(TypeError, match="cannot be forwarded"):
        spy_on(Declared()).say("%@", 1)


def test_an_override_keeps_the_buffer_check():
    class Counted(NSData):
        def getBytes_length_(self, buffer, length): ...

    with pytest.raises(ValueError, match="would use 9 bytes"):
        Counted.alloc().getBytes_length_(bytearray(8), 9)


@pytest.mark.parametrize("selector", ["release", "dealloc"])
def test_a_counting_method_is_one_under_any_name(selector):
    class Thing(NSObject): ...

    thing = Thing()
    with pytest.raises(rt.ObjCException, match="send it directly"):
        ns_from_py([thing]).makeObjectsPerformSelector(aliased(thing, selector))
    assert NSMutableArray.arrayWithObject(thing).count == 1


def test_a_python_method_is_not_judged_by_its_name():
    class Log(NSObject):
        @objc_method
        def note_(self, selector: rt.SEL):
            return selector

        @objc_method
        def addArgument_(self, text: ctypes.c_char_p) -> int:
            return len(text)

        @objc_method
        def drawText_size_(self, text: ctypes.c_char_p, points: int) -> int:
            return points

    log = Log()
    assert (log.note_("release"), log.addArgument_(b"-v"), log.drawText_size_(b"Hi", 12)) == (
        "release",
        2,
        12,
    )


def test_an_observed_python_property_takes_a_plain_function():
    class Button(NSObject):
        action = objc_property(rt.Block)

    button = Button()
    with observe(button, "action", lambda change: None):
        button.action = lambda: "pressed"
    assert button.action() == "pressed"


def test_an_undeclared_block_needs_annotations(tmp_path):
    source, image = tmp_path / "plain.m", tmp_path / "plain.so"
    source.write_text(SOURCE.replace("Declared", "Undeclared"))
    flags = "$(pyobjrt config --cflags)", "$(pyobjrt config --libs)"
    command = f"clang -shared -fobjc-arc {flags[0]} {source} {flags[1]} -o {image}"
    subprocess.run(command, shell=True, check=True)
    subject, got = rt.load(image).Undeclared(), []
    with pytest.raises(TypeError, match="annotate item and its result"):
        subject.accepts(lambda item: False)

    def take(code: ctypes.c_int) -> None:
        got.append(code)

    subject.tell(take)
    assert got == [-1]


def test_a_stored_c_string_outlives_its_source(Declared):
    class Label(NSObject):
        text = objc_property(ctypes.c_char_p)

    compiled, label = Declared(), Label()
    compiled.text = label.text = "x" * 300_000
    copy = runtime.object_copy(label)
    del label
    assert compiled.text == copy.text == b"x" * 300_000
    compiled.text = None
    assert compiled.text is None


def test_c_strings_leave_memory_flat(run_script):
    growth = run_script(f"""
        import ctypes, resource
        Declared = rt.compile({SOURCE!r}).Declared
        class Label(NSObject):
            text = objc_property(ctypes.c_char_p)
        compiled, label = Declared(), Label()
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for i in range(1000):
            text = str(i).zfill(100_000)
            compiled.text = label.text = Declared().text = Label().text = text
            compiled.settle(text)
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    """)
    assert int(growth) < 20_000
