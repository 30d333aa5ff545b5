"""Exceptions in both directions, and the mistakes that must raise rather than crash."""

import copy
import ctypes
import traceback

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_ivar, objc_method, objc_property


class Worker(NSObject):
    size = objc_property(ctypes.c_ubyte)

    @objc_method
    def work(self):
        return self.job()

    @objc_method
    def add_to_(self, a: int, b: int) -> int:
        return a + b

    @objc_method
    def wrongResult(self) -> int:
        return "text"


def worker(job):
    made = Worker()
    made.job = job
    return made


def raising(error):
    def fail():
        raise error

    return worker(fail)


@pytest.mark.parametrize("error", [KeyError("key"), KeyboardInterrupt(), rt.ObjCException("Mine")])
def test_a_python_exception_crosses_compiled_frames(native, error):
    before = native.Witness.alive()
    with pytest.raises(type(error)) as caught:
        native.Caller.workWithCleanup(worker(lambda: native.Caller.work(raising(error))))
    assert caught.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "fail"
    assert native.Caller.didFinish() and native.Witness.alive() == before


def test_compiled_code_can_catch_python_exceptions(native):
    catch = native.Caller.catchFrom
    assert catch(raising(ValueError("bad"))) == "ValueError/bad"
    assert catch(raising(rt.ObjCException("Mine", "because"))) == "Mine/because"
    assert "unrecognized selector" in catch(NSObject())


def test_thrown_objects_become_exceptions(native):
    thrown = rt.ObjCClass("NSException").exceptionWithName("Odd", reason="very", userInfo=None)
    with pytest.raises(rt.ObjCException, match="Odd: very") as caught:
        native.Caller.throw(thrown)
    assert (caught.value.name, caught.value.reason, caught.value.object) == ("Odd", "very", thrown)
    with pytest.raises(rt.ObjCException, match="just a string"):
        native.Caller.throw("just a string")


def test_an_exception_in_dealloc_is_unraisable_and_teardown_finishes(native, unraisable):
    class Failing(native.Witness):
        def dealloc(self):
            raise ValueError("in dealloc")

    before = native.Witness.alive()
    weak = rt.Weak(Failing())
    assert [str(error) for error in unraisable] == ["in dealloc"]
    assert weak() is None and native.Witness.alive() == before


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda w: w.add_to_(1), TypeError, r"-\[Worker add:to:\] takes 2 arguments \(1 given\)"),
        (lambda w: w.work(1), TypeError, r"work\] takes 0 arguments"),
        (lambda w: w.isEqual(), TypeError, r"isEqual:\] takes 1 argument"),
        (lambda w: w.add_to_(1, to=2), TypeError, "add:to:: keywords"),
        (lambda w: w.add("1", to=2), TypeError, "add:to:.*argument 1.*integer, not str"),
        (lambda w: w.add(1, to=2.5), TypeError, "add:to:.*argument 2.*float"),
        (lambda w: w.add(2**63, to=0), OverflowError, "add:to:.*out of range"),
        (lambda w: w.setSize(256), OverflowError, r"setSize:.*256 is out of range.*0 to 255"),
        (lambda w: setattr(w, "size", -1), OverflowError, "setSize:"),
        (lambda w: w.wrongResult(), TypeError, "wrongResult.*result"),
        (lambda w: w.isKindOfClass(w), TypeError, "isKindOfClass:.*class"),
        (lambda w: rt.send(w, "wo\0rk"), ValueError, "NUL"),
        (lambda w: rt.send(w, "w" * 70_000), ValueError, "limit is 65535"),
        (lambda w: rt.send(w, 5), TypeError, "selector"),
        (lambda w: rt.send(w, "wrok"), rt.UnrecognizedSelector, r"wrok.*Did you mean work\?"),
        (lambda w: w.wrok, rt.UnrecognizedSelector, r"wrok.*Did you mean work\?"),
        (lambda w: w.add(1, too=2), rt.UnrecognizedSelector, "add:too:.*Did you mean add:to:"),
        (lambda w: Worker.work(), rt.UnrecognizedSelector, r"\+\[Worker work\]"),
        (lambda w: w.dealloc(), rt.RuntimeFault, "dealloc cannot be sent"),
        (lambda w: rt.send([], "release"), TypeError, "release"),
        (lambda w: rt.send([w], "makeObjectsPerformSelector:", "release"), rt.RuntimeFault, "rel"),
        (lambda w: w.performSelectorInBackground("dealloc", withObject=w), rt.RuntimeFault, "deal"),
        (lambda w: rt.ObjCClass("NSData").dataWithBytesNoCopy(b"a", length=1), TypeError, "NoCopy"),
        (lambda w: Worker(1), TypeError, "takes no positional arguments"),
        (lambda w: copy.copy(w), TypeError, "cannot pickle or copy"),
        (lambda w: setattr(w, "__class__", NSObject), TypeError, "object_setClass"),
        (lambda w: setattr(Worker, "work", print), TypeError, "Category"),
        (lambda w: rt.swizzle(Worker, "work", "add:to:"), TypeError, "work.*add:to:.*not match"),
        (lambda w: rt.swizzle(Worker, "work", "wrok"), rt.UnrecognizedSelector, "wrok"),
        (lambda w: rt.swizzle(Worker, "copy", "self"), TypeError, "count references"),
        (lambda w: rt.swizzle(None, "work", "self"), TypeError, "work.*Nil"),
        (lambda w: rt.send_super(Worker, NSObject(), "hash"), TypeError, "not an instance"),
        (lambda w: rt.ObjCClass("NoSuchClass"), NameError, "NoSuchClass"),
        (lambda w: rt.ObjCClass("NSBlock").alloc(), TypeError, "alloc"),
        (lambda w: rt.Block(print, encoding="v@?{"), ValueError, "v@\\?{"),
        (lambda w: rt.from_address(16), ValueError, "no object"),
        (lambda w: rt.synchronized("text"), TypeError, "object"),
        (lambda w: objc_property(int, weak=True), TypeError, "only an object"),
    ],
)
def test_a_mistake_raises_and_changes_nothing(mistake, error, message):
    subject = worker(lambda: "done")
    with pytest.raises(error, match=message):
        mistake(subject)
    assert (subject.work(), subject.size, subject.retainCount()) == ("done", 0, 1)


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        ({"a_b_c_": objc_method(lambda self: 0)}, TypeError, "a_b_c_"),
        ({"m": objc_method(lambda self: 0, encoding="{oops")}, ValueError, "m.*oops"),
        ({"m": objc_method(lambda self: 0, encoding="v@:i")}, ValueError, "takes 0 arguments"),
        ({"m": objc_method(lambda self: 0, selector="a:")}, TypeError, "would be called with 2"),
        ({"hash": objc_method(lambda self: 0, encoding="d@:")}, TypeError, "do not match"),
        ({"isEqual_": lambda self: 0}, TypeError, "isEqual_"),
        ({"hash": objc_property()}, TypeError, "do not match"),
        ({"x": objc_property(), "_x": objc_ivar()}, TypeError, "declared twice"),
        ({"a\0": objc_property()}, ValueError, "NUL"),
        ({"__slots__": ("x",)}, TypeError, "__slots__"),
    ],
)
def test_a_bad_class_statement_registers_nothing(members, error, message):
    with pytest.raises(error, match=message):
        rt.ObjCClass("NeverDefined", (NSObject,), members)
    with pytest.raises(NameError):
        rt.ObjCClass("NeverDefined")


def test_a_hierarchy_past_the_limit_is_refused(run_script):
    assert (
        run_script("""
        cls, depth = NSObject, 1
        try:
            while True: cls, depth = rt.ObjCClass("Deep", (cls,), {}), depth + 1
        except ValueError as error:
            print(depth, cls().isKindOfClass(NSObject), error)
    """)
        == "1024 True class Deep would be too deep: the limit is 1024 classes"
    )


def test_a_class_cannot_be_disposed_of_during_a_send_to_it():
    from pyobjrt import runtime

    class Doomed(NSObject):
        def resolveClassMethod_(cls, selector):
            runtime.objc_disposeClassPair(cls)

    with pytest.raises(rt.RuntimeFault, match="in progress"):
        rt.send(Doomed, "anything")
    runtime.objc_disposeClassPair(Doomed)


def test_perform_selector_knows_the_result_type():
    subject = Worker()
    assert subject.performSelector("setSize:", withObject=3) is None
    assert subject.performSelector("size") == 3


def test_pools_popped_out_of_order():
    outer, inner = rt.autoreleasepool().__enter__(), rt.autoreleasepool().__enter__()
    with pytest.raises(rt.RuntimeFault, match="caller's"):
        worker(lambda: inner.__exit__(None, None, None)).work()
    outer.__exit__(None, None, None)
    with pytest.raises(rt.RuntimeFault, match="in order"):
        inner.__exit__(None, None, None)


def test_unbounded_recursion_raises_on_any_stack(run_script):
    assert (
        run_script("""
        Caller = native().Caller
        class Looping(NSObject):
            @objc_method
            def work(self): return Caller.work(self)
            @objc_method
            def direct(self): return self.direct()
            def forwardingTargetForSelector_(self, selector): return Looping()
        def attempt():
            for selector in ("work", "direct", "forwarded"):
                try: rt.send(Looping(), selector)
                except RecursionError: print("RecursionError")
        attempt()
        sys.setrecursionlimit(10**8)
        threading.stack_size(512 * 1024)
        thread = threading.Thread(target=attempt)
        thread.start(); thread.join()
    """).split()
        == ["RecursionError"] * 6
    )


def test_a_class_method_that_always_throws_does_not_recurse_through_its_exceptions(run_script):
    printed = run_script("""
        from pyobjrt import runtime

        class Plain(NSObject): pass

        reports = []
        sys.unraisablehook = lambda report: reports.append(report.exc_type.__name__)
        runtime.objc_setExceptionPreprocessor(lambda exception: exception)
        with rt.scope():
            for cls in (rt.ObjCClass("NSException"), Plain):
                runtime.class_replaceMethod(cls, "class", lambda self, _cmd: 1 / 0, "#@:")
            print(type(Plain()).__name__, *set(reports))
    """)
    assert printed == "Plain ZeroDivisionError"


def test_a_class_that_an_exception_holds_is_not_disposed_of(run_script):
    printed = run_script("""
        from pyobjrt import runtime

        class Target(NSObject): pass

        with rt.autoreleasepool():
            try:
                Target.valueForKey_("missing")
            except rt.ObjCException as error:
                print(error.name)
            try:
                runtime.objc_disposeClassPair(Target)
            except rt.RuntimeFault:
                print("kept")
    """)
    assert printed.split() == ["NSUnknownKeyException", "kept"]


@pytest.mark.parametrize("selector", ["retain", "release", "autorelease"])
def test_a_boxed_python_type_cannot_be_counted(selector):
    with pytest.raises(TypeError, match="needs an Objective-C object"):
        rt.send(int, selector)
    for immortal in (NSObject, rt.ObjCProtocol("NSCopying")):
        assert rt.send(immortal, selector) in (immortal, None)


def test_bases_cannot_be_assigned():
    class Child(Worker): ...

    with pytest.raises(TypeError, match="class_setSuperclass"):
        Child.__bases__ = (NSObject,)
    assert isinstance(Child(), Worker)


def test_a_retain_that_recurses_twice_over_comes_to_an_end(unraisable):
    class Greedy(NSObject):
        def retain(self):
            rt.foundation.ns_from_py([self, self])
            return super().retain()

    greedy = Greedy()
    holder = rt.foundation.ns_from_py([greedy])
    assert any(isinstance(error, RecursionError) for error in unraisable)
    unraisable.clear()
    assert len(holder) == 1 and greedy.retainCount() == 2
