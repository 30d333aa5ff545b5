import contextlib
import gc
import os
import re
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

import pyobjrt as rt
from pyobjrt.foundation import NSLock, dispatch
from pyobjrt.testing import Deadlock, ScheduleError, ScheduleTimeout, explore, strategies

SOURCE = """
#import <Foundation/Foundation.h>
@interface Account : NSObject
@property long balance;
@property(nonatomic) id unsafe;
@property(atomic) id safe;
@end
@implementation Account
- (id)init { _unsafe = [NSObject new]; _safe = [NSObject new]; return self; }
- (void)deposit { self.balance = self.balance + 1; }
- (void)depositSafely { @synchronized(self) { [self deposit]; } }
@end
void read_unsafe(Account *a) { [a.unsafe hash]; }
void write_unsafe(Account *a) { a.unsafe = [NSObject new]; }
void read_safe(Account *a) { [a.safe hash]; }
void write_safe(Account *a) { a.safe = [NSObject new]; }
"""


@pytest.fixture(scope="module")
def image():
    return rt.compile(SOURCE, flags=["-g"])


def failure(*threads, kind=ScheduleError, **options):
    with pytest.raises(kind) as caught:
        explore(*threads, seed=0, **options)
    return caught.value


def has_two(account):
    assert account.balance == 2


def test_a_lost_update_shrinks_to_one_switch_and_replays_exactly(image):
    threads = [lambda account: account.deposit()] * 2
    error = failure(*threads, setup=image.Account, verify=has_two)
    assert len(error.schedule) == 1
    assert "stops before [Account setBalance:]" in str(error)

    spacers = []
    for _ in range(20):
        spacers.append(rt.NSObject())  # so that each replay has other addresses
        rt.runtime._objc_flush_caches(None)
        again = failure(*threads, setup=image.Account, verify=has_two, schedule=error.schedule)
        assert str(again).partition("With")[2] == str(error).partition("With")[2]


def test_a_lock_cures_it(image):
    threads = [lambda account: account.depositSafely()] * 2
    result = explore(*threads, setup=image.Account, verify=has_two, max_examples=50, seed=0)
    assert result.runs >= 50


def test_a_nonatomic_property_races_and_an_atomic_one_does_not(image):
    library = image.library
    error = failure(library.read_unsafe, library.write_unsafe, setup=image.Account)
    assert isinstance(error.__cause__, rt.ZombieError)
    assert re.search(
        r"stops .* at \S+:\d+ in (read|write)_unsafe|in -\[Account \w+:?\]", str(error)
    )
    assert "threading.py" not in str(error)
    explore(library.read_safe, library.write_safe, setup=image.Account, max_examples=50, seed=0)


def test_steps_depend_on_neither_stripes_nor_collections():
    def store(objects):
        weak = rt.Weak(objects[0])
        for obj in objects:
            weak.store(obj)
        gc.collect(0)

    def litter_and_set_up():
        litter = rt.NSObject()
        litter = [litter]
        litter.append(litter)
        return [rt.NSObject() for _ in range(40)]

    runs = [explore(store, store, setup=litter_and_set_up, schedule=[(0, 9)]) for _ in range(5)]
    assert len({tuple(run.steps) for run in runs}) == 1


def synchronize(first, second):
    with rt.synchronized(first), rt.synchronized(second):
        pass


def lock(first, second):
    first.lock()
    second.lock()
    second.unlock()
    first.unlock()


@pytest.mark.parametrize(("take", "kind"), [(synchronize, rt.NSObject), (lock, NSLock)])
def test_a_deadlock_says_who_waits_on_whom(take, kind):
    def forward(pair):
        take(*pair)

    def backward(pair):
        take(*reversed(pair))

    threads_before = threading.active_count()
    text = str(failure(forward, backward, setup=lambda: (kind(), kind()), kind=Deadlock))
    waits = [line for line in text.splitlines() if "held by" in line][:2]
    assert "(forward) waits" in waits[0] and "held by thread 1 (backward)" in waits[0]
    assert "(backward) waits" in waits[1] and "held by thread 0 (forward)" in waits[1]
    assert threading.active_count() == threads_before


def test_a_wait_outside_the_runtime_is_reported_by_timeout():
    def sleeper(event):
        event.wait()

    def waker(event):
        event.set()

    error = failure(sleeper, waker, setup=threading.Event, timeout=0.5, kind=ScheduleTimeout)
    assert "thread 0 (sleeper) loops, or waits outside the runtime" in str(error)


def test_semaphores_queues_and_polling_loops_come_to_an_end(image):
    def waiter(state):
        dispatch.dispatch_semaphore_wait(state[0], dispatch.DISPATCH_TIME_FOREVER)
        state[1].deposit()

    def poller(state):
        dispatch.dispatch_semaphore_signal(state[0])
        while not rt.send(state[1], "balance"):
            pass

    def set_up():
        return dispatch.dispatch_semaphore_create(0), image.Account()

    assert explore(waiter, poller, setup=set_up, max_examples=10, seed=0).runs >= 10


@settings(max_examples=2, derandomize=True, deadline=None)
@given(strategies.operation_sequences(max_size=2))
def test_it_can_be_called_from_a_property_test(operations):
    threads = [lambda arena: arena.run(operations)] * 2
    result = explore(*threads, setup=strategies.Arena, max_examples=6)
    assert result.runs >= 6 or result.is_exhaustive


def test_a_race_found_in_python_leaves_the_runtime_sound():
    class Holder(rt.NSObject):
        owned = rt.objc_property()
        borrowed = rt.objc_property(assign=True)

    def set_up():
        holder = Holder()
        holder.owned = holder.borrowed = rt.NSObject()
        return holder

    def read(holder):
        return holder.borrowed

    def evict(holder):
        holder.owned = None

    assert isinstance(failure(read, evict, setup=set_up).__cause__, rt.ZombieError)
    rt.check()


def test_an_error_in_dealloc_fails_the_run():
    def drop():
        class Grumpy(rt.NSObject):
            def dealloc(self):
                raise KeyError("grumpy")

        Grumpy()

    assert isinstance(failure(drop).__cause__, KeyError)


@pytest.mark.parametrize(
    ("threads", "options", "error"),
    [
        ((), {}, ValueError),
        ((print,) * 17, {}, ValueError),
        ((1,), {}, TypeError),
        ((tuple,), {"schedule": [(1, 1)]}, ValueError),
        ((tuple,), {"schedule": [(0, 0)]}, ValueError),
        ((tuple,), {"schedule": [3]}, TypeError),
        ((tuple,), {"timeout": 0}, ValueError),
    ],
)
def test_bad_arguments(threads, options, error):
    with pytest.raises(error):
        explore(*threads, **options)


def test_a_race_that_needs_two_switches_is_found():
    class Flags(rt.NSObject):
        value = rt.objc_property(int)

    def write(flags):
        for value in [0] * 10 + [1] + [0] * 10:
            rt.send(flags, "setValue:", value)

    def read(flags):
        values = [rt.send(flags, "value") for _ in range(22)]
        assert values[10:12] != [1, 0]

    assert isinstance(failure(write, read, setup=Flags).__cause__, AssertionError)


def test_a_small_case_is_searched_to_exhaustion():
    orders = set()

    def send_twice(name):
        def body(state):
            for _ in range(2):
                rt.send(state[0], "hash")
                state[1].append(name)

        return body

    result = explore(
        *map(send_twice, "ab"),
        setup=lambda: (rt.NSObject(), []),
        verify=lambda state: orders.add("".join(state[1])),
    )
    assert result.is_exhaustive and result.runs < 50
    assert orders == {"aabb", "abab", "abba", "baab", "baba", "bbaa"}


@pytest.fixture(scope="module")
def posix():
    return rt.compile("""
        #import <Foundation/Foundation.h>
        #import <pthread.h>
        @interface Doors : NSObject { @public pthread_mutex_t front, back; }
        @property(nonatomic) long visits;
        @end
        @implementation Doors
        @end
        static void pass(Doors *doors, pthread_mutex_t *first, pthread_mutex_t *second) {
            pthread_mutex_lock(first); pthread_mutex_lock(second);
            doors.visits += 1;
            pthread_mutex_unlock(second); pthread_mutex_unlock(first);
        }
        void enter(Doors *doors) { pass(doors, &doors->front, &doors->back); }
        void leave(Doors *doors) { pass(doors, &doors->back, &doors->front); }
        void later(Doors *doors) {
            dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 60 * NSEC_PER_SEC),
                           dispatch_get_global_queue(0, 0), ^{ enter(doors); });
        }
        void carelessly(Doors *doors) {
            dispatch_async(dispatch_get_global_queue(0, 0), ^{ doors.visits += 1; });
        }
        void spin(Doors *doors) { for (volatile int i = 0;; i = 1) {} }
    """)


def visited_twice(doors):
    assert doors.visits == 2


def test_pthread_mutexes_are_scheduled(posix):
    enter, leave = posix.library.enter, posix.library.leave
    result = explore(enter, enter, setup=posix.Doors, verify=visited_twice, max_examples=300)
    assert result.preemptions >= 1
    error = failure(enter, leave, setup=posix.Doors, kind=Deadlock)
    failure(enter, leave, setup=posix.Doors, kind=Deadlock, schedule=error.schedule)


def test_queues_and_the_clock_are_scheduled(posix):
    options = {"setup": posix.Doors, "verify": visited_twice, "max_examples": 300}
    assert explore(posix.library.later, posix.library.later, **options).runs > 2
    error = failure(posix.library.carelessly, posix.library.carelessly, **options)
    assert "(started in the run)" in str(error)


def is_running(thread):
    with contextlib.suppress(OSError):
        return ") R " in Path(f"/proc/self/task/{thread}/stat").read_text()


def test_a_thread_that_times_out_is_stopped(posix):
    def loop(doors):
        while True:
            doors.hash()

    for body in (loop, posix.library.spin):
        before = set(os.listdir("/proc/self/task"))
        failure(body, setup=posix.Doors, timeout=0.2, kind=ScheduleTimeout)
        deadline = time.monotonic() + 30
        while any(map(is_running, set(os.listdir("/proc/self/task")) - before)):
            assert time.monotonic() < deadline
            time.sleep(0.01)
    calls, outer = [], sys.gettrace()
    sys.settrace(lambda frame, event, argument: calls.append(event))
    visited_twice(SimpleNamespace(visits=2))
    sys.settrace(outer)
    assert calls == ["call"]


def test_a_thread_from_before_the_run_can_end_a_timed_wait():
    def set_up():
        done = dispatch.dispatch_semaphore_create(0)
        threading.Timer(0.05, dispatch.dispatch_semaphore_signal, [done]).start()
        return done

    def wait(done):
        limit = dispatch.dispatch_time(dispatch.DISPATCH_TIME_NOW, 60 * 10**9)
        assert dispatch.dispatch_semaphore_wait(done, limit) == 0

    assert explore(wait, setup=set_up, schedule=[], timeout=60).runs == 2
