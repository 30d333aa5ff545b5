"""Threads, signals, fork and exit."""

import contextlib
import gc
import sys
import threading
import time

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property


@pytest.fixture
def race():
    """Runs functions over and over for a moment, each on a thread, switching as often as can be."""

    def run(*functions):
        errors, deadline = [], time.monotonic() + 0.4

        def repeat(function):
            try:
                while time.monotonic() < deadline:
                    function()
            except BaseException as error:
                errors.append(error)

        threads = [threading.Thread(target=repeat, args=(each,)) for each in functions]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert errors == []

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield run
    sys.setswitchinterval(interval)


def test_a_native_thread_can_call_python(native, unraisable):
    threads = []

    class Worker(NSObject):
        @objc_method
        def work(self):
            threads.append(threading.get_ident())
            raise ValueError("nobody to catch this")

    native.Caller.workOnThread(Worker())
    assert len(threads) == 1 and threads[0] != threading.get_ident()
    assert [str(error) for error in unraisable] == ["nobody to catch this"]


def test_a_slow_initialize_holds_other_threads_back():
    started, order = threading.Event(), []

    class Slow(NSObject):
        def initialize(cls):
            started.set()
            time.sleep(0.05)
            order.append("initialized")

    thread = threading.Thread(target=Slow)
    thread.start()
    started.wait()
    Slow()
    order.append("sent")
    thread.join()
    assert order == ["initialized", "sent"]


def test_synchronized_excludes_other_threads(race):
    lock, inside = NSObject(), []

    def enter():
        with rt.synchronized(lock), rt.synchronized(lock):
            inside.append(1)
            time.sleep(0)
            assert inside.pop() and not inside

    race(enter, enter, enter)


def test_looking_up_a_proxy_while_its_object_goes(race):
    births, deaths = [], []

    class Item(NSObject):
        next = objc_property()

        def dealloc(self):
            deaths.append(1)

    holder, weak = Item(), rt.Weak()

    def replace():
        item = Item()
        births.append(1)
        item.mark = "mark"
        weak.store(item)
        holder.next = item

    def read():
        for item in (weak(), holder.next):
            assert item is None or (item.mark == "mark" and item.retainCount() > 0)

    race(replace, replace, read, read)
    holder.next = None
    gc.collect()
    assert len(deaths) == len(births) > 0


def test_an_assign_property_read_while_its_object_goes(race):
    class Holder(NSObject):
        loose = objc_property(assign=True)

    holder = Holder()

    def replace():
        holder.loose = Holder()

    def read():
        with contextlib.suppress(rt.ZombieError):
            assert (item := holder.loose) is None or item.retainCount() > 0

    race(replace, read, read)


class Counted(NSObject):
    def release(self):
        super().release()


@pytest.mark.parametrize("make", [NSObject, Counted, lambda: rt.Block(lambda: None)])
def test_releasing_an_object_that_other_threads_use(race, make):
    shared = [make()]

    def replace():
        old, shared[0] = shared[0], make()
        old.release()

    def use():
        with contextlib.suppress(rt.ZombieError):
            item = shared[0]
            assert item.isEqual(item) and item.description()

    race(replace, use, use)


def test_a_weak_load_during_a_collection_finds_whole_objects(race):
    class Member(NSObject):
        def dealloc(self):
            time.sleep(0)

    weak = rt.Weak()

    def make_garbage():
        a, b = Member(), Member()
        a.other, b.other, a.items, b.items = b, a, [1], [2]
        weak.store(a)
        del a, b
        gc.collect(0)

    def load():
        if (a := weak()) is not None:
            assert (a.items, a.other.items, a.other.other.self()) == ([1], [2], a)

    race(make_garbage, load, load)


def test_sends_race_with_changes_to_the_class(race):
    class Changing(NSObject):
        @objc_method
        def one(self) -> int:
            return 1

        @objc_method
        def two(self) -> int:
            return 2

    def send():
        assert Changing().one() in (1, 2)

    def define():
        class Subclass(Changing): ...

        assert Subclass().two() in (1, 2)

    race(send, send, define, lambda: rt.swizzle(Changing, "one", "two"))


def test_ctrl_c_interrupts_a_wait(run_script):
    assert (
        run_script("""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        lock, held, waiting = NSObject(), threading.Event(), threading.Event()
        def hold():
            with rt.synchronized(lock):
                held.set()
                waiting.wait()
                time.sleep(0.1)
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(60)
        threading.Thread(target=hold, daemon=True).start()
        held.wait()
        try:
            waiting.set()
            with rt.synchronized(lock): pass
        except KeyboardInterrupt:
            print("interrupted")
    """)
        == "interrupted"
    )


def test_exit_is_clean_with_callbacks_pending_and_pools_open(run_script):
    assert (
        run_script("""
        class Busy(NSObject):
            @objc_method
            def work(self): return [Busy()]
            def dealloc(self): pass
        Caller = native().Caller
        Caller.workForEver(Busy())
        def spin():
            while True: Caller.work(Busy())
        threading.Thread(target=spin, daemon=True).start()
        rt.autoreleasepool().__enter__()
        Busy().autorelease()
        survivor = Busy()
        survivor.me = survivor
        time.sleep(0.05)
        print("done")
    """)
        == "done"
    )


def test_fork_while_other_threads_use_the_runtime(run_script):
    assert (
        run_script("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        class Busy(NSObject):
            @objc_method
            def work(self): return rt.Weak(Busy())()
        def spin():
            while True: Busy().work()
        threading.Thread(target=spin, daemon=True).start()
        statuses = set()
        for _ in range(10):
            child = os.fork()
            if not child:
                class Forked(Busy): pass
                os._exit(Forked().work() is not None)
            statuses.add(os.waitpid(child, 0)[1])
        print(statuses)
    """)
        == "{0}"
    )


def test_importing_loads_nothing_else(run_script):
    assert (
        run_script("""
        print(sorted(name for name in sys.modules if name.startswith("pyobjrt")))
    """)
        == "['pyobjrt', 'pyobjrt._core', 'pyobjrt.errors']"
    )


def test_an_object_that_another_thread_is_deallocating_cannot_be_used():
    is_dying, was_tried, dying = threading.Event(), threading.Event(), []

    class Slow(NSObject):
        name = objc_property()

        def dealloc(self):
            dying.extend([self, self.name])
            is_dying.set()
            was_tried.wait()

        @objc_method
        def nameOfTheDying(self):
            return dying[0].name

    def make_and_drop():
        Slow().name = "slow"

    reader, thread = Slow(), threading.Thread(target=make_and_drop)
    thread.start()
    is_dying.wait()
    try:
        with pytest.raises(rt.ZombieError):
            reader.nameOfTheDying()
    finally:
        was_tried.set()
        thread.join()
    assert dying[1] == "slow"


def test_a_send_that_races_with_a_redefinition_runs_one_of_the_two(race):
    class Extended(NSObject): ...

    def define():
        class Answering(rt.Category, of=Extended):
            def answer(self):
                return 42

    define()
    extended = Extended()

    def ask():
        assert extended.answer() == 42 and extended.valueForKey("answer") == 42

    race(define, ask, ask)
