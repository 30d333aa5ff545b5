"""Queues, threads and run loops, from Python."""

import os
import subprocess
import sys
import textwrap
import threading

import pytest

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import NSAutoreleasePool, NSDate, NSRunLoop, NSThread, NSTimer
from pyobjrt.foundation import dispatch as d

FOREVER = d.DISPATCH_TIME_FOREVER


def run_script(body):
    preamble = "import os, signal, time\nfrom pyobjrt.foundation.dispatch import *\n"
    command = [sys.executable, "-W", "ignore", "-c", preamble + textwrap.dedent(body)]
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(rt.__path__[0])}
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_python_blocks_run_on_workers_in_order():
    queue, seen = d.dispatch_queue_create("serial"), []
    for number in range(100):
        d.dispatch_async(queue, lambda n=number: seen.append((n, threading.get_ident())))
    d.dispatch_sync(queue, lambda: None)
    assert [number for number, _ in seen] == list(range(100))
    assert threading.get_ident() not in {thread for _, thread in seen}

    indexes, once, runs = [], d.dispatch_once_t(), []
    d.dispatch_apply(20, None, indexes.append)
    d.dispatch_apply(20, None, lambda _: d.dispatch_once(once, lambda: runs.append(1)))
    assert sorted(indexes) == list(range(20)) and runs == [1]


def test_deadlock_and_exceptions_reach_the_caller():
    queue = d.dispatch_queue_create("mine")
    with pytest.raises(rt.RuntimeFault, match="already owned by current thread"):
        d.dispatch_sync(queue, lambda: d.dispatch_sync(queue, lambda: None))
    with pytest.raises(ZeroDivisionError):
        d.dispatch_apply(10, None, lambda index: 1 / (index - 7))
    caller = threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        d.dispatch_apply(10**9, None, lambda index: 1 / (threading.get_ident() == caller))
    with pytest.raises(rt.ObjCException, match="OS_dispatch_queue"):
        d.dispatch_async(rt.NSObject(), lambda: None)


def test_an_exception_on_a_worker_is_unraisable(monkeypatch):
    unraisable, group = [], d.dispatch_group_create()
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    d.dispatch_group_async(group, d.dispatch_get_global_queue(), lambda: 1 / 0)
    assert d.dispatch_group_wait(group, FOREVER) == 0
    assert [each.exc_type for each in unraisable] == [ZeroDivisionError]


def test_a_thread_runs_its_loop_until_the_timer_is_gone():
    ticks, done = [], d.dispatch_semaphore_create(0)

    def tick(timer):
        ticks.append(NSThread.isMainThread)
        if len(ticks) == 3:
            timer.invalidate()

    def body():
        NSTimer.scheduledTimerWithTimeInterval_repeats_block_(0.001, True, tick)
        NSRunLoop.currentRunLoop.runUntilDate_(NSDate.distantFuture)
        d.dispatch_semaphore_signal(done)

    NSThread.detachNewThreadWithBlock_(body)
    assert d.dispatch_semaphore_wait(done, d.dispatch_time(0, 20 * d.NSEC_PER_SEC)) == 0
    assert ticks == [False] * 3


def test_the_cycle_through_a_timer_is_found():
    class TimerOwner(rt.NSObject):
        timer = rt.objc_property()

    owner = TimerOwner()
    owner.timer = NSTimer.timerWithTimeInterval_target_selector_userInfo_repeats_(
        1, owner, "isEqual:", None, True
    )
    assert ["target" in str(c) for c in rt.find_cycles() if "TimerOwner" in str(c)] == [True]
    owner.timer.invalidate()
    assert not [cycle for cycle in rt.find_cycles() if "TimerOwner" in str(cycle)]


def test_a_source_on_a_queue_with_a_target():
    target, done, seen = d.dispatch_queue_create("target"), d.dispatch_semaphore_create(0), []
    queue = d.dispatch_queue_create_with_target("inner", d.DISPATCH_QUEUE_CONCURRENT, target)
    source = d.dispatch_source_create(d.DISPATCH_SOURCE_TYPE_DATA_ADD, 0, 0, queue)

    def on_event():
        d.dispatch_assert_queue(target)
        seen.append(d.dispatch_source_get_data(source))
        d.dispatch_source_cancel(source)

    d.dispatch_source_set_event_handler(source, on_event)
    d.dispatch_source_set_cancel_handler(source, lambda: d.dispatch_semaphore_signal(done))
    d.dispatch_source_merge_data(source, 2)
    d.dispatch_source_merge_data(source, 3)
    d.dispatch_activate(source)
    assert d.dispatch_semaphore_wait(done, d.dispatch_time(0, 20 * d.NSEC_PER_SEC)) == 0
    assert seen == [5]
    with pytest.raises(rt.RuntimeFault, match="expected to execute"):
        d.dispatch_assert_queue(target)
    with pytest.raises(rt.RuntimeFault, match="its own target"):
        d.dispatch_set_target_queue(target, queue)


def test_a_cancelled_block_does_not_run():
    queue, runs = d.dispatch_queue_create("later", d.DISPATCH_QUEUE_SERIAL_INACTIVE), []
    blocks = [d.dispatch_block_create(0, lambda n=n: runs.append(n)) for n in range(3)]
    for block in blocks:
        d.dispatch_async(queue, block)
    d.dispatch_block_cancel(blocks[1])
    d.dispatch_activate(queue)
    assert d.dispatch_block_wait(blocks[2], FOREVER) == 0
    assert runs == [0, 2]
    with pytest.raises(rt.RuntimeFault, match="Invalid block"):
        d.dispatch_block_cancel(queue)


def test_an_asynchronous_operation_written_in_python():
    class Download(f.NSOperation):
        is_over = False

        def start(self):
            threading.Thread(target=self.finish).start()

        def finish(self):
            order.append("download")
            self.willChangeValueForKey_("isFinished")
            self.is_over = True
            self.didChangeValueForKey_("isFinished")

        def isFinished(self):
            return self.is_over

    order, download = [], Download()
    parse = f.NSBlockOperation.blockOperationWithBlock_(lambda: order.append("parse"))
    parse.addDependency_(download)
    f.NSOperationQueue().addOperations_waitUntilFinished_([parse, download], True)
    assert order == ["download", "parse"]


def test_cycles_through_operations_and_sources_are_found():
    class Holder(rt.NSObject):
        held = rt.objc_property()

    def cycles():
        return [str(cycle) for cycle in rt.find_cycles() if "Holder" in str(cycle)]

    holder = Holder()
    holder.held = f.NSOperation()
    step = f.NSInvocationOperation.alloc().initWithTarget_selector_object_(holder, "self", None)
    holder.held.addDependency_(step)
    assert ["dependency" in cycle and "invocation" in cycle for cycle in cycles()] == [True]

    holder.held = d.dispatch_source_create(d.DISPATCH_SOURCE_TYPE_TIMER, 0, 0, None)
    d.dispatch_source_set_event_handler(holder.held, lambda: holder)
    assert ["event handler" in cycle for cycle in cycles()] == [True]
    holder.held = None


def test_a_pool_object():
    pool = NSAutoreleasePool()
    weak = rt.Weak(rt.NSObject().autorelease())
    assert weak() is not None
    pool.drain()
    assert weak() is None
    with pytest.raises(rt.RuntimeFault, match="drained"):
        pool.drain()


def test_ctrl_c_interrupts_a_wait_and_exit_is_clean():
    output = run_script("""
        queue = dispatch_queue_create("stuck")
        dispatch_async(queue, lambda: time.sleep(1000))
        try:
            dispatch_after(dispatch_time(0, 10**7), dispatch_get_global_queue(),
                           lambda: os.kill(os.getpid(), signal.SIGINT))
            dispatch_sync(queue, lambda: print("ran"))
        except KeyboardInterrupt:
            print("interrupted")
        for _ in range(10000):
            dispatch_async(dispatch_get_global_queue(), lambda: None)
    """)
    assert output == "interrupted\n"


def test_fork():
    output = run_script("""
        queue, group = dispatch_queue_create("busy"), dispatch_group_create()
        dispatch_async(queue, lambda: time.sleep(1000))
        if os.fork() == 0:
            dispatch_group_async(group, queue, lambda: print("child", flush=True))
            os._exit(dispatch_group_wait(group, DISPATCH_TIME_FOREVER))
        print(os.wait()[1])
    """)
    assert output == "child\n0\n"
